//! `textgauge._native.classification`. Its callers have turned tables, tensors and the like into
//! lists and contiguous arrays.

mod curves;
mod input;
mod statistics;

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use textgauge::classification::{
    Average, Case, ClassScoresConfig, ClassifyConfig, EntityConfig, Evaluated, MAX_MATRIX_LABELS,
    Run, ScoreTable, labels_of_columns,
};
use textgauge::{Metric, measured};

use crate::errors::OrRaise;
use crate::run::{detached, guarded};
use crate::{arrays, options};
use input::{Array, Side};
use statistics::Statistics;

/// Fewer rows take less time than giving up the interpreter lock may.
const WORTH_DETACHING: usize = 10_000;

/// The arguments that every call shares, which come as a tuple.
#[derive(FromPyObject)]
struct Call<'py> {
    #[pyo3(item(0))]
    weights: Option<Array<'py>>,
    #[pyo3(item(1))]
    preset: Option<Bound<'py, PyAny>>,
    #[pyo3(item(2))]
    keep: (bool, bool),
    #[pyo3(item(3))]
    threads: Option<i64>,
    #[pyo3(item(4))]
    options: Bound<'py, PyDict>,
}

impl Call<'_> {
    fn config<C: textgauge::Config>(&self) -> PyResult<C> {
        options::config(self.preset.as_ref(), Some(&self.options))
    }

    fn run(&self) -> PyResult<Run<'_>> {
        let weights = self.weights.as_ref().map(Array::floats).transpose()?;
        Ok(Run {
            weights,
            keep: options::keep(self.keep),
            threads: options::threads(self.threads)?,
        })
    }

    fn work<T: Send>(
        &self,
        rows: usize,
        work: impl FnOnce() -> textgauge::Result<T> + Send,
    ) -> PyResult<T> {
        if rows < WORTH_DETACHING { guarded(work) } else { detached(self.options.py(), |_| work()) }
    }
}

fn statistics<M: Metric>(Evaluated { metric, measurements }: Evaluated<M>) -> Statistics {
    measured(Arc::new(metric), measurements).into()
}

/// Counts labels. A `batch` is only a part of the input, so nothing is settled on it.
#[pyfunction]
fn classify(
    gold: &Bound<'_, PyAny>,
    predicted: &Bound<'_, PyAny>,
    call: Call<'_>,
    batch: bool,
) -> PyResult<Statistics> {
    let (mut config, run) = (call.config::<ClassifyConfig>()?, call.run()?);
    let (gold, predicted) = (Side::read(gold, "gold")?, Side::read(predicted, "prediction")?);
    let (gold, predicted) = (gold.labels(), predicted.labels());
    call.work(gold.rows(), || {
        if !batch {
            return config.measure(&gold, &predicted, &run).map(statistics);
        }
        config.multilabel |= gold.is_multilabel();
        let metric = config.build()?;
        Ok(statistics(Evaluated { measurements: metric.measure(&gold, &predicted, &run)?, metric }))
    })
}

#[pyfunction]
fn confusion_matrix<'py>(
    gold: &Bound<'py, PyAny>,
    predicted: &Bound<'py, PyAny>,
    call: Call<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, run) = (gold.py(), call.run()?);
    let config = ClassifyConfig { average: Average::Macro, case: Case::Keep, ..call.config()? };
    let (gold, predicted) = (Side::read(gold, "gold")?, Side::read(predicted, "prediction")?);
    let (gold, predicted) = (gold.labels(), predicted.labels());
    if gold.rows() + predicted.rows() == 0 {
        return Err(textgauge::Error::no_segments()).or_raise();
    }
    let report = call.work(gold.rows(), || config.measure(&gold, &predicted, &run)?.report())?;
    let Some(matrix) = report.confusion_matrix else {
        return Err(PyValueError::new_err(format!(
            "a confusion matrix needs one label a row and at most {MAX_MATRIX_LABELS} labels; the details of classify's f1 have each label's counts"
        )));
    };
    let (cells, size) = (matrix.concat(), matrix.len());
    match run.weights {
        Some(_) => arrays::matrix(py, cells, size, size),
        None => {
            arrays::matrix(py, cells.into_iter().map(|count| count as i64).collect(), size, size)
        }
    }
}

/// Measures `scores`, whose columns may have `names`.
#[pyfunction]
fn class_scores(
    gold: &Bound<'_, PyAny>,
    scores: Array<'_>,
    names: Vec<String>,
    call: Call<'_>,
) -> PyResult<Statistics> {
    let (mut config, run) = (call.config::<ClassScoresConfig>()?, call.run()?);
    let gold = Side::read(gold, "gold")?;
    let (gold, table) =
        (gold.labels(), ScoreTable::new(scores.numbers(), scores.columns()).or_raise()?);
    call.work(scores.numbers().len(), || {
        config.labels = config.labels.take().or_else(|| labels_of_columns(&names, &gold));
        config.measure(&gold, &table, &run).map(statistics)
    })
}

/// Counts entities. A `batch` is only a part of the input, so nothing is settled on it.
#[pyfunction]
fn entities(
    gold: &Bound<'_, PyList>,
    predicted: &Bound<'_, PyList>,
    call: Call<'_>,
    batch: bool,
) -> PyResult<Statistics> {
    let (config, keep) = (call.config::<EntityConfig>()?, call.run()?.keep);
    let (gold, predicted) =
        (input::sentences(gold, "gold")?, input::sentences(predicted, "prediction")?);
    call.work(gold.items.len(), || {
        if !batch {
            return config.measure(&gold, &predicted, keep).map(statistics);
        }
        let metric = config.build()?;
        Ok(statistics(Evaluated { measurements: metric.measure(&gold, &predicted, keep)?, metric }))
    })
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<curves::Curve>()?;
    module.add_class::<Statistics>()?;
    module.add_function(wrap_pyfunction!(class_scores, module)?)?;
    module.add_function(wrap_pyfunction!(classify, module)?)?;
    module.add_function(wrap_pyfunction!(confusion_matrix, module)?)?;
    module.add_function(wrap_pyfunction!(curves::curves, module)?)?;
    module.add_function(wrap_pyfunction!(entities, module)?)
}
