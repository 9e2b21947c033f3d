//! BLEU and ROUGE of one hypothesis a call. The metrics take about as long as the general path
//! needs to read its arguments and wrap its result, so these classes call them directly.

use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};
use smallvec::SmallVec;
use textgauge::overlap::{Bleu, BleuConfig, BleuStats, Rouge, RougeConfig, RougeMeasure};
use textgauge::{Error, Metric, Result, Segment, TextConfig, TextMetric, select_inputs};

use crate::errors::OrRaise;
use crate::options;
use crate::run::{WORTH_DETACHING, detached, guarded};
use crate::values::to_python;
use crate::warnings::warn;

/// A metric, with the buffers that it reuses for short texts.
struct Pairs<M: TextMetric> {
    metric: Arc<M>,
    /// Locked only under the interpreter lock, and never while Python code runs.
    buffers: Mutex<Box<M::Prepared>>,
}

impl<M: TextMetric> Pairs<M> {
    fn new<C: TextConfig<Metric = M>>(
        preset: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let metric = options::config::<C>(Some(preset), options)?.build().or_raise()?;
        Ok(Self { metric: metric.into(), buffers: Mutex::default() })
    }

    /// The statistics of one segment, whose warnings it issues.
    fn measure(&self, py: Python<'_>, hypothesis: &str, references: &[&str]) -> PyResult<M::Stats> {
        let metric = &*self.metric;
        let measure = |buffers: &mut M::Prepared| -> Result<M::Stats> {
            Error::check_sizes(&[hypothesis])?;
            Error::check_sizes(references)?;
            let segment = Segment { source: None, references };
            metric.prepare(select_inputs(metric, segment, &mut Vec::new())?, buffers)?;
            metric.measure(hypothesis, buffers)
        };
        let bytes = hypothesis.len() + references.iter().map(|text| text.len()).sum::<usize>();
        let stats = match (bytes < WORTH_DETACHING).then(|| self.buffers.try_lock()) {
            Some(Ok(mut buffers)) => guarded(|| measure(&mut buffers))?,
            _ => detached(py, |_| measure(&mut Box::default()))?,
        };
        warn(py, metric.warnings(&stats))?;
        Ok(stats)
    }

    /// The same for a list of `references`, in which `None` stands for a missing one.
    fn measure_listed(
        &self,
        hypothesis: &str,
        references: &Bound<'_, PyAny>,
    ) -> PyResult<M::Stats> {
        if references.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err("give a list of references, not one string"));
        }
        let mut texts = SmallVec::<[PyBackedStr; 4]>::new();
        for reference in references.try_iter()? {
            texts.extend(reference?.extract::<Option<PyBackedStr>>()?);
        }
        let texts: SmallVec<[&str; 4]> = texts.iter().map(|text| &**text).collect();
        self.measure(references.py(), hypothesis, &texts)
    }
}

/// BLEU with fixed options.
#[pyclass(frozen, module = "textgauge._native.compat")]
pub(super) struct BleuPairs(Pairs<Bleu>);

#[pymethods]
impl BleuPairs {
    #[new]
    #[pyo3(signature = (preset, **options))]
    fn new(preset: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        Pairs::new::<BleuConfig>(preset, options).map(Self)
    }

    fn score(&self, hypothesis: &str, references: &Bound<'_, PyAny>) -> PyResult<BleuCounts> {
        let stats = self.0.measure_listed(hypothesis, references)?;
        Ok(BleuCounts { metric: self.0.metric.clone(), stats })
    }

    fn of_counts(
        &self,
        matches: Vec<u64>,
        totals: Vec<u64>,
        hypothesis_length: u64,
        reference_length: u64,
    ) -> BleuCounts {
        let stats = BleuStats::of_counts(&matches, &totals, hypothesis_length, reference_length);
        BleuCounts { metric: self.0.metric.clone(), stats }
    }
}

/// BLEU's counts, with the `score` and `details` of a `textgauge.Score`.
#[pyclass(frozen, module = "textgauge._native.compat")]
pub(super) struct BleuCounts {
    metric: Arc<Bleu>,
    stats: BleuStats,
}

#[pymethods]
impl BleuCounts {
    #[getter]
    fn score(&self) -> f64 {
        self.metric.value(&self.stats, 0)
    }

    #[getter]
    fn details<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.metric.details(&self.stats, 0).into())
    }
}

/// ROUGE with fixed options. It gives each type's precision, recall and F1 as a `triple`, which is
/// a class of named tuples.
#[pyclass(frozen, module = "textgauge._native.compat")]
pub(super) struct RougePairs {
    pairs: Pairs<Rouge>,
    names: Vec<Py<PyString>>,
    triple: Py<PyType>,
    /// `tuple.__new__`, which makes a named tuple without running its constructor's Python code.
    new_tuple: Py<PyAny>,
}

impl RougePairs {
    fn by_type<'py>(
        &self,
        py: Python<'py>,
        stats: &<Rouge as Metric>::Stats,
    ) -> PyResult<Bound<'py, PyDict>> {
        let scores = PyDict::new(py);
        for (at, name) in self.names.iter().enumerate() {
            let figures = (
                stats.mean(at, RougeMeasure::Precision),
                stats.mean(at, RougeMeasure::Recall),
                stats.mean(at, RougeMeasure::F1),
            );
            scores.set_item(name, self.new_tuple.bind(py).call1((&self.triple, figures))?)?;
        }
        Ok(scores)
    }
}

#[pymethods]
impl RougePairs {
    #[new]
    #[pyo3(signature = (triple, preset, **options))]
    fn new(
        triple: Py<PyType>,
        preset: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let py = preset.py();
        let pairs = Pairs::new::<RougeConfig>(preset, options)?;
        let kinds = pairs.metric.kinds().iter();
        let names = kinds.map(|kind| PyString::intern(py, &kind.name).unbind()).collect();
        let new_tuple = py.get_type::<PyTuple>().getattr(intern!(py, "__new__"))?.unbind();
        Ok(Self { pairs, names, triple, new_tuple })
    }

    fn score<'py>(
        &self,
        py: Python<'py>,
        hypothesis: &str,
        reference: &str,
    ) -> PyResult<Bound<'py, PyDict>> {
        self.by_type(py, &self.pairs.measure(py, hypothesis, &[reference])?)
    }

    fn score_best<'py>(
        &self,
        hypothesis: &str,
        references: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        self.by_type(references.py(), &self.pairs.measure_listed(hypothesis, references)?)
    }
}
