//! Metrics that were built lately, so that a loop of small calls builds each once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use serde_json::Value;
use textgauge::{BuiltMetrics, MetricChoice};

use crate::run::detached;
use crate::values::scalar;

/// A metric may hold large tables, so few are kept.
const CAPACITY: usize = 16;

/// File times are this coarse at worst, so a newer file could change again and keep its time.
const TICK: Duration = Duration::from_secs(2);

/// The latest first. It is locked only under the interpreter lock, so never across a fork.
static KEPT: Mutex<Vec<Kept>> = Mutex::new(Vec::new());

struct Kept {
    built: Arc<BuiltMetrics>,
    /// The files that options name, with their state before the build.
    files: Vec<(PathBuf, Stamp)>,
}

/// The size and the last change of a file, or of those in a folder.
type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    let of = |path: &Path| path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
    let inside = std::fs::read_dir(path).into_iter().flatten().flatten();
    let inside = inside.filter_map(|entry| of(&entry.path()));
    Some(inside.fold(of(path)?, |all, one| (all.0 + one.0, all.1.max(one.1))))
}

/// The metric that these arguments name, if it is built and reads no file. Comparing them in
/// place takes a fraction of the time that making a [`MetricChoice`] of them does.
pub(crate) fn known(
    metric: &Bound<'_, PyAny>,
    preset: Option<&Bound<'_, PyAny>>,
    keywords: &Bound<'_, PyDict>,
) -> Option<Arc<BuiltMetrics>> {
    let known = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let is_named = |kept: &&Kept| {
        let MetricChoice { metrics, presets, options, has_alternatives } = &kept.built.choice;
        let is_same =
            |((name, value), (key, given))| is_text(&key, name) && is_plainly(&given, value);
        matches!(&metrics[..], [only] if is_text(metric, only))
            && match (&presets[..], preset) {
                ([only], Some(preset)) => is_text(preset, only),
                (presets, preset) => presets.is_empty() && preset.is_none(),
            }
            && options.len() == keywords.len()
            && options.iter().map(|(name, value)| (&**name, value)).zip(keywords).all(is_same)
            && kept.files.is_empty()
            && !has_alternatives
    };
    known.iter().find(is_named).map(|kept| kept.built.clone())
}

fn is_text(given: &Bound<'_, PyAny>, text: &str) -> bool {
    given.cast_exact::<PyString>().is_ok_and(|given| given == text)
}

/// Whether `given` is `value`, as far as that shows without running any Python code.
fn is_plainly(given: &Bound<'_, PyAny>, value: &Value) -> bool {
    match (value, given.cast_exact::<PyList>()) {
        (Value::Array(values), Ok(list)) => {
            list.len() == values.len() && list.iter().zip(values).all(|(a, b)| is_plainly(&a, b))
        }
        (Value::String(text), _) => is_text(given, text),
        _ => scalar(given).as_ref() == Some(value),
    }
}

/// The metrics of `choice`, built now unless they were before and their files are unchanged.
pub(crate) fn built(py: Python<'_>, choice: MetricChoice) -> PyResult<Arc<BuiltMetrics>> {
    let lock = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let mut known = lock();
    if let Some(at) = known.iter().position(|kept| kept.built.choice == choice) {
        if known[at].files.iter().all(|(path, then)| stamp(path) == Some(*then)) {
            known[..=at].rotate_right(1);
            return Ok(known[0].built.clone());
        }
        known.remove(at);
    }
    drop(known);
    let started = SystemTime::now();
    let Kept { built, files } = detached(py, |_| {
        let files = choice.settings()?.named_files().into_iter();
        let files = files.filter_map(|path| stamp(&path).map(|stamp| (path, stamp))).collect();
        Ok(Kept { files, built: choice.build()?.into() })
    })?;
    let is_recent = |time| started.duration_since(time).unwrap_or_else(|e| e.duration()) < TICK;
    // A heavy metric holds a model, and its crate keeps the last one itself.
    let is_heavy = built.metrics.iter().any(|metric| metric.is_heavy());
    if !is_heavy && !files.iter().any(|(_, (_, changed))| is_recent(*changed)) {
        let mut known = lock();
        known.truncate(CAPACITY - 1);
        known.insert(0, Kept { built: built.clone(), files });
    }
    Ok(built)
}

/// The same, for a caller that has hypotheses and the references `refs`.
pub(crate) fn built_for_texts(
    py: Python<'_>,
    choice: MetricChoice,
    refs: Option<&Bound<'_, PyAny>>,
) -> PyResult<Arc<BuiltMetrics>> {
    let built = built(py, MetricChoice { has_alternatives: has_alternatives(refs), ..choice })?;
    if built.of_records.is_some() {
        let problem = format!("{} does not compare texts with references", built.names[0]);
        return Err(PyValueError::new_err(problem));
    }
    Ok(built)
}

/// Whether `refs` is the list that `textgauge.read` gives for a trn file.
pub(crate) fn has_alternatives(refs: Option<&Bound<'_, PyAny>>) -> bool {
    refs.is_some_and(|refs| {
        refs.is_instance_of::<PyList>()
            && !refs.is_exact_instance_of::<PyList>()
            && refs.hasattr("has_alternatives").unwrap_or(false)
    })
}
