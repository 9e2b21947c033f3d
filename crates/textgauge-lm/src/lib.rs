#![doc = include_str!("../README.md")]

mod arpa;
mod config;
mod index;
mod logprobs;
mod model;
mod perplexity;
mod scorer;
mod segmentation;
mod sentence;
mod stats;
mod train;
mod vocabulary;
mod words;

pub use config::{
    EntropyUnit, LogBase, LogprobConfig, Markers, Padding, PerplexityConfig, Smoothing, TrainConfig,
};
pub use logprobs::perplexity;
pub use model::NgramModel;
pub use perplexity::{LogprobSource, Perplexity};
pub use scorer::{Scorer, Scratch};
pub use segmentation::Tokenize;
pub use sentence::{Sentence, Token};
pub use stats::Likelihood;
pub use textgauge_core::{AsControl, Config, Control, Error, Keep, Result, Score, Scores, Threads};
pub use train::{Discounts, Summary};

/// A literal of a config needs a base, so that a new option breaks no program:
///
/// ```
/// use textgauge_lm::PerplexityConfig;
///
/// let PerplexityConfig { tokenize, markers, unit, .. } = PerplexityConfig::default();
/// let _ = PerplexityConfig { tokenize, markers, unit, ..Default::default() };
/// ```
///
/// ```compile_fail,E0063
/// use textgauge_lm::PerplexityConfig;
///
/// let PerplexityConfig { tokenize, markers, unit, .. } = PerplexityConfig::default();
/// let _ = PerplexityConfig { tokenize, markers, unit };
/// ```
#[cfg(doctest)]
struct ConfigsAreExtensible;
