//! `Report`: what `compare`, `analyse` and `score_files` found.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList};
use textgauge::report::{Concluded, Request};
use textgauge::{Gates, unknown_name};

use super::study::{Call, Study, read};
use crate::errors::{OrRaise, keyword};
use crate::results::{Scores, Table};
use crate::run::detached;
use crate::warnings::warn;
use crate::{options, values};

/// Each system's `Scores` by its name, with intervals, tests and breakdowns. It prints as a table.
#[pyclass(frozen, module = "textgauge")]
pub(super) struct Report {
    concluded: Concluded,
    /// What can be analysed again; `None` for files.
    study: Option<Study>,
}

impl Report {
    fn scores_of(&self, system: usize) -> Scores {
        let scores = self.concluded.scores_of(system);
        match self.study {
            None => {
                Scores::with_statistics(scores, self.concluded.evaluation.systems[system].clone())
            }
            Some(_) => scores.into(),
        }
    }
}

/// The body of `textgauge.compare` and `textgauge.analyse`.
#[pyfunction]
pub(super) fn study<'py>(
    py: Python<'py>,
    systems: Vec<(String, Bound<'py, PyAny>)>,
    call: Call<'py>,
) -> PyResult<Report> {
    let study = read(systems, call)?;
    let mut concluded = study.conclude(py, &study.request)?;
    concluded.report.word(keyword);
    warn(py, &concluded.report.warnings)?;
    Ok(Report { concluded, study: Some(study) })
}

/// The body of `textgauge.score_files`.
#[pyfunction]
pub(super) fn score_files(
    command: &str,
    files: Vec<PathBuf>,
    flags: &Bound<'_, PyDict>,
) -> PyResult<Report> {
    let keywords = options::options(Some(flags))?;
    let concluded = detached(flags.py(), |control| {
        textgauge_cli::score_files(command, &files, &keywords, control)
    })?;
    warn(flags.py(), &concluded.report.warnings)?;
    Ok(Report { concluded, study: None })
}

#[pymethods]
impl Report {
    /// The systems' names, the baseline's first or, on a leaderboard, the best one's.
    fn keys(&self) -> Vec<&str> {
        self.concluded.evaluation.systems.iter().map(|system| &*system.name).collect()
    }

    /// Pairs of a system's name and its scores.
    fn items(&self) -> Vec<(&str, Scores)> {
        self.keys().into_iter().enumerate().map(|(at, name)| (name, self.scores_of(at))).collect()
    }

    /// How the input was read and analysed.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.concluded.report.notes.iter().map(ToString::to_string).collect()
    }

    /// Plain data, as the program's `--json` gives it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.concluded.report)
    }

    /// A pandas data frame with a row for each system and score: its value, and any interval, test and rank.
    fn to_pandas<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Table(&self.concluded.report.results).to_pandas(py)
    }

    /// `{name: float}`, as experiment trackers take it. Among several systems a name is
    /// `system/score`. Each name starts with `prefix`.
    #[pyo3(signature = (prefix=""))]
    fn to_flat_dict<'py>(&self, py: Python<'py>, prefix: &str) -> PyResult<Bound<'py, PyDict>> {
        Table(&self.concluded.report.results).to_flat_dict(py, prefix)
    }

    fn _repr_html_(&self) -> String {
        self.concluded.report.tables_html()
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    #[allow(unused_variables, reason = "the array is always a new one")]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Table(&self.concluded.report.results).to_array(py, dtype)
    }

    /// Writes one file that works offline, with plots, scores by length and the worst segments.
    fn save_html(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let of_files = || PyValueError::new_err("give score_files the page's path as html=");
        let study = self.study.as_ref().ok_or_else(of_files)?;
        study.conclude(py, &Request { html: Some(path), ..study.request.clone() }).map(drop)
    }

    /// Why the systems fail these gates: an empty list if they pass. A baseline is exempt.
    ///
    /// With `fail_if_worse`, a candidate fails if a score, a group or its health is significantly
    /// worse at the level `alpha`. Other keywords bound a score with `min`, `max` or `max_loss`, as a
    /// fraction or in points: `bleu={"min": 0.3, "max_loss": "0.5%"}`.
    #[pyo3(signature = (*, fail_if_worse=false, alpha=0.05, **bounds))]
    fn failures(
        &self,
        py: Python<'_>,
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
            gates.thresholds.insert(score, bounds.clone().try_into().or_raise()?);
        }
        if let Some(failures) =
            self.concluded.report.gate_failures.as_ref().filter(|_| gates.is_empty())
        {
            return Ok(failures.clone());
        }
        if gates.is_empty() {
            return Err(PyValueError::new_err("give fail_if_worse=True, or bounds on a score"));
        }
        let by_system: Vec<_> =
            (0..self.__len__()).map(|at| self.concluded.scores_of(at)).collect();
        warn(py, gates.warning(&self.concluded.evaluation.systems, &by_system))?;
        // The level and the number of groups may call for more resamples than the report had.
        if let Some(study) = self.study.as_ref().filter(|_| fail_if_worse) {
            let gated = study.conclude(py, &Request { gates, ..study.request.clone() })?;
            return Ok(gated.report.gate_failures.unwrap_or_default());
        }
        gates
            .failures(&self.concluded.evaluation.systems, &by_system, &self.concluded.options)
            .or_raise()
    }

    /// A system's scores or, if there is only one system, also a score by its name.
    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        match (self.keys().iter().position(|known| *known == name), self.__len__()) {
            (Some(system), _) => self.scores_of(system).into_bound_py_any(py),
            (None, 1) if self.concluded.scores_of(0).get(name).is_some() => {
                self.scores_of(0).named(name)?.into_bound_py_any(py)
            }
            _ => Err(PyKeyError::new_err(unknown_name("system", name, self.keys()).to_string())),
        }
    }

    fn __len__(&self) -> usize {
        self.concluded.evaluation.systems.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.keys())?.try_iter()
    }

    fn __repr__(&self) -> PyResult<String> {
        let mut text = Vec::new();
        self.concluded.report.write_text(&mut text)?;
        Ok(String::from_utf8_lossy(&text).trim_end().into())
    }
}
