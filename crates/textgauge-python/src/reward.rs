//! The native half of `textgauge.reward`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use textgauge::{BuiltMetrics, Direction, Keep, Need, WarningKind, reward_score};

use crate::cache::built_for_texts;
use crate::errors::OrRaise;
use crate::options;
use crate::segments::{Arguments, Segments};
use crate::text_metrics::{choice, measure};
use crate::warnings::warn;

/// One score of one metric, which gives each completion a value of its own.
#[pyclass(frozen, module = "textgauge._native")]
struct SegmentScorer {
    built: Arc<BuiltMetrics>,
    /// A position in the metric's kinds.
    score: usize,
    threads: Option<i64>,
}

#[pymethods]
impl SegmentScorer {
    #[new]
    #[pyo3(signature = (metric, *, score=None, preset=None, threads=None, **options))]
    fn new(
        metric: &Bound<'_, PyAny>,
        score: Option<&str>,
        preset: Option<&Bound<'_, PyAny>>,
        threads: Option<i64>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let py = metric.py();
        let built = built_for_texts(py, choice(Some(metric), preset, options)?, None)?;
        let score = reward_score(built.only("a reward").or_raise()?, score).or_raise()?;
        options::threads(threads)?;
        warn(py, &built.warnings)?;
        Ok(Self { built, score, threads })
    }

    #[getter]
    fn name(&self) -> &str {
        &self.built.metrics[0].kinds()[self.score].name
    }

    #[getter]
    fn higher_is_better(&self) -> bool {
        self.built.metrics[0].kinds()[self.score].direction == Direction::HigherIsBetter
    }

    #[getter]
    fn takes_references(&self) -> bool {
        self.built.inputs.takes_references()
    }

    #[getter]
    fn needs_references(&self) -> bool {
        self.built.inputs.references == Need::Required
    }

    #[getter]
    fn takes_source(&self) -> bool {
        self.built.inputs.takes_source()
    }

    /// Each completion's value. It issues the metric's doubts about them only if it `warns`.
    fn values<'py>(
        &self,
        completions: &Bound<'py, PyAny>,
        refs: Option<&Bound<'py, PyAny>>,
        sources: Option<&Bound<'py, PyAny>>,
        warns: bool,
    ) -> PyResult<Vec<f64>> {
        let py = completions.py();
        let given = Arguments { hyps: completions, refs, reference_sets: None, sources };
        let segments = Segments::named("completions", given, self.built.inputs)?;
        let threads = options::threads(self.threads)?;
        let batch = segments.examined_batch(py, Keep::VALUES)?;
        let measured = measure(py, &self.built, &batch, Keep::VALUES, threads)?.measured.remove(0);
        if warns {
            // That another score of the metric is undefined does not bear on this one.
            let is_defined = !measured.value(self.score).is_nan();
            let mut warnings = measured.warnings();
            warnings.retain(|it| !(is_defined && it.kind == WarningKind::Undefined));
            warn(py, warnings)?;
        }
        Ok(measured.per_segment(self.score).expect("the values were kept"))
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<SegmentScorer>()
}
