//! Every metric of records in the registry: its function, and a batch for its scorer.

mod columns;
mod labels;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use textgauge::columns::Columns;
use textgauge::{AnyRecordMetric, Keep, System, Threads, registry};

use self::columns::Held;
use crate::errors::OrRaise;
use crate::results::Scores;
use crate::run::{detached, guarded};
use crate::{docs, options, texts};

/// Fewer values take less time than giving up the interpreter lock may.
const WORTH_DETACHING: usize = 10_000;

/// The arguments that are columns.
pub(crate) struct Given<'a, 'py> {
    /// The first columns.
    pub(crate) positional: &'a [Bound<'py, PyAny>],
    /// The others by name. They are taken out, which leaves any options.
    pub(crate) keywords: &'a Bound<'py, PyDict>,
}

impl<'py> Given<'_, 'py> {
    /// What was given for each column of `entry`.
    fn take(&self, entry: &registry::Entry) -> PyResult<Vec<Option<Bound<'py, PyAny>>>> {
        let refuse =
            |problem: String| Err(PyTypeError::new_err(format!("{} {problem}", entry.name)));
        let most = entry.columns().iter().filter(|column| column.is_required).count();
        if self.positional.len() > most {
            return refuse(format!("takes {most} positional arguments"));
        }
        let mut taken = Vec::new();
        for (at, column) in entry.columns().iter().enumerate() {
            let named = self.keywords.get_item(column.name)?;
            if named.is_some() {
                self.keywords.del_item(column.name)?;
            }
            match (self.positional.get(at), named.as_ref().filter(|it| !it.is_none())) {
                (Some(_), Some(_)) => return refuse(format!("got {} twice", column.name)),
                (Some(given), _) | (_, Some(given)) => taken.push(Some(given.clone())),
                _ if column.is_required => return refuse(format!("needs {}", column.name)),
                _ => taken.push(None),
            }
        }
        Ok(taken)
    }

    /// Measures a part of the input. No keyword may be left over.
    pub(crate) fn measure_part(
        &self,
        name: &str,
        metric: &(dyn AnyRecordMetric + 'static),
        keep: Keep,
        threads: Threads,
    ) -> PyResult<System> {
        let held = Held::read_all(metric.columns(), self.take(registry::find(name).or_raise()?)?)?;
        if let Some(unknown) = self.keywords.keys().iter().next() {
            return Err(PyTypeError::new_err(format!("{name} takes no {unknown}")));
        }
        work_on(self.keywords.py(), held, |columns| metric.measure(columns, keep, threads))
    }

    /// Measures the whole input with the metric `name`, whose options are the other keywords.
    pub(crate) fn measure_whole(
        &self,
        name: &str,
        preset: Option<&Bound<'_, PyAny>>,
        keep: Keep,
        threads: Threads,
    ) -> PyResult<System> {
        let entry = registry::find(name).or_raise()?;
        let taken = self.take(entry)?;
        let presets = options::names("preset", preset)?;
        let metric =
            entry.build_records(&presets, &options::options(Some(self.keywords))?).or_raise()?;
        let held = Held::read_all(metric.columns(), taken)?;
        work_on(self.keywords.py(), held, |columns| {
            let mut systems = [metric.measure(columns, keep, threads)?];
            metric.conclude(&mut systems, 0)?;
            let [system] = systems;
            Ok(system)
        })
    }
}

fn work_on(
    py: Python<'_>,
    mut held: Vec<(&'static str, Held<'_>)>,
    work: impl FnOnce(Columns) -> textgauge::Result<System> + Send,
) -> PyResult<System> {
    let mut columns = Columns::default();
    let mut size = 0;
    for (name, held) in &mut held {
        let (values, count) = held.values()?;
        columns = columns.with(name, values);
        size = count.max(size);
    }
    if size < WORTH_DETACHING { guarded(|| work(columns)) } else { detached(py, |_| work(columns)) }
}

/// The body of `textgauge.classify` and its like.
#[pyfunction]
fn score_records<'py>(
    name: &str,
    positional: &Bound<'py, PyTuple>,
    preset: Option<&Bound<'_, PyAny>>,
    per_segment: bool,
    ci: bool,
    threads: Option<i64>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let keep = Keep { values: per_segment, stats: ci };
    let threads = options::threads(threads)?;
    let given = Given { positional: &Vec::from_iter(positional), keywords };
    let clusters = options::take(keywords, intern!(keywords.py(), "clusters"))?;
    let system = given.measure_whole(name, preset, keep, threads)?;
    let scores = Scores::of_clustered(keywords.py(), system, keep, threads, clusters.as_ref())?;
    // A metric whose one score the caller names gives that score, as one of texts does.
    let chosen = keywords.get_item("name")?.map(|it| it.to_string());
    scores.simplest(keywords.py(), chosen.as_deref().unwrap_or(name))
}

/// The name, parameters and docstring of each metric's function.
#[pyfunction]
fn record_metrics() -> Vec<(&'static str, String, String)> {
    registry::record_metrics().map(docs::described).collect()
}

/// The items of anything that holds one for each row, in order.
#[pyfunction]
fn rows<'py>(values: &Bound<'py, PyAny>, name: &str) -> PyResult<Bound<'py, PyList>> {
    texts::items(values, name)
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(rows, module)?)?;
    module.add_function(wrap_pyfunction!(score_records, module)?)?;
    module.add_function(wrap_pyfunction!(record_metrics, module)?)
}
