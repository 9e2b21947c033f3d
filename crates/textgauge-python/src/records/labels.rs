//! Labels and numbers from lists and NumPy arrays. An array of numbers is read in place.

use std::borrow::Cow;

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyBytes, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple, PyType,
};
use textgauge::Error;
use textgauge::columns::{Code, Label, LabelColumn, LabelLists, Labels, Number, Numbers};

use crate::errors::{OrRaise, type_name};
use crate::texts::{is_missing, items};

/// A borrowed NumPy array of numbers or booleans, stored row by row.
pub(super) struct Array<'py> {
    values: Box<dyn Borrowed + 'py>,
    /// The length of a row, if the array is a matrix.
    columns: Option<usize>,
}

trait Borrowed {
    fn numbers(&self) -> Numbers<'_>;
}

impl<T: Element + Number> Borrowed for PyReadonlyArrayDyn<'_, T> {
    fn numbers(&self) -> Numbers<'_> {
        self.as_slice().expect("the array was checked").into()
    }
}

impl<'py> FromPyObject<'_, 'py> for Array<'py> {
    type Error = PyErr;

    fn extract(value: pyo3::Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        fn borrow<'py, T: Element + Number + 'py>(
            array: &Bound<'py, PyUntypedArray>,
        ) -> PyResult<Box<dyn Borrowed + 'py>> {
            let borrowed = array.cast::<PyArrayDyn<T>>()?.try_readonly()?;
            borrowed.as_slice()?;
            Ok(Box::new(borrowed))
        }
        let array = value.cast::<PyUntypedArray>()?;
        let dtype = array.dtype();
        let values = match (dtype.kind(), dtype.itemsize()) {
            _ if !array.is_c_contiguous() => {
                Err(PyTypeError::new_err("the array is not contiguous"))
            }
            (b'b', 1) => borrow::<bool>(&array),
            (b'i', 1) => borrow::<i8>(&array),
            (b'i', 2) => borrow::<i16>(&array),
            (b'i', 4) => borrow::<i32>(&array),
            (b'i', 8) => borrow::<i64>(&array),
            (b'u', 1) => borrow::<u8>(&array),
            (b'u', 2) => borrow::<u16>(&array),
            (b'u', 4) => borrow::<u32>(&array),
            (b'u', 8) => borrow::<u64>(&array),
            (b'f', 4) => borrow::<f32>(&array),
            _ => borrow::<f64>(&array),
        }?;
        Ok(Self { values, columns: array.shape().get(1).copied() })
    }
}

impl Array<'_> {
    pub(super) fn numbers(&self) -> Numbers<'_> {
        self.values.numbers()
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.unwrap_or(1)
    }

    pub(super) fn floats(&self) -> PyResult<&[f64]> {
        match (self.numbers(), self.columns) {
            (Numbers::F64(values), None) => Ok(values),
            _ => Err(PyValueError::new_err("weights must be one number a row")),
        }
    }
}

/// The gold or the predicted labels.
pub(super) enum LabelInput<'py> {
    Numbers(Array<'py>),
    Column(LabelColumn),
    Sets(LabelLists),
}

impl<'py> LabelInput<'py> {
    /// Reads a list, an array, or the codes and the distinct values of a pandas column.
    pub(super) fn read(values: &Bound<'py, PyAny>, side: &str) -> PyResult<Self> {
        if let Ok(list) = values.cast::<PyList>() {
            return Self::of_list(list, side);
        }
        if let Ok(pair) = values.cast::<PyTuple>() {
            let (codes, distinct): (Array, Bound<'py, PyList>) = pair.extract()?;
            return of_codes(&codes, &distinct, side).map(Self::Column);
        }
        let dtype = values.cast::<PyUntypedArray>()?.dtype();
        if dtype.kind() == b'U' {
            let bytes: Array = values.call_method1("view", ("u1",))?.extract()?;
            let Numbers::U8(bytes) = bytes.numbers() else { unreachable!("the view is of bytes") };
            return LabelColumn::from_utf32(bytes, dtype.itemsize(), side)
                .map(Self::Column)
                .or_raise();
        }
        let array: Array = values.extract()?;
        Ok(match array.columns {
            Some(columns) => {
                Self::Sets(LabelLists::from_indicators(array.numbers(), columns).or_raise()?)
            }
            None => Self::Numbers(array),
        })
    }

    pub(super) fn labels(&self) -> Labels<'_> {
        match self {
            Self::Numbers(array) => Labels::Numbers(array.numbers()),
            Self::Column(column) => Labels::Column(Cow::Borrowed(column)),
            Self::Sets(sets) => Labels::Sets(Cow::Borrowed(sets)),
        }
    }

    fn of_list(rows: &Bound<'py, PyList>, side: &str) -> PyResult<Self> {
        if rows.iter().next().is_some_and(|first| is_collection(&first)) {
            let members = |row: &Bound<'py, PyAny>| match row.is_instance_of::<PySet>()
                || row.is_instance_of::<PyFrozenSet>()
            {
                true => PyList::new(row.py(), row.try_iter()?.collect::<PyResult<Vec<_>>>()?),
                false => items(row, "a row of a multilabel input"),
            };
            return Ok(Self::Sets(lists(rows, side, members)?.into_sets()));
        }
        let (mut column, mut recent) = (LabelColumn::with_capacity(rows.len()), Recent::default());
        for (row, label) in rows.iter().enumerate() {
            recent.push(label, &mut column).map_err(|error| in_row(rows.py(), error, side, row))?;
        }
        Ok(Self::Column(column))
    }
}

