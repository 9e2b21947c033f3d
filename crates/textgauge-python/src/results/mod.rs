//! `Score` and `Scores`. They work out details and signatures only when asked.

mod numbers;
mod score;
mod tables;

use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyAttributeError, PyKeyError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyType};
use textgauge::{
    Analysis, AnalysisOptions, Error, Evaluation, Keep, Measured, System, Threads, Warning,
    unknown_name,
};

use textgauge_report::Report;

pub(crate) use score::Score;
pub(crate) use tables::Table;

use crate::run::{detached_on, guarded};
use crate::texts::segment_names;
use crate::warnings::warn;

/// Several scores, by name: `scores["rouge1"].score`.
#[pyclass(frozen, mapping, module = "textgauge")]
#[derive(Clone)]
pub(crate) struct Scores(Vec<Score>);

impl From<textgauge::Scores> for Scores {
    fn from(scores: textgauge::Scores) -> Self {
        Self(scores.into_iter().map(Score::from).collect())
    }
}

impl Scores {
    /// The scores of all of a system's metrics. It issues their warnings.
    pub(crate) fn of_system(py: Python<'_>, system: System) -> PyResult<Self> {
        let (mut scores, mut warnings) = (Vec::new(), Vec::new());
        guarded(|| {
            for measured in system.measured.into_iter().map(Arc::<dyn Measured>::from) {
                if measured.segments() == 0 {
                    return Err(Error::no_segments());
                }
                warnings.extend(measured.warnings());
                let positions = 0..measured.kinds().len();
                scores.extend(positions.map(|at| Score::of(measured.clone(), at)));
            }
            Ok(())
        })?;
        warn_once_each(py, warnings)?;
        Ok(Self(scores))
    }

    /// The same, with intervals if the segments' statistics were kept for them.
    pub(crate) fn of_kept(
        py: Python<'_>,
        system: System,
        keep: Keep,
        threads: Threads,
    ) -> PyResult<Self> {
        Self::of_clustered(py, system, keep, threads, None)
    }

    /// The same, where the argument `clusters` says which segments are resampled together.
    pub(crate) fn of_clustered(
        py: Python<'_>,
        system: System,
        keep: Keep,
        threads: Threads,
        clusters: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        if !keep.stats {
            return match clusters {
                None => Self::of_system(py, system),
                Some(_) => {
                    Err(PyValueError::new_err("clusters change only intervals; add ci=True"))
                }
            };
        }
        let mut evaluation = Evaluation::default();
        evaluation.clusters.names = segment_names("clusters", clusters, system.segments())?;
        evaluation.systems.push(system);
        let scores = detached_on(py, threads, |control| {
            let options = AnalysisOptions { intervals: true, ..Default::default() };
            let mut analysis = Analysis::new(options)?;
            analysis.observe_evaluation(&evaluation, None)?;
            Ok(analysis.finish(&evaluation.systems, control)?.remove(0))
        })?;
        warn_once_each(py, scores.iter().flat_map(|score| score.warnings.clone()).collect())?;
        let mut scores = Self::with_statistics(scores, evaluation.systems.remove(0));
        let names = clusters.map(|_| Arc::new(evaluation.clusters.names));
        scores.0.iter_mut().for_each(|score| score.clusters.clone_from(&names));
        Ok(scores)
    }

    /// Each segment's cluster, if the scores were given any.
    pub(crate) fn clusters(&self) -> Option<&[String]> {
        self.0.iter().find_map(|score| Some(&score.clusters.as_ref()?[..]))
    }

    /// The `scores` of `system` that are already worked out. It issues none of their warnings.
    pub(crate) fn with_statistics(scores: textgauge::Scores, system: System) -> Self {
        let metrics = system.measured.into_iter().map(Arc::<dyn Measured>::from);
        let metrics = metrics.flat_map(|metric| vec![metric.clone(); metric.kinds().len()]);
        let scores = scores.into_iter().zip(metrics);
        Self(scores.map(|(score, metric)| Score::of_finished(score, metric)).collect())
    }

    /// The scores in `value`, if it is a `Score` or `Scores`.
    pub(crate) fn given(value: &Bound<'_, PyAny>) -> Option<Self> {
        let one = value.cast::<Score>().map(|score| Self(vec![score.get().clone()]));
        one.or_else(|_| value.cast::<Self>().map(|scores| scores.get().clone())).ok()
    }

    pub(crate) fn has_intervals(&self) -> bool {
        self.0.iter().all(|score| score.ci().is_some())
    }

    /// The measurements behind the scores.
    pub(crate) fn system(&self) -> PyResult<System> {
        let metrics: Option<Vec<_>> = self.0.iter().map(Score::measured).collect();
        let mut metrics = metrics.ok_or_else(|| {
            PyValueError::new_err("a result that was pickled, or is part of a report, holds no statistics; use a Scorer's")
        })?;
        metrics.dedup_by(|a, b| Arc::ptr_eq(a, b));
        Ok(System {
            measured: metrics.iter().map(|metric| metric.duplicate()).collect(),
            ..System::default()
        })
    }

    /// The score called `name`.
    pub(crate) fn named(&self, name: &str) -> PyResult<Score> {
        self.find(name).cloned().ok_or_else(|| {
            PyKeyError::new_err(unknown_name("score", name, self.keys()).to_string())
        })
    }

