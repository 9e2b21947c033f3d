//! Every text metric of the registry: its function, `score` and `pairwise`.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use textgauge::{
    Batch, BuiltMetrics, Control, Evaluator, Inputs, Keep, MetricChoice, Settings, System, Threads,
    registry,
};

use crate::cache::{self, built_for_texts, has_alternatives};
use crate::errors::OrRaise;
use crate::hypotheses::Hypotheses;
use crate::results::Scores;
use crate::run::{WORTH_DETACHING, detached_on, guarded};
use crate::segments::{Arguments, References, Segments};
use crate::warnings::warn;
use crate::{arrays, docs, options};

/// Reads the arguments `metrics`, `preset` and `**options`.
pub(crate) fn choice(
    metrics: Option<&Bound<'_, PyAny>>,
    preset: Option<&Bound<'_, PyAny>>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<MetricChoice> {
    Ok(MetricChoice {
        metrics: options::names("metrics", metrics)?,
        presets: options::names("preset", preset)?,
        options: options::options(keywords)?,
        has_alternatives: false,
    })
}

/// Reads the arguments `preset` and `**options` of a function that is about one `metric`.
pub(crate) fn settings_of(
    metric: &str,
    preset: Option<&Bound<'_, PyAny>>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Settings> {
    MetricChoice { metrics: vec![metric.into()], ..choice(None, preset, Some(keywords))? }
        .settings()
        .or_raise()
}

/// Measures one system, without giving up the interpreter lock for a single short segment.
#[inline]
pub(crate) fn measure(
    py: Python<'_>,
    built: &BuiltMetrics,
    batch: &Batch,
    keep: Keep,
    threads: Threads,
) -> PyResult<System> {
    let is_short = batch.len() == 1
        && batch.texts(0).iter().map(|text| text.len()).sum::<usize>() < WORTH_DETACHING;
    if is_short
        && let [metric] = &built.metrics[..]
        && !metric.needs_fit()
        && !metric.is_heavy()
    {
        return guarded(|| textgauge::measure_few(&**metric, batch, keep));
    }
    let evaluator = Evaluator { metrics: built.metrics.clone(), keep };
    detached_on(py, threads, |control| Ok(evaluator.measure_as_given(batch, control)?.remove(0)))
}

/// Reads, measures and scores. If it `watches`, it also warns when many outputs are faulty.
pub(crate) fn scores(
    built: &BuiltMetrics,
    given: Arguments<'_, '_>,
    keep: Keep,
    threads: Option<i64>,
    watches: bool,
    clusters: Option<&Bound<'_, PyAny>>,
) -> PyResult<Scores> {
    let py = given.hyps.py();
    let threads = options::threads(threads)?;
    warn(py, &built.warnings)?;
    let segments = Segments::read(given, built)?;
    let batch = segments.examined_batch(py, keep)?;
    let system = if watches && batch.len() > 1 {
        let evaluator = Evaluator { metrics: built.metrics.clone(), keep };
        let watch = |control: Control| evaluator.measure_watched(&batch, control);
        let system = detached_on(py, threads, watch)?.remove(0);
        warn(py, system.health_warnings())?;
        system
    } else {
        measure(py, built, &batch, keep, threads)?
    };
    Scores::of_clustered(py, system, keep, threads, clusters)
}

/// The body of `textgauge.bleu` and its like.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "positional arguments are the fastest to pass")]
fn score_metric<'py>(
    metric: &Bound<'py, PyAny>,
    hyps: &Bound<'py, PyAny>,
    refs: Option<&Bound<'py, PyAny>>,
    reference_sets: Option<&Bound<'py, PyAny>>,
    preset: Option<&Bound<'py, PyAny>>,
    per_segment: bool,
    ci: bool,
    threads: Option<i64>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = hyps.py();
    // They come among the options, so that a call without any pays nothing for them.
    let sources = options::take(keywords, intern!(py, "sources"))?;
    let clusters = options::take(keywords, intern!(py, "clusters"))?;
    let has_alternatives = has_alternatives(refs);
    let built = match cache::known(metric, preset, keywords).filter(|_| !has_alternatives) {
        Some(built) => built,
        None => built_for_texts(py, choice(Some(metric), preset, Some(keywords))?, refs)?,
    };
    let given = Arguments { hyps, refs, reference_sets, sources: sources.as_ref() };
    // A metric's own function serves inner loops, but a result with `ci` may go on to a gate.
    scores(&built, given, Keep { values: per_segment, stats: ci }, threads, ci, clusters.as_ref())?
        .simplest(py, built.names[0])
}

