//! Each kind of column, from whatever holds it in Python.

use std::borrow::Cow;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyList, PyMapping, PySet, PyString};
use textgauge::columns::{
    ColumnKind, ColumnSpec, LabelLists, LogProbabilities, ScoreTable, ScoredIds, Side, Values,
};

use super::labels::{Array, LabelInput, sentences};
use crate::chat::{holds_messages, is_message, text_or_reply};
use crate::errors::{OrRaise, type_name};
use crate::texts::{items, texts};

/// A column's values, kept alive or copied for the length of a call.
pub(super) enum Held<'py> {
    Labels(LabelInput<'py>),
    Tags(LabelLists),
    Scores(Array<'py>, Vec<String>),
    Weights(Array<'py>),
    LogProbabilities(PyReadonlyArray1<'py, f64>, PyReadonlyArray1<'py, bool>, Vec<usize>),
    Texts(Vec<PyBackedStr>),
    ScoredIds(ScoredIds),
}

impl<'py> Held<'py> {
    /// Reads each of the `columns` that was `given`. Where they may be tags or answers, the first
    /// decides for all.
    pub(super) fn read_all(
        columns: &[ColumnSpec],
        given: Vec<Option<Bound<'py, PyAny>>>,
    ) -> PyResult<Vec<(&'static str, Self)>> {
        let mut held = Vec::new();
        let mut decided = None;
        for (mut column, given) in columns.iter().copied().zip(given) {
            let Some(mut given) = given else { continue };
            if column.kind == ColumnKind::TagsOrAnswers {
                let rows = items(&given, column.name)?;
                column.kind = *decided.get_or_insert_with(|| kind_of(&rows));
                given = rows.into_any();
            }
            held.push((column.name, Self::read(&column, &given)?));
        }
        Ok(held)
    }

    fn read(column: &ColumnSpec, given: &Bound<'py, PyAny>) -> PyResult<Self> {
        let name = column.name;
        // That module turns tables, tensors and the like into lists and contiguous arrays.
        let plain = |function: &str| {
            given.py().import("textgauge._columns")?.call_method1(function, (given, name))
        };
        let side = if column.side == Side::Gold { name } else { "prediction" };
        Ok(match column.kind {
            ColumnKind::Labels if given.is_exact_instance_of::<PyList>() => {
                Self::Labels(LabelInput::read(given, side)?)
            }
            ColumnKind::Labels => Self::Labels(LabelInput::read(&plain("labels")?, side)?),
            ColumnKind::Tags => Self::Tags(sentences(&items(given, name)?, side)?),
            ColumnKind::Scores => {
                let (scores, names) = plain("scores")?.extract()?;
                Self::Scores(scores, names)
            }
            ColumnKind::Weights => Self::Weights(plain("weights")?.extract()?),
            ColumnKind::LogProbabilities => {
                let (values, counted, ends) = plain("log_probabilities")?.extract()?;
                Self::LogProbabilities(values, counted, ends)
            }
            ColumnKind::Texts => Self::Texts(texts(given, name)?),
            ColumnKind::Answers | ColumnKind::TagsOrAnswers => Self::Texts(answers(given, name)?),
            ColumnKind::ScoredIds => Self::ScoredIds(scored_ids(given, column)?),
        })
    }

    /// The values, and about how many they are. Ids are handed over, since pairing reorders them.
    pub(super) fn values(&mut self) -> PyResult<(Values<'_>, usize)> {
        Ok(match self {
            Self::Labels(labels) => (Values::Labels(labels.labels()), labels.labels().rows()),
            Self::Tags(tags) => (Values::Tags(tags), tags.items.len()),
            Self::Scores(scores, names) => {
                let table = ScoreTable::new(scores.numbers(), scores.columns()).or_raise()?;
                (Values::Scores(table, names), scores.numbers().len())
            }
            Self::Weights(weights) => (Values::Weights(weights.floats()?), 0),
            Self::LogProbabilities(values, counted, ends) => {
                let values = values.as_slice()?;
                let rows = LogProbabilities {
                    values,
                    counted: counted.as_slice()?,
                    ends,
                    are_base_two: false,
                };
                (Values::LogProbabilities(rows), values.len())
            }
            Self::Texts(texts) => (Values::Texts(texts.iter().map(|it| Some(&**it)).collect()), 0),
            Self::ScoredIds(rows) => {
                let size = (0..rows.rows()).map(|row| rows.row(row).len()).sum();
                (Values::ScoredIds(Cow::Owned(std::mem::take(rows))), size)
            }
        })
    }
}

/// Each row as a text, where a chat is its last reply.
fn answers(given: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<PyBackedStr>> {
    let py = given.py();
    let rows = items(given, name)?;
    let as_texts = match rows.iter().next() {
        Some(first) if is_message(&first) || first.cast().is_ok_and(holds_messages) => {
            rows.into_any()
        }
        _ => py.import("textgauge._columns")?.call_method1("answers", (rows, name))?,
    };
    let read = |(at, row)| text_or_reply(row, format_args!("{name}[{at}]"));
    items(&as_texts, name)?.iter().enumerate().map(read).collect()
}

fn kind_of(rows: &Bound<'_, PyList>) -> ColumnKind {
    // Printing a row takes longer than scoring it, so a few must do.
    const ROWS_LOOKED_AT: usize = 9;
    let printed = rows.iter().take(ROWS_LOOKED_AT).map(|row| row.to_string());
    if textgauge::io::are_tags(printed) { ColumnKind::Tags } else { ColumnKind::Answers }
}

/// Rows by their key or in a list. A row maps ids to numbers, or lists ids: a system's from the best
/// down, and the gold ones with grade 1.
fn scored_ids(given: &Bound<'_, PyAny>, column: &ColumnSpec) -> PyResult<ScoredIds> {
    let mut rows = ScoredIds::default();
    let name = column.name;
    if let Ok(by_key) = given.cast::<PyMapping>() {
        for pair in by_key.items()? {
            let (key, row): (Bound<'_, PyAny>, Bound<'_, PyAny>) = pair.extract()?;
            push_row(&mut rows, &row, column.side, format_args!("{name}[{key:?}]"))?;
            rows.end_row(Some(&id_of(&key, name)?));
        }
    } else {
        for (at, row) in items(given, name)?.iter().enumerate() {
            push_row(&mut rows, &row, column.side, format_args!("{name}[{at}]"))?;
            rows.end_row(None);
        }
    }
    Ok(rows)
}

fn push_row(
    rows: &mut ScoredIds,
    row: &Bound<'_, PyAny>,
    side: Side,
    place: std::fmt::Arguments<'_>,
) -> PyResult<()> {
    if let Ok(numbers) = row.cast::<PyDict>() {
        for (id, number) in numbers {
            let no_number = |_| PyValueError::new_err(format!("{place}[{id:?}] is no number"));
            rows.push(&id_of(&id, place)?, number.extract().map_err(no_number)?);
        }
    } else if let Ok(numbers) = row.cast::<PyMapping>() {
        push_row(rows, PyDict::from_sequence(numbers.items()?.as_any())?.as_any(), side, place)?;
    } else {
        let is_set = row.is_instance_of::<PySet>() || row.is_instance_of::<PyFrozenSet>();
        let ids =
            if is_set && side == Side::Gold { row.clone() } else { items(row, place)?.into_any() };
        for (position, id) in ids.try_iter()?.enumerate() {
            rows.push(&id_of(&id?, place)?, ScoredIds::number_in_list(side, position));
        }
    }
    Ok(())
}

/// An id is a text. A whole number stands for its digits.
#[inline]
fn id_of<'a>(id: &'a Bound<'_, PyAny>, place: impl std::fmt::Display) -> PyResult<Cow<'a, str>> {
    if let Ok(text) = id.cast::<PyString>() {
        return text.to_cow();
    }
    if id.is_instance_of::<PyInt>() || id.hasattr("__index__")? {
        return Ok(id.extract::<i128>()?.to_string().into());
    }
    let kind = type_name(id);
    Err(PyTypeError::new_err(format!(
        "an id in {place} is of type {kind}, not a string or a whole number"
    )))
}
