//! What a classification metric measured, which can be merged, pickled and scored.

use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::Value;
use textgauge::classification::{Classification, Entities};
use textgauge::{Measured, Signature, reproduce};

use crate::options;
use crate::results::Scores;
use crate::run::guarded;
use crate::values::unpickled;

/// The version of a pickle.
const FORMAT: u32 = 1;

#[pyclass(module = "textgauge._native.classification")]
pub(super) struct Statistics(Box<dyn Measured>);

impl From<Box<dyn Measured>> for Statistics {
    fn from(measured: Box<dyn Measured>) -> Self {
        Self(measured)
    }
}

impl Statistics {
    pub(super) fn measured(&self) -> &dyn Measured {
        &*self.0
    }
}

#[pymethods]
impl Statistics {
    #[getter]
    fn segments(&self) -> u64 {
        self.0.segments()
    }

    /// The scores of a whole input, on which labels and averaging are settled already.
    fn scores(&self, py: Python<'_>, ci: bool, threads: Option<i64>) -> PyResult<Scores> {
        Scores::of(py, self.0.clone(), options::keep((false, ci)), options::threads(threads)?)
    }

    /// Raises if the options do not suit the labels of all batches together.
    fn check(&self) -> PyResult<()> {
        guarded(|| {
            if let Some((metric, all)) = self.0.downcast::<Classification>() {
                Classification::clone(metric).settle(&all.tally.stats)?;
            }
            if let Some((metric, all)) = self.0.downcast::<Entities>() {
                Entities::clone(metric).settle(&all.tally.stats)?;
            }
            Ok(())
        })
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn merge(&mut self, later: &Self) -> PyResult<()> {
        guarded(|| self.0.merge(&*later.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (u32, String))> {
        let state = Value::from(vec![serde_json::json!(self.0.signature()), self.0.save()]);
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (FORMAT, state.to_string())))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, format: u32, state: &str) -> PyResult<Self> {
        let (signature, saved): (Signature, Value) = unpickled(format, FORMAT, state)?;
        guarded(|| {
            let mut measured = reproduce::restore(&signature)?;
            measured.load(&saved).map(|()| Self(measured))
        })
    }
}
