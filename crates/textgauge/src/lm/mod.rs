//! N-gram models and perplexity.

pub use textgauge_lm::*;
