//! Labels of any kind, stored as four bytes a row.

use std::ops::Range;

use hashbrown::HashMap;

use super::{Label, Numbers};
use crate::{Error, Result};

/// How many values of a matrix are converted at a time.
const BLOCK: usize = 64;

/// Stands for a label that a [`LabelColumn`] already holds, and is good for that column only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(u32);

/// A label for each row. Each distinct label is stored once.
#[derive(Clone, Debug, Default)]
pub struct LabelColumn {
    /// The label of each code. Two spellings of one label have a code each.
    pub(super) distinct: Vec<Label>,
    codes: Vec<u32>,
    by_label: HashMap<Label, u32>,
    by_text: HashMap<Box<str>, u32>,
    by_spelling: HashMap<Box<[u8]>, u32>,
}

impl LabelColumn {
    /// An empty column with room for `rows`.
    pub fn with_capacity(rows: usize) -> Self {
        Self { codes: Vec::with_capacity(rows), ..Self::default() }
    }

    /// Reads texts of `width` bytes of UTF-32 each, filled up with zeros, as NumPy stores them.
    ///
    /// # Errors
    /// If one is not valid Unicode. The message calls the column `name`.
    pub fn from_utf32(bytes: &[u8], width: usize, name: &str) -> Result<Self> {
        let rows = bytes.chunks_exact(width.max(1));
        let mut column = Self::with_capacity(rows.len());
        for (row, spelling) in rows.enumerate() {
            column.push_spelled(spelling, || {
                let points = spelling.as_chunks().0.iter().map(|&point| u32::from_ne_bytes(point));
                let text: Option<String> = points.map(char::from_u32).collect();
                text.map(|text| text.trim_end_matches('\0').into()).ok_or_else(|| {
                    Error::input(format!("{name}: the label is not valid Unicode")).in_segment(row)
                })
            })?;
        }
        Ok(column)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    /// The labels, in order of first appearance. One that was spelled in two ways comes twice.
    pub fn distinct(&self) -> &[Label] {
        &self.distinct
    }

    /// For each row, the position of its label in [`distinct`](Self::distinct).
    #[inline]
    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// The label of a row.
    pub fn label(&self, row: usize) -> &Label {
        &self.distinct[self.codes[row] as usize]
    }

    /// The column of the given `rows`, in their order.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::default();
        for row in rows {
            selected.push(self.label(row));
        }
        selected
    }

    /// Adds a row.
    #[inline]
    pub fn push(&mut self, label: &Label) -> Code {
        let code = self.code(label);
        self.push_again(Code(code))
    }

    /// Adds a row whose label is exactly `text`.
    #[inline]
    pub fn push_text(&mut self, text: &str) -> Code {
        let code = self.by_text.get(text).copied().unwrap_or_else(|| {
            let code = self.new_code(text.into());
            self.by_text.insert(text.into(), code);
            code
        });
        self.push_again(Code(code))
    }

    /// Adds a row whose label is written as `spelling`. Only a new spelling is `read`.
    ///
    /// # Errors
    /// That of `read`.
    #[inline]
    pub fn push_spelled<E>(
        &mut self,
        spelling: &[u8],
        read: impl FnOnce() -> Result<Label, E>,
    ) -> Result<Code, E> {
        let code = match self.by_spelling.get(spelling) {
            Some(&code) => code,
            None => {
                let code = self.new_code(read()?);
                self.by_spelling.insert(spelling.into(), code);
                code
            }
        };
        Ok(self.push_again(Code(code)))
    }

    /// Adds a row with the label of an earlier one, without looking it up.
    #[inline]
    pub fn push_again(&mut self, code: Code) -> Code {
        self.codes.push(code.0);
        code
    }

    #[inline]
    fn code(&mut self, label: &Label) -> u32 {
        self.by_label.get(label).copied().unwrap_or_else(|| {
            let code = self.new_code(label.clone());
            self.by_label.insert(label.clone(), code);
            code
        })
    }

    #[cold]
    fn new_code(&mut self, label: Label) -> u32 {
        self.distinct.push(label);
        u32::try_from(self.distinct.len() - 1).expect("memory runs out before 2^32 labels")
    }
}

