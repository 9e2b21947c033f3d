#![doc = include_str!("../README.md")]

mod bertscore;
mod hub;
mod language_model;
mod model;
mod threads;
mod transformer;

pub use bertscore::{
    BertScore, BertScoreConfig, BertScoreMeasure, BertScoreStats, IdfTable, LongTexts,
    Normalization, ZeroWeights,
};
pub use hub::{Download, watch_downloads};
pub use language_model::{LanguageModel, TransformerConfig};
pub use model::release_models;
pub use textgauge_core::{
    AsControl, Config, Control, Error, References, Result, Score, Scores, TextConfig, Threads,
};

/// The mean BERTScore F1 of `hypotheses` under multilingual BERT, which is downloaded on first
/// use. `references[i]` belongs to `hypotheses[i]`. [`BertScoreConfig`] has the options.
///
/// # Errors
/// If the model cannot be fetched or read, the lists are empty or differ in length, or a segment
/// has no reference.
pub fn bertscore(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    Ok(BertScoreConfig::default().score(hypotheses, references)?.into_first())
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
