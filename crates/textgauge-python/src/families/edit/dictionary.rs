//! `textgauge.Dictionary`.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple, PyType};
use textgauge::edit::{self, SearchConfig, Suggestion};

use super::{Keywords, config, run_batch};
use crate::options;
use crate::run::detached;
use crate::texts::{is_table, text, texts};

/// Words or phrases, indexed to find those nearest to a query.
///
/// `entries` is a mapping from entry to count, or holds entries or (entry, count) pairs. A bare
/// entry counts once, and the counts of a repeated entry add up.
///
/// >>> Dictionary({"the": 500, "tea": 30}).search("teh", top=1)
/// [('the', 1, 500)]
#[pyclass(module = "textgauge", frozen)]
pub(super) struct Dictionary(edit::Dictionary);

#[pymethods]
impl Dictionary {
    #[new]
    fn new(entries: &Bound<'_, PyAny>) -> PyResult<Self> {
        if entries.is_instance_of::<PyString>() || is_table(entries)? {
            return Err(PyTypeError::new_err(
                "entries takes a list of words, or a mapping from word to count",
            ));
        }
        // A pandas Series of counts is such a mapping, but one of words is a list.
        let has_counts = entries.hasattr("items")? && !starts_with_text_value(entries)?;
        let given = if has_counts { entries.call_method0("items")? } else { entries.clone() };
        let all: Vec<_> = given
            .try_iter()?
            .enumerate()
            .map(|(at, item)| entry(at, item?))
            .collect::<PyResult<_>>()?;
        detached(entries.py(), |_| {
            edit::Dictionary::new(all.iter().map(|(text, count)| (as_word(text), *count)))
        })
        .map(Self)
    }

    /// The entries within `max_distance` (2) of each query, as (entry, distance, count).
    ///
    /// They are ranked by distance, then by falling count, then by text; `top` keeps only so many.
    /// `measure` is "osa", which counts a swap of neighbours as one edit, "levenshtein" or
    /// "damerau". A bare string gives one list, and a list of queries one list for each.
    #[pyo3(signature = (queries, *, threads = None, **options))]
    fn search<'py, 's>(
        &'s self,
        queries: &Bound<'py, PyAny>,
        threads: Option<i64>,
        options: Option<&Keywords>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, config) = (queries.py(), config::<SearchConfig>(options)?);
        let (given, mut all) = (texts(queries, "queries")?, Vec::new());
        run_batch(py, options::threads(threads)?, |run| {
            let words: Vec<_> = given.iter().map(|query| as_word(query)).collect();
            self.0.search_each(&words, &config, run, &mut |found| {
                let as_tuple = |near: Suggestion<'s>| (near.text, near.distance, near.count);
                all.push(found.into_iter().map(as_tuple).collect::<Vec<_>>());
                Ok(())
            })
        })?;
        if queries.is_instance_of::<PyString>() {
            all.remove(0).into_pyobject(py)
        } else {
            all.into_pyobject(py)
        }
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __repr__(&self) -> String {
        format!("<textgauge.Dictionary of {} entries>", self.0.len())
    }

    /// A pickle holds only the entries, from which the index is built anew.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyDict>,))> {
        Ok((py.get_type::<Self>(), (self.0.entries().into_py_dict(py)?,)))
    }
}

/// A line of a file, as `open` gives it, without its ending and any byte order mark.
fn as_word(line: &str) -> &str {
    line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n'])
}

fn starts_with_text_value(entries: &Bound<'_, PyAny>) -> PyResult<bool> {
    let first = entries.try_iter()?.next().transpose()?;
    Ok(entries.hasattr("tolist")? && first.is_some_and(|first| first.is_instance_of::<PyString>()))
}

fn entry(at: usize, item: Bound<'_, PyAny>) -> PyResult<(PyBackedStr, u64)> {
    let place = format_args!("the entry at index {at}");
    match item.cast::<PyTuple>() {
        Ok(pair) if pair.len() == 2 => {
            let (word, count) = (text(pair.get_item(0)?, place)?, pair.get_item(1)?);
            let refuse = |_| {
                PyValueError::new_err(format!(
                    "the count of {:?} is {count:?}, not a whole number from 0 to 2**64 - 1",
                    &*word
                ))
            };
            let count = count.extract::<u64>().map_err(refuse)?;
            Ok((word, count))
        }
        _ => Ok((text(item, place)?, 1)),
    }
}
