//! Summed statistics in the program's file format.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use textgauge::{Fingerprint, Inputs, Mistake, Shard, System, fit};

use crate::cache::built_for_texts;
use crate::errors::type_name;
use crate::results::Scores;
use crate::run::{detached, guarded};
use crate::scorer::Scorer;
use crate::segments::{Arguments, Segments};
use crate::text_metrics::choice;
use crate::values;

fn shard(source: &Bound<'_, PyAny>, name: String, fingerprint: Fingerprint) -> PyResult<Shard> {
    let system = match (source.cast::<Scorer>(), Scores::given(source)) {
        (Ok(scorer), _) => scorer.get().inner().total().clone(),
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
    let built = built_for_texts(py, choice(metrics, preset, Some(keywords))?, None)?;
    let settings = guarded(|| built.choice.settings())?;
    let describe = |(at, name): (usize, &&'static str)| {
        let options = settings.options.get(name).cloned().unwrap_or_default();
        Ok((*name, values::serialized(py, &options)?, built.metrics[at].needs_fit()))
    };
    built.names.iter().enumerate().map(describe).collect()
}

/// Whether references are lists that were turned into strings. Other faults show when scoring.
#[pyfunction]
fn has_printed_lists<'py>(hyps: &Bound<'py, PyAny>, refs: &Bound<'py, PyAny>) -> bool {
    let given = Arguments { hyps, refs: Some(refs), reference_sets: None, sources: None };
    Segments::named("hyps", given, Inputs::REFERENCES)
        .is_ok_and(|it| matches!(Mistake::find(&it.batch()), Some(Mistake::PrintedLists(_))))
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(has_printed_lists, module)?)?;
    module.add_function(wrap_pyfunction!(merge_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(merge_files, module)?)?;
    module.add_function(wrap_pyfunction!(plan, module)?)?;
    module.add_function(wrap_pyfunction!(save_stats, module)?)?;
    module.add_function(wrap_pyfunction!(stats_bytes, module)?)
}
