//! `Score` and `Scores`. They work out details and signatures only when asked.

use std::borrow::Cow;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use textgauge::{Direction, Error, Measured, ScoreKind, System, unknown_name};

use crate::errors::warn;
use crate::run::guarded;
use crate::{arrays, values};

/// One named score. `score` is its value, as a fraction: BLEU runs from 0 to 1.
#[pyclass(frozen, module = "textgauge")]
#[derive(Clone)]
pub(crate) struct Score {
    /// The value.
    #[pyo3(get)]
    score: f64,
    source: Source,
}

#[derive(Clone)]
enum Source {
    /// A position in the metric's kinds.
    Measured(Arc<dyn Measured>, usize),
    Finished(Arc<textgauge::Score>),
}

impl From<textgauge::Score> for Score {
    fn from(score: textgauge::Score) -> Self {
        Self { score: score.score, source: Source::Finished(Arc::new(score)) }
    }
}

impl Score {
    fn kind(&self) -> &ScoreKind {
        match &self.source {
            Source::Measured(measured, at) => &measured.kinds()[*at],
            Source::Finished(score) => &score.kind,
        }
    }

    pub(crate) fn finished(&self) -> PyResult<Cow<'_, textgauge::Score>> {
        Ok(match &self.source {
            Source::Measured(measured, at) => {
                Cow::Owned(guarded(|| Ok(measured.scores()?.0.swap_remove(*at)))?)
            }
            Source::Finished(score) => Cow::Borrowed(score),
        })
    }
}

#[pymethods]
impl Score {
    /// The score's name, such as `bleu` or `rougeL`.
    #[getter]
    fn metric(&self) -> &str {
        &self.kind().name
    }

    /// False for an error rate or a perplexity.
    #[getter]
    fn higher_is_better(&self) -> bool {
        self.kind().direction == Direction::HigherIsBetter
    }

    /// Everything that affected the value.
    #[getter]
    fn signature(&self) -> PyResult<String> {
        Ok(self.finished()?.signature.to_string())
    }

    /// How many segments were scored.
    #[getter]
    fn segments(&self) -> u64 {
        match &self.source {
            Source::Measured(measured, _) => measured.segments(),
            Source::Finished(score) => score.segments,
        }
    }

    /// The figures behind the value.
    #[getter]
    fn details<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let details = match &self.source {
            Source::Measured(measured, at) => guarded(|| Ok(measured.details(*at)))?,
            Source::Finished(score) => score.details.clone(),
        };
        values::to_python(py, &details.into())
    }

    /// Each segment's own score, if the call had `per_segment=True`; else `None`.
    #[getter]
    fn per_segment<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let values = match &self.source {
            Source::Measured(measured, at) => measured.per_segment(*at),
            Source::Finished(score) => score.per_segment.clone(),
        };
        values.map(|values| arrays::vector(py, values)).transpose()
    }

    /// Reasons to doubt the value.
    #[getter]
    fn warnings(&self) -> PyResult<Vec<String>> {
        Ok(self.finished()?.warnings.clone())
    }

    /// Plain data, as in one result of the program's `--json`.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.finished()?)
    }

    fn __float__(&self) -> f64 {
        self.score
    }

    fn __repr__(&self) -> String {
        format!("<Score {}={:.4}>", self.metric(), self.score)
    }
}

/// Several scores, by name: `scores["rouge1"].score`.
#[pyclass(frozen, mapping, module = "textgauge")]
pub(crate) struct Scores(Vec<Score>);

impl Scores {
    /// The scores of one metric. It issues their warnings.
    pub(crate) fn of(py: Python<'_>, measured: Box<dyn Measured>) -> PyResult<Self> {
        Self::of_each(py, [measured])
    }

    /// The scores of all of a system's metrics. It issues their warnings.
    pub(crate) fn of_system(py: Python<'_>, system: System) -> PyResult<Self> {
        Self::of_each(py, system.measured)
    }

    /// Scores that are already worked out. It issues their warnings.
    pub(crate) fn of_finished(py: Python<'_>, scores: textgauge::Scores) -> PyResult<Self> {
        warn_once_each(py, scores.iter().flat_map(|score| score.warnings.clone()).collect())?;
        Ok(Self(scores.into_iter().map(Score::from).collect()))
    }

    fn of_each(py: Python<'_>, all: impl IntoIterator<Item = Box<dyn Measured>>) -> PyResult<Self> {
        let (mut scores, mut warnings) = (Vec::new(), Vec::new());
        guarded(|| {
            for measured in all.into_iter().map(Arc::<dyn Measured>::from) {
                if measured.segments() == 0 {
                    return Err(Error::no_segments());
                }
                warnings.extend(measured.warnings());
                scores.extend((0..measured.kinds().len()).map(|at| Score {
                    score: measured.value(at),
                    source: Source::Measured(measured.clone(), at),
                }));
            }
            Ok(())
        })?;
        warn_once_each(py, warnings)?;
        Ok(Self(scores))
    }

    /// The score called `name`.
    pub(crate) fn named(&self, name: &str) -> PyResult<Score> {
        let found = self.0.iter().find(|score| score.metric() == name);
        found.cloned().ok_or_else(|| {
            PyKeyError::new_err(unknown_name("score", name, self.keys()).to_string())
        })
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

fn warn_once_each(py: Python<'_>, warnings: Vec<String>) -> PyResult<()> {
    let is_new = |&(at, text): &(usize, &String)| !warnings[..at].contains(text);
    warn(py, warnings.iter().enumerate().filter(is_new).map(|(_, text)| text))
}

#[pymethods]
impl Scores {
    /// The scores' names.
    fn keys(&self) -> Vec<&str> {
        self.0.iter().map(Score::metric).collect()
    }

    fn __getitem__(&self, name: &str) -> PyResult<Score> {
        self.named(name)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.keys())?.try_iter()
    }
}
