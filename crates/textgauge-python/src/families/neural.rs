//! `textgauge._native.neural`, which is empty without the cargo feature `neural`.

use pyo3::prelude::*;

#[cfg(feature = "neural")]
pub(super) use functions::register;

#[cfg(not(feature = "neural"))]
pub(super) fn register(_module: &Bound<'_, PyModule>) -> PyResult<()> {
    Ok(())
}

#[cfg(feature = "neural")]
mod functions {
    use std::cell::Cell;
    use std::time::{Duration, Instant};

    use pyo3::types::PyDict;
    use textgauge::neural::{self, Download, TransformerPerplexity};
    use textgauge::{Error, Result};

    use super::*;
    use crate::options;
    use crate::results::Scores;
    use crate::run::detached_on;
    use crate::texts::texts;

    /// How many texts' tokens are held at once.
    const TEXTS_AT_ONCE: usize = 1024;

    const BETWEEN_REPORTS: Duration = Duration::from_millis(250);

    #[pyfunction]
    fn transformer_scores(
        strings: &Bound<'_, PyAny>,
        keep: (bool, bool),
        threads: Option<i64>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Scores> {
        let (threads, given) = (options::threads(threads)?, options::options(Some(keywords))?);
        let owned = texts(strings, "texts")?;
        let all: Vec<&str> = owned.iter().map(|text| &**text).collect();
        let measured = detached_on(strings.py(), threads, |control| {
            if all.is_empty() {
                return Err(Error::no_segments());
            }
            let mut model = TransformerPerplexity::from_options(given, options::keep(keep))?;
            for (start, some) in (0..).step_by(TEXTS_AT_ONCE).zip(all.chunks(TEXTS_AT_ONCE)) {
                model.add(some, control, &mut |_| ()).map_err(|error| match error {
                    Error::Segment { index, cause } => cause.in_segment(start + index),
                    other => other,
                })?;
            }
            Ok(model.finish())
        })?;
        Scores::of(strings.py(), measured, options::keep(keep), threads)
    }

    #[pyfunction]
    fn release_models() {
        neural::release_models();
    }

    /// Hands a download's progress to Python, where Ctrl-C can end it.
    fn watch(download: &Download) -> Result<()> {
        thread_local!(static REPORTED: Cell<Option<Instant>> = const { Cell::new(None) });
        if !download.is_over && REPORTED.get().is_some_and(|then| then.elapsed() < BETWEEN_REPORTS)
        {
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

    pub(in crate::families) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
        neural::watch_downloads(watch);
        module.add_function(wrap_pyfunction!(transformer_scores, module)?)?;
        module.add_function(wrap_pyfunction!(release_models, module)?)
    }
}
