//! `Score`: one named value, and what lies behind it.

use std::borrow::Cow;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::basic::CompareOp;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyType};
use textgauge::{Comparison, Direction, Findings, Measured, ScoreKind, saved_score};
use textgauge_report::Report;

use super::numbers;
use super::tables::{Table, unnamed};
use crate::errors::keyword;
use crate::run::guarded;
use crate::{arrays, values};

/// The version of a pickled score.
const FORMAT: u32 = 1;

/// One named score. `score` is its value, as a fraction: BLEU runs from 0 to 1.
#[pyclass(frozen, mapping, module = "textgauge")]
#[derive(Clone)]
pub(crate) struct Score {
    /// The value.
    #[pyo3(get)]
    pub(super) score: f64,
    source: Source,
    /// Each segment's cluster, so that a later comparison resamples as the interval did.
    pub(super) clusters: Option<Arc<Vec<String>>>,
}

#[derive(Clone)]
enum Source {
    /// A position in the metric's kinds.
    Measured(Arc<dyn Measured>, usize),
    /// With the measurements behind it, unless it comes from a pickle or a report.
    Finished(Arc<textgauge::Score>, Option<Arc<dyn Measured>>),
}

impl From<textgauge::Score> for Score {
    fn from(score: textgauge::Score) -> Self {
        Self { score: score.score, clusters: None, source: Source::Finished(Arc::new(score), None) }
    }
}

impl Score {
    /// What a pickle keeps of the score, so that a score equals its pickled copy.
    pub(super) fn comparable(&self) -> PyResult<textgauge::Score> {
        Ok(saved_score::load(saved_score::save(self.finished()?.into_owned(), keyword)))
    }

    /// The score `at` a position in the metric's kinds.
    pub(crate) fn of(measured: Arc<dyn Measured>, at: usize) -> Self {
        Self { score: measured.value(at), clusters: None, source: Source::Measured(measured, at) }
    }

    pub(super) fn of_finished(score: textgauge::Score, measured: Arc<dyn Measured>) -> Self {
        Self {
            score: score.score,
            clusters: None,
            source: Source::Finished(Arc::new(score), Some(measured)),
        }
    }

    pub(super) fn measured(&self) -> Option<&Arc<dyn Measured>> {
        match &self.source {
            Source::Measured(measured, _) => Some(measured),
            Source::Finished(_, measured) => measured.as_ref(),
        }
    }

    fn findings(&self) -> Cow<'_, Findings> {
        match &self.source {
            Source::Measured(..) => Cow::default(),
            Source::Finished(score, _) => Cow::Borrowed(&score.findings),
        }
    }

    fn comparison(&self) -> Option<Comparison> {
        self.findings().inference.comparison
    }

    /// The name and the value, with what resampling found.
    pub(super) fn brief(&self) -> String {
        let ci = self.ci().map(|(low, high)| format!(" [{low:.4}, {high:.4}]"));
        let test =
            self.comparison().map(|it| format!(" delta={:+.4} p={:.4}", it.delta, it.p_value));
        let (ci, test) = (ci.unwrap_or_default(), test.unwrap_or_default());
        format!("{}={:.4}{ci}{test}", self.metric(), self.score)
    }

    fn kind(&self) -> &ScoreKind {
        match &self.source {
            Source::Measured(measured, at) => &measured.kinds()[*at],
            Source::Finished(score, _) => &score.kind,
        }
    }

    fn report(&self) -> PyResult<Report> {
        Ok(unnamed([self.finished()?.into_owned()]))
    }

    pub(crate) fn finished(&self) -> PyResult<Cow<'_, textgauge::Score>> {
        Ok(match &self.source {
            Source::Measured(measured, at) => {
                Cow::Owned(guarded(|| Ok(measured.scores()?.0.swap_remove(*at)))?)
            }
            Source::Finished(score, _) => Cow::Borrowed(score),
        })
    }
}

#[pymethods]
impl Score {
    /// The score's name, such as `bleu` or `rougeL`.
    #[getter]
    pub(super) fn metric(&self) -> &str {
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
        match &self.source {
            Source::Measured(measured, _) => guarded(|| Ok(measured.signature().to_string())),
            Source::Finished(score, _) => Ok(score.signature.to_string()),
        }
    }

    /// How many segments were scored.
    #[getter]
    fn segments(&self) -> u64 {
        match &self.source {
            Source::Measured(measured, _) => measured.segments(),
            Source::Finished(score, _) => score.segments,
        }
    }

