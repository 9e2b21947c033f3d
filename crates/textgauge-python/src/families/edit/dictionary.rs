//! `textgauge.Dictionary`.

use std::path::PathBuf;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple, PyType};
use textgauge::edit::{self, SearchConfig, Suggestion};
use textgauge::io::{ReadOptions, WordOptions, Words};
use textgauge::warning;

use super::{Keywords, config_of_keywords};
use crate::errors::OrRaise;
use crate::options;
use crate::run::{detached, detached_on};
use crate::texts::{is_table, text, texts};
use crate::warnings::warn;

const NUMBERS_ARE_TEXT: &str = "most entries end in a number, which is taken as part of the entry. If \
    it is a count, read the file with Dictionary.load; if not, give (entry, 1) pairs";

/// Words or phrases, indexed to find those nearest to a query.
///
/// `entries` is a mapping from entry to count, or holds entries or (entry, count) pairs. A bare
/// entry counts once, and the counts of a repeated entry add up. `Dictionary.load` reads a file; an
/// open file, or its lines with their endings, are read in the same way.
///
/// >>> Dictionary({"the": 500, "tea": 30}).search("teh", top=1)
/// [('the', 1, 500)]
#[pyclass(module = "textgauge", frozen)]
pub(super) struct Dictionary {
    index: edit::Dictionary,
    /// How its file was read, and what in it is no entry.
    #[pyo3(get)]
    notes: Vec<String>,
}

impl Dictionary {
    fn of_file(
        py: Python<'_>,
        read: impl FnOnce() -> textgauge::Result<Words> + Send,
    ) -> PyResult<Self> {
        let (index, words) = detached(py, |_| {
            let words = read()?;
            Ok((edit::Dictionary::new(words.iter())?, words))
        })?;
        warn(py, &words.warnings)?;
        Ok(Self { index, notes: words.notes })
    }
}

#[pymethods]
impl Dictionary {
    #[new]
    fn new(entries: &Bound<'_, PyAny>) -> PyResult<Self> {
        if entries.is_instance_of::<PyString>() || is_table(entries)? {
            return Err(PyTypeError::new_err(
                "entries takes a list of words, or a mapping from word to count; Dictionary.load reads a file",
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
        let py = entries.py();
        if all.iter().all(|(_, count)| count.is_none()) {
            let words: Vec<_> = all.iter().map(|(text, _)| as_word(text)).collect();
            // Only a file's last line may lack an ending.
            let ended = all.iter().take_while(|(text, _)| text.ends_with('\n')).count();
            if entries.hasattr("readline")? || ended >= all.len().saturating_sub(1).max(1) {
                let name = entries.getattr("name").and_then(|name| name.extract::<String>());
                let name = name.unwrap_or_else(|_| "entries".into());
                return Self::of_file(py, || Words::from_lines(&name, words));
            }
            warn(py, Words::seem_counted(&words).then(|| warning!(Input, "{NUMBERS_ARE_TEXT}")))?;
        }
        let index = detached(py, |_| {
            edit::Dictionary::new(
                all.iter().map(|(text, count)| (as_word(text), count.unwrap_or(1))),
            )
        })?;
        Ok(Self { index, notes: Vec::new() })
    }

    /// Reads a word list or a table as `textgauge search --dictionary` does, with its flags as
    /// keywords.
    #[staticmethod]
    #[pyo3(signature = (
        path, *, entry_field = None, count_field = None, no_counts = false, format = None,
        encoding = None, sheet = None, no_header = false
    ))]
    #[expect(clippy::too_many_arguments, reason = "each is a keyword")]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        entry_field: Option<String>,
        count_field: Option<String>,
        no_counts: bool,
        format: Option<&str>,
        encoding: Option<String>,
        sheet: Option<String>,
        no_header: bool,
    ) -> PyResult<Self> {
        let format = format.map(str::parse).transpose().or_raise()?;
        let file = ReadOptions { format, encoding, sheet, no_header, ..ReadOptions::default() };
        let options =
            WordOptions { entry_field, count_field, no_counts, file, ..Default::default() };
        Self::of_file(py, || Words::read(&path, &options))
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
        let (py, config) = (queries.py(), config_of_keywords::<SearchConfig>(options)?);
        let (given, mut all) = (texts(queries, "queries")?, Vec::new());
        detached_on(py, options::threads(threads)?, |control| {
            let words: Vec<_> = given.iter().map(|query| as_word(query)).collect();
            self.index.search_each(&words, &config, control, &mut |found| {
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
        self.index.len()
    }

    fn __repr__(&self) -> String {
        format!("<textgauge.Dictionary of {} entries>", self.index.len())
    }

    /// A pickle holds only the entries, from which the index is built anew.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyDict>,))> {
        Ok((py.get_type::<Self>(), (self.index.entries().into_py_dict(py)?,)))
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

fn entry(at: usize, item: Bound<'_, PyAny>) -> PyResult<(PyBackedStr, Option<u64>)> {
    item.py().check_signals()?;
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
            Ok((word, Some(count)))
        }
        _ => Ok((text(item, place)?, None)),
    }
}
