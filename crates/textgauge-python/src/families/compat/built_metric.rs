//! Any text metric with its options, for a stand-in that is called with one text at a time.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};
use smallvec::SmallVec;
use textgauge::{Batch, BuiltMetrics, Error, Keep, Measured, Threads};

use crate::cache::built_for_texts;
use crate::errors::OrRaise;
use crate::results::Score;
use crate::run::guarded;
use crate::text_metrics::{choice, measure};
use crate::texts::{items, text};
use crate::warnings::warn;

/// A metric whose options were read once, which takes about as long as scoring a sentence.
#[pyclass(frozen, module = "textgauge._native.compat")]
pub(super) struct BuiltMetric {
    built: Arc<BuiltMetrics>,
    /// The metric, without any measurements.
    pub(super) unmeasured: Box<dyn Measured>,
    /// Those of its scores.
    pub(super) names: Vec<Py<PyString>>,
}

impl BuiltMetric {
    /// Measures one segment, and issues its warnings. `None` stands for a missing reference.
    pub(super) fn measure(
        &self,
        hypothesis: Bound<'_, PyAny>,
        references: &Bound<'_, PyAny>,
    ) -> PyResult<Box<dyn Measured>> {
        let py = references.py();
        let hypothesis = text(hypothesis, "the hypothesis")?;
        let mut present = SmallVec::<[PyBackedStr; 4]>::new();
        for reference in items(references, "references")? {
            if !reference.is_none() {
                present.push(text(reference, "a reference")?);
            }
        }
        let mut batch = Batch::new(1, 1);
        batch.push([&*hypothesis], present.iter().map(|reference| &**reference));
        let mut system = measure(py, &self.built, &batch, Keep::NOTHING, Threads::ONE)?;
        let measured = system.measured.remove(0);
        warn(py, measured.warnings())?;
        Ok(measured)
    }
}

#[pymethods]
impl BuiltMetric {
    #[new]
    #[pyo3(signature = (metric, preset, **options))]
    fn new(
        metric: &Bound<'_, PyAny>,
        preset: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let py = metric.py();
        let built = built_for_texts(py, choice(Some(metric), Some(preset), options)?, None)?;
        let unmeasured = built.only("a stand-in").or_raise()?.nothing_yet(Keep::NOTHING);
        let kinds = unmeasured.kinds().iter();
        let names = kinds.map(|kind| PyString::intern(py, &kind.name).unbind()).collect();
        Ok(Self { built, unmeasured, names })
    }

    /// The metric's first score of one hypothesis against a list of references.
    fn score(
        &self,
        hypothesis: Bound<'_, PyAny>,
        references: &Bound<'_, PyAny>,
    ) -> PyResult<Score> {
        Ok(Score::of(self.measure(hypothesis, references)?.into(), 0))
    }

    /// The tokens that the metric compares of a `line`, stemmed if it stems.
    fn split(&self, line: Bound<'_, PyAny>) -> PyResult<Vec<String>> {
        let line = text(line, "the text")?;
        guarded(|| {
            Error::check_sizes(&[&line])?;
            let tokens = self.unmeasured.compared_tokens(&line, &[]);
            let tokens = tokens.ok_or_else(|| Error::usage("this metric compares no tokens"))?;
            Ok(tokens.into_iter().map(|token| token.stem.unwrap_or(token.text)).collect())
        })
    }

    /// The same with a space between each two, which spares making a Python string of each.
    fn spaced(&self, line: Bound<'_, PyAny>) -> PyResult<String> {
        Ok(self.split(line)?.join(" "))
    }
}
