//! Alignments of sentences that the caller has already cut into tokens.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use textgauge::edit::{Alignment, Comparer, DistanceMeasure, ErrorRateStats, Op, WerConfig};
use textgauge::{Metric, Stats, TextConfig};

use crate::run::detached;
use crate::values::to_python;

/// Consecutive steps of one kind, and the tokens that they cover on each side.
#[derive(IntoPyObject)]
pub(super) struct Run(&'static str, usize, usize, usize, usize);

fn runs(alignment: &Alignment) -> Vec<Run> {
    let mut reference_end = 0;
    let mut hypothesis_end = 0;
    let run = |steps: &[Op]| {
        let op = steps[0];
        let reference_start = reference_end;
        let hypothesis_start = hypothesis_end;
        reference_end += if op.takes_source() { steps.len() } else { 0 };
        hypothesis_end += if op.takes_target() { steps.len() } else { 0 };
        let name = if op == Op::Match { "equal" } else { op.name() };
        Run(name, reference_start, reference_end, hypothesis_start, hypothesis_end)
    };
    alignment.ops.chunk_by(|a, b| a == b).map(run).collect()
}

/// The runs of each pair of sentences, and the details of `wer` over all, with the `rate` itself.
#[pyfunction]
pub(super) fn align_sentences(
    py: Python<'_>,
    pairs: Vec<(Vec<PyBackedStr>, Vec<PyBackedStr>)>,
) -> PyResult<(Vec<Vec<Run>>, Bound<'_, PyAny>)> {
    let (all_runs, details) = detached(py, |control| {
        let comparer = Comparer::from(DistanceMeasure::Levenshtein);
        let mut stats = ErrorRateStats::default();
        let mut all_runs = Vec::with_capacity(pairs.len());
        for (reference, hypothesis) in &pairs {
            (control.poll)()?;
            let alignment = comparer.align_tokens(reference, hypothesis)?;
            stats.counts.add(&alignment.counts(), 1);
            all_runs.push(runs(&alignment));
        }
        let metric = WerConfig::default().build()?;
        let mut details = metric.details(&stats, 0);
        details.insert("rate".into(), metric.value(&stats, 0).into());
        Ok((all_runs, details))
    })?;
    Ok((all_runs, to_python(py, &details.into())?))
}
