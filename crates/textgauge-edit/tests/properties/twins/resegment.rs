//! Re-segmenting, against a search through every way to cut.

use textgauge_edit::resegment;
use textgauge_text::{Tokenizer, Tokens, is_space, plain_nfc};

use super::naive;

fn words(text: &str) -> Vec<String> {
    let mut tokens = Tokens::default();
    Tokenizer::Mixed.split(text, &mut tokens);
    tokens.iter().map(|word| plain_nfc(word).to_lowercase()).collect()
}

/// The fewest errors of any way to give each of the `references` its run of the `hypothesis`.
fn fewest_errors(hypothesis: &[String], references: &[Vec<String>]) -> usize {
    // For each number of words, the fewest errors if the segments so far take just those.
    let mut fewest = vec![None; hypothesis.len() + 1];
    fewest[0] = Some(0);
    for reference in references {
        let mut next = vec![None; fewest.len()];
        for (start, before) in fewest.iter().enumerate() {
            let Some(before) = before else { continue };
            let table = naive::table(reference, &hypothesis[start..], [1, 1, 1]);
            for (best, errors) in next[start..].iter_mut().zip(&table[reference.len()]) {
                *best = Some(best.unwrap_or(usize::MAX).min(before + errors));
            }
        }
        fewest = next;
    }
    fewest[hypothesis.len()].unwrap()
}

/// The pieces are the hypothesis, and no other cuts have fewer errors.
pub(crate) fn check(hypothesis: &str, references: &[&str]) {
    const LONGEST_SEARCHED: usize = 60;
    let pieces = resegment(hypothesis, references).unwrap();
    assert_eq!(pieces.len(), references.len());
    assert_eq!(pieces.concat().replace(is_space, ""), hypothesis.replace(is_space, ""));

    let hypothesis = words(hypothesis);
    let references: Vec<_> = references.iter().map(|text| words(text)).collect();
    let errors = pieces.iter().zip(&references);
    let errors = errors.map(|(piece, reference)| naive::distance(reference, &words(piece), [1; 3]));
    let fewest = if hypothesis.len() <= LONGEST_SEARCHED {
        fewest_errors(&hypothesis, &references)
    } else {
        naive::distance(&references.concat(), &hypothesis, [1; 3])
    };
    assert_eq!(errors.sum::<usize>(), fewest, "{pieces:?}");
}
