//! `Scorer`: statistics that grow batch by batch.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use textgauge::{Cleaning, Error, Keep, Signature, System, registry, reproduce};

use crate::cache::{Built, Choice};
use crate::errors::OrRaise;
use crate::options;
use crate::records::Given;
use crate::results::Scores;
use crate::run::guarded;
use crate::segments::{Arguments, Segments};
use crate::text_metrics::{choice, measure};
use crate::values::unpickled;
use crate::warnings::warn;

/// The version of a pickled scorer.
const FORMAT: u32 = 1;

/// Scores a corpus that arrives in batches, exactly as one call on all of it would.
///
/// `metrics` is a list of text metrics, or the name of any one metric. Keywords are the options of the one metric, or a dict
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
    signatures: Vec<SavedSignature>,
    measurements: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SavedSignature {
    Printed(String),
    /// As release 0.1.0 saved it for labels.
    Whole(Signature),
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
            let measured = self.signatures().into_iter();
            let measured = measured.map(|it| format!("revision {} of {}", it.revision, it.metric));
            PyValueError::new_err(format!(
                "this scorer measured with {}, which is not all today's, so it gives its result but \
                 takes no more text; start a new one",
                measured.collect::<Vec<_>>().join(", ")
            ))
        })
    }

    fn names(&self) -> Vec<String> {
        match &self.built {
            Some(built) => built.names.iter().map(|&name| name.into()).collect(),
            None => self.signatures().into_iter().map(|signature| signature.metric).collect(),
        }
    }

    /// What has been measured so far.
    pub(crate) fn total(&self) -> MutexGuard<'_, System> {
        self.total.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Those of what has been measured, without the number of references.
    fn signatures(&self) -> Vec<Signature> {
        let total = self.total();
        let signatures = total.measured.iter().map(|metric| metric.signature());
        signatures.map(|it| Signature { references: None, ..it }).collect()
    }

    /// What two scorers must share. A metric of records has measured nothing before its first rows.
    fn options_signed(&self) -> Vec<String> {
        let of_records = self.built.as_ref().and_then(|built| built.of_records.as_ref());
        let signatures = of_records.map_or_else(|| self.signatures(), |it| vec![it.signature()]);
        signatures.iter().map(Signature::to_string).collect()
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
        let built = self.built()?;
        let threads = options::threads(self.threads)?;
        let more = match (&built.of_records, hyps) {
            (Some(metric), _) if reference_sets.or(sources).is_none() => {
                let positional: Vec<_> = hyps.into_iter().chain(refs).cloned().collect();
                let keywords = &columns.unwrap_or_else(|| PyDict::new(py));
                let given = Given { positional: &positional, keywords };
                given.measure_part(built.names[0], &**metric, self.keep, threads)?
            }
            (None, Some(hyps)) if columns.is_none() => {
                let given = Arguments { hyps, refs, reference_sets, sources };
                let segments = Segments::read(given, built)?;
                if segments.hypotheses.is_empty() {
                    return Ok(());
                }
                measure(py, built, &segments, self.keep, threads)?
            }
            _ => {
                let problem = format!("update takes the inputs of textgauge.{}", built.names[0]);
                return Err(PyTypeError::new_err(problem));
            }
        };
        guarded(|| self.total().absorb(more))
    }

    /// Adds what `other` has measured. It refuses other metrics or options.
    fn merge(&self, other: &Self) -> PyResult<()> {
        let own = self.options_signed();
        let others = other.options_signed();
        if own != others {
            return Err(PyValueError::new_err(format!(
                "scorers with different signatures cannot be merged:\n  {}\n  {}",
                own.join(" "),
                others.join(" ")
            )));
        }
        options::check_kept(self.keep, other.keep)?;
        let more = other.total().clone();
        guarded(|| self.total().absorb(more))
    }

    /// The scores so far, as the metric's function or `score` gives them.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let total = self.total().clone();
        let total = guarded(|| match total.segments() {
            0 => Err(Error::no_segments()),
            _ if self.built.as_ref().is_some_and(|built| built.of_records.is_none()) => Ok(total),
            _ => total.concluded(),
        })?;
        let scores = Scores::of_kept(py, total, self.keep, options::threads(self.threads)?)?;
        scores.simplest(py, &self.names()[0])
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
            signatures: self
                .signatures()
                .iter()
                .map(|it| SavedSignature::Printed(it.to_string()))
                .collect(),
            measurements: self.total().measured.iter().map(|measured| measured.save()).collect(),
        };
        let state = serde_json::json!(pickled).to_string();
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (FORMAT, state)))
    }

    #[classmethod]
    fn _unpickle(class: &Bound<'_, PyType>, format: u32, state: &str) -> PyResult<Self> {
        let mut pickled: Pickled = unpickled(format, FORMAT, state)?;
        let keep = Keep { values: pickled.per_segment, stats: pickled.ci };
        let signatures = pickled.signatures.into_iter().map(|saved| match saved {
            SavedSignature::Printed(text) => text.parse(),
            SavedSignature::Whole(signature) => Ok(signature),
        });
        let signatures: Vec<Signature> = signatures.collect::<Result<_, _>>().or_raise()?;
        let entries = signatures.iter().map(|signature| registry::find(&signature.metric));
        let entries: Vec<_> = entries.collect::<Result<_, _>>().or_raise()?;
        let is_earlier =
            signatures.iter().zip(&entries).any(|(it, entry)| it.revision < entry.revision);
        let has_texts = entries.iter().any(|entry| entry.is_text_metric());
        // The signature says what cleaning there was, whatever the default is now.
        if has_texts && pickled.choice.presets.is_empty() {
            let cleaning = Cleaning::of_signature(&signatures[0]).or_raise()?;
            pickled.choice.options.insert(Cleaning::OPTION.into(), cleaning.name().into());
        }
        let threads = pickled.threads;
        let scorer = match is_earlier {
            true => {
                Self { choice: pickled.choice, built: None, keep, threads, total: Mutex::default() }
            }
            false => Self::of(pickled.choice.recorded().built(class.py())?, keep, threads)?,
        };
        if is_earlier || !has_texts {
            let restored = signatures.iter().map(reproduce::restore);
            scorer.total().measured = restored.collect::<Result<_, _>>().or_raise()?;
        }
        let printed =
            |all: &[Signature]| Vec::from_iter(all.iter().map(Signature::to_string)).join(" ");
        let (then, now) = (printed(&signatures), printed(&scorer.signatures()));
        if then != now && has_texts {
            return Err(PyValueError::new_err(format!(
                "the scorer was pickled with another signature than its options give now:\n  {then}\n  {now}"
            )));
        }
        for (measured, saved) in scorer.total().measured.iter_mut().zip(&pickled.measurements) {
            measured.load(saved).or_raise()?;
        }
        Ok(scorer)
    }
}
