#![doc = include_str!("../README.md")]

mod bleu;
mod chrf;
mod ngrams;
mod rouge;
mod tokenize;
mod words;

pub use bleu::{Bleu, BleuConfig, EffectiveOrder, Smoothing};
pub use chrf::{Chrf, ChrfConfig};
pub use rouge::{Measure, MultiReference, Rouge, RougeConfig, RougeType, Stemmer};
pub use textgauge_core::{
    Aggregate, Batch, BlankReferences, Config, Error, Keep, Metric, References, Result, Score,
    Scores, TextConfig, TextMetric, Threads, score_batch,
};
pub use textgauge_text::SentenceBreaks;
pub use tokenize::Tokenize;

/// Corpus BLEU with the default options of [`BleuConfig`].
pub fn bleu(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    BleuConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Corpus chrF with the default options of [`ChrfConfig`].
pub fn chrf(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    ChrfConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Mean `rouge1`, `rouge2`, `rougeL` and `rougeLsum` with the default options of [`RougeConfig`].
pub fn rouge(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Scores> {
    RougeConfig::default().score(hypotheses, references)
}

/// Refuses an option that is negative, infinite or NaN.
fn check_not_negative(option: &str, value: f64) -> Result<()> {
    const LARGEST: f64 = 1e6;
    if !(0.0..=LARGEST).contains(&value) {
        return Err(Error::option(option, format!("must be from 0 to {LARGEST}, not {value}")));
    }
    Ok(())
}

/// The mean of `precision` and `recall` in which recall counts `beta` times as much.
#[inline]
fn f_score(precision: f64, recall: f64, beta: f64) -> f64 {
    // The order of operations is the reference tools', since ties between references depend on it.
    let factor = beta * beta;
    let divisor = factor * precision + recall;
    if divisor > 0.0 { (1.0 + factor) * precision * recall / divisor } else { 0.0 }
}

/// How a table shows the two sides of an F-score.
fn precision_and_recall(precision: f64, recall: f64) -> String {
    format!("precision {:.2}  recall {:.2}", 100.0 * precision, 100.0 * recall)
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

/// Ids from a small vocabulary, at lengths around each of `edges` and below the first.
#[cfg(test)]
fn ids_around(edges: &'static [usize]) -> impl proptest::strategy::Strategy<Value = Vec<u32>> {
    use proptest::prelude::*;
    let near_edge = (prop::sample::select(edges), 0..5usize).prop_map(|(edge, off)| edge + off - 2);
    (prop_oneof![0..12usize, 0..edges[0], near_edge], 2..8u32)
        .prop_flat_map(|(len, distinct)| prop::collection::vec(1..distinct, len))
}
