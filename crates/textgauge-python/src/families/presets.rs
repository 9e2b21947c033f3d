//! `textgauge._native.presets`: what `textgauge.compat` needs beyond the metrics' functions.

use pyo3::prelude::*;
use textgauge::Error;
use textgauge::text::Tokenizer;

use crate::run::detached;
use crate::texts::texts;

/// Each caption's tokens as the COCO caption tool has them, with spaces between.
#[pyfunction]
fn ptb_tokenize(captions: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let (py, captions) = (captions.py(), texts(captions, "captions")?);
    detached(py, |_| {
        let tokenize = |caption: &str| {
            Error::check_sizes(&[caption])?;
            Ok(Tokenizer::PtbJoined.to_strings(caption).join(" "))
        };
        captions.iter().map(|caption| tokenize(caption)).collect()
    })
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(ptb_tokenize, module)?)
}