/// A list of labels for each row: the set of a multilabel row, or the tags of a sentence.
#[derive(Clone, Debug, Default)]
pub struct LabelLists {
    /// The labels of all rows, one row after another. Push a row's, then call
    /// [`end_row`](Self::end_row).
    pub items: LabelColumn,
    ends: Vec<usize>,
    /// The number of columns, if the rows came from an indicator matrix.
    columns: Option<usize>,
}

impl LabelLists {
    /// The lists that hold exactly these texts.
    pub fn from_texts<Text: AsRef<str>>(rows: &[impl AsRef<[Text]>]) -> Self {
        let mut lists = Self::default();
        for row in rows {
            for text in row.as_ref() {
                lists.items.push_text(text.as_ref());
            }
            lists.end_row();
        }
        lists
    }

    /// Sets from a matrix of 0 and 1, stored row by row. The labels are the column numbers, and
    /// each counts as a class even if no row has it.
    ///
    /// # Errors
    /// If the values do not fill whole rows, or one is neither 0 nor 1.
    pub fn from_indicators(values: Numbers, columns: usize) -> Result<Self> {
        if columns == 0 || !values.len().is_multiple_of(columns) {
            let problem = format!("{} values do not fill rows of {columns}", values.len());
            return Err(Error::input(problem));
        }
        let mut sets = Self { columns: Some(columns), ..Self::default() };
        sets.items.distinct = (0..columns as i64).map(Label::Int).collect();
        let mut block = [0.0; BLOCK];
        for row in 0..values.len() / columns {
            for first in (0..columns).step_by(BLOCK) {
                let block = &mut block[..BLOCK.min(columns - first)];
                values.read(row * columns + first, block);
                for (column, &value) in (first..).zip(&*block).filter(|(_, value)| **value != 0.0) {
                    if value != 1.0 {
                        let problem = format!(
                            "column {column} holds {value}, but a matrix of labels holds only 0 and \
                             1; give scores as scores, or apply a threshold first"
                        );
                        return Err(Error::input(problem).in_segment(row));
                    }
                    sets.items.codes.push(column as u32);
                }
            }
            sets.end_row();
        }
        Ok(sets)
    }

    /// These rows as sets. Rows that all hold two or more values, as many each and only 0 and 1, are
    /// not sets of the labels 0 and 1 but an indicator matrix.
    pub fn into_sets(self) -> Self {
        let columns = self.ends.first().copied().unwrap_or(0);
        let truths: Option<Vec<_>> = self.items.distinct.iter().map(Label::truth).collect();
        let is_matrix = columns > 1 && (0..self.rows()).all(|row| self.span(row).len() == columns);
        let Some(truths) = truths.filter(|_| is_matrix && self.columns.is_none()) else {
            return self;
        };
        let values: Vec<_> = self.items.codes.iter().map(|&code| truths[code as usize]).collect();
        Self::from_indicators(values[..].into(), columns).expect("the rows are full of 0 and 1")
    }

    /// The labels of a row.
    pub fn labels(&self, row: usize) -> impl ExactSizeIterator<Item = &Label> {
        self.span(row).map(|item| self.items.label(item))
    }

    /// The lists of the given `rows`, in their order.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self { columns: self.columns, ..Self::default() };
        selected.items.distinct = (0..self.columns.unwrap_or(0) as i64).map(Label::Int).collect();
        for row in rows {
            for label in self.labels(row) {
                selected.items.push(label);
            }
            selected.end_row();
        }
        selected
    }

    /// Makes a row of the labels pushed since the last one.
    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.items.len());
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    /// The number of columns, if the rows came from an indicator matrix.
    pub fn columns(&self) -> Option<usize> {
        self.columns
    }

    /// Where the labels of a row lie among the items.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]
    }

    /// The [codes](LabelColumn::codes) of a row's labels.
    #[inline]
    pub fn codes(&self, row: usize) -> &[u32] {
        &self.items.codes[self.span(row)]
    }
}
