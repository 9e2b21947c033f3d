//! Seeded random input, made of the pieces that the rules look for.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::twins::{Arithmetic, check_extraction, check_formula};

const MARKS: &str = "The answer is |Answer: |final |\\boxed{|}|<answer>|</answer>|\"answer\": |\"|**|####|\n|\nQ:| or \
    |, |. |wait, it's |B| is correct|(|)|18|1,000|$|yes|答案是|答：|故选|或|十八|万|。|，|１|é|\\| ";
const SYMBOLS: &str = "0|1|2.5|x|e|+|-|^|_|!|/|=|<|,|:|{|}|(|)|[|]|\\{|\\}|\\frac|\\sqrt|\\binom|\\sin|\\log|\\pm\
    |\\infty|\\cup|\\text{|\\begin{pmatrix}|\\end{pmatrix}|\\\\|&|%|°|²|½|米|\\| ";

fn text_of(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(Vec::from_iter(pieces.split('|')));
    prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gets_a_verdict(response in text_of(MARKS), reference in text_of(MARKS)) {
        check_extraction(&response, &reference);
    }

    #[test]
    fn any_formula_is_right_for_itself(formula in text_of(SYMBOLS), other in text_of(SYMBOLS)) {
        check_formula(&formula, &other);
    }

    #[test]
    fn arithmetic_is_exact(choices in prop::collection::vec(any::<u8>(), 31)) {
        Arithmetic::new(&mut choices.into_iter(), 4).check();
    }
}
