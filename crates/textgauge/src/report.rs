//! Tables, JSON and HTML: all of `textgauge_report`, and its reports made from analysed systems.

use std::path::{Path, PathBuf};

pub use textgauge_report::*;

use crate::classification::ClassScores;
use crate::io::write_whole;
use crate::{AnalysisOptions, Result, Scores, System};

/// How many [examples](AnalysisOptions::examples) suit an HTML report.
pub const EXAMPLES_IN_HTML: usize = 50;

/// Adds the `scores` that an analysis with these `options` gave `systems`, and a note on its method.
pub fn add_analysed(
    report: &mut Report,
    systems: &[System],
    scores: Vec<Scores>,
    options: &AnalysisOptions,
) {
    report.notes.extend(options.method(systems.first().map_or(0, System::segments)));
    systems.iter().zip(scores).for_each(|(system, scores)| report.add(&system.name, scores));
}

/// Writes the `report` of `systems` as a page at `path`, unless that is one of `inputs`.
pub fn save_html(
    report: &Report,
    systems: &[System],
    path: &Path,
    inputs: &[PathBuf],
) -> Result<()> {
    write_whole(path, inputs, |out| report.write_html(&curves(systems), out))
}

/// The ROC and precision-recall curves of each system that has class scores.
fn curves(systems: &[System]) -> Vec<Curve> {
    let mut curves = Vec::new();
    for system in systems {
        let prefix = if systems.len() > 1 { format!("{}, ", system.name) } else { String::new() };
        let scored = system.measured.iter().filter_map(|it| it.downcast::<ClassScores>());
        for curve in scored.flat_map(|(metric, all)| metric.curves(&all.tally.stats)).flatten() {
            curves.push(Curve {
                name: match &curve.label {
                    Some(label) => format!("{prefix}class {label}"),
                    None => format!("{prefix}all classes"),
                },
                recall: curve.recall(),
                false_positive_rate: curve.false_positive_rate(),
                precision: curve.precision(),
            });
        }
    }
    curves
}
