//! `textgauge._native.classification`: curves and the confusion matrix as arrays.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textgauge::classification::{self, Classification, MAX_MATRIX_LABELS};
use textgauge::{Error, Keep, report};

use crate::errors::OrRaise;
use crate::records::Given;
use crate::run::{detached, guarded};
use crate::{arrays, options, values};

/// The counts and rates at each distinct score, from the highest down, as arrays.
///
/// `recall` against `false_positive_rate` is the ROC curve, and `precision` against `recall` the
/// precision-recall curve. A row is predicted positive at a threshold if its score is at least that.
#[pyclass(frozen, get_all, module = "textgauge")]
struct Curve {
    /// The positive class; `None` under a micro average.
    label: Py<PyAny>,
    thresholds: Py<PyAny>,
    true_positives: Py<PyAny>,
    false_positives: Py<PyAny>,
    precision: Py<PyAny>,
    recall: Py<PyAny>,
    false_positive_rate: Py<PyAny>,
}

/// The fields, in order.
type Pickle = [Py<PyAny>; 7];

#[pymethods]
impl Curve {
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Pickle,))> {
        let fields = [
            &self.label,
            &self.thresholds,
            &self.true_positives,
            &self.false_positives,
            &self.precision,
            &self.recall,
            &self.false_positive_rate,
        ];
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (fields.map(|it| it.clone_ref(py)),)))
    }

    #[staticmethod]
    fn _unpickle(fields: Pickle) -> Self {
        let [label, thresholds, tp, fp, precision, recall, false_positive_rate] = fields;
        Self {
            label,
            thresholds,
            true_positives: tp,
            false_positives: fp,
            precision,
            recall,
            false_positive_rate,
        }
    }
}

#[pyfunction]
fn curves(
    preset: Option<&Bound<'_, PyAny>>,
    threads: Option<i64>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Vec<Curve>> {
    let py = keywords.py();
    let given = Given { positional: &[], keywords };
    let system =
        given.measure_whole("class_scores", preset, Keep::NOTHING, options::threads(threads)?)?;
    let array = |values| arrays::vector::<f64>(py, values).map(Bound::unbind);
    let convert = |curve: classification::Curve| {
        Ok(Curve {
            label: values::serialized(py, &curve.label)?.unbind(),
            precision: array(curve.precision())?,
            recall: array(curve.recall())?,
            false_positive_rate: array(curve.false_positive_rate())?,
            thresholds: array(curve.thresholds)?,
            true_positives: array(curve.true_positives)?,
            false_positives: array(curve.false_positives)?,
        })
    };
    detached(py, |_| report::curves_of(&system))?.into_iter().map(convert).collect()
}

#[pyfunction]
fn confusion_matrix<'py>(
    threads: Option<i64>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = keywords.py();
    let is_weighted = keywords.get_item("weights")?.is_some_and(|weights| !weights.is_none());
    let given = Given { positional: &[], keywords };
    let system =
        given.measure_whole("classify", None, Keep::NOTHING, options::threads(threads)?)?;
    let counted = system.measured[0].downcast::<Classification>().filter(|_| system.segments() > 0);
    let (metric, all) = counted.ok_or_else(Error::no_segments).or_raise()?;
    let Some(matrix) = guarded(|| metric.report(&all.tally.stats))?.confusion_matrix else {
        return Err(PyValueError::new_err(format!(
            "a confusion matrix needs one label a row and at most {MAX_MATRIX_LABELS} labels; the \
             details of classify's f1 have each label's counts"
        )));
    };
    let size = matrix.len();
    let cells = matrix.into_iter().flatten();
    match is_weighted {
        true => arrays::matrix(py, cells.collect::<Vec<f64>>(), size, size),
        false => arrays::matrix(py, cells.map(|count| count as i64).collect(), size, size),
    }
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Curve>()?;
    module.add_function(wrap_pyfunction!(confusion_matrix, module)?)?;
    module.add_function(wrap_pyfunction!(curves, module)?)
}
