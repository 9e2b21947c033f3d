//! `Scorer`: statistics that grow batch by batch.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use textgauge::{Cleaning, Keep, Signature, System, Threads, registry, reproduce};

use crate::cache::{Built, Choice};
use crate::errors::{OrRaise, warn};
use crate::options;
use crate::results::Scores;
use crate::run::guarded;
use crate::segments::Segments;
use crate::text_metrics::{choice, measure};
use crate::values::unpickled;

/// The version of a pickled scorer.
const FORMAT: u32 = 1;

/// Scores a corpus that arrives in batches, exactly as one call on all of it would.
///
/// `metrics` is a name or a list of names. Keywords are the options of the one metric, or a dict
/// of options under each metric's name. A scorer can be pickled, and shared between threads.
#[pyclass(frozen, module = "textgauge")]
pub(crate) struct Scorer {
    choice: Choice,
    /// `None` once unpickled from an earlier revision of a metric, whose sums today's cannot go on.
    built: Option<Arc<Built>>,
    keep: Keep,
    threads: Option<i64>,
    /// Locked only under the interpreter lock, and never while Python code runs.
    total: Mutex<System>,
}

#[derive(Serialize, Deserialize)]
struct Pickled {
    choice: Choice,
    per_segment: bool,
    ci: bool,
    threads: Option<i64>,
    signatures: Vec<String>,
    measurements: Vec<Value>,
}

impl Scorer {
    fn of(built: Arc<Built>, keep: Keep, threads: Option<i64>) -> PyResult<Self> {
        options::threads(threads)?;
        if let Some(at) = built.metrics.iter().position(|metric| !metric.is_additive()) {
            return Err(PyValueError::new_err(format!(
                "{0} is no sum over segments, so it has no Scorer; call textgauge.{0} on all texts",
                built.names[at]
            )));
        }
        if let Some(at) = built.metrics.iter().position(|metric| metric.needs_fit()) {
            return Err(PyValueError::new_err(format!(
                "{} weighs words by all references, so a Scorer needs a table that was fitted on \
                 them; pass it as table=",
                built.names[at]
            )));
        }
        let choice = built.choice.clone();
        let scorer = Self { choice, built: Some(built), keep, threads, total: Mutex::default() };
        scorer.reset()?;
        Ok(scorer)
    }

    fn built(&self) -> PyResult<&Built> {
        self.built.as_deref().ok_or_else(|| {
            PyValueError::new_err(
                "this scorer was pickled with an earlier revision of a metric, so it gives its \
                 result but takes no more text; start a new one",
            )
        })
    }

    fn names(&self) -> Vec<String> {
        self.total().measured.iter().map(|metric| metric.signature().metric).collect()
    }

    /// What has been measured so far.
    pub(crate) fn total(&self) -> MutexGuard<'_, System> {
        self.total.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn signatures(&self) -> Vec<String> {
        let total = self.total();
        let signatures = total.measured.iter().map(|metric| metric.signature());
        signatures.map(|it| Signature { references: None, ..it }.to_string()).collect()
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
        let built = choice(metrics, preset, options)?.built(py)?;
        warn(py, &built.warnings)?;
        Self::of(built, Keep { values: per_segment, stats: ci }, threads)
    }

    /// Adds a batch. If that raises, nothing of the batch is added.
    #[pyo3(signature = (hyps, refs=None, *, reference_sets=None))]
    fn update(
        &self,
        hyps: &Bound<'_, PyAny>,
        refs: Option<&Bound<'_, PyAny>>,
        reference_sets: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let segments = Segments::read(hyps, refs, reference_sets, self.keep)?;
        if segments.hypotheses.is_empty() {
            return Ok(());
        }
        let threads: Threads = options::threads(self.threads)?;
        let more = measure(hyps.py(), self.built()?, &segments, self.keep, threads)?;
        guarded(|| self.total().merge(&more))
    }

    /// Adds what `other` has measured. It refuses other metrics or options.
    fn merge(&self, other: &Self) -> PyResult<()> {
        let (own, others) = (self.signatures(), other.signatures());
        if own != others {
            return Err(PyValueError::new_err(format!(
                "scorers with different signatures cannot be merged:\n  {}\n  {}",
                own.join(" "),
                others.join(" ")
            )));
        }
        options::check_kept(self.keep, other.keep)?;
        let more = other.total().clone();
        guarded(|| self.total().merge(&more))
    }

    /// The scores so far, as the metric's function or `score` gives them.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let total = self.total().clone();
        let first =
            self.built.as_ref().map_or_else(|| self.names().remove(0), |it| it.names[0].into());
        Scores::of_kept(py, total, self.keep, options::threads(self.threads)?)?.simplest(py, &first)
    }

    /// Forgets every segment.
    fn reset(&self) -> PyResult<()> {
        let metrics = self.built()?.metrics.iter();
        self.total().measured = metrics.map(|metric| metric.nothing_yet(self.keep)).collect();
        Ok(())
    }

    /// How many segments have been added.
    #[getter]
    fn segments(&self) -> u64 {
        self.total().segments()
    }

    fn __repr__(&self) -> String {
        format!("<Scorer {}, segments={}>", self.names().join(" "), self.segments())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (u32, String))> {
        let pickled = Pickled {
            choice: self.choice.clone(),
            per_segment: self.keep.values,
            ci: self.keep.stats,
            threads: self.threads,
            signatures: self.signatures(),
            measurements: self.total().measured.iter().map(|measured| measured.save()).collect(),
        };
        let state = serde_json::json!(pickled).to_string();
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (FORMAT, state)))
    }

    #[classmethod]
    fn _unpickle(class: &Bound<'_, PyType>, format: u32, state: &str) -> PyResult<Self> {
        let mut pickled: Pickled = unpickled(format, FORMAT, state)?;
        let keep = Keep { values: pickled.per_segment, stats: pickled.ci };
        let signatures = pickled.signatures.iter().map(|text| text.parse::<Signature>());
        let signatures = signatures.collect::<Result<Vec<_>, _>>().or_raise()?;
        let is_earlier = |it: &Signature| {
            registry::find(&it.metric).is_ok_and(|entry| it.revision < entry.revision)
        };
        let scorer = if signatures.iter().any(is_earlier) {
            let measured = signatures.iter().map(reproduce::restore).collect::<Result<_, _>>();
            let total = System { measured: measured.or_raise()?, ..System::default() }.into();
            Self { choice: pickled.choice, built: None, keep, threads: pickled.threads, total }
        } else {
            // The signature says what cleaning there was, whatever the default is now.
            if let Some(first) = signatures.first().filter(|_| pickled.choice.presets.is_empty()) {
                let cleaning = Cleaning::of_signature(first).or_raise()?;
                pickled.choice.options.insert(Cleaning::OPTION.into(), cleaning.name().into());
            }
            Self::of(pickled.choice.recorded().built(class.py())?, keep, pickled.threads)?
        };
        if scorer.signatures() != pickled.signatures {
            return Err(PyValueError::new_err(format!(
                "the scorer was pickled with another signature than its options give now:\n  {}\n  {}",
                pickled.signatures.join(" "),
                scorer.signatures().join(" ")
            )));
        }
        for (measured, saved) in scorer.total().measured.iter_mut().zip(&pickled.measurements) {
            measured.load(saved).or_raise()?;
        }
        Ok(scorer)
    }
}
