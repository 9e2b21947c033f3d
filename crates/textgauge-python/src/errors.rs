//! Errors become exceptions.

use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use textgauge::{Error, Mention};

/// How messages spell an option here.
pub(crate) fn keyword(option: &Mention) -> Option<String> {
    Some(option.keyword())
}

/// An `OSError` of the right class for a file that cannot be used, else a `ValueError`.
pub(crate) fn exception(error: Error) -> PyErr {
    match &error {
        Error::Io { cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(error.worded(keyword).to_string()),
    }
}

pub(crate) trait OrRaise<T> {
    /// Turns the error into its [`exception`].
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for textgauge::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

/// The name of a value's class, for messages.
pub(crate) fn type_name(value: &Bound<'_, PyAny>) -> String {
    value.get_type().name().map_or_else(|_| "object".into(), |name| name.to_string())
}
