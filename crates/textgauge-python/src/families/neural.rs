//! `textgauge._native.neural`, which is empty without the cargo feature `neural`.

use std::cell::Cell;
use std::fmt::Display;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use textgauge::neural::{self, Download, Encoding};
use textgauge::{Error, Result};

const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

/// Shorter work shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

#[pyfunction]
fn release_models() {
    neural::release_models();
}

/// Has the function `shown_by` of `textgauge._neural` show progress a few times a second. That is
/// also when Ctrl-C can end the work.
fn show(shown_by: &str, title: &dyn Display, share: Option<f64>, is_over: bool) -> Result<()> {
    thread_local!(static REPORTED: Cell<Option<Instant>> = const { Cell::new(None) });
    if !is_over && REPORTED.get().is_some_and(|then| then.elapsed() < BETWEEN_REPORTS) {
        return Ok(());
    }
    let is_first = REPORTED.replace((!is_over).then(Instant::now)).is_none();
    let report = |py: Python<'_>| {
        let progress = (title.to_string(), share, is_first, is_over);
        py.import("textgauge._neural")?.call_method1(shown_by, progress)?;
        py.check_signals()
    };
    Python::try_attach(|py| report(py).map_err(|_| Error::Interrupted)).unwrap_or(Ok(()))
}

fn watch_download(download: &Download) -> Result<()> {
    let share = download.size.map(|size| download.done as f64 / size.max(1) as f64);
    show("_show_download", download, share, download.is_over)
}

fn watch_encoding(encoding: &Encoding) -> Result<()> {
    if encoding.elapsed < PATIENCE {
        return Ok(());
    }
    show("_show_encoding", encoding, encoding.share, encoding.is_over)
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    neural::watch_downloads(watch_download);
    neural::watch_encoding(watch_encoding);
    module.add_function(wrap_pyfunction!(release_models, module)?)
}
