//! Strings from whatever holds them. They are borrowed from Python, and usable without its lock.

use std::fmt::Display;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyByteArray, PyBytes, PyFrozenSet, PyList, PyMapping, PySet, PyString, PyTuple};
use textgauge::warning;

use crate::errors::type_name;
use crate::warnings::warn;

/// The items of the argument `name` by position: a list, tuple, generator, array or column.
///
/// It refuses what would iterate over something else: strings, mappings, sets and tables.
pub(crate) fn items<'py>(
    values: &Bound<'py, PyAny>,
    name: impl Display,
) -> PyResult<Bound<'py, PyList>> {
    let py = values.py();
    if let Ok(list) = values.cast::<PyList>() {
        return Ok(list.clone());
    }
    if let Ok(tuple) = values.cast::<PyTuple>() {
        return Ok(tuple.to_list());
    }
    let refuse = |remedy: &str| {
        Err(PyTypeError::new_err(format!("{name} is of type {}; {remedy}", type_name(values))))
    };
    if is_bytes(values) {
        return refuse("decode it first");
    } else if values.is_instance_of::<PyString>() {
        return refuse("give a list");
    } else if values.is_instance_of::<PySet>() || values.is_instance_of::<PyFrozenSet>() {
        return refuse("that has no order, so give a list");
    } else if values.cast::<PyMapping>().is_ok() {
        return refuse("give a list, such as that of its values");
    } else if is_table(values)? {
        return refuse("give one of its columns");
    } else if values.get_type().hasattr(intern!(py, "__fspath__"))? {
        return refuse("give the file's lines, or read files with textgauge.read");
    }
    // NumPy, pandas and Arrow convert much faster than they iterate, and give plain values.
    for method in [intern!(py, "tolist"), intern!(py, "to_pylist")] {
        if values.get_type().hasattr(method)?
            && let Ok(list) = values.call_method0(method)?.cast_into::<PyList>()
        {
            return Ok(list);
        }
    }
    match values.try_iter() {
        Ok(iterator) => Ok(py.get_type::<PyList>().call1((iterator,))?.cast_into()?),
        Err(error) if error.is_instance_of::<PyTypeError>(py) => refuse("give a list"),
        Err(error) => Err(error),
    }
}

/// The strings of the argument `name`. A bare string is a list of one.
pub(crate) fn texts(values: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<PyBackedStr>> {
    if values.is_instance_of::<PyString>() || is_missing(values) {
        return Ok(vec![text(values.clone(), name)?]);
    }
    let items = items(values, name)?;
    let mut texts = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        texts.push(text(item, format_args!("{name}[{index}]"))?);
    }
    Ok(texts)
}

/// [`texts`] without the byte order mark that Python's `open` leaves on a file's first line.
pub(crate) fn file_lines(values: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<PyBackedStr>> {
    let mut lines = texts(values, name)?;
    for line in &mut lines {
        if let Some(rest) = line.strip_prefix('\u{FEFF}') {
            *line = PyString::new(values.py(), rest).try_into()?;
        }
    }
    Ok(lines)
}

/// One string. If it is none, the error names its `place` and the remedy.
#[inline]
pub(crate) fn text(value: Bound<'_, PyAny>, place: impl Display) -> PyResult<PyBackedStr> {
    match value.cast_into::<PyString>() {
        Ok(text) if text.to_str().is_ok() => text.try_into(),
        Ok(text) => without_surrogates(&text),
        Err(other) => Err(not_text(&other.into_inner(), &place)),
    }
}

/// UTF-8 has no lone surrogates, but a model's output may.
#[cold]
fn without_surrogates(text: &Bound<'_, PyString>) -> PyResult<PyBackedStr> {
    let doubt = warning!(
        Input,
        "text with lone surrogates, a sign of a wrong encoding, was read with U+FFFD for them"
    );
    warn(text.py(), [doubt])?;
    let bytes = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
    bytes.call_method1("decode", ("utf-16-le", "replace"))?.extract()
}

#[cold]
pub(crate) fn not_text(value: &Bound<'_, PyAny>, place: &dyn Display) -> PyErr {
    if is_missing(value) {
        return PyValueError::new_err(format!(
            "{place} is {value}, not a string; use \"\" for empty text, or leave the segment out \
             (pandas reads an empty cell as NaN unless keep_default_na=False)"
        ));
    }
    let remedy = if is_bytes(value) {
        "decode it first"
    } else if value.cast::<PyMapping>().is_ok() {
        "pick the field that holds the text"
    } else if value.try_iter().is_ok() {
        "join tokens with \" \".join(tokens), or decode token ids"
    } else {
        "convert it with str(), or decode token ids"
    };
    PyTypeError::new_err(format!("{place} is of type {}, not a string; {remedy}", type_name(value)))
}

/// Whether `value` is `None`, NaN or pandas' `NA`.
pub(crate) fn is_missing(value: &Bound<'_, PyAny>) -> bool {
    if value.is_exact_instance_of::<PyList>() {
        return false;
    }
    value.is_none()
        || value.extract().is_ok_and(f64::is_nan)
        || value.get_type().name().is_ok_and(|name| name == "NAType")
}

/// Whether `value` is a data frame, an Arrow table or a dataset.
pub(crate) fn is_table(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    let class = value.get_type();
    Ok(class.hasattr(intern!(value.py(), "columns"))?
        || class.hasattr(intern!(value.py(), "column_names"))?)
}

fn is_bytes(value: &Bound<'_, PyAny>) -> bool {
    value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>()
}

/// A name for each of so many `segments`, from an `argument` such as `groups`, if it was given. A
/// missing value is the empty name.
pub(crate) fn segment_names(
    argument: &str,
    values: Option<&Bound<'_, PyAny>>,
    segments: u64,
) -> PyResult<Vec<String>> {
    let Some(values) = values else { return Ok(Vec::new()) };
    let values = items(values, argument)?;
    if values.len() as u64 != segments {
        return Err(PyValueError::new_err(format!(
            "{argument} has length {} but there are {segments} segments",
            values.len()
        )));
    }
    let text = |value: Bound<'_, PyAny>| {
        let is_blank = !value.is_instance_of::<PyString>() && is_missing(&value);
        Ok(if is_blank { String::new() } else { value.str()?.to_string_lossy().into_owned() })
    };
    values.iter().map(text).collect()
}
