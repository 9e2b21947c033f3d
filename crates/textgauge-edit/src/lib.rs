#![doc = include_str!("../README.md")]

mod alignment;
mod batch;
mod comparer;
mod error_rate;
mod kernels;
mod limits;
mod matrix;
mod options;
mod plain;
mod resegment;
mod search;
mod symbols;
mod table;
mod ter;
mod text;

pub use alignment::{Alignment, EditCounts, Op, Run};
pub use batch::distances;
pub use comparer::Comparer;
pub use error_rate::{
    AlignedSegment, CerConfig, ErrorRate, ErrorRateStats, ErrorSplit, ErrorTally, FrequentError,
    PreparedTranscripts, Spaces, WerConfig, WerTokenizer, cer, wer,
};
pub use kernels::short::LONGEST_WORD;
pub use matrix::{MAX_MATRIX_CELLS, distance_matrix, matrix_cells};
pub use options::{DistanceConfig, DistanceMeasure, Weights};
pub use plain::{align, damerau, hamming, indel, jaro, jaro_winkler, lcs_length, levenshtein, osa};
pub use resegment::{resegment, resegment_by};
pub use search::{Dictionary, MAX_ENTRIES, SearchConfig, SearchMeasure, Suggestion};
pub use symbols::symbols;
pub use table::{Alignments, CostTable, MAX_TABLE_CELLS};
pub use ter::{PreparedTer, Ter, TerConfig, TerStats, TerTokenizer, ter};
pub use text::Text;
pub use textgauge_core::{
    AsControl, Batch, Config, Control, Error, Keep, Result, Score, TextConfig, Threads, score_batch,
};
