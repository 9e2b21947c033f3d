//! Summed statistics in the program's file format, and the tables that shards must share.

use std::path::PathBuf;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use textgauge::io::Output;
use textgauge::semantic::{CiderConfig, Table, TfidfConfig};
use textgauge::{
    Error, Fingerprint, Measured, Result, Settings, Shard, System, Threads, options::resolve,
};

use crate::errors::type_name;
use crate::results::Scores;
use crate::run::detached;
use crate::scorer::Scorer;
use crate::segments::References;
use crate::text_metrics::choice;

/// Whether the metric took its weights from the references of its own run.
fn was_fitted_on_input(metric: &dyn Measured) -> bool {
    let (signature, mut settings) = (metric.signature(), Settings::default());
    let built = settings.reproduce(&signature).and_then(|()| settings.build());
    !signature.options.contains_key("table") && built.is_ok_and(|built| built[0].needs_fit())
}

fn shard(source: &Bound<'_, PyAny>, name: String) -> PyResult<Shard> {
    let system = match (source.cast::<Scorer>(), Scores::given(source)) {
        (Ok(scorer), _) => scorer.get().total().clone(),
        (_, Some(scores)) => scores.system()?,
        _ => {
            let problem = format!("give a result or a Scorer, not a {}", type_name(source));
            return Err(PyTypeError::new_err(problem));
        }
    };
    detached(source.py(), |_| {
        if let Some(metric) = system.measured.iter().find(|it| was_fitted_on_input(&***it)) {
            return Err(Error::Option(format!(
                "{} weighs words by all the references, so shards would not agree; make a table \
                 with textgauge.fit, and give it to each shard as the option table",
                metric.signature().metric
            )));
        }
        Shard::new(vec![System { name, ..system }], Fingerprint::default())
    })
}

fn merged(shards: impl IntoIterator<Item = Result<(String, Vec<u8>)>>) -> Result<Shard> {
    let mut total: Option<Shard> = None;
    for shard in shards {
        let (file, content) = shard?;
        let shard = Shard::parse(&String::from_utf8_lossy(&content), &file)?;
        match &mut total {
            Some(total) => total.merge(&shard).map_err(|error| Error::file(file, None, error))?,
            None => total = Some(shard),
        }
    }
    total.ok_or_else(|| Error::Input("there are no statistics to merge".into()))
}

fn scores_of(py: Python<'_>, shard: Shard) -> PyResult<Vec<(String, Scores)>> {
    let named = |system: System| Ok((system.name.clone(), Scores::of_system(py, system)?));
    shard.systems.into_iter().map(named).collect()
}

/// Writes the summed statistics of a result or a `Scorer`, for `merge_stats` or `textgauge merge`.
///
/// A shard is known again by its `name` and its statistics, so that it cannot be merged twice.
/// Give shards names of their own if two could have the very same counts.
#[pyfunction]
#[pyo3(signature = (result, path, *, name="system".to_owned()))]
fn save_stats(result: &Bound<'_, PyAny>, path: PathBuf, name: String) -> PyResult<()> {
    let shard = shard(result, name)?;
    detached(result.py(), |_| {
        let mut file = Output::create_verbatim(&path, &[] as &[PathBuf])?;
        shard.write(&mut file).map_err(|cause| file.error(cause))?;
        file.finish()
    })
}

#[pyfunction]
fn merge_files(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<(String, Scores)>> {
    let read = |path: &PathBuf| {
        let content = std::fs::read(path).map_err(|cause| Error::io(path.display(), cause))?;
        Ok((path.display().to_string(), content))
    };
    scores_of(py, detached(py, |_| merged(paths.iter().map(read)))?)
}

/// What `save_stats` would write.
#[pyfunction]
fn stats_bytes(scorer: &Bound<'_, PyAny>, name: String) -> PyResult<Vec<u8>> {
    let mut content = Vec::new();
    shard(scorer, name)?.write(&mut content)?;
    Ok(content)
}

#[pyfunction]
fn merge_bytes(py: Python<'_>, shards: Vec<PyBackedBytes>) -> PyResult<Bound<'_, PyAny>> {
    let named = shards.iter().map(|content| Ok(("a partition".into(), content.to_vec())));
    let total = detached(py, |_| merged(named))?;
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
    let built = choice(metrics, preset, Some(keywords))?.built(py)?;
    let settings = crate::run::guarded(|| built.choice.settings())?;
    let describe = |(at, name): (usize, &&'static str)| {
        let options = settings.options.get(name).cloned().unwrap_or_default();
        Ok((*name, crate::values::serialized(py, &options)?, built.metrics[at].needs_fit()))
    };
    built.names.iter().enumerate().map(describe).collect()
}

/// The table of some references, as its file holds it.
#[pyfunction]
fn fit_table(
    metric: &str,
    refs: &Bound<'_, PyAny>,
    preset: Option<&Bound<'_, PyAny>>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Vec<u8>> {
    let (presets, given) =
        (crate::options::names("preset", preset)?, crate::options::options(Some(keywords))?);
    let references = References::by_segment(refs)?;
    let batch = references.batch(&[]);
    let table = detached(refs.py(), |_| match metric {
        "cider" => {
            resolve::<CiderConfig>(&presets, &given)?.fit_table(&batch, Threads::ONE).map(Some)
        }
        "tfidf" => {
            resolve::<TfidfConfig>(&presets, &given)?.fit_table(&batch, Threads::ONE).map(Some)
        }
        _ => Ok(None),
    })?;
    let unfit =
        || PyValueError::new_err(format!("{metric} cannot be fitted in parts; give it a table"));
    table_bytes(&table.ok_or_else(unfit)?)
}

#[pyfunction]
fn merge_tables(py: Python<'_>, tables: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    table_bytes(&detached(py, |_| {
        let parts = tables.iter().map(|content| Table::from_bytes(content, "a partition's table"));
        Table::merged(&parts.collect::<Result<Vec<_>>>()?)
    })?)
}

fn table_bytes(table: &Table) -> PyResult<Vec<u8>> {
    let mut content = Vec::new();
    table.write(&mut content)?;
    Ok(content)
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fit_table, module)?)?;
    module.add_function(wrap_pyfunction!(merge_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(merge_files, module)?)?;
    module.add_function(wrap_pyfunction!(merge_tables, module)?)?;
    module.add_function(wrap_pyfunction!(plan, module)?)?;
    module.add_function(wrap_pyfunction!(save_stats, module)?)?;
    module.add_function(wrap_pyfunction!(stats_bytes, module)?)
}
