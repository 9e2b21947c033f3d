//! `textgauge._native.neural`, which is empty without the cargo feature `neural`.

use std::cell::Cell;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use textgauge::neural::{self, Download};
use textgauge::{Error, Result};

const BETWEEN_REPORTS: Duration = Duration::from_millis(250);

#[pyfunction]
fn release_models() {
    neural::release_models();
}

/// Hands a download's progress to Python, where Ctrl-C can end it.
fn watch(download: &Download) -> Result<()> {
    thread_local!(static REPORTED: Cell<Option<Instant>> = const { Cell::new(None) });
    if !download.is_over && REPORTED.get().is_some_and(|then| then.elapsed() < BETWEEN_REPORTS) {
        return Ok(());
    }
    let is_first = REPORTED.replace((!download.is_over).then(Instant::now)).is_none();
    let share = download.size.map(|size| download.done as f64 / size.max(1) as f64);
    let report = |py: Python<'_>| {
        let progress = (download.to_string(), share, is_first, download.is_over);
        py.import("textgauge._neural")?.call_method1("_show_download", progress)?;
        py.check_signals()
    };
    Python::try_attach(|py| report(py).map_err(|_| Error::Interrupted)).unwrap_or(Ok(()))
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    neural::watch_downloads(watch);
    module.add_function(wrap_pyfunction!(release_models, module)?)
}
