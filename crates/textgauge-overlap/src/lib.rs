#![doc = include_str!("../README.md")]

mod answers;
mod bleu;
mod chrf;
mod distinct;
mod gleu;
mod grid;
mod ngrams;
mod nist;
mod numbering;
mod rouge;
mod sari;
mod spacing;
mod tokenize;
mod words;

pub use answers::{Answers, ExactMatchConfig, RemovePunctuation, TokenF1Config};
pub use bleu::{
    Bleu, BleuConfig, BleuSmoothing, BleuStats, EffectiveOrder, SelfBleu, SelfBleuConfig,
};
pub use chrf::{Chrf, ChrfConfig};
pub use distinct::{Distinct, DistinctConfig};
pub use gleu::{Gleu, GleuConfig};
pub use nist::{Nist, NistConfig, NistTable};
pub use rouge::{MultiReference, Rouge, RougeConfig, RougeMeasure, RougeStemmer, RougeType};
pub use sari::{Sari, SariConfig, SariDeletion};
pub use textgauge_core::{
    Aggregate, AsControl, Batch, BlankReferences, Config, Control, Error, Keep, Metric, References,
    Result, Score, Scores, Segment, TextConfig, TextMetric, Threads, score_batch,
};
pub use textgauge_text::SentenceBreaks;
pub use tokenize::OverlapTokenizer;

/// The notice that must go with copies of the irregular forms that preset rouge-perl looks up.
pub const WORDNET_LICENSE: &str = include_str!("../LICENSE-WORDNET");

// What the presets that cover several metrics match.
const MS_SWIFT: &str = "ms-swift 4.6.0 with jieba 0.42.1, rouge 1.0.1 and NLTK 3.10.4";
const NLTK: &str = "NLTK 3.10.4";
const LLAMA_FACTORY: &str = "LLaMA-Factory with jieba 0.42.1, rouge-chinese 1.0.3 and NLTK 3.10.4";

/// Corpus BLEU with the default options of [`BleuConfig`].
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn bleu(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    BleuConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Corpus chrF with the default options of [`ChrfConfig`].
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn chrf(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    ChrfConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Mean `rouge1`, `rouge2`, `rougeL` and `rougeLsum` with the default options of [`RougeConfig`].
///
/// ```
/// let scores = textgauge_overlap::rouge(&["a cat"], &["a cat sat"])?;
/// let first = "rouge1 80.00 (precision 100.00  recall 66.67)";
/// assert_eq!(scores["rouge1"].to_string(), first);
/// assert_eq!(scores.to_string().lines().count(), 4);
/// # Ok::<(), textgauge_overlap::Error>(())
/// ```
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn rouge(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Scores> {
    RougeConfig::default().score(hypotheses, references)
}

/// Corpus NIST with the default options of [`NistConfig`].
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn nist(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    NistConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Corpus GLEU with the default options of [`GleuConfig`].
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn gleu(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    GleuConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Corpus SARI with the default options of [`SariConfig`], where `hypotheses[i]` is a rewrite of
/// `sources[i]`.
///
/// ```
/// let sari = textgauge_overlap::sari(&["a b x d e"], &["a b x d e"], &["a b c d e"])?;
/// assert_eq!(sari.details["add"], 1.0);
/// # Ok::<(), textgauge_overlap::Error>(())
/// ```
///
/// # Errors
/// If the lists are empty or differ in length, or a segment has no reference.
pub fn sari(
    hypotheses: &[impl AsRef<str>],
    references: &[impl References],
    sources: &[impl AsRef<str>],
) -> Result<Score> {
    SariConfig::default()
        .score_with_sources(hypotheses, references, sources)
        .map(Scores::into_first)
}

/// The share of right answers, with the default options of [`ExactMatchConfig`].
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn exact_match(answers: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    ExactMatchConfig::default().score(answers, references).map(Scores::into_first)
}

/// The mean F1 of the answers' words, with the default options of [`TokenF1Config`].
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn token_f1(answers: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    TokenF1Config::default().score(answers, references).map(Scores::into_first)
}

/// `distinct1` and `distinct2` with the default options of [`DistinctConfig`].
///
/// # Errors
/// If there is no hypothesis, or one is too long.
pub fn distinct(hypotheses: &[impl AsRef<str>]) -> Result<Scores> {
    DistinctConfig::default().score_alone(hypotheses)
}

/// Self-BLEU with the default options of [`SelfBleuConfig`].
///
/// # Errors
/// If the hypotheses are too few, or one is too long.
pub fn self_bleu(hypotheses: &[impl AsRef<str>]) -> Result<Score> {
    SelfBleuConfig::default().score_alone(hypotheses).map(Scores::into_first)
}

impl DistinctConfig {
    /// Scores `hypotheses`, which need no references.
    ///
    /// # Errors
    /// If an option is faulty, the hypotheses are too few, or one is too long.
    pub fn score_alone(&self, hypotheses: &[impl AsRef<str>]) -> Result<Scores> {
        self.score(hypotheses, &vec![None::<&str>; hypotheses.len()])
    }
}

impl SelfBleuConfig {
    /// Scores `hypotheses`, which need no references.
    ///
    /// # Errors
    /// If an option is faulty, the hypotheses are too few, or one is too long.
    pub fn score_alone(&self, hypotheses: &[impl AsRef<str>]) -> Result<Scores> {
        self.score(hypotheses, &vec![None::<&str>; hypotheses.len()])
    }
}

fn check_order(max_order: usize) -> Result<()> {
    if max_order == 0 {
        return Err(Error::option("max_order", "must be at least 1"));
    }
    Error::check_limit("the n-gram order", max_order, textgauge_core::MAX_ORDER)
}

/// `part` out of `whole`, and 0 out of none.
#[inline]
fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// Refuses an option that is negative, infinite or NaN.
fn check_not_negative(option: &str, value: f64) -> Result<()> {
    Error::check_range(option, value, 0.0..=1e6)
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
#[path = "../tests/definitions/twins/naive.rs"]
mod naive;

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
