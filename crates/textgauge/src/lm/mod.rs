//! N-gram language models and perplexity: all of `textgauge_lm`, and the same work on files.

mod logprob_file;
mod logprob_shapes;
mod score_file;
mod text_file;

pub use logprob_file::LogprobFiles;
pub use score_file::{ScoredText, score_file};
pub use text_file::{TextChunk, TextFile, train_on_files};
pub use textgauge_lm::*;
