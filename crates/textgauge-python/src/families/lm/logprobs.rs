//! Perplexity from log probabilities, which the caller has joined into one contiguous array.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textgauge::lm::{Likelihood, LogprobConfig, LogprobFiles, Perplexity};
use textgauge::{Config, Keep, Measurements, Metric, Signature, Threads, measured};

use crate::errors::OrRaise;
use crate::options;
use crate::results::Scores;
use crate::run::{detached, guarded};
use crate::texts::texts;
use crate::values::unpickled;

/// The version of pickled sums.
const FORMAT: u32 = 1;

/// What is inside a `PerplexityScorer`.
#[pyclass(frozen, module = "textgauge._native.lm")]
pub(super) struct LogprobSums {
    config: LogprobConfig,
    /// The revision that measured the sums, which in a pickle may be an earlier one.
    revision: u32,
    /// Locked only under the interpreter lock, and never while Python code runs.
    total: Mutex<Measurements<Likelihood>>,
}

impl LogprobSums {
    fn total(&self) -> MutexGuard<'_, Measurements<Likelihood>> {
        self.total.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn signature(&self) -> Signature {
        Signature { revision: self.revision, ..self.config.metric().signature() }
    }
}

fn kept(measurements: &Measurements<Likelihood>) -> Keep {
    Keep {
        values: measurements.segment_values.is_some(),
        stats: measurements.segment_stats.is_some(),
    }
}

#[pymethods]
impl LogprobSums {
    #[staticmethod]
    fn empty(keep: (bool, bool), keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let total = Measurements::new(options::keep(keep)).into();
        Ok(Self {
            config: options::config(None, Some(keywords))?,
            revision: LogprobConfig::REVISION,
            total,
        })
    }

    /// Adds the rows of `logprobs` that have these `lengths`. A value counts where `mask` is true.
    fn add(
        &self,
        logprobs: PyReadonlyArray1<'_, f64>,
        mask: PyReadonlyArray1<'_, bool>,
        lengths: Vec<usize>,
        strings: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        if self.revision != LogprobConfig::REVISION {
            return Err(PyValueError::new_err(format!(
                "this scorer measured with revision {} of logprobs, so it gives its result but \
                 takes no more; start a new one",
                self.revision
            )));
        }
        let strings = strings.map(|strings| texts(strings, "texts")).transpose()?;
        let (logprobs, mask, mut end) = (logprobs.as_slice()?, mask.as_slice()?, 0);
        let rows = lengths.into_iter().map(|length| {
            let row = end..end + length;
            end = row.end;
            logprobs[row.clone()]
                .iter()
                .zip(&mask[row])
                .map(|(&value, counts)| counts.then_some(value))
        });
        let keep = kept(&self.total());
        let more = guarded(|| self.config.measure(rows, strings.as_deref(), keep))?;
        self.total().append(&more);
        Ok(())
    }

    fn merge(&self, later: &Self) -> PyResult<()> {
        let more = later.total().clone();
        let [own, other] = [self, later].map(Self::signature);
        if own != other {
            let problem =
                format!("scorers with different signatures cannot be merged:\n  {own}\n  {other}");
            return Err(PyValueError::new_err(problem));
        }
        let own = kept(&self.total());
        options::check_kept(own, kept(&more))?;
        self.total().append(&more);
        Ok(())
    }

    fn segments(&self) -> u64 {
        self.total().tally.segments
    }

    fn scores(&self, py: Python<'_>) -> PyResult<Scores> {
        let mut total = self.total().clone();
        let metric = Perplexity::from_signature(&self.signature()).or_raise()?.narrow(&mut total);
        let keep = kept(&total);
        Scores::of(py, measured(Arc::new(metric), total), keep, Threads::Auto)
    }

    /// Reads a pickle. Segment values travel as bits, since JSON has no infinity. Pickles of the
    /// first revision do not name it.
    #[new]
    #[pyo3(signature = (format, state, revision = 1))]
    fn new(format: u32, state: &str, revision: u32) -> PyResult<Self> {
        let (config, tally, bits, segment_stats): (_, _, Option<Vec<u64>>, _) =
            unpickled(format, FORMAT, state)?;
        let segment_values = bits.map(|bits| bits.into_iter().map(f64::from_bits).collect());
        Ok(Self {
            config,
            revision,
            total: Measurements { tally, segment_values, segment_stats }.into(),
        })
    }

    fn __getnewargs__(&self) -> (u32, String, u32) {
        let total = self.total();
        let bits = total
            .segment_values
            .as_ref()
            .map(|all| all.iter().map(|value| value.to_bits()).collect::<Vec<_>>());
        (
            FORMAT,
            serde_json::json!([self.config, total.tally, bits, total.segment_stats]).to_string(),
            self.revision,
        )
    }
}

#[pyfunction]
pub(super) fn logprob_file(
    path: PathBuf,
    field: Option<String>,
    text_field: Option<String>,
    keep: (bool, bool),
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Scores> {
    let (py, config) = (keywords.py(), options::config(None, Some(keywords))?);
    let files = LogprobFiles { paths: vec![path], field, text_field, ..LogprobFiles::default() };
    let mut found = detached(py, |check| files.measure(&config, options::keep(keep), |_| check()))?;
    Scores::of_kept(py, found.systems.remove(0), options::keep(keep), Threads::Auto)
}
