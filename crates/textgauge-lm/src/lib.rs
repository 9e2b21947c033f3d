#![doc = include_str!("../README.md")]

mod arpa;
mod backoff;
mod binary;
mod config;
mod files;
mod filter;
mod header;
mod index;
mod listed;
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
pub use files::ModelFormat;
pub use filter::Filter;
pub use logprobs::perplexity;
pub use model::NgramModel;
pub use perplexity::{LogprobSource, Perplexity};
pub use scorer::{Scorer, Scratch};
pub use segmentation::Tokenize;
pub use sentence::{Sentence, Token};
pub use stats::Likelihood;
pub use textgauge_core::{AsControl, Config, Control, Error, Keep, Result, Score, Scores, Threads};
pub use train::{Discounts, Summary};

/// Far beyond any real weight, and small enough for sums to stay finite. Below its negative, a
/// number is the logarithm of zero in any file.
const LARGEST_LOG10: f32 = 1e6;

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
