//! The metrics' definitions, and the comparisons with them. Fuzz targets include this too.
//!
//! Texts are words with ASCII whitespace between them, and every option that would change a word is
//! off.

mod naive;
pub(crate) mod ngrams;
pub(crate) mod rewrites;
pub(crate) mod subsequences;

use textgauge_overlap::*;

fn words(text: &str) -> Vec<&str> {
    text.split_ascii_whitespace().collect()
}

fn rouge_of(types: Vec<RougeType>) -> RougeConfig {
    let (tokenize, sentences) = (OverlapTokenizer::Whitespace, SentenceBreaks::Newline);
    let blank_references = BlankReferences::Empty;
    RougeConfig {
        types,
        tokenize,
        sentences,
        blank_references,
        lowercase: false,
        nfc: false,
        ..Default::default()
    }
}

/// Checks a ROUGE score against its hits and the sizes of the hypothesis and the reference.
#[track_caller]
fn assert_shares(score: &Score, hits: f64, sizes: [usize; 2]) {
    for (figure, size) in ["precision", "recall"].into_iter().zip(sizes) {
        let (found, expected) =
            (score.details[figure].as_f64().unwrap(), hits / size.max(1) as f64);
        assert!(
            (found - expected).abs() < 1e-12,
            "{} {figure}: {found} is not {expected}",
            score.kind.name
        );
    }
}
