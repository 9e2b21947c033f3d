//! Tables, JSON and HTML: all of `textgauge_report`, and its reports made from analysed systems.

pub mod catalogue;
mod classes;
mod distances;
mod explanations;
mod explored;
mod marking;
#[cfg(feature = "answers")]
mod mistakes;
mod request;
pub(crate) mod segment_rows;

pub use textgauge_report::*;

pub use self::classes::{class_sections, curves_of, save_curves};
pub use self::distances::{Distances, PairView};
pub use self::explanations::Explanations;
pub use self::request::{Concluded, PendingReport, Request, SegmentFile, TextFiles};
pub use self::segment_rows::add_segment_rows;
