//! `textgauge._native.compat`: what the stand-ins for other packages need beyond the public API.

mod alignments;
mod pairs;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;
use textgauge::classification::EntityConfig;
use textgauge::{Error, Keep, Measured};

use crate::cache::built_for_texts;
use crate::run::guarded;
use crate::text_metrics::choice;

/// Cuts texts into the tokens that a metric compares.
#[pyclass(frozen, module = "textgauge._native.compat")]
struct Splitter(Box<dyn Measured>);

#[pymethods]
impl Splitter {
    #[new]
    #[pyo3(signature = (metric, preset, **options))]
    fn new(
        metric: &Bound<'_, PyAny>,
        preset: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let choice = choice(Some(metric), Some(preset), options)?;
        let built = built_for_texts(metric.py(), choice, None)?;
        Ok(Self(built.metrics[0].nothing_yet(Keep::NOTHING)))
    }

    /// The tokens of `text`, stemmed if the metric stems.
    fn split(&self, text: &str) -> PyResult<Vec<String>> {
        guarded(|| {
            Error::check_sizes(&[text])?;
            let tokens = self.0.compared_tokens(text, &[]);
            let tokens = tokens.ok_or_else(|| Error::usage("this metric compares no tokens"))?;
            Ok(tokens.into_iter().map(|token| token.stem.unwrap_or(token.text)).collect())
        })
    }
}

/// The type, the first token and the last token of each entity that some `tags` spell.
#[pyfunction]
fn entity_spans(tags: Vec<PyBackedStr>, suffix: bool) -> PyResult<Vec<(String, usize, usize)>> {
    let spans = guarded(|| EntityConfig { suffix, ..EntityConfig::default() }.spans(&tags))?;
    Ok(spans.into_iter().map(|(kind, span)| (kind.to_string(), span.start, span.end - 1)).collect())
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(entity_spans, module)?)?;
    module.add_function(wrap_pyfunction!(alignments::align_sentences, module)?)?;
    module.add_class::<pairs::BleuCounts>()?;
    module.add_class::<pairs::BleuPairs>()?;
    module.add_class::<pairs::RougePairs>()?;
    module.add_class::<Splitter>()
}
