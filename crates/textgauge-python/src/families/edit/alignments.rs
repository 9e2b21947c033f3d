//! Alignments.

use std::sync::OnceLock;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyType};
use pyo3::{PyTraverseError, PyVisit};
use textgauge::edit::{self, DistanceMeasure, Op};
use textgauge_report::edits;

use super::code_points;
use super::pairs::{comparer, for_tokens, run};
use super::tokens::{Tokens, characters};

const OPS: [Op; 4] = [Op::Match, Op::Substitute, Op::Delete, Op::Insert];

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Alignment>()?;
    module.add_function(wrap_pyfunction!(align, module)?)
}

/// A way to turn one sequence into another. Printing it lines the two up.
///
/// Attributes:
///     distance: The sum of the steps' weights.
///     steps: Each is (op, source token, target token), where op is "match", "substitute",
///         "delete" or "insert" and a missing token is None. Iterating gives these too.
///     edits: The steps that are no match.
#[pyclass(module = "textgauge", frozen)]
pub(crate) struct Alignment {
    script: edit::Alignment,
    /// Two strings, or two lists that nobody else has.
    sides: [Py<PyAny>; 2],
    of_transcripts: bool,
    /// Made when first asked for, as they take ten times as long as the alignment.
    steps: OnceLock<Py<PyList>>,
}

type Step<'py> = (String, Bound<'py, PyAny>, Bound<'py, PyAny>);

impl Alignment {
    pub(super) fn new(script: edit::Alignment, sides: [Bound<'_, PyAny>; 2]) -> Self {
        let sides = sides.map(Bound::unbind);
        Self { script, sides, of_transcripts: false, steps: OnceLock::new() }
    }

    pub(crate) fn of_transcripts(py: Python<'_>, segment: edit::AlignedSegment) -> PyResult<Self> {
        let sides = [PyList::new(py, segment.reference)?, PyList::new(py, segment.hypothesis)?];
        Ok(Self {
            of_transcripts: true,
            ..Self::new(segment.alignment, sides.map(Bound::into_any))
        })
    }

    fn list<'py>(&self, py: Python<'py>, matches_too: bool) -> PyResult<Bound<'py, PyList>> {
        let [source, target] = self.sides.each_ref().map(|side| characters(side.bind(py)));
        let (source, target) = (source?, target?);
        let (names, steps) = (OPS.map(|op| PyString::intern(py, op.name())), PyList::empty(py));
        for (op, from, to) in self.script.positions() {
            if matches_too || op != Op::Match {
                let from = op.takes_source().then(|| source.get_item(from)).transpose()?;
                let to = op.takes_target().then(|| target.get_item(to)).transpose()?;
                steps.append((&names[op as usize], from, to))?;
            }
        }
        Ok(steps)
    }
}

#[pymethods]
impl Alignment {
    #[new]
    #[pyo3(signature = (distance, steps, of_transcripts = false))]
    fn of_steps(
        py: Python<'_>,
        distance: usize,
        steps: Vec<Step<'_>>,
        of_transcripts: bool,
    ) -> PyResult<Self> {
        let (mut ops, source, target) = (Vec::new(), PyList::empty(py), PyList::empty(py));
        for (name, from, to) in steps {
            let op = OPS.into_iter().find(|op| op.name() == name);
            let op = op.ok_or_else(|| PyValueError::new_err(format!("there is no op {name:?}")))?;
            op.takes_source().then(|| source.append(from)).transpose()?;
            op.takes_target().then(|| target.append(to)).transpose()?;
            ops.push(op);
        }
        let sides = [source, target].map(Bound::into_any);
        Ok(Self { of_transcripts, ..Self::new(edit::Alignment { cost: distance, ops }, sides) })
    }

    #[getter]
    fn distance(&self) -> usize {
        self.script.cost
    }

    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        if let Some(steps) = self.steps.get() {
            return Ok(steps.bind(py).clone());
        }
        let steps = self.list(py, true)?.unbind();
        Ok(self.steps.get_or_init(|| steps).bind(py).clone())
    }

    #[getter]
    fn edits<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, false)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.steps(py)?.try_iter()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.sides.iter().try_for_each(|side| visit.call(side))?;
        visit.call(self.steps.get())
    }

    fn __len__(&self) -> usize {
        self.script.ops.len()
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        Ok(self.script == other.script && self.steps(py)?.eq(other.steps(py)?)?)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Alignment(distance={}, steps={})", self.distance(), self.steps(py)?.repr()?))
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let [source, target] = self.sides.each_ref().map(|side| shown(side.bind(py)));
        let (source, target) = (source?, target?);
        let steps = self.script.steps(&source, &target);
        let steps = steps.map(|(op, from, to)| (op.name(), from.map(|t| &**t), to.map(|t| &**t)));
        let labels = if self.of_transcripts { ["REF", "HYP"] } else { ["A", "B"] };
        Ok(edits::alignment(labels, steps).trim_end().into())
    }

    #[allow(clippy::type_complexity, reason = "it is pickle's")]
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (usize, Bound<'py, PyList>, bool))> {
        Ok((py.get_type::<Self>(), (self.distance(), self.steps(py)?, self.of_transcripts)))
    }
}

/// Each token as text, with any lone surrogate escaped.
fn shown(tokens: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let show = |token: PyResult<Bound<'_, PyAny>>| {
        let bytes = token?.str()?.call_method1("encode", ("utf-8", "backslashreplace"))?;
        bytes.call_method0("decode")?.extract()
    };
    tokens.try_iter()?.map(show).collect()
}

/// One cheapest way to turn `a` into `b`, which are strings or lists of hashable tokens.
///
/// The options are `weights`, `graphemes` and `measure` ("levenshtein" or "indel").
///
/// >>> align("kitten", "sitting").edits
/// [('substitute', 'k', 's'), ('substitute', 'e', 'i'), ('insert', None, 'g')]
#[pyfunction]
#[pyo3(signature = (a, b, *, measure = None, weights = None, graphemes = None))]
fn align<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    measure: Option<&Bound<'py, PyAny>>,
    weights: Option<&Bound<'py, PyAny>>,
    graphemes: Option<&Bound<'py, PyAny>>,
) -> PyResult<Alignment> {
    let py = a.py();
    let given = [("measure", measure), ("weights", weights), ("graphemes", graphemes)];
    let comparer = comparer(DistanceMeasure::Levenshtein, &given)?;
    let (graphemes, comparer) = (comparer.config().graphemes, for_tokens(comparer)?);
    let align =
        |a: &[u32], b: &[u32]| run(py, a.len() + b.len(), || comparer.align_code_points(a, b));
    if !graphemes && let (Ok(source), Ok(target)) = (a.cast_exact(), b.cast_exact()) {
        let script = code_points::with_pair(source, target, align)?;
        return Ok(Alignment::new(script, [a.clone(), b.clone()]));
    }
    let tokens = Tokens::extract(a, b, graphemes)?;
    let (source, target) = tokens.ids();
    Ok(Alignment::new(align(source, target)?, tokens.lists().map(Bound::into_any)))
}
