//! `textgauge.clean`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;
use textgauge::Settings;

use crate::options::names;
use crate::run::detached;
use crate::texts;
use crate::values::from_python;
use crate::warnings::warn;

/// The texts as a metric sees them with `clean=steps` and the same `replace`.
///
/// A list gives a list, and a bare string gives a string.
#[pyfunction]
#[pyo3(signature = (texts, steps=None, *, replace=None))]
pub(crate) fn clean<'py>(
    texts: &Bound<'py, PyAny>,
    steps: Option<&Bound<'py, PyAny>>,
    replace: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = texts.py();
    let given = texts::texts(texts, "texts")?;
    let steps = names("steps", steps)?;
    let replace = replace.map(|value| from_python("replace", value)).transpose()?;
    let (cleaned, warning) = detached(py, |control| {
        let mut settings = Settings::default();
        settings.set_cleaning(&steps, replace.as_ref())?;
        let cleaning = settings.cleaning();
        let cleaned = given.iter().map(|text| control.check().map(|()| cleaning.text(text)));
        let cleaned: Vec<_> = cleaned.collect::<Result<_, _>>()?;
        Ok((cleaned, given.iter().find_map(|text| cleaning.warning_for(text))))
    })?;
    warn(py, warning)?;
    match &cleaned[..] {
        [only] if texts.is_instance_of::<PyString>() => only.into_bound_py_any(py),
        _ => cleaned.into_bound_py_any(py),
    }
}
