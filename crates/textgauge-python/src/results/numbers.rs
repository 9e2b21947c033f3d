//! Lets a score stand where a number would.

use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::types::PyFloat;

/// What `value.method(other)` gives for a float, where `other` is anything that `float()` takes
/// but a string.
pub(super) fn operate<'py>(
    value: f64,
    method: &str,
    other: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = other.py();
    match other.extract::<f64>() {
        Ok(other) => PyFloat::new(py, value).call_method1(method, (other,)),
        Err(_) => Ok(py.NotImplemented().into_bound(py)),
    }
}

pub(super) fn compare<'py>(
    value: f64,
    operator: CompareOp,
    other: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let method = match operator {
        CompareOp::Lt => "__lt__",
        CompareOp::Le => "__le__",
        CompareOp::Eq => "__eq__",
        CompareOp::Ne => "__ne__",
        CompareOp::Gt => "__gt__",
        CompareOp::Ge => "__ge__",
    };
    operate(value, method, other)
}

/// For `==` and `!=`, what they give if the two sides are equal.
pub(super) fn if_equal(operator: CompareOp) -> Option<bool> {
    match operator {
        CompareOp::Eq => Some(true),
        CompareOp::Ne => Some(false),
        _ => None,
    }
}

pub(super) fn round(py: Python<'_>, value: f64, digits: Option<i64>) -> PyResult<Bound<'_, PyAny>> {
    PyFloat::new(py, value).call_method1("__round__", (digits,))
}
