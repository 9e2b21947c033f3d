//! Many pairs, and many against many, as NumPy arrays.

use numpy::{Element, PyArrayDyn, PyArrayMethods, dtype};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyString, PyTuple};
use textgauge::Result;
use textgauge::edit::{Comparer, Run, matrix_cells};

use super::{Keywords, borrow, comparer, run_batch};
use crate::errors::OrRaise;
use crate::options;
use crate::texts::{items, texts};

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compare_many, module)?)
}

type Fill<T> = fn(&Comparer, &[&str], &[&str], &mut [T], Run) -> Result<()>;

#[pyfunction]
#[pyo3(signature = (first, second, threads, keywords, *, matrix, similarity))]
fn compare_many<'py>(
    first: &Bound<'py, PyAny>,
    second: &Bound<'py, PyAny>,
    threads: Option<i64>,
    keywords: Option<&Keywords>,
    matrix: bool,
    similarity: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let py = first.py();
    let names = if matrix { ["queries", "choices"] } else { ["sources", "targets"] };
    let [mut first_owner, mut second_owner] = [Owner::default(), Owner::default()];
    let (first, second) =
        (first_owner.read(first, names[0])?, second_owner.read(second, names[1])?);
    let shape = [first.len(), second.len()];
    if matrix {
        matrix_cells(shape[0], shape[1]).or_raise()?;
    }
    let job = Job {
        comparer: comparer(keywords)?,
        texts: [first, second],
        shape: &shape[..1 + usize::from(matrix)],
        threads,
    };
    match (matrix, similarity) {
        (false, false) => job.run(py, Comparer::distances),
        (false, true) => job.run(py, Comparer::similarities),
        (true, false) => job.run(py, Comparer::distance_matrix),
        (true, true) => job.run(py, Comparer::similarity_matrix),
    }
}

/// Keeps an argument's strings alive while other threads run, whatever they do to its list.
#[derive(Default)]
struct Owner<'py> {
    snapshot: Option<Bound<'py, PyTuple>>,
    converted: Vec<PyBackedStr>,
}

impl<'py> Owner<'py> {
    fn read(&mut self, values: &Bound<'py, PyAny>, name: &str) -> PyResult<Vec<&str>> {
        let mut values = values;
        // For words, counting a reference to each string would take longer than the distances.
        if !values.is_instance_of::<PyString>() {
            let snapshot = &*self.snapshot.insert(items(values, name)?.to_tuple());
            let mut strings = Vec::with_capacity(snapshot.len());
            strings.extend(snapshot.iter_borrowed().map_while(|item| item.extract::<&str>().ok()));
            if strings.len() == snapshot.len() {
                return Ok(strings);
            }
            values = snapshot.as_any();
        }
        self.converted = texts(values, name)?;
        Ok(borrow(&self.converted))
    }
}

struct Job<'a> {
    comparer: Comparer,
    texts: [Vec<&'a str>; 2],
    shape: &'a [usize],
    threads: Option<i64>,
}

impl Job<'_> {
    fn run<'py, T: Element>(&self, py: Python<'py>, fill: Fill<T>) -> PyResult<Bound<'py, PyAny>> {
        // NumPy asks for huge pages, which spare most page faults, and raises MemoryError.
        let zeros = py.import("numpy")?.getattr("zeros")?;
        let array = zeros.call1((self.shape, dtype::<T>(py)))?;
        let mut cells = array.cast::<PyArrayDyn<T>>()?.readwrite();
        let (cells, [first, second]) = (cells.as_slice_mut()?, &self.texts);
        run_batch(py, options::threads(self.threads)?, |run| {
            fill(&self.comparer, first, second, cells, run)
        })?;
        Ok(array)
    }
}
