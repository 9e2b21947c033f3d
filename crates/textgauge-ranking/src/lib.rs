#![doc = include_str!("../README.md")]

mod config;
mod measure;
mod metric;
mod plain;
mod ranker;

pub use config::{Gain, MissingQueries, RetrievalConfig};
pub use metric::{Retrieval, RetrievalStats};
pub use plain::{retrieval, retrieval_of_lists};
pub use textgauge_core::columns::ScoredIds;
pub use textgauge_core::{Config, Error, Keep, Result, Score, Scores, Threads};
