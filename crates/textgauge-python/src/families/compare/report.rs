//! `Report`: what `compare`, `analyse` and `score_files` found.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList};
use textgauge::{AnalysisOptions, Gates, System, Threads, report, unknown_name};
use textgauge_cli::Collected;

use super::study::{Call, Study, read};
use crate::errors::{OrRaise, keyword};
use crate::results::Scores;
use crate::run::{detached, detached_on};
use crate::warnings::warn;
use crate::{options, values};

/// Each system's `Scores` by its name, with intervals, tests and breakdowns. It prints as a table.
#[pyclass(frozen, module = "textgauge")]
pub(super) struct Report {
    study: Study,
    options: AnalysisOptions,
    threads: Threads,
    by_system: Vec<textgauge::Scores>,
    report: report::Report,
    is_of_files: bool,
}

impl Report {
    fn scores_of(&self, system: usize) -> Scores {
        let scores = self.by_system[system].clone();
        match self.is_of_files {
            true => Scores::with_statistics(scores, self.study.systems[system].clone()),
            false => scores.into(),
        }
    }
}

/// Analyses named texts or results. With several, the first is the baseline.
#[pyfunction]
pub(super) fn study<'py>(
    py: Python<'py>,
    systems: Vec<(String, Bound<'py, PyAny>)>,
    call: Call<'py>,
) -> PyResult<Report> {
    let (study, options, threads) = read(systems, call)?;
    let (by_system, mut report) =
        detached_on(py, threads, |control| study.analyse(options.clone(), control))?;
    report.word(keyword);
    warn(py, &report.warnings)?;
    Ok(Report { study, options, threads, by_system, report, is_of_files: false })
}

/// The body of `textgauge.score_files`.
#[pyfunction]
pub(super) fn score_files(
    command: &str,
    files: Vec<PathBuf>,
    flags: &Bound<'_, PyDict>,
) -> PyResult<Report> {
    let keywords = options::options(Some(flags))?;
    let Collected { report, systems, options } = detached(flags.py(), |control| {
        textgauge_cli::score_files(command, &files, &keywords, control)
    })?;
    warn(flags.py(), &report.warnings)?;
    let mut scores = report.results.iter().map(|row| row.score.clone());
    let count = |system: &System| system.measured.iter().map(|metric| metric.kinds().len()).sum();
    let by_system = systems.iter().map(|it| scores.by_ref().take(count(it)).collect()).collect();
    Ok(Report {
        study: Study::of_systems(systems),
        options,
        threads: Threads::Auto,
        by_system,
        report,
        is_of_files: true,
    })
}

#[pymethods]
impl Report {
    /// The systems' names, the baseline's first.
    fn keys(&self) -> Vec<&str> {
        self.study.systems.iter().map(|system| &*system.name).collect()
    }

    /// Pairs of a system's name and its scores.
    fn items(&self) -> Vec<(&str, Scores)> {
        self.keys().into_iter().enumerate().map(|(at, name)| (name, self.scores_of(at))).collect()
    }

    /// How the input was read and analysed.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.report.notes.iter().map(ToString::to_string).collect()
    }

    /// Plain data, as the program's `--json` gives it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.report)
    }

    /// Writes one file that works offline, with plots, scores by length and the worst segments.
    fn save_html(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        if self.is_of_files {
            return Err(PyValueError::new_err("give score_files the page's path as html="));
        }
        let has_values = self.study.has_values();
        let examples = if has_values { report::EXAMPLES_IN_HTML } else { 0 };
        let options = AnalysisOptions {
            by_length: true,
            distribution: has_values,
            examples: examples.max(self.options.examples),
            ..self.options.clone()
        };
        detached_on(py, self.threads, |control| {
            let (_, report) = self.study.analyse(options, control)?;
            report::save_html(&report, &self.study.systems, &path, &[])
        })
    }

    /// Why the systems fail these gates: an empty list if they pass. A baseline is exempt.
    ///
    /// With `fail_if_worse`, a candidate fails if it is worse with a Holm-adjusted p-value below
    /// `alpha`. Other keywords bound a score, as fractions: `bleu={"min": 0.3}`, or `max` or `max_loss`.
    #[pyo3(signature = (*, fail_if_worse=false, alpha=0.05, **bounds))]
    fn failures(
        &self,
        fail_if_worse: bool,
        alpha: f64,
        bounds: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<String>> {
        let mut gates =
            Gates { worse_at_level: fail_if_worse.then_some(alpha), ..Gates::default() };
        for (score, bounds) in options::options(bounds)? {
            let Some(bounds) = bounds.as_object() else {
                let problem = format!("{score} takes a dict of bounds, as in {{\"min\": 0.3}}");
                return Err(PyValueError::new_err(problem));
            };
            for (bound, value) in bounds {
                gates.assign(&format!("{score}.{bound}={value}")).or_raise()?;
            }
        }
        if let Some(failures) = self.report.gate_failures.as_ref().filter(|_| gates.is_empty()) {
            return Ok(failures.clone());
        }
        if gates.is_empty() {
            return Err(PyValueError::new_err("give fail_if_worse=True, or bounds on a score"));
        }
        gates.failures(&self.study.systems, &self.by_system, &self.options).or_raise()
    }

    /// A system's scores or, if there is only one system, also a score by its name.
    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        match (self.keys().iter().position(|known| *known == name), &self.by_system[..]) {
            (Some(system), _) => self.scores_of(system).into_bound_py_any(py),
            (None, [only]) if only.get(name).is_some() => {
                self.scores_of(0).named(name)?.into_bound_py_any(py)
            }
            _ => Err(PyKeyError::new_err(unknown_name("system", name, self.keys()).to_string())),
        }
    }

    fn __len__(&self) -> usize {
        self.by_system.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.keys())?.try_iter()
    }

    fn __repr__(&self) -> PyResult<String> {
        let mut text = Vec::new();
        self.report.write_text(&mut text)?;
        Ok(String::from_utf8_lossy(&text).trim_end().into())
    }
}
