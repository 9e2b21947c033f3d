//! N-gram language models and perplexity: all of `textgauge_lm`, and the same work on files.

mod score_file;
mod train_files;

pub use score_file::{ScoredText, score_file};
pub use textgauge_io::{TextChunk, TextFile};
pub use textgauge_lm::*;
pub use train_files::train_on_files;
