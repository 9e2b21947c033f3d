//! ROC and precision-recall curves as arrays.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use textgauge::classification::{self, ClassScores};

use super::statistics::Statistics;
use crate::run::detached;
use crate::{arrays, values};

/// The counts and rates at each distinct score, from the highest down, as arrays.
///
/// `recall` against `false_positive_rate` is the ROC curve, and `precision` against `recall` the
/// precision-recall curve. A row is predicted positive at a threshold if its score is at least that.
#[pyclass(frozen, get_all, module = "textgauge")]
pub(super) struct Curve {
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
pub(super) fn curves(py: Python<'_>, statistics: &Statistics) -> PyResult<Vec<Curve>> {
    let Some((metric, measurements)) = statistics.measured().downcast::<ClassScores>() else {
        return Err(PyValueError::new_err("only class scores have curves"));
    };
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
    detached(py, |_| metric.curves(&measurements.tally.stats))?.into_iter().map(convert).collect()
}