    /// The figures behind the value.
    #[getter]
    fn details<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let details = match &self.source {
            Source::Measured(measured, at) => guarded(|| Ok(measured.details(*at)))?,
            Source::Finished(score, _) => score.details.clone(),
        };
        values::to_python(py, &details.into())
    }

    /// Each segment's own score, if the call had `per_segment=True`; else `None`.
    #[getter]
    pub(super) fn per_segment<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let values = match &self.source {
            Source::Measured(measured, at) => measured.per_segment(*at),
            Source::Finished(score, _) => score.per_segment.clone(),
        };
        values.map(|values| arrays::vector(py, values)).transpose()
    }

    /// The 95% confidence interval, if the call had `ci=True`; else `None`.
    #[getter]
    pub(super) fn ci(&self) -> Option<(f64, f64)> {
        self.findings().inference.ci.map(Into::into)
    }

    /// For a candidate in a comparison, its score less the baseline's; else `None`.
    #[getter]
    fn delta(&self) -> Option<f64> {
        Some(self.comparison()?.delta)
    }

    /// The 95% confidence interval of `delta`.
    #[getter]
    fn delta_ci(&self) -> Option<(f64, f64)> {
        Some(self.comparison()?.delta_ci.into())
    }

    /// The chance of so large a `delta`, either way, between systems that are equally good.
    #[getter]
    fn p_value(&self) -> Option<f64> {
        Some(self.comparison()?.p_value)
    }

    /// That chance, adjusted by Holm's method for the number of candidates.
    #[getter]
    fn p_holm(&self) -> Option<f64> {
        Some(self.comparison()?.p_holm)
    }

    /// On a leaderboard, 1 + the number of systems that are significantly better; else `None`.
    #[getter]
    fn rank(&self) -> Option<usize> {
        self.findings().inference.rank
    }

    /// On a leaderboard, a dict for each other system with the difference and its p-values.
    #[getter]
    fn pairs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.findings().pairs)
    }

    /// In a report with groups, a dict for each with its name, score, interval and test.
    #[getter]
    fn groups<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.findings().groups)
    }

    /// The same for each range of reference lengths.
    #[getter]
    fn by_length<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.findings().by_length)
    }

    /// In a report, a dict for each segment that lost most or, with no baseline, scores worst.
    #[getter]
    fn worst<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.findings().worst)
    }

    /// The same for the segments that gained most.
    #[getter]
    fn best<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.findings().best)
    }

    /// Reasons to doubt the value.
    #[getter]
    fn warnings(&self) -> PyResult<Vec<String>> {
        Ok(self.finished()?.warnings.iter().map(|it| it.message.worded(keyword)).collect())
    }

    /// What was done to the input, such as how many texts cleaning changed.
    #[getter]
    fn notes(&self) -> PyResult<Vec<String>> {
        Ok(self.finished()?.notes.iter().map(|note| note.worded(keyword)).collect())
    }

    /// Plain data, as in one result of the program's `--json`.
    pub(super) fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::serialized(py, &self.finished()?)
    }

    /// A pandas data frame with one row: the value, and any interval, test and rank.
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

    fn __float__(&self) -> f64 {
        self.score
    }

    fn __format__<'py>(&self, py: Python<'py>, spec: &str) -> PyResult<Bound<'py, PyAny>> {
        PyFloat::new(py, self.score).call_method1("__format__", (spec,))
    }

    fn __repr__(&self) -> PyResult<String> {
        let score = self.finished()?;
        let summary =
            if score.summary.is_empty() { String::new() } else { format!(" ({})", score.summary) };
        Ok(format!("<Score {}{summary}, segments={}>", self.brief(), score.segments))
    }

    /// Two scores are equal only if all their figures are. Otherwise the values are compared.
    fn __richcmp__<'py>(
        &self,
        other: &Bound<'py, PyAny>,
        operator: CompareOp,
    ) -> PyResult<Bound<'py, PyAny>> {
        if let (Ok(score), Some(if_equal)) = (other.cast::<Self>(), numbers::if_equal(operator)) {
            let are_equal = self.comparable()? == score.get().comparable()?;
            return (are_equal == if_equal).into_bound_py_any(other.py());
        }
        numbers::compare(self.score, operator, other)
    }

    #[pyo3(signature = (ndigits=None))]
    fn __round__<'py>(&self, py: Python<'py>, ndigits: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        numbers::round(py, self.score, ndigits)
    }

    fn __neg__(&self) -> f64 {
        -self.score
    }

    fn __add__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__add__", other)
    }

    fn __radd__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__radd__", other)
    }

    fn __sub__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__sub__", other)
    }

    fn __rsub__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__rsub__", other)
    }

    fn __mul__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__mul__", other)
    }

    fn __rmul__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__rmul__", other)
    }

    fn __truediv__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__truediv__", other)
    }

    fn __rtruediv__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        numbers::operate(self.score, "__rtruediv__", other)
    }

    /// So that code which indexes by name works whether options give one score or several.
    fn __getitem__(&self, name: &str) -> PyResult<Self> {
        if name == self.metric() {
            return Ok(self.clone());
        }
        Err(PyKeyError::new_err(format!(
            "{name:?}: this is the score {}; see its attributes or to_dict()",
            self.metric()
        )))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (u32, String))> {
        let state = serde_json::json!(saved_score::save(self.finished()?.into_owned(), keyword))
            .to_string();
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (FORMAT, state)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, format: u32, state: &str) -> PyResult<Self> {
        Ok(saved_score::load(values::unpickled(format, FORMAT, state)?).into())
    }
}
