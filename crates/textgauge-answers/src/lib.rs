#![doc = include_str!("../README.md")]

mod answer;
mod config;
mod extract;
mod formula;
mod judge;
mod kind;
mod metric;
#[rustfmt::skip] // It would give each phrase a line.
mod phrases;
mod plain;
mod read;
mod reference;
mod samples;
mod scan;

pub use config::AnswerConfig;
pub use judge::{Judgement, Verdict};
pub use kind::AnswerKind;
pub use metric::{AnswerMetric, AnswerStats, PreparedAnswers};
pub use plain::{answer, judge};
pub use samples::pass_at_k;
pub use textgauge_core::{Config, Error, References, Result, Score, Scores, TextConfig};
pub use textgauge_text::remove_residue;
