#![doc = include_str!("../README.md")]

mod analysis;
mod any_metric;
mod any_record_metric;
mod choice;
mod cleaning;
mod config_file;
mod evaluate;
pub mod explain;
mod explainer;
mod external;
mod families;
mod features;
pub mod fit;
mod gates;
pub mod health;
#[cfg(feature = "lm")]
pub mod lm;
mod measured;
mod mistakes;
#[cfg(feature = "neural")]
pub mod neural;
pub mod options;
mod pairwise;
mod provenance;
mod recordings;
pub mod registry;
mod repeats;
#[cfg(feature = "report")]
pub mod report;
pub mod reproduce;
mod reward;
pub mod saved_score;
mod scorer;
mod settings;
mod shard;
mod shard_files;
mod suggest;
#[cfg(feature = "semantic")]
pub mod terms;

pub use analysis::{Analysis, AnalysisOptions, Clustering, Segments, Test, leaderboard_order};
pub use any_metric::AnyTextMetric;
pub use any_record_metric::{AnyRecordMetric, RecordEvaluator};
pub use choice::{BuiltMetrics, MetricChoice};
pub use cleaning::{Cleaned, Cleaning, Recipe};
pub use config_file::ConfigFile;
pub use evaluate::{Evaluation, Evaluator, System, measure_few};
pub use external::{External, ExternalConfig, ExternalSum};
pub use gates::{Gates, InPercent, Thresholds};
pub use measured::{Measured, measured, unmeasured};
pub use mistakes::Mistake;
pub use pairwise::{pairwise, pairwise_score, pairwise_warnings};
pub use recordings::{open_corpus, resegment};
pub use reward::reward_score;
pub use scorer::{SavedScorer, Scorer};
pub use settings::{Settings, check_reproduced};
pub use shard::{Fingerprint, Shard};
pub use suggest::{our_name_for, unknown_name};
#[cfg(feature = "answers")]
pub use textgauge_answers as answers;
#[cfg(feature = "classification")]
pub use textgauge_classification as classification;
pub use textgauge_core::*;
#[cfg(feature = "edit")]
pub use textgauge_edit as edit;
pub use textgauge_io as io;
#[cfg(feature = "overlap")]
pub use textgauge_overlap as overlap;
#[cfg(feature = "ranking")]
pub use textgauge_ranking as ranking;
#[cfg(feature = "semantic")]
pub use textgauge_semantic as semantic;
pub use textgauge_text as text;

/// The recipes for a new metric are tests.
#[cfg(doctest)]
#[doc = include_str!("../../../CONTRIBUTING.md")]
struct Recipes;
