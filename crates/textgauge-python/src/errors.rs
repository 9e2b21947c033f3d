//! Errors become exceptions, and doubts go through `warnings`.

use std::ffi::CString;

use pyo3::exceptions::{PyKeyboardInterrupt, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use textgauge::Error;

pyo3::create_exception!(textgauge, ScoreWarning, PyUserWarning, "A reason to doubt a score.");

/// An `OSError` of the right class for a file that cannot be used, else a `ValueError`.
pub(crate) fn exception(error: Error) -> PyErr {
    match &error {
        Error::Io { cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(error.to_string()),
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

/// Issues each message as a `ScoreWarning`, blamed on the first caller outside the package.
pub(crate) fn warn(
    py: Python<'_>,
    messages: impl IntoIterator<Item = impl AsRef<str>>,
) -> PyResult<()> {
    messages.into_iter().try_for_each(|message| {
        let message = CString::new(message.as_ref().replace('\0', "\\0"))?;
        PyErr::warn(py, &py.get_type::<ScoreWarning>(), &message, own_frames(py) + 1)
    })
}

fn own_frames(py: Python<'_>) -> i32 {
    let is_own = |depth: &i32| -> PyResult<bool> {
        let frame = py.import("sys")?.call_method1("_getframe", (depth,))?;
        let module: String = frame.getattr("f_globals")?.get_item("__name__")?.extract()?;
        Ok(module.split('.').next() == Some("textgauge"))
    };
    (0..).find(|depth| !is_own(depth).unwrap_or(false)).unwrap_or(0)
}

/// The name of a value's class, for messages.
pub(crate) fn type_name(value: &Bound<'_, PyAny>) -> String {
    value.get_type().name().map_or_else(|_| "object".into(), |name| name.to_string())
}
