//! Tables, JSON and HTML: all of `textgauge_report`, and its reports made from analysed systems.

pub mod catalogue;
mod classes;
mod distances;
mod explanations;
pub(crate) mod segment_rows;

use std::path::{Path, PathBuf};

pub use textgauge_report::*;

pub use self::classes::{class_sections, curves_of, save_curves};
pub use self::distances::{Distances, PairView};
pub use self::explanations::Explanations;
pub use self::segment_rows::add_segment_rows;
use crate::io::write_whole;
use crate::{AnalysisOptions, Message, Result, Scores, System};

/// How many [examples](AnalysisOptions::examples) suit an HTML report.
pub const EXAMPLES_IN_HTML: usize = 50;

/// Adds the `scores` that an analysis with these `options` gave `systems`, and a note on its method.
pub fn add_analysed(
    report: &mut Report,
    systems: &[System],
    scores: Vec<Scores>,
    options: &AnalysisOptions,
) {
    report.notes.extend(
        options.method(systems.first().map_or(0, System::segments)).into_iter().map(Message::from),
    );
    systems.iter().zip(scores).for_each(|(system, scores)| report.add(&system.name, scores));
}

/// Writes the `report` of `systems` as a page at `path`, unless that is one of `inputs`.
///
/// # Errors
/// If `path` is one of `inputs`, or cannot be written.
pub fn save_html(
    report: &Report,
    systems: &[System],
    path: &Path,
    inputs: &[PathBuf],
) -> Result<()> {
    write_whole(path, inputs, |out| report.write_html(&classes::plotted_curves(systems), out))
}
