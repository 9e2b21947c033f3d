#![doc = include_str!("../README.md")]

mod cider;
mod meteor;
mod recent;
mod tfidf;
mod tokenize;
mod weights;
mod words;

pub use cider::{Cider, CiderConfig, CiderVariant};
pub use meteor::{
    Link, Meteor, MeteorAlignment, MeteorConfig, MeteorSearch, MeteorStemmer, MeteorVariant, Stage,
    SynonymLookup, WORDNET_LICENSE,
};
pub use textgauge_core::{
    Aggregate, AsControl, Batch, BlankReferences, Config, Control, Error, Keep, Metric, References,
    Result, Score, Scores, TextConfig, TextMetric, Threads, score_batch,
};
pub use tfidf::{FitOn, Idf, Tf, Tfidf, TfidfConfig};
pub use tokenize::SemanticTokenizer;
pub use weights::merge::TablePart;
pub use weights::{FrequencyTable, Term, Weighing};

/// Corpus METEOR with the default options of [`MeteorConfig`].
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn meteor(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    MeteorConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Mean CIDEr-D with the default options of [`CiderConfig`], fitted on `references`.
///
/// # Errors
/// If the lists differ in length, a segment has no reference or is too long, or the references are
/// too few to weigh words by.
pub fn cider(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    CiderConfig::default().score(hypotheses, references).map(Scores::into_first)
}

/// Mean TF-IDF cosine with the default options of [`TfidfConfig`], fitted on `references`.
///
/// # Errors
/// If the lists differ in length, a segment has no reference or is too long, or the references are
/// too few to weigh words by.
pub fn tfidf(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    TfidfConfig::default().score(hypotheses, references).map(Scores::into_first)
}

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    let usual = Default::default();
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..usual }
}
