//! Lists of any hashable tokens, as numbers.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use textgauge::edit;

use crate::texts::items;

/// Two lists of tokens, each numbered by Python's own equality.
pub(super) struct Tokens<'py> {
    lists: [Bound<'py, PyList>; 2],
    ids: Vec<u32>,
    /// Where the second list's ids start.
    middle: usize,
}

impl<'py> Tokens<'py> {
    /// The tokens of a string are its characters.
    pub(super) fn extract(
        a: &Bound<'py, PyAny>,
        b: &Bound<'py, PyAny>,
        graphemes: bool,
    ) -> PyResult<Self> {
        let list = |value: &Bound<'py, PyAny>, name| match value.cast::<PyString>() {
            Ok(text) if graphemes => PyList::new(a.py(), edit::symbols(text.to_str()?, true)),
            Ok(text) => characters(text),
            Err(_) if value.is_none() => Err(PyTypeError::new_err(format!(
                "{name} is None; give a string or a list of tokens"
            ))),
            Err(_) => items(value, name),
        };
        let lists = [list(a, "a")?, list(b, "b")?];
        if a.is_instance_of::<PyString>() != b.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(
                "give two strings or two lists of tokens, not one of each",
            ));
        }
        let mut known = Known::default();
        let mut ids = Vec::with_capacity(lists[0].len() + lists[1].len());
        known.0.reserve(lists[0].len().min(1 << 12), |_| 0);
        for token in &lists[0] {
            ids.push(known.number(token, true)?);
        }
        let middle = ids.len();
        for token in &lists[1] {
            ids.push(known.number(token, false)?);
        }
        Ok(Self { lists, ids, middle })
    }

    /// Tokens that only the second list has share one number.
    pub(super) fn ids(&self) -> (&[u32], &[u32]) {
        self.ids.split_at(self.middle)
    }

    /// Copies, so that later changes to the caller's lists do not reach an alignment.
    pub(super) fn lists(&self) -> [Bound<'py, PyList>; 2] {
        self.lists.each_ref().map(|list| list.get_slice(0, list.len()))
    }
}

pub(super) fn characters<'py>(text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
    Ok(text.py().get_type::<PyList>().call1((text,))?.cast_into()?)
}

/// Each token's hash and number, from 1. A `dict` would make an object of each number.
#[derive(Default)]
struct Known<'py>(HashTable<(u64, u32, Bound<'py, PyAny>)>);

impl<'py> Known<'py> {
    /// A new token gets the next number if it is to be `added`, and else 0.
    #[inline(always)]
    fn number(&mut self, token: Bound<'py, PyAny>, added: bool) -> PyResult<u32> {
        // Python's hash of an integer is that integer.
        let hash = FixedState::default().hash_one(token.hash()?);
        let mut failure = None;
        let found = self.0.find(hash, |(other_hash, _, other)| {
            // An error ends the search too.
            *other_hash == hash
                && (other.is(&token)
                    || other.eq(&token).map_err(|error| failure = Some(error)) != Ok(false))
        });
        if let Some((_, id, _)) = found {
            return failure.map_or(Ok(*id), Err);
        }
        if !added {
            return Ok(0);
        }
        let id = self.0.len() as u32 + 1;
        self.0.insert_unique(hash, (hash, id, token), |(hash, ..)| *hash);
        Ok(id)
    }
}