/// Sentences of tags. A flat list of tags is one sentence.
pub(super) fn sentences<'py>(rows: &Bound<'py, PyList>, side: &str) -> PyResult<LabelLists> {
    let is_flat = rows.iter().next().is_some_and(|first| first.is_instance_of::<PyString>());
    let has_spaces =
        |tag: Bound<'py, PyAny>| tag.extract::<&str>().is_ok_and(|tag| tag.trim().contains(' '));
    let is_one_sentence = is_flat && !rows.iter().any(has_spaces);
    let rows = if is_one_sentence { &PyList::new(rows.py(), [rows])? } else { rows };
    lists(rows, side, |row| items(row, "a sentence"))
}

fn lists<'py>(
    rows: &Bound<'py, PyList>,
    side: &str,
    members: impl Fn(&Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>>,
) -> PyResult<LabelLists> {
    let (mut lists, mut recent) = (LabelLists::default(), Recent::default());
    for (at, row) in rows.iter().enumerate() {
        let push = |row: Bound<'py, PyList>| {
            row.iter().try_for_each(|label| recent.push(label, &mut lists.items))
        };
        members(&row).and_then(push).map_err(|error| in_row(rows.py(), error, side, at))?;
        lists.end_row();
    }
    Ok(lists)
}

/// Objects whose label is known, by address. Most lists repeat a few objects over and over.
struct Recent<'py> {
    objects: [Option<(Bound<'py, PyAny>, Code)>; 128],
    /// A type of integers. A list of NumPy's has a new object for each row.
    integer: Option<Bound<'py, PyType>>,
}

impl Default for Recent<'_> {
    fn default() -> Self {
        Self { objects: [const { None }; _], integer: None }
    }
}

impl<'py> Recent<'py> {
    #[inline]
    fn push(&mut self, label: Bound<'py, PyAny>, column: &mut LabelColumn) -> PyResult<()> {
        // Objects lie at multiples of 16 bytes, and small integers 32 apart.
        let address = label.as_ptr().addr();
        let slot = &mut self.objects[(address >> 5 ^ address >> 12) % 128];
        match slot {
            Some((known, code)) if known.is(&label) => _ = column.push_again(*code),
            _ => {
                let code = match label.cast_exact::<PyString>() {
                    Ok(text) => column.push_text(text.to_str()?),
                    Err(_)
                        if self
                            .integer
                            .as_ref()
                            .is_some_and(|known| label.is_exact_instance(known))
                            && let Ok(whole) = label.extract() =>
                    {
                        column.push(&Label::Int(whole))
                    }
                    Err(_) => {
                        let found = label_of(&label)?;
                        if matches!(found, Label::Int(_)) && self.integer.is_none() {
                            let kind = label.get_type();
                            self.integer = kind.name()?.contains("int")?.then_some(kind);
                        }
                        column.push(&found)
                    }
                };
                *slot = Some((label, code));
            }
        }
        Ok(())
    }
}

fn label_of(value: &Bound<'_, PyAny>) -> PyResult<Label> {
    let plain = |value: &Bound<'_, PyAny>| {
        Some(if let Ok(truth) = value.cast::<PyBool>() {
            Ok(truth.is_true().into())
        } else if value.is_instance_of::<PyInt>() {
            value
                .extract()
                .map(Label::Int)
                .map_err(|_| PyValueError::new_err(format!("{value} is too large for a label")))
        } else if let Ok(text) = value.cast::<PyString>() {
            text.to_str().map(Label::from)
        } else if let Ok(number) = value.cast::<PyFloat>() {
            Label::try_from(number.value()).or_raise()
        } else {
            is_missing(value).then(|| Err(Label::missing()).or_raise())?
        })
    };
    // NumPy's and PyTorch's single values hold a plain one.
    let held = || plain(&value.call_method0(intern!(value.py(), "item")).ok()?);
    plain(value).or_else(held).unwrap_or_else(|| {
        let kind = type_name(value);
        Err(PyTypeError::new_err(format!(
            "a label is a whole number, a string or a boolean, not of type {kind}"
        )))
    })
}

fn is_collection(value: &Bound<'_, PyAny>) -> bool {
    !value.is_instance_of::<PyInt>()
        && !value.is_instance_of::<PyString>()
        && !value.is_instance_of::<PyBytes>()
        && value.len().is_ok()
}

/// The rows of a pandas column that has been factorized, where -1 is a missing value.
fn of_codes(codes: &Array, distinct: &Bound<'_, PyList>, side: &str) -> PyResult<LabelColumn> {
    let Numbers::I64(codes) = codes.numbers() else {
        return Err(PyTypeError::new_err("the codes must be 64-bit integers"));
    };
    let (mut column, mut known) =
        (LabelColumn::with_capacity(codes.len()), vec![None; distinct.len()]);
    for (row, &code) in codes.iter().enumerate() {
        let blame = |error| in_row(distinct.py(), error, side, row);
        match usize::try_from(code).ok().and_then(|code| Some((code, known.get_mut(code)?))) {
            Some((_, Some(known))) => _ = column.push_again(*known),
            Some((code, new)) => {
                *new = Some(column.push(&label_of(&distinct.get_item(code)?).map_err(blame)?))
            }
            None => return Err(Label::missing()).or_raise().map_err(blame),
        }
    }
    Ok(column)
}

/// The same kind of error, with the row in its message.
#[cold]
fn in_row(py: Python<'_>, error: PyErr, side: &str, row: usize) -> PyErr {
    let message =
        || Error::input(format!("{side}: {}", error.value(py))).in_segment(row).to_string();
    if error.is_instance_of::<PyTypeError>(py) {
        PyTypeError::new_err(message())
    } else if error.is_instance_of::<PyValueError>(py) {
        PyValueError::new_err(message())
    } else {
        error
    }
}
