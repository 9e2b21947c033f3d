//! What every textgauge metric shares.
//!
//! A [`Metric`] turns [`Stats`], a few counts that add up, into scores. A [`TextMetric`] also
//! measures those counts on one segment. Corpus scores, segment scores, streaming, threads and
//! shards are all sums of them, kept in [`Measurements`]. A metric's options are one [`Config`]
//! struct, from which its [`Signature`] follows.

mod batch;
mod checkpoint;
pub mod columns;
mod config;
mod control;
mod error;
#[cfg(feature = "files")]
pub mod files;
mod findings;
mod inputs;
mod measurements;
pub mod message;
mod metric;
pub mod parallel;
mod record_metric;
mod saved;
mod score;
mod segment_stats;
mod signature;
mod stats;
mod text_metric;
mod warning;

pub use batch::{Batch, CHUNK_BYTES, References, TextRole};
pub use checkpoint::{Pace, checkpoint, paced, paced_blocks};
pub use config::{Config, Dependency, Extensible, Preset};
pub use control::{AsControl, Control, Threads};
pub use error::{Error, MAX_ORDER, MAX_SEGMENT_BYTES, Result};
pub use findings::{Bin, Comparison, Example, Findings, Inference, PairedTest, PartScore, Signs};
pub use inputs::{Inputs, Need, Segment};
pub use measurements::{Keep, Measurements, Tally};
pub use message::{Mention, Message};
pub use metric::{
    Aggregate, ComparedToken, Direction, FlatForm, Metric, Scale, ScoreKind, WeightedSum,
};
pub use record_metric::{MeasuredRows, RecordConfig};
pub use saved::SavedFormat;
pub use score::{Details, Figure, Score, Scores, shown};
pub use segment_stats::SegmentStats;
pub use signature::{ReferenceCount, Signature};
pub use stats::{Counts, Fixed, Stats, Summand};
pub use text_metric::{
    BlankReferences, TextConfig, TextMetric, TranscriptReading, measure_batch, score_batch,
    select_inputs,
};
pub use warning::{Warning, WarningKind};

#[doc(hidden)]
pub use serde_json as __serde_json;
