use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use textgauge_edit::{resegment, resegment_by};

use crate::inputs::cases;
use crate::twins::resegment::check;

fn text(most_words: usize) -> impl Strategy<Value = String> {
    const WORDS: &[&str] = &["a ", "A ", "b ", "b. ", "c, ", "Él\n", "él ", "我", "们", "。", "”"];
    vec(select(WORDS), 0..=most_words).prop_map(|words| words.concat())
}

fn check_owned(hypothesis: &str, references: &[String]) {
    check(hypothesis, &Vec::from_iter(references.iter().map(String::as_str)));
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn no_other_cuts_have_fewer_errors(hypothesis in text(20), references in vec(text(5), 1..6)) {
        check_owned(&hypothesis, &references);
    }
}

proptest! {
    #![proptest_config(cases(4))]

    #[test]
    fn long_texts_are_cut_as_cheaply(hypothesis in text(900), references in vec(text(30), 40..50)) {
        check_owned(&hypothesis, &references);
    }
}

#[track_caller]
fn assert_restored(pieces: &[&str], between: &str, references: &[&str]) {
    assert_eq!(resegment(&pieces.join(between), references).unwrap(), pieces);
}

#[test]
fn words_without_a_partner_stay_with_their_sentence() {
    assert_restored(&["a b x.", "y z c d"], " ", &["a b", "c d"]);
    assert_restored(&["a x,\"", "y d"], " ", &["a b c e", "f g d"]);
    assert_restored(&["他说：“走吧。”", "于是我们走了。"], "", &["他说走", "我们走了"]);
}

#[test]
fn an_empty_reference_gets_no_words_while_another_has_some() {
    assert_restored(&["", "x a y", "", "b z", ""], " ", &["", "a", " ", "b", ""]);
    assert_restored(&["a", ""], " ", &["", ""]);
    assert_restored(&["", ""], "", &["a", "b"]);
    assert!(resegment("a", &[""; 0]).is_err());
}

#[test]
fn words_are_compared_as_they_are_cleaned() {
    let letters = |word: &str| word.replace(|c: char| !c.is_alphabetic(), "");
    let pieces = resegment_by("(a) (b) - (c)", &["x a b", "c"], letters).unwrap();
    assert_eq!(pieces, ["(a) (b) -", "(c)"]);
}
