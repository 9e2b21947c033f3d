//! Many pairs, and many against many, as NumPy arrays.

use numpy::{Element, PyArrayDyn, PyArrayMethods, dtype};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use textgauge::edit::{Comparer, Text, matrix_cells};
use textgauge::{Control, Result};

use super::code_points::{self, CodePoints};
use super::{Keywords, comparer};
use crate::errors::OrRaise;
use crate::options;
use crate::run::detached_on;
use crate::texts::{items, not_text};

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compare_many, module)?)
}

/// So many strings of a list tell whether it is mostly ASCII.
const SAMPLES: usize = 8;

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
    let (mut first, mut second) = (Owner::new(first, names[0])?, Owner::new(second, names[1])?);
    let shape = [first.snapshot.len(), second.snapshot.len()];
    if matrix {
        matrix_cells(shape[0], shape[1]).or_raise()?;
    }
    let job = Job { py, comparer: comparer(keywords)?, shape, threads, matrix, similarity };
    if (job.comparer.config().graphemes || first.seems_latin() && second.seems_latin())
        && let (Some(first), Some(second)) = (first.strings(), second.strings())
    {
        return job.run(&first, &second);
    }
    job.run(&first.code_points()?, &second.code_points()?)
}

/// Keeps an argument's strings alive while other threads run, whatever they do to its list.
struct Owner<'py> {
    name: &'static str,
    snapshot: Bound<'py, PyTuple>,
    points: CodePoints,
}

impl<'py> Owner<'py> {
    fn new(values: &Bound<'py, PyAny>, name: &'static str) -> PyResult<Self> {
        let snapshot = if values.is_instance_of::<PyString>() {
            PyTuple::new(values.py(), [values])?
        } else {
            items(values, name)?.to_tuple()
        };
        Ok(Self { name, snapshot, points: CodePoints::new() })
    }

    /// ASCII can be borrowed as it is, and Latin text takes a quarter of the memory as UTF-8. Other
    /// scripts are quicker to copy than to encode.
    fn seems_latin(&self) -> bool {
        let places = (0..self.snapshot.len()).step_by(self.snapshot.len() / SAMPLES + 1);
        let mut samples = places.filter_map(|at| self.snapshot.get_borrowed_item(at).ok());
        let is_latin = |text: &str| 4 * text.len() <= 5 * text.chars().count();
        samples.all(|item| item.extract::<&str>().is_ok_and(is_latin))
    }

    /// `None` if an item is no string, or has a lone surrogate.
    fn strings(&self) -> Option<Vec<&str>> {
        // For words, counting a reference to each string would take longer than the distances.
        let mut strings = Vec::with_capacity(self.snapshot.len());
        strings.extend(self.snapshot.iter_borrowed().map_while(|item| item.extract::<&str>().ok()));
        (strings.len() == self.snapshot.len()).then_some(strings)
    }

    fn code_points(&mut self) -> PyResult<Vec<&[u32]>> {
        let mut ends = Vec::with_capacity(self.snapshot.len());
        for item in self.snapshot.iter_borrowed() {
            match item.cast_exact::<PyString>().or_else(|_| item.cast()) {
                Ok(text) => code_points::append(&text, &mut self.points)?,
                Err(_) => {
                    return Err(not_text(&item, &format_args!("{}[{}]", self.name, ends.len())));
                }
            }
            ends.push(self.points.len());
        }
        let (points, mut start) = (&self.points[..], 0);
        Ok(ends.into_iter().map(|end| &points[std::mem::replace(&mut start, end)..end]).collect())
    }
}

struct Job<'py> {
    py: Python<'py>,
    comparer: Comparer,
    shape: [usize; 2],
    threads: Option<i64>,
    matrix: bool,
    similarity: bool,
}

impl<'py> Job<'py> {
    fn run<T: Text + ?Sized>(&self, first: &[&T], second: &[&T]) -> PyResult<Bound<'py, PyAny>> {
        let comparer = self.comparer;
        match (self.matrix, self.similarity) {
            (false, false) => self.fill(&|out, run| comparer.distances(first, second, out, run)),
            (false, true) => self.fill(&|out, run| comparer.similarities(first, second, out, run)),
            (true, false) => {
                self.fill(&|out, run| comparer.distance_matrix(first, second, out, run))
            }
            (true, true) => {
                self.fill(&|out, run| comparer.similarity_matrix(first, second, out, run))
            }
        }
    }

    fn fill<C: Element>(
        &self,
        fill: &(dyn Fn(&mut [C], Control) -> Result<()> + Sync),
    ) -> PyResult<Bound<'py, PyAny>> {
        // NumPy asks for huge pages, which spare most page faults, and raises MemoryError.
        let zeros = self.py.import("numpy")?.getattr("zeros")?;
        let shape = &self.shape[..1 + usize::from(self.matrix)];
        let array = zeros.call1((shape, dtype::<C>(self.py)))?;
        let mut cells = array.cast::<PyArrayDyn<C>>()?.readwrite();
        let cells = cells.as_slice_mut()?;
        detached_on(self.py, options::threads(self.threads)?, |control| fill(cells, control))?;
        Ok(array)
    }
}
