//! Pairs the records of several files by their ids. Every reader that pairs by id does it here.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use crate::composed;

/// In place of the index of a record that a file lacks.
pub(crate) const ABSENT: usize = usize::MAX;

/// A row for each id, with the index of its record in each file.
pub(crate) struct Join<'a> {
    width: usize,
    ignores_case: bool,
    rows: HashMap<Cow<'a, str>, usize>,
    /// The id of each row, as its first file spells it.
    ids: Vec<&'a str>,
    entries: Vec<usize>,
}

/// The records of one file, by index, that found no place of their own.
#[derive(Default)]
pub(crate) struct Unmatched {
    /// An earlier record of the file has the same id.
    pub(crate) repeated: Vec<usize>,
    /// No row has their id.
    pub(crate) unknown: Vec<usize>,
}

impl<'a> Join<'a> {
    /// A join of `width` files, with room for `rows` ids.
    pub(crate) fn new(width: usize, rows: usize, ignores_case: bool) -> Self {
        let entries = Vec::with_capacity(rows * width);
        Self { width, ignores_case, rows: HashMap::with_capacity(rows), ids: Vec::new(), entries }
    }

    /// Places the records of the file with the number `file`. If it `adds_rows`, as a file of
    /// references does, a new id makes a new row.
    pub(crate) fn add(
        &mut self,
        file: usize,
        ids: impl IntoIterator<Item = &'a str>,
        adds_rows: bool,
    ) -> Unmatched {
        let mut unmatched = Unmatched::default();
        for (index, id) in ids.into_iter().enumerate() {
            let next = self.ids.len();
            // Files are usually in one order, and then no id need be looked up.
            let row = match self.ids.get(index) {
                Some(known) if *known == id => index,
                _ if adds_rows => *self.rows.entry(self.key(id)).or_insert(next),
                _ => self.rows.get(&self.key(id)).copied().unwrap_or(ABSENT),
            };
            if row == next {
                self.ids.push(id);
                self.entries.resize(self.entries.len() + self.width, ABSENT);
            }
            if row == ABSENT {
                unmatched.unknown.push(index);
            } else if self.entries[row * self.width + file] == ABSENT {
                self.entries[row * self.width + file] = index;
            } else {
                unmatched.repeated.push(index);
            }
        }
        unmatched
    }

    /// For each row, the index of its record in `file`.
    pub(crate) fn order(&self, file: usize) -> impl Iterator<Item = Option<usize>> {
        let records = self.entries.iter().skip(file).step_by(self.width);
        records.map(|&index| (index != ABSENT).then_some(index))
    }

    /// All rows, one after another.
    pub(crate) fn into_entries(self) -> Vec<usize> {
        self.entries
    }

    fn key(&self, id: &'a str) -> Cow<'a, str> {
        if self.ignores_case { composed(id).to_ascii_lowercase().into() } else { composed(id) }
    }
}
