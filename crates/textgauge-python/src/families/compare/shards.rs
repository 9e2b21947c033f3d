//! Summed statistics in the program's file format, and the tables that shards must share.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use textgauge::semantic::TablePart;
use textgauge::{Batch, Error, Fingerprint, Result, Shard, System, Threads, fit};

use crate::errors::type_name;
use crate::results::Scores;
use crate::run::{detached, guarded};
use crate::scorer::Scorer;
use crate::segments::Segments;
use crate::text_metrics::{choice, settings_of};
use crate::values;

fn shard(source: &Bound<'_, PyAny>, name: String, fingerprint: Fingerprint) -> PyResult<Shard> {
    let system = match (source.cast::<Scorer>(), Scores::given(source)) {
        (Ok(scorer), _) => scorer.get().total().clone(),
        (_, Some(scores)) => scores.system()?,
        _ => {
            let problem = format!("give a result or a Scorer, not a {}", type_name(source));
            return Err(PyTypeError::new_err(problem));
        }
    };
    detached(source.py(), |_| {
        for metric in &system.measured {
            fit::check_shardable_by_signature(&metric.signature(), "textgauge.fit")?;
        }
        Shard::new(vec![System { name, ..system }], fingerprint)
    })
}

fn scores_of(py: Python<'_>, shard: Shard) -> PyResult<Vec<(String, Scores)>> {
    let named = |system: System| Ok((system.name.clone(), Scores::of_system(py, system)?));
    shard.systems.into_iter().map(named).collect()
}

/// Writes the summed statistics of a result or a `Scorer`, for `merge_stats` or `textgauge merge`.
///
/// A shard is known again by its segments and its statistics, so that it cannot be merged twice.
#[pyfunction]
#[pyo3(signature = (result, path, *, name="system".to_owned()))]
fn save_stats(result: &Bound<'_, PyAny>, path: PathBuf, name: String) -> PyResult<()> {
    let shard = shard(result, name, Fingerprint::default())?;
    detached(result.py(), |_| shard.save(&path, &[]))
}

#[pyfunction]
fn merge_files(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<(String, Scores)>> {
    scores_of(py, detached(py, |_| Shard::merge_files(&paths))?)
}

/// What `save_stats` would write for a partition, which its `name` tells from one with equal texts.
#[pyfunction]
fn stats_bytes(scorer: &Bound<'_, PyAny>, name: String) -> PyResult<Vec<u8>> {
    let mut content = Vec::new();
    let fingerprint = Fingerprint::of_name(&name);
    shard(scorer, name, fingerprint)?.write(&mut content)?;
    Ok(content)
}

#[pyfunction]
fn merge_bytes(py: Python<'_>, shards: Vec<PyBackedBytes>) -> PyResult<Bound<'_, PyAny>> {
    let named = shards.iter().map(|content| Ok(("a partition", &**content)));
    let total = detached(py, |_| Shard::merge_saved(named))?;
    let metric = total.systems[0].measured[0].signature().metric;
    scores_of(py, total)?.remove(0).1.simplest(py, &metric)
}

/// The chosen metrics, with each one's options and whether it has yet to be fitted.
#[pyfunction]
fn plan<'py>(
    metrics: Option<&Bound<'py, PyAny>>,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Vec<(&'static str, Bound<'py, PyAny>, bool)>> {
    let py = keywords.py();
    let built = choice(metrics, preset, Some(keywords))?.built_for_texts(py)?;
    let settings = guarded(|| built.choice.settings())?;
    let describe = |(at, name): (usize, &&'static str)| {
        let options = settings.options.get(name).cloned().unwrap_or_default();
        Ok((*name, values::serialized(py, &options)?, built.metrics[at].needs_fit()))
    };
    built.names.iter().enumerate().map(describe).collect()
}

/// The document frequencies of some segments, for `merge_parts`.
#[pyfunction]
fn fit_part(
    metric: &str,
    hyps: &Bound<'_, PyAny>,
    refs: &Bound<'_, PyAny>,
    preset: Option<&Bound<'_, PyAny>>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Vec<u8>> {
    let settings = settings_of(metric, preset, keywords)?;
    let segments = Segments::extract(hyps, Some(refs), None)?;
    let batch = segments.batch();
    let count = |batch: &Batch, _| match metric {
        "cider" => TablePart::of_cider(&settings.config()?, batch, Threads::ONE),
        "tfidf" => TablePart::of_tfidf(&settings.config()?, batch, Threads::ONE),
        _ => Err(Error::usage(format!("{metric} cannot be fitted in parts; give it a table"))),
    };
    detached(refs.py(), |_| {
        part_bytes(&settings.cleaning().apply(&batch, 0..batch.len()).with_texts(count)?)
    })
}

/// The sum of some parts: one more part or, if they are `all`, the file of their table.
#[pyfunction]
fn merge_parts(py: Python<'_>, parts: Vec<PyBackedBytes>, all: bool) -> PyResult<Vec<u8>> {
    detached(py, |_| {
        let parts = parts.iter().map(|part| serde_json::from_slice(part).map_err(damaged));
        let sum = TablePart::merged(&parts.collect::<Result<Vec<_>>>()?)?;
        if !all {
            return part_bytes(&sum);
        }
        let mut file = Vec::new();
        sum.finish()?.write(&mut file).map_err(damaged)?;
        Ok(file)
    })
}

fn part_bytes(part: &TablePart) -> Result<Vec<u8>> {
    serde_json::to_vec(part).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("a partition's table is damaged: {cause}"))
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fit_part, module)?)?;
    module.add_function(wrap_pyfunction!(merge_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(merge_files, module)?)?;
    module.add_function(wrap_pyfunction!(merge_parts, module)?)?;
    module.add_function(wrap_pyfunction!(plan, module)?)?;
    module.add_function(wrap_pyfunction!(save_stats, module)?)?;
    module.add_function(wrap_pyfunction!(stats_bytes, module)?)
}
