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

/// For each curve its label, and then its arrays in the order in which `Curve` takes them.
#[pyfunction]
fn curves(
    preset: Option<&Bound<'_, PyAny>>,
    threads: Option<i64>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Vec<Vec<Py<PyAny>>>> {
    let py = keywords.py();
    let given = Given { positional: &[], keywords };
    let system =
        given.measure_whole("class_scores", preset, Keep::NOTHING, options::threads(threads)?)?;
    let convert = |curve: classification::Curve| {
        let label = values::serialized(py, &curve.label);
        let rates = [curve.precision(), curve.recall(), curve.false_positive_rate()];
        let counts = [curve.thresholds, curve.true_positives, curve.false_positives];
        let columns = counts.into_iter().chain(rates).map(|values| arrays::vector(py, values));
        [label].into_iter().chain(columns).map(|field| field.map(Bound::unbind)).collect()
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
    module.add_function(wrap_pyfunction!(confusion_matrix, module)?)?;
    module.add_function(wrap_pyfunction!(curves, module)?)
}
