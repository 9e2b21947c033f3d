//! What reports show of classes: their table, their confusion matrix and their curves.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use textgauge_report::segments::table_text;
use textgauge_report::{PlottedCurve, Section, classification, printable};

use super::request::despite_closed_pipe;
use crate::classification::{ClassScores, ClassScoresMeasure, Curve, Entities};
use crate::io::write_whole;
use crate::{Result, ScoreKind, System};

/// Each system's table of classes and confusion matrix, if its first metric has classes, and any
/// table of calibration. JSON has them in the scores' details.
///
/// # Errors
/// If a system has measured nothing.
pub fn class_sections(systems: &[System]) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    for system in systems {
        let Some(first) = system.measured.first() else { continue };
        let scores = first.scores()?;
        let heading = if first.downcast::<Entities>().is_some() { "type" } else { "label" };
        let title =
            if systems.len() > 1 { format!("{}\n", printable(&system.name)) } else { "".into() };
        let table = classification::per_class(&scores, heading).map(|table| title + &table);
        // Working out the scores of a curve takes time, so only those with a table are asked for.
        let calibrated = system.measured.iter().find(|metric| has_calibration(metric.kinds()));
        let calibrated = calibrated.map(|metric| metric.scores()).transpose()?;
        let calibration = calibrated.as_ref().and_then(classification::calibration);
        let texts = table.into_iter().chain(classification::confusion_matrix(&scores));
        sections
            .extend(texts.chain(calibration).map(|text| Section { text, ..Section::default() }));
    }
    Ok(sections)
}

fn has_calibration(kinds: &[ScoreKind]) -> bool {
    kinds.iter().any(|kind| kind.name == ClassScoresMeasure::CalibrationError.name())
}

/// The ROC and precision-recall curves of a system's class scores; none if it has no such scores.
///
/// # Errors
/// If the scores that were asked for need no ranking, so that none was kept.
pub fn curves_of(system: &System) -> Result<Vec<Curve>> {
    let scored = system.measured.iter().find_map(|metric| metric.downcast::<ClassScores>());
    scored.map_or(Ok(Vec::new()), |(metric, all)| metric.curves(&all.tally.stats))
}

/// Writes the curves of `systems` as CSV at `path`, unless that is one of `inputs`.
///
/// # Errors
/// As [`curves_of`], and if the file cannot be written.
pub fn save_curves(systems: &[System], path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let curves = systems.iter().map(|system| Ok((&*system.name, curves_of(system)?)));
    let curves: Vec<_> = curves.collect::<Result<_>>()?;
    despite_closed_pipe(write_whole(path, inputs, |out| write_csv(out, &curves)))
}

pub(super) fn plotted_curves(systems: &[System]) -> Vec<PlottedCurve> {
    let mut curves = Vec::new();
    for system in systems {
        let prefix = if systems.len() > 1 { format!("{}, ", system.name) } else { String::new() };
        for curve in curves_of(system).unwrap_or_default() {
            curves.push(PlottedCurve {
                name: match &curve.label {
                    Some(label) => format!("{prefix}class {label}"),
                    None => format!("{prefix}all classes"),
                },
                thresholds: curve.thresholds.clone(),
                recall: curve.recall(),
                false_positive_rate: curve.false_positive_rate(),
                precision: curve.precision(),
            });
        }
    }
    curves
}

/// Writes a row for each threshold of each system's curves.
fn write_csv(out: &mut dyn Write, systems: &[(&str, Vec<Curve>)]) -> io::Result<()> {
    writeln!(out, "system,label,threshold,tp,fp,precision,recall,fpr")?;
    for (system, curve) in
        systems.iter().flat_map(|(name, curves)| curves.iter().map(move |c| (name, c)))
    {
        let label = curve.label.as_ref().map(ToString::to_string).unwrap_or_default();
        let start = format!("{},{}", table_text(system), table_text(&label));
        let rates = [curve.precision(), curve.recall(), curve.false_positive_rate()];
        for (at, threshold) in curve.thresholds.iter().enumerate() {
            write!(
                out,
                "{start},{threshold:?},{},{}",
                curve.true_positives[at], curve.false_positives[at]
            )?;
            for rate in rates.iter().map(|rates| rates[at]) {
                if rate.is_nan() { write!(out, ",") } else { write!(out, ",{rate}") }?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}
