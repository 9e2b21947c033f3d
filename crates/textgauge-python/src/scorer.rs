//! `Scorer`: statistics that grow batch by batch.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use serde::{Deserialize, Serialize};
use textgauge::{Keep, SavedScorer};

use crate::errors::OrRaise;
use crate::records::Given;
use crate::results::Scores;
use crate::run::{detached, guarded};
use crate::segments::{Arguments, Segments};
use crate::text_metrics::{choice, measure};
use crate::values::unpickled;
use crate::warnings::warn;
use crate::{cache, options};

/// The version of a pickled scorer.
const FORMAT: u32 = 1;

/// Scores a corpus that arrives in batches, exactly as one call on all of it would.
///
/// `metrics` is a list of text metrics, or the name of any one metric. Keywords are the options of
/// the one metric, or a dict of options under each metric's name. A scorer can be pickled, and
/// shared between threads.
#[pyclass(frozen, module = "textgauge")]
pub(crate) struct Scorer {
    /// Locked only under the interpreter lock, and never while Python code runs.
    inner: Mutex<textgauge::Scorer>,
    threads: Option<i64>,
}

#[derive(Serialize, Deserialize)]
struct Pickled {
    #[serde(flatten)]
    scorer: SavedScorer,
    threads: Option<i64>,
}

impl Scorer {
    pub(crate) fn inner(&self) -> MutexGuard<'_, textgauge::Scorer> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Scorer {
    #[new]
    #[pyo3(signature = (metrics=None, *, preset=None, per_segment=false, ci=false, threads=None, **options))]
    fn new(
        py: Python<'_>,
        metrics: Option<&Bound<'_, PyAny>>,
        preset: Option<&Bound<'_, PyAny>>,
        per_segment: bool,
        ci: bool,
        threads: Option<i64>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let built = cache::built(py, choice(metrics, preset, options)?)?;
        warn(py, &built.warnings)?;
        options::threads(threads)?;
        let scorer = textgauge::Scorer::new(built, Keep { values: per_segment, stats: ci });
        Ok(Self { inner: scorer.or_raise()?.into(), threads })
    }

    /// Adds a batch, with the inputs of the metric's function. If that raises, none of it is added.
    #[pyo3(signature = (hyps=None, refs=None, *, reference_sets=None, sources=None, **columns))]
    fn update<'py>(
        &self,
        py: Python<'py>,
        hyps: Option<&Bound<'py, PyAny>>,
        refs: Option<&Bound<'py, PyAny>>,
        reference_sets: Option<&Bound<'py, PyAny>>,
        sources: Option<&Bound<'py, PyAny>>,
        columns: Option<Bound<'py, PyDict>>,
    ) -> PyResult<()> {
        let built = self.inner().metrics().cloned();
        let built = &*built.or_raise()?;
        let keep = self.inner().keep();
        let threads = options::threads(self.threads)?;
        let more = match (&built.of_records, hyps) {
            (Some(metric), _) if reference_sets.or(sources).is_none() => {
                let positional: Vec<_> = hyps.into_iter().chain(refs).cloned().collect();
                let keywords = &columns.unwrap_or_else(|| PyDict::new(py));
                let given = Given { positional: &positional, keywords };
                given.measure_part(built.names[0], &**metric, keep, threads)?
            }
            (None, Some(hyps)) if columns.is_none() => {
                let given = Arguments { hyps, refs, reference_sets, sources };
                let segments = Segments::read(given, built)?;
                if segments.hypotheses.is_empty() {
                    return Ok(());
                }
                measure(py, built, &segments.examined_batch(py, keep)?, keep, threads)?
            }
            _ => {
                let problem = format!("update takes the inputs of textgauge.{}", built.names[0]);
                return Err(PyTypeError::new_err(problem));
            }
        };
        guarded(|| self.inner().add(more))
    }

    /// Adds what `other` has measured. It refuses other metrics or options.
    fn merge(&self, other: &Self) -> PyResult<()> {
        let other = other.inner().clone();
        guarded(|| self.inner().merge(other))
    }

    /// The scores so far, as the metric's function or `score` gives them.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let total = guarded(|| self.inner().result())?;
        let keep = self.inner().keep();
        let first = self.inner().names().remove(0);
        Scores::of_kept(py, total, keep, options::threads(self.threads)?)?.simplest(py, &first)
    }

    /// Forgets every segment.
    fn reset(&self) -> PyResult<()> {
        guarded(|| {
            let mut scorer = self.inner();
            *scorer = textgauge::Scorer::new(scorer.metrics()?.clone(), scorer.keep())?;
            Ok(())
        })
    }

    /// For `textgauge.dask`: a scorer without segments, which shares this one's tables and models.
    fn _fresh(&self) -> PyResult<Self> {
        let fresh = Self { inner: self.inner().clone().into(), threads: self.threads };
        fresh.reset().map(|()| fresh)
    }

    /// How many segments have been added.
    #[getter]
    fn segments(&self) -> u64 {
        self.inner().total().segments()
    }

    fn __repr__(&self) -> String {
        let names = self.inner().names().join(" ");
        format!("<Scorer {names}, segments={}>", self.segments())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (u32, String))> {
        let pickled = Pickled { scorer: self.inner().save(), threads: self.threads };
        let state = serde_json::json!(pickled).to_string();
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (FORMAT, state)))
    }

    #[classmethod]
    fn _unpickle(class: &Bound<'_, PyType>, format: u32, state: &str) -> PyResult<Self> {
        let Pickled { scorer, threads } = unpickled(format, FORMAT, state)?;
        let scorer = detached(class.py(), |_| textgauge::Scorer::restore(scorer))?;
        Ok(Self { inner: scorer.into(), threads })
    }
}
