//! Metrics that were built lately, so that a loop of small calls builds each once.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use serde_json::Value;
use textgauge::options::{OptionInfo, Options, recorded};
use textgauge::{AnyRecordMetric, AnyTextMetric, Cleaning, Inputs, Settings, Warning, registry};

use crate::run::detached;
use crate::values::scalar;

/// A metric may hold large tables, so few are kept.
const CAPACITY: usize = 16;

/// File times are this coarse at worst, so a newer file could change again and keep its time.
const TICK: Duration = Duration::from_secs(2);

/// The latest first. It is locked only under the interpreter lock, so never across a fork.
static BUILT: Mutex<Vec<Arc<Built>>> = Mutex::new(Vec::new());

/// A choice of text metrics, as a caller made it.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Choice {
    pub(crate) metrics: Vec<String>,
    pub(crate) presets: Vec<String>,
    /// The options of the only metric, or a table of them under each metric's name; and `clean`.
    pub(crate) options: Options,
    /// See [`Settings::expect_alternatives`].
    #[serde(skip)]
    pub(crate) has_alternatives: bool,
}

pub(crate) struct Built {
    pub(crate) choice: Choice,
    pub(crate) metrics: Vec<Arc<dyn AnyTextMetric>>,
    /// In their place, one metric of records.
    pub(crate) of_records: Option<Arc<dyn AnyRecordMetric>>,
    /// What the text metrics take together.
    pub(crate) inputs: Inputs,
    /// The metrics' names.
    pub(crate) names: Vec<&'static str>,
    /// Doubts about the choice.
    pub(crate) warnings: Vec<Warning>,
    /// The files that options name, with their state before the build.
    files: Vec<(String, Stamp)>,
}

/// The size and the last change of a file, or of those in a folder.
type Stamp = (u64, SystemTime);

fn stamp(path: &str) -> Option<Stamp> {
    let of = |path: &Path| path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
    let inside = std::fs::read_dir(path).into_iter().flatten().flatten();
    let inside = inside.filter_map(|entry| of(&entry.path()));
    Some(inside.fold(of(Path::new(path))?, |all, one| (all.0 + one.0, all.1.max(one.1))))
}

fn named_files(settings: &Settings) -> textgauge::Result<Vec<(String, Stamp)>> {
    let mut files = Vec::new();
    for (metric, options) in &settings.options {
        let entry = registry::find(metric)?;
        for (name, value) in options {
            let takes_words = |o: &OptionInfo| o.name == *name && !o.choices().is_empty();
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let paths = values.iter().filter_map(Value::as_str).filter(|text| {
                Path::new(text).exists() && !entry.describe().options.iter().any(takes_words)
            });
            files.extend(paths.filter_map(|path| Some((path.to_owned(), stamp(path)?))));
        }
    }
    Ok(files)
}

/// The metric that these arguments name, if it is built and reads no file. Comparing them in
/// place takes a fraction of the time that making a [`Choice`] of them does.
pub(crate) fn known(
    metric: &Bound<'_, PyAny>,
    preset: Option<&Bound<'_, PyAny>>,
    keywords: &Bound<'_, PyDict>,
) -> Option<Arc<Built>> {
    let known = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let is_named = |built: &&Arc<Built>| {
        let Choice { metrics, presets, options, has_alternatives } = &built.choice;
        let is_same =
            |((name, value), (key, given))| is_text(&key, name) && is_plainly(&given, value);
        matches!(&metrics[..], [only] if is_text(metric, only))
            && match (&presets[..], preset) {
                ([only], Some(preset)) => is_text(preset, only),
                (presets, preset) => presets.is_empty() && preset.is_none(),
            }
            && options.len() == keywords.len()
            && options.iter().map(|(name, value)| (&**name, value)).zip(keywords).all(is_same)
            && built.files.is_empty()
            && !has_alternatives
    };
    known.iter().find(is_named).cloned()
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

impl Choice {
    /// The metrics, built now unless they were before and their files are unchanged.
    pub(crate) fn built(self, py: Python<'_>) -> PyResult<Arc<Built>> {
        let lock = || BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = lock();
        if let Some(at) = known.iter().position(|built| built.choice == self) {
            if known[at].files.iter().all(|(path, then)| stamp(path) == Some(*then)) {
                known[..=at].rotate_right(1);
                return Ok(known[0].clone());
            }
            known.remove(at);
        }
        drop(known);
        let started = SystemTime::now();
        let built = Arc::new(detached(py, |_| self.build())?);
        let is_recent = |time| started.duration_since(time).unwrap_or_else(|e| e.duration()) < TICK;
        // A heavy metric holds a model, and its crate keeps the last one itself.
        let is_heavy = built.metrics.iter().any(|metric| metric.is_heavy());
        if !is_heavy && !built.files.iter().any(|(_, (_, changed))| is_recent(*changed)) {
            let mut known = lock();
            known.truncate(CAPACITY - 1);
            known.insert(0, built.clone());
        }
        Ok(built)
    }

    /// The same, for a caller that has hypotheses and references.
    pub(crate) fn built_for_texts(self, py: Python<'_>) -> PyResult<Arc<Built>> {
        let built = self.built(py)?;
        if built.of_records.is_some() {
            let problem = format!("{} does not compare texts with references", built.names[0]);
            return Err(pyo3::exceptions::PyValueError::new_err(problem));
        }
        Ok(built)
    }

    /// The same choice as read from a pickle, whose options may do nothing: release 0.1.0 took such.
    pub(crate) fn recorded(mut self) -> Self {
        for options in self.options.values_mut().filter_map(Value::as_object_mut) {
            *options = recorded(options);
        }
        if self.options.iter().any(|(key, value)| !value.is_object() && key != Cleaning::OPTION) {
            self.options = recorded(&self.options);
        }
        self
    }

    /// The same choice, with each option under its metric.
    pub(crate) fn settings(&self) -> textgauge::Result<Settings> {
        let metrics = self.metrics.clone();
        let mut settings =
            Settings { metrics, presets: self.presets.clone(), ..Settings::default() };
        settings.set_all(&self.options)?;
        if self.has_alternatives {
            settings.expect_alternatives();
        }
        Ok(settings)
    }

    fn build(self) -> textgauge::Result<Built> {
        let settings = self.settings()?;
        let names = settings.chosen()?.iter().map(|entry| entry.name).collect();
        let files = named_files(&settings)?;
        let is_of_records = matches!(settings.chosen()?[..], [only] if !only.columns().is_empty());
        Ok(Built {
            metrics: if is_of_records { Vec::new() } else { settings.build()? },
            of_records: if is_of_records { settings.build_records()?.pop() } else { None },
            inputs: Inputs::of_all(settings.chosen()?.iter().map(|entry| entry.inputs)),
            names,
            warnings: settings.warnings(),
            files,
            choice: self,
        })
    }
}
