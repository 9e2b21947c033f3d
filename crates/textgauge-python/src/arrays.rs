//! NumPy arrays as output. NumPy is imported when the first one is made.

use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;

/// An array that takes over `values`, without a copy.
pub(crate) fn vector<T: Element>(py: Python<'_>, values: Vec<T>) -> PyResult<Bound<'_, PyAny>> {
    Ok(array(py, values)?.into_any())
}

/// The same for `values` that lie row by row.
pub(crate) fn matrix<T: Element>(
    py: Python<'_>,
    values: Vec<T>,
    rows: usize,
    columns: usize,
) -> PyResult<Bound<'_, PyAny>> {
    Ok(array(py, values)?.reshape([rows, columns])?.into_any())
}

fn array<T: Element>(py: Python<'_>, values: Vec<T>) -> PyResult<Bound<'_, PyArray1<T>>> {
    // The numpy crate panics if its own import fails, as on Ctrl-C.
    py.import(intern!(py, "numpy"))?;
    Ok(PyArray1::from_vec(py, values))
}
