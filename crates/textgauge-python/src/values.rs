//! Plain data between Python and JSON values.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde::Serialize;
use serde_json::Value;

use crate::errors::type_name;
use crate::texts::items;

/// A list that holds itself must not overflow the stack.
const MAX_DEPTH: usize = 8;

/// Dicts, lists, strings and numbers for anything that serializes. NaN and infinity become `None`.
pub(crate) fn serialized<'py>(
    py: Python<'py>,
    data: &impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    let value = serde_json::to_value(data);
    to_python(py, &value.map_err(|cause| PyValueError::new_err(cause.to_string()))?)
}

pub(crate) fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(values) => {
            let list = PyList::empty(py);
            values.iter().try_for_each(|value| list.append(to_python(py, value)?))?;
            Ok(list.into_any())
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            fields.iter().try_for_each(|(key, value)| dict.set_item(key, to_python(py, value)?))?;
            Ok(dict.into_any())
        }
    }
}

/// The value of the option `name`. Paths become strings, and NumPy's values plain ones.
pub(crate) fn from_python(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Value> {
    convert(name, value, MAX_DEPTH)
}

/// `None`, a truth value, a number or a string. Reading it runs no Python code.
#[inline]
pub(crate) fn scalar(value: &Bound<'_, PyAny>) -> Option<Value> {
    if value.is_none() {
        Some(Value::Null)
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Some(truth.is_true().into())
    } else if value.is_instance_of::<PyInt>() {
        let signed = value.extract::<i64>().map(Value::from);
        signed.or_else(|_| value.extract::<u64>().map(Value::from)).ok()
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str().ok().map(Value::from)
    } else {
        // JSON would make a null of NaN, which unsets an option.
        let number = value.cast::<PyFloat>().ok()?.value();
        Some(if number.is_finite() { number.into() } else { number.to_string().into() })
    }
}

fn convert(name: &str, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    let refuse = || PyTypeError::new_err(format!("{name} cannot be of type {}", type_name(value)));
    let inner = |value: &Bound<'_, PyAny>| convert(name, value, depth - 1);
    Ok(if depth == 0 {
        return Err(PyValueError::new_err(format!("{name} is nested too deeply")));
    } else if let Some(plain) = scalar(value) {
        plain
    } else if let Ok(list) = value.cast::<PyList>() {
        list.iter().map(|item| inner(&item)).collect::<PyResult<_>>()?
    } else if let Ok(tuple) = value.cast::<PyTuple>() {
        tuple.iter_borrowed().map(|item| inner(&item)).collect::<PyResult<_>>()?
    } else if let Ok(text) = value.cast::<PyString>() {
        // This raises, for the lone surrogate that made it no scalar.
        text.to_str()?.into()
    } else if value.is_instance_of::<PyInt>() {
        return Err(PyValueError::new_err(format!("{name} is too large")));
    } else if let Ok(dict) = value.cast::<PyDict>() {
        let field = |(key, value): (Bound<'_, PyAny>, _)| Ok((key.to_string(), inner(&value)?));
        Value::Object(dict.iter().map(field).collect::<PyResult<_>>()?)
    } else if value.hasattr("__fspath__")? {
        inner(&value.call_method0("__fspath__")?)?
    } else if value.hasattr("tolist")? {
        inner(&value.call_method0("tolist")?)?
    } else {
        inner(items(value, name).map_err(|_| refuse())?.as_any())?
    })
}

/// Reads the JSON in a pickle, if its `format` is the `known` one.
pub(crate) fn unpickled<T: serde::de::DeserializeOwned>(
    format: u32,
    known: u32,
    state: &str,
) -> PyResult<T> {
    let problem = if format == known {
        match serde_json::from_str(state) {
            Ok(value) => return Ok(value),
            Err(cause) => format!("the pickle is damaged: {cause}"),
        }
    } else {
        format!("the pickle has format {format}, and this version of textgauge reads {known}")
    };
    Err(PyValueError::new_err(problem))
}
