//! Keyword arguments: a metric's options, and the arguments that every call shares.

use std::num::NonZeroUsize;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use serde_json::Value;
use textgauge::options::{self, Options};
use textgauge::{Config, Keep, Threads};

use crate::errors::OrRaise;
use crate::values::from_python;

/// `**options` as they are.
pub(crate) fn options(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Options> {
    let option = |(name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        let name = name.cast::<PyString>()?.to_str()?;
        Ok((name.to_owned(), from_python(name, &value)?))
    };
    keywords.into_iter().flatten().map(option).collect()
}

/// The config of `preset`, with `**options` on top.
pub(crate) fn config<C: Config>(
    preset: Option<&Bound<'_, PyAny>>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<C> {
    options::resolve(&names("preset", preset)?, &options(keywords)?).or_raise()
}

/// An `argument` such as `preset` or `metrics`: `None`, a name, names with commas, or a list.
pub(crate) fn names(argument: &str, value: Option<&Bound<'_, PyAny>>) -> PyResult<Vec<String>> {
    match value.map(|value| from_python(argument, value)).transpose()? {
        None | Some(Value::Null) => Ok(Vec::new()),
        Some(Value::String(text)) => Ok(text.split(',').map(|name| name.trim().into()).collect()),
        Some(other) => serde_json::from_value(other).map_err(|_| {
            PyTypeError::new_err(format!("{argument} takes a name or a list of names"))
        }),
    }
}

/// The `threads` argument.
pub(crate) fn threads(count: Option<i64>) -> PyResult<Threads> {
    let positive = |count: i64| {
        usize::try_from(count).ok().and_then(NonZeroUsize::new).ok_or_else(|| {
            PyValueError::new_err(format!("threads is {count}; give 1 or more, or None for all"))
        })
    };
    Ok(count.map(positive).transpose()?.into())
}

/// The arguments `per_segment` and `ci`.
pub(crate) fn keep((values, stats): (bool, bool)) -> Keep {
    Keep { values, stats }
}

/// Takes the keyword `name`, which is no option, out of the `keywords`. `None` counts as not given.
pub(crate) fn take<'py>(
    keywords: &Bound<'py, PyDict>,
    name: &Bound<'py, PyString>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let given = if keywords.is_empty() { None } else { keywords.get_item(name)? };
    if given.is_some() {
        keywords.del_item(name)?;
    }
    Ok(given.filter(|given| !given.is_none()))
}
