//! N-gram language models and perplexity: all of `textgauge_lm`, and the same work on files.

#[cfg(feature = "report")]
mod files;
#[cfg(feature = "report")]
mod filter;
mod models;
#[cfg(feature = "report")]
mod rows;
mod score_file;
#[cfg(feature = "report")]
mod summary;
mod train_files;
#[cfg(all(feature = "neural", feature = "report"))]
mod transformers;

#[cfg(feature = "report")]
pub use files::PerplexityFiles;
#[cfg(feature = "report")]
pub use filter::Filtering;
pub use models::{is_transformer, load_model, measure_under_transformer, perplexity_options};
#[cfg(feature = "report")]
pub use rows::{Detail, Rows};
pub use score_file::{ScoredText, score_file};
#[cfg(feature = "report")]
pub use summary::summary_table;
pub use textgauge_io::{TextChunk, TextFile};
pub use textgauge_lm::*;
pub use train_files::train_on_files;