    fn find(&self, name: &str) -> Option<&Score> {
        self.0.iter().find(|score| score.metric() == name)
    }

    fn report(&self) -> PyResult<Report> {
        let scores = self.0.iter().map(|score| Ok(score.finished()?.into_owned()));
        Ok(tables::unnamed(scores.collect::<PyResult<Vec<_>>>()?))
    }

    fn comparable(&self) -> PyResult<Vec<textgauge::Score>> {
        self.0.iter().map(Score::comparable).collect()
    }

    fn only(&self) -> PyResult<&Score> {
        let [only] = &self.0[..] else {
            let names = self.keys();
            return Err(PyAttributeError::new_err(format!(
                "there are several scores ({}); pick one, as in scores[{:?}].score",
                names.join(", "),
                names.first().unwrap_or(&"")
            )));
        };
        Ok(only)
    }

    /// What the function of `metric` returns: its `Score` if that is all, else the `Scores`.
    pub(crate) fn simplest<'py>(
        mut self,
        py: Python<'py>,
        metric: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        match &self.0[..] {
            [only] if only.metric() == metric => self.0.remove(0).into_bound_py_any(py),
            _ => self.into_bound_py_any(py),
        }
    }
}

fn warn_once_each(py: Python<'_>, warnings: Vec<Warning>) -> PyResult<()> {
    let is_new = |&(at, warning): &(usize, &Warning)| !warnings[..at].contains(warning);
    warn(py, warnings.iter().enumerate().filter(is_new).map(|(_, warning)| warning))
}

#[pymethods]
impl Scores {
    /// The scores' names.
    pub(crate) fn keys(&self) -> Vec<&str> {
        self.0.iter().map(Score::metric).collect()
    }

    /// The scores.
    fn values(&self) -> Vec<Score> {
        self.0.clone()
    }

    /// Pairs of a name and its score.
    fn items(&self) -> Vec<(&str, Score)> {
        self.keys().into_iter().zip(self.values()).collect()
    }

    /// The score called `name`, or `default`.
    #[pyo3(signature = (name, default=None, /))]
    fn get(&self, py: Python<'_>, name: &str, default: Option<Py<PyAny>>) -> PyResult<Py<PyAny>> {
        self.find(name).map_or_else(|| default.into_py_any(py), |s| s.clone().into_py_any(py))
    }

    /// The value, if there is just one score.
    #[getter]
    fn score(&self) -> PyResult<f64> {
        Ok(self.only()?.score)
    }

    /// Each segment's value, if there is just one score.
    #[getter]
    fn per_segment<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.only()?.per_segment(py)
    }

    /// Each score's `to_dict()`, by name.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(py);
        self.0.iter().try_for_each(|score| dict.set_item(score.metric(), score.to_dict(py)?))?;
        Ok(dict)
    }

    /// A pandas data frame with a row for each score: its value, and any interval, test and rank.
    fn to_pandas<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Table(&self.report()?.results).to_pandas(py)
    }

    /// `{name: float}`, as experiment trackers take it. Each name starts with `prefix`.
    #[pyo3(signature = (prefix=""))]
    fn to_flat_dict<'py>(&self, py: Python<'py>, prefix: &str) -> PyResult<Bound<'py, PyDict>> {
        Table(&self.report()?.results).to_flat_dict(py, prefix)
    }

    fn _repr_html_(&self) -> PyResult<String> {
        Ok(self.report()?.tables_html())
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    #[allow(unused_variables, reason = "the array is always a new one")]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Table(&self.report()?.results).to_array(py, dtype)
    }

    /// Makes NumPy's numbers leave comparisons to this class, and not compare with its array.
    #[classattr]
    fn __array_ufunc__() -> Option<()> {
        None
    }

    fn __float__(&self, py: Python<'_>) -> PyResult<f64> {
        self.score().map_err(|several| PyTypeError::new_err(several.value(py).to_string()))
    }

    fn __getitem__(&self, name: &str) -> PyResult<Score> {
        self.named(name)
    }

    fn __contains__(&self, name: &Bound<'_, PyAny>) -> bool {
        name.extract().is_ok_and(|name| self.find(name).is_some())
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.keys())?.try_iter()
    }

    fn __richcmp__<'py>(
        &self,
        other: &Bound<'py, PyAny>,
        operator: CompareOp,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = other.py();
        match (numbers::if_equal(operator), other.cast::<Self>()) {
            (Some(if_equal), Ok(scores)) => {
                let are_equal = self.comparable()? == scores.get().comparable()?;
                (are_equal == if_equal).into_bound_py_any(py)
            }
            (Some(_), _) if self.0.len() != 1 => Ok(py.NotImplemented().into_bound(py)),
            _ => numbers::compare(self.__float__(py)?, operator, other),
        }
    }

    #[pyo3(signature = (ndigits=None))]
    fn __round__<'py>(&self, py: Python<'py>, ndigits: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        numbers::round(py, self.__float__(py)?, ndigits)
    }

    fn __repr__(&self) -> String {
        let each = self.0.iter().map(Score::brief);
        format!("<Scores {}>", each.collect::<Vec<_>>().join(", "))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<Score>,))> {
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (self.values(),)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, scores: Vec<PyRef<'_, Score>>) -> Self {
        Self(scores.iter().map(|score| Score::clone(score)).collect())
    }
}
