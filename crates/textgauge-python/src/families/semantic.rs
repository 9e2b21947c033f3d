//! `textgauge._native.semantic`: the tables and the explanations that registry entries declare.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use textgauge::explain::{Explanation, each_segment};
use textgauge::fit::{count_part, in_parts, write_table};
use textgauge::io::Output;
use textgauge::text::Tokenizer;
use textgauge::{Error, Inputs};

use super::edit::Alignment;
use crate::cache::has_alternatives;
use crate::options;
use crate::run::{detached, detached_on};
use crate::segments::{References, Segments};
use crate::text_metrics::settings_of;
use crate::texts::texts;
use crate::values::serialized;

type Any<'py> = Bound<'py, PyAny>;

/// What lies behind the score of each segment.
#[pyfunction]
fn explain<'py>(
    metric: &str,
    hyps: &Any<'py>,
    refs: &Any<'py>,
    preset: Option<&Any<'py>>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Vec<Any<'py>>> {
    let py = hyps.py();
    let mut settings = settings_of(metric, preset, keywords)?;
    if has_alternatives(Some(refs)) {
        settings.expect_alternatives();
    }
    let inputs = textgauge::registry::find(metric).map_or(Inputs::REFERENCES, |entry| entry.inputs);
    let segments = Segments::extract(hyps, refs, inputs)?;
    let all = detached(py, |control| each_segment(metric, &settings, &segments.batch(), control))?;
    let convert = |explanation| match explanation {
        Explanation::Edits(edits) => Alignment::of_transcripts(py, edits)?.into_bound_py_any(py),
        Explanation::Links(links) => serialized(py, &links),
        Explanation::Weights(weights) => serialized(py, &weights),
        Explanation::Verdict(judgement) => serialized(py, &judgement),
    };
    all.into_iter().map(convert).collect()
}

/// Counts the n-grams of references once, and saves them to `path` for the option `table`.
///
/// A metric with a table can score shards, samples and single segments. Give it the same preset
/// and options as here. The result holds the number of documents and terms, and the table's hash.
#[pyfunction]
#[pyo3(signature = (metric, refs=None, *, path, reference_sets=None, preset=None, threads=None, **options))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn fit<'py>(
    py: Python<'py>,
    metric: &str,
    refs: Option<&Any<'py>>,
    path: PathBuf,
    reference_sets: Option<&Any<'py>>,
    preset: Option<&Any<'py>>,
    threads: Option<i64>,
    options: Option<Bound<'py, PyDict>>,
) -> PyResult<Any<'py>> {
    let threads = options::threads(threads)?;
    let settings = settings_of(metric, preset, &options.unwrap_or_else(|| PyDict::new(py)))?;
    let references = References::extract(refs, reference_sets)?;
    let fitted = detached_on(py, threads, |control| {
        let mut output = Output::create(&path, &[] as &[PathBuf])?;
        let fitted = write_table(metric, &settings, &references.batch(&[]), control, &mut output)?;
        output.finish().map(|()| fitted)
    })?;
    serialized(py, &fitted)
}

/// The counts of some segments, for `merge_parts`.
#[pyfunction]
fn fit_part(
    metric: &str,
    hyps: &Any<'_>,
    refs: &Any<'_>,
    preset: Option<&Any<'_>>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Vec<u8>> {
    let settings = settings_of(metric, preset, keywords)?;
    let segments = Segments::extract(hyps, refs, Inputs::REFERENCES)?;
    detached(refs.py(), |_| count_part(metric, &settings, &segments.batch()))
}

/// The sum of some parts: one more part or, if they are `all`, the file of their table.
#[pyfunction]
fn merge_parts(
    py: Python<'_>,
    metric: &str,
    parts: Vec<PyBackedBytes>,
    all: bool,
) -> PyResult<Vec<u8>> {
    let parts: Vec<&[u8]> = parts.iter().map(|part| &**part).collect();
    detached(py, |_| {
        let fitter = in_parts(metric)?;
        if all { (fitter.finish)(&parts) } else { (fitter.merge)(&parts) }
    })
}

/// For `textgauge.compat`: each caption's tokens as the COCO tool has them, with spaces between.
#[pyfunction]
fn ptb_tokenize(captions: &Any<'_>) -> PyResult<Vec<String>> {
    let owned = texts(captions, "captions")?;
    let tokenize = |caption: &str| {
        Error::check_sizes(&[caption])?;
        Ok(Tokenizer::PtbJoined.to_strings(caption).join(" "))
    };
    detached(captions.py(), |_| owned.iter().map(|caption| tokenize(caption)).collect())
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(explain, module)?)?;
    module.add_function(wrap_pyfunction!(fit, module)?)?;
    module.add_function(wrap_pyfunction!(fit_part, module)?)?;
    module.add_function(wrap_pyfunction!(merge_parts, module)?)?;
    module.add_function(wrap_pyfunction!(ptb_tokenize, module)?)?;
    module.add_class::<super::terms::TfidfModel>()
}
