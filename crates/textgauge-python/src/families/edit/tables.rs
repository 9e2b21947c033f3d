//! Cost tables, with all their alignments.

use pyo3::prelude::*;
use pyo3::types::PyList;
use textgauge::edit::{self, CostTable};
use textgauge_report::edits;

use super::alignments::Alignment;
use super::tokens::Tokens;
use super::{Keywords, comparer};
use crate::arrays;
use crate::errors::OrRaise;
use crate::run::detached;

#[pyclass(module = "textgauge", frozen)]
pub(super) struct Table {
    table: CostTable,
    lists: [Py<PyList>; 2],
}

#[pymethods]
impl Table {
    #[new]
    fn new<'py>(
        a: &Bound<'py, PyAny>,
        b: &Bound<'py, PyAny>,
        keywords: Option<&Keywords>,
    ) -> PyResult<Self> {
        let comparer = comparer(keywords)?;
        let tokens = Tokens::extract(a, b, comparer.config().graphemes)?;
        let (source, target) = tokens.ids();
        let table = detached(a.py(), |_| comparer.token_table(source, target))?;
        Ok(Self { table, lists: tokens.lists().map(Bound::unbind) })
    }

    /// The two lists of tokens.
    fn sides(&self, py: Python<'_>) -> [Py<PyList>; 2] {
        self.lists.each_ref().map(|list| list.clone_ref(py))
    }

    fn distance(&self) -> usize {
        self.table.distance()
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (rows, columns) = self.shape(py);
        arrays::matrix(py, self.table.rows().flatten().copied().collect(), rows, columns)
    }

    fn on_path<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (rows, columns) = self.shape(py);
        let marks =
            (0..rows * columns).map(|cell| self.table.is_on_path(cell / columns, cell % columns));
        arrays::matrix(py, marks.collect(), rows, columns)
    }

    /// As little-endian bytes.
    fn count(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        detached(py, |_| Ok(self.table.count_alignments().to_bytes_le()))
    }

    fn alignments(&self, py: Python<'_>) -> Alignments {
        Alignments { rest: self.table.clone().into_alignments(), lists: self.sides(py) }
    }

    fn draw(&self, py: Python<'_>) -> PyResult<String> {
        let (rows, columns) = self.shape(py);
        edits::check_table_size(rows - 1, columns - 1).or_raise()?;
        let shown = |list: &Py<PyList>| -> Vec<_> {
            list.bind(py).iter().map(|token| token.to_string()).collect()
        };
        let [source, target] = self.lists.each_ref().map(shown);
        Ok(edits::table(&self.table, &source, &target))
    }
}

impl Table {
    fn shape(&self, py: Python<'_>) -> (usize, usize) {
        (self.lists[0].bind(py).len() + 1, self.lists[1].bind(py).len() + 1)
    }
}

#[pyclass(module = "textgauge")]
struct Alignments {
    rest: edit::Alignments,
    lists: [Py<PyList>; 2],
}

#[pymethods]
impl Alignments {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> Option<Alignment> {
        let lists = self.lists.each_ref().map(|list| list.bind(py).clone().into_any());
        Some(Alignment::new(self.rest.next()?, lists))
    }
}