/// Scores with several metrics at once, and gives the scores by name.
///
/// Without `metrics` it scores those that `preset` lists, or else BLEU, chrF and ROUGE. A metric's
/// options go in a dict under its name: `score(hyps, refs, rouge={"stem": True})`.
#[pyfunction]
#[pyo3(signature = (
    hyps, refs=None, metrics=None, *,
    reference_sets=None, sources=None, preset=None, per_segment=false, ci=false, clusters=None,
    threads=None, **options
))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn score<'py>(
    hyps: &Bound<'py, PyAny>,
    refs: Option<&Bound<'py, PyAny>>,
    metrics: Option<&Bound<'_, PyAny>>,
    reference_sets: Option<&Bound<'py, PyAny>>,
    sources: Option<&Bound<'py, PyAny>>,
    preset: Option<&Bound<'_, PyAny>>,
    per_segment: bool,
    ci: bool,
    clusters: Option<&Bound<'_, PyAny>>,
    threads: Option<i64>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Scores> {
    let built = built_for_texts(hyps.py(), choice(metrics, preset, options)?, refs)?;
    let given = Arguments { hyps, refs, reference_sets, sources };
    scores(&built, given, Keep { values: per_segment, stats: ci }, threads, true, clusters)
}

/// A NumPy matrix of the segment score of each hypothesis (rows) against each reference (columns).
///
/// An item of `refs` may be a list, which is one column with several references. `sources` is one
/// string for all columns, or a list with one for each. Where the metric gives several scores,
/// `score` names the one to use. Other keywords are the metric's options.
#[pyfunction]
#[pyo3(signature = (
    metric, hyps, refs, *, sources=None, score=None, preset=None, threads=None, **options
))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
fn pairwise<'py>(
    metric: &Bound<'py, PyAny>,
    hyps: &Bound<'py, PyAny>,
    refs: &Bound<'py, PyAny>,
    sources: Option<&Bound<'py, PyAny>>,
    score: Option<&str>,
    preset: Option<&Bound<'py, PyAny>>,
    threads: Option<i64>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, threads) = (hyps.py(), options::threads(threads)?);
    let built = built_for_texts(py, choice(Some(metric), preset, options)?, None)?;
    let metric = built.only("pairwise").or_raise()?;
    let score = textgauge::pairwise_score(metric, score).or_raise()?;
    Arguments { hyps, refs: None, reference_sets: None, sources }.check_taken(&built)?;
    let hypotheses = Hypotheses::read(hyps, "hyps", Inputs::NONE)?;
    let mut references = References::by_segment(refs)?;
    if let Some(sources) = sources {
        let for_all = || PyList::new(py, vec![sources; references.len()]).map(Bound::into_any);
        let each = if sources.is_instance_of::<PyString>() { &for_all()? } else { sources };
        references.sources = Some(references.read_sources(each)?);
    }
    let rows: Vec<&str> = hypotheses.texts().collect();
    let columns = references.batch(&[]);
    warn(py, textgauge::pairwise_warnings(metric, &rows, &columns))?;
    let values = detached_on(py, threads, |control| {
        textgauge::pairwise(metric, score, &rows, &columns, control)
    })?;
    arrays::matrix(py, values, rows.len(), columns.len())
}

/// The name, parameters and docstring of each text metric's function.
#[pyfunction]
fn text_metrics() -> Vec<(&'static str, String, String)> {
    registry::text_metrics().map(docs::described).collect()
}

/// The part of a docstring that lists the options of a registry entry.
#[pyfunction]
fn options_doc(name: &str) -> PyResult<String> {
    Ok(docs::options(&registry::find(name).or_raise()?.describe()))
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(score_metric, module)?)?;
    module.add_function(wrap_pyfunction!(score, module)?)?;
    module.add_function(wrap_pyfunction!(pairwise, module)?)?;
    module.add_function(wrap_pyfunction!(text_metrics, module)?)?;
    module.add_function(wrap_pyfunction!(options_doc, module)?)
}
