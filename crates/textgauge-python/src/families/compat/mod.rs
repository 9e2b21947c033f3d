//! `textgauge._native.compat`: what the stand-ins for other packages need beyond the public API.

mod built_metric;
mod conversions;

use std::path::PathBuf;

use pyo3::prelude::*;
use textgauge::Error;
use textgauge::io::Lines;
use textgauge::text::{SentenceBreaks, for_each_sentence};

use crate::run::detached;
use crate::texts::text;

/// The text of a file, or of standard input for `-`. Errors name the flags of a program.
#[pyfunction]
fn read_verbatim(py: Python<'_>, path: PathBuf, encoding: &str) -> PyResult<String> {
    let with_flags = |error: Error| error.worded(|option| Some(option.flag()));
    detached(py, |_| Lines::read_verbatim(&path, Some(encoding)).map_err(with_flags))
}

/// The sentences of a `line`, going by its punctuation and not by any line breaks.
#[pyfunction]
fn sentences(line: Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let line = text(line, "the text")?.replace('\n', " ");
    let mut found = Vec::new();
    for_each_sentence(&line, SentenceBreaks::Auto, |bytes| found.push(line[bytes].to_owned()));
    Ok(found)
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<built_metric::BuiltMetric>()?;
    module.add_function(wrap_pyfunction!(read_verbatim, module)?)?;
    module.add_function(wrap_pyfunction!(sentences, module)?)?;
    conversions::register(module)
}
