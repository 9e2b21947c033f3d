//! `textgauge._native.compare`: comparisons, signatures and shards.

mod report;
mod shards;
mod study;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use textgauge::{Keep, MetricChoice, Signature, check_reproduced};

use crate::cache::built_for_texts;
use crate::errors::OrRaise;
use crate::segments::Arguments;
use crate::texts::texts;
use crate::warnings::warn;
use crate::{options, text_metrics};

/// Scores with exactly the options of a printed signature, or of a list of them.
///
/// A signature holds the hash of any file in place of its path, so give that path as the option of
/// the same name. It refuses another file or number of references, and warns of an earlier revision.
#[pyfunction]
#[pyo3(signature = (
    signature, hyps, refs=None, *,
    reference_sets=None, sources=None, per_segment=false, ci=false, threads=None, **options
))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn reproduce<'py>(
    signature: &Bound<'py, PyAny>,
    hyps: &Bound<'py, PyAny>,
    refs: Option<&Bound<'py, PyAny>>,
    reference_sets: Option<&Bound<'py, PyAny>>,
    sources: Option<&Bound<'py, PyAny>>,
    per_segment: bool,
    ci: bool,
    threads: Option<i64>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = hyps.py();
    let parse = |text: &str| text.parse::<Signature>().or_raise();
    let wanted = texts(signature, "signature")?;
    let wanted: Vec<_> = wanted.iter().map(|text| parse(text)).collect::<PyResult<_>>()?;
    let choice = MetricChoice::reproducing(&wanted, options::options(options)?).or_raise()?;
    let built = built_for_texts(py, choice, None)?;
    let found = built.metrics.iter().map(|metric| metric.signature());
    check_reproduced(&wanted, found, false).or_raise()?;
    let keep = Keep { values: per_segment, stats: ci };
    let given = Arguments { hyps, refs, reference_sets, sources };
    let scores = text_metrics::scores(&built, given, keep, threads, ci, None)?;
    let measured = scores.system()?.measured;
    let found = measured.iter().map(|metric| metric.signature());
    warn(py, check_reproduced(&wanted, found, true).or_raise()?)?;
    scores.simplest(py, built.names[0])
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<report::Report>()?;
    module.add_function(wrap_pyfunction!(report::score_files, module)?)?;
    module.add_function(wrap_pyfunction!(reproduce, module)?)?;
    module.add_function(wrap_pyfunction!(report::study, module)?)?;
    shards::register(module)
}
