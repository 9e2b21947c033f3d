//! Alignments, as a cost and a list of steps, and cost tables.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use textgauge::TextConfig;
use textgauge::edit::{self, Alignment, CerConfig, CostTable, Op, PreparedTranscripts, WerConfig};
use textgauge_report::edits;

use super::pairs::{Tokens, run};
use super::{Keywords, comparer};
use crate::errors::OrRaise;
use crate::run::detached;
use crate::segments::Segments;
use crate::{arrays, options};

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Table>()?;
    module.add_function(wrap_pyfunction!(align, module)?)?;
    module.add_function(wrap_pyfunction!(align_transcripts, module)?)?;
    module.add_function(wrap_pyfunction!(draw, module)?)
}

type Aligned<'py> = (usize, Bound<'py, PyList>);

fn aligned<'py>(
    alignment: &Alignment,
    [source, target]: &[Bound<'py, PyList>; 2],
) -> PyResult<Aligned<'py>> {
    let py = source.py();
    let names = [Op::Match, Op::Substitute, Op::Delete, Op::Insert]
        .map(|op| PyString::intern(py, op.name()));
    let steps = PyList::empty(py);
    for (op, from, to) in alignment.positions() {
        let from = op.takes_source().then(|| source.get_item(from)).transpose()?;
        let to = op.takes_target().then(|| target.get_item(to)).transpose()?;
        steps.append((&names[op as usize], from, to))?;
    }
    Ok((alignment.cost, steps))
}

#[pyfunction]
fn align<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    keywords: Option<&Keywords>,
) -> PyResult<Aligned<'py>> {
    let comparer = comparer(keywords)?;
    let Tokens { lists, ids: [source, target] } =
        Tokens::extract(a, b, comparer.config().graphemes)?;
    aligned(
        &run(a.py(), source.len() + target.len(), || comparer.align_tokens(&source, &target))?,
        &lists,
    )
}

#[pyfunction]
fn align_transcripts<'py>(
    hyps: &Bound<'py, PyAny>,
    refs: &Bound<'py, PyAny>,
    metric: &str,
    preset: Option<&Bound<'py, PyAny>>,
    keywords: Option<&Keywords>,
) -> PyResult<Vec<Aligned<'py>>> {
    let metric = match metric {
        "wer" => options::config::<WerConfig>(preset, keywords)?.build(),
        "cer" => options::config::<CerConfig>(preset, keywords)?.build(),
        _ => {
            return Err(PyValueError::new_err(format!(
                "metric is {metric:?}, not \"wer\" or \"cer\""
            )));
        }
    };
    let (py, metric, segments) =
        (hyps.py(), metric.or_raise()?, Segments::extract(hyps, Some(refs), None)?);
    let all: Vec<_> = detached(py, |check| {
        let (batch, mut buffers) = (segments.batch(), PreparedTranscripts::default());
        let align = |at| {
            check()?;
            metric
                .align_with(batch.hypotheses(at)[0], batch.references(at), &mut buffers)
                .map_err(|error| error.in_segment(at))
        };
        (0..batch.len()).map(align).collect()
    })?;
    let convert = |segment: edit::AlignedSegment| {
        aligned(
            &segment.alignment,
            &[PyList::new(py, segment.reference)?, PyList::new(py, segment.hypothesis)?],
        )
    };
    all.into_iter().map(convert).collect()
}

#[pyfunction]
fn draw(labels: [String; 2], steps: Vec<(String, Option<String>, Option<String>)>) -> String {
    let steps = steps.iter().map(|(op, from, to)| (&**op, from.as_deref(), to.as_deref()));
    edits::alignment([&labels[0], &labels[1]], steps)
}

#[pyclass(module = "textgauge", frozen)]
struct Table {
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
        let Tokens { lists, ids: [source, target] } =
            Tokens::extract(a, b, comparer.config().graphemes)?;
        let table = detached(a.py(), |_| comparer.token_table(&source, &target))?;
        Ok(Self { table, lists: lists.map(Bound::unbind) })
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
    fn count(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.table.count_alignments().to_bytes_le())
    }

    fn alignments(&self, py: Python<'_>) -> Alignments {
        let lists = self.lists.each_ref().map(|list| list.clone_ref(py));
        Alignments { rest: self.table.clone().into_alignments(), lists }
    }

    fn draw(&self, py: Python<'_>) -> PyResult<String> {
        let (rows, columns) = self.shape(py);
        edits::check_table_size(rows - 1, columns - 1).or_raise()?;
        let shown = |list: &Py<PyList>| -> Vec<_> {
            list.bind(py).iter().map(|token| token.to_string()).collect()
        };
        let [source, target] = self.lists.each_ref().map(shown);
        let [source, target] =
            [&source, &target].map(|side| side.iter().map(String::as_str).collect::<Vec<_>>());
        let costs: Vec<_> = self.table.rows().collect();
        Ok(edits::table(&costs, |row, column| self.table.is_on_path(row, column), &source, &target))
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

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Aligned<'py>>> {
        let lists = self.lists.each_ref().map(|list| list.bind(py).clone());
        self.rest.next().map(|alignment| aligned(&alignment, &lists)).transpose()
    }
}
