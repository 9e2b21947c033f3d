#![doc = include_str!("../README.md")]

mod architectures;
mod bertscore;
mod comet;
mod consistency;
mod embedding;
mod encoding;
mod files;
mod hub;
mod language_model;
mod learned;
mod math;
mod model;
mod runner;
mod transformer;
mod watch;
mod weights;

pub use bertscore::{
    BertScore, BertScoreConfig, BertScoreMeasure, BertScoreStats, IdfTable, LongTexts,
    Normalization, ZeroWeights,
};
pub use comet::CometConfig;
pub use consistency::{Chunks, ConsistencyConfig};
pub use embedding::EmbeddingConfig;
pub use language_model::{LanguageModel, TransformerConfig};
pub use learned::{Learned, LearnedStats};
pub use model::release_models;
pub use textgauge_core::{
    AsControl, Config, Control, Error, References, Result, Score, Scores, TextConfig, Threads,
};
pub use watch::{Download, Encoding, watch_downloads, watch_encoding};

/// The mean BERTScore F1 of `hypotheses` under multilingual BERT, which is downloaded on first
/// use. `references[i]` belongs to `hypotheses[i]`. [`BertScoreConfig`] has the options.
///
/// # Errors
/// If the model cannot be fetched or read, the lists are empty or differ in length, or a segment
/// has no reference.
pub fn bertscore(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    Ok(BertScoreConfig::default().score(hypotheses, references)?.into_first())
}

/// The mean COMET-22 score of `hypotheses`, which translate `sources`. The model, of 2.3 GB, is
/// downloaded on first use. [`CometConfig`] has the options.
///
/// # Errors
/// If the model cannot be fetched or read, the lists are empty or differ in length, or a segment
/// has no reference.
pub fn comet(
    hypotheses: &[impl AsRef<str>],
    references: &[impl References],
    sources: &[impl AsRef<str>],
) -> Result<Score> {
    Ok(CometConfig::default().score_with_sources(hypotheses, references, sources)?.into_first())
}

/// The mean cosine of `hypotheses` and their references under a multilingual model, which is
/// downloaded on first use. [`EmbeddingConfig`] has the options.
///
/// # Errors
/// If the model cannot be fetched or read, the lists are empty or differ in length, or a segment
/// has no reference.
pub fn embedding(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    Ok(EmbeddingConfig::default().score(hypotheses, references)?.into_first())
}

/// How well English `summaries` follow from their `sources`, from -1 to 1. The model is downloaded
/// on first use. [`ConsistencyConfig`] has the options.
///
/// # Errors
/// If the model cannot be fetched or read, or the lists are empty or differ in length.
pub fn consistency(summaries: &[impl AsRef<str>], sources: &[impl AsRef<str>]) -> Result<Score> {
    let references = vec![Vec::<&str>::new(); summaries.len()];
    Ok(ConsistencyConfig::default()
        .score_with_sources(summaries, &references, sources)?
        .into_first())
}

/// The natural logarithm of the probability of each token of each text, under a `model` that is a
/// folder or a name on the Hugging Face Hub. [`TransformerConfig`] has the options.
///
/// # Errors
/// If the model cannot be fetched or read, or a text cannot be tokenized.
pub fn log_probabilities(model: &str, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
    let texts: Vec<_> = texts.iter().map(AsRef::as_ref).collect();
    let config = TransformerConfig { model: model.into(), ..TransformerConfig::default() };
    config.load()?.log_probabilities(&texts, Threads::Auto, &mut |_| ())
}
