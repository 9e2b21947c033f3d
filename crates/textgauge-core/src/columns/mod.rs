//! The input of a [`RecordConfig`](crate::RecordConfig): what it declares, and the values that
//! readers and Python hand to it. Values are borrowed, so an array is read in place.

mod label;
mod label_column;
mod labels;
mod numbers;
mod scored_ids;

use std::borrow::Cow;

pub use label::Label;
pub use label_column::{Code, LabelColumn, LabelLists};
pub use labels::{LabelValue, Labels};
pub use numbers::{LogProbabilities, Number, Numbers, ScoreTable};
pub use scored_ids::ScoredIds;

use crate::{Error, Result};

/// One input that a metric declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnSpec {
    /// Its name in [`Columns`] and fixtures, and its parameter in Python.
    pub name: &'static str,
    /// What it holds, as a sentence.
    pub help: &'static str,
    /// Whose it is.
    pub side: Side,
    /// The type of its values, which with its side decides how files and Python values are read.
    pub kind: ColumnKind,
    /// Whether the metric cannot do without it.
    pub is_required: bool,
}

impl ColumnSpec {
    /// A column that the metric needs.
    pub const fn required(
        name: &'static str,
        side: Side,
        kind: ColumnKind,
        help: &'static str,
    ) -> Self {
        Self { name, help, side, kind, is_required: true }
    }

    /// A column that it can do without.
    pub const fn optional(
        name: &'static str,
        side: Side,
        kind: ColumnKind,
        help: &'static str,
    ) -> Self {
        Self { name, help, side, kind, is_required: false }
    }
}

/// Whose a column is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The test set's, and so the same for every system.
    Gold,
    /// One system's.
    System,
}

/// The type of a column's values, which decides how it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    /// A label or a set of labels a row.
    Labels,
    /// A sequence of tags a row.
    Tags,
    /// The same number of scores in each row.
    Scores,
    /// How much each row counts.
    Weights,
    /// The log probability of each token of a row.
    LogProbabilities,
    /// A text a row.
    Texts,
    /// Whatever a model or a person answered, as [`Values::Texts`]. A list or an object is its JSON,
    /// and a missing answer is empty.
    Answers,
    /// [`Tags`](Self::Tags) if the gold side looks like them, and else [`Answers`](Self::Answers).
    TagsOrAnswers,
    /// Ids with a number each: a ranking, or judgments of relevance.
    ScoredIds,
}

/// The values of one column.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each holds the values of the `ColumnKind` of its name")]
pub enum Values<'a> {
    Labels(Labels<'a>),
    Tags(&'a LabelLists),
    /// With the names of the table's columns, if they have any.
    Scores(ScoreTable<'a>, &'a [String]),
    Weights(&'a [f64]),
    LogProbabilities(LogProbabilities<'a>),
    /// `None` is a text that is not known.
    Texts(Vec<Option<&'a str>>),
    ScoredIds(Cow<'a, ScoredIds>),
}

/// Some rows of one system, with the gold columns that belong to them.
#[derive(Clone, Default)]
pub struct Columns<'a> {
    named: Vec<(&'static str, Values<'a>)>,
    place: Option<&'a (dyn Fn(usize) -> String + Sync)>,
}

/// A method that gives the column `name` if it is there and has the values of `$pattern`.
macro_rules! getter {
    ($method:ident, $pattern:pat => $values:expr, $type:ty) => {
        #[doc = concat!("The ", stringify!($method), " in the column `name`.")]
        ///
        /// # Errors
        /// If there is no such column, or it is of another kind.
        pub fn $method(&self, name: &str) -> Result<$type> {
            match self.get(name) {
                Some($pattern) => Ok($values),
                _ => Err(Error::input(format!(
                    "there is no column {name} of {}",
                    stringify!($method)
                ))),
            }
        }
    };
}

impl<'a> Columns<'a> {
    /// These columns, with `values` as the one called `name`.
    #[must_use]
    pub fn with(mut self, name: &'static str, values: Values<'a>) -> Self {
        self.remove(name);
        self.named.push((name, values));
        self
    }

    /// Takes out the column `name`.
    pub fn remove(&mut self, name: &str) -> Option<Values<'a>> {
        let at = self.named.iter().position(|(known, _)| *known == name)?;
        Some(self.named.swap_remove(at).1)
    }

    /// Says where each row is from, as in "scores.csv, line 7".
    #[must_use]
    pub fn placed_by(self, place: &'a (dyn Fn(usize) -> String + Sync)) -> Self {
        Self { place: Some(place), ..self }
    }

    /// The column `name`, if it is there.
    pub fn get(&self, name: &str) -> Option<&Values<'a>> {
        self.named.iter().find(|(known, _)| *known == name).map(|(_, values)| values)
    }

    /// What a message calls a row.
    pub fn place(&self, row: usize) -> String {
        self.place.map_or_else(|| format!("the segment at index {row}"), |place| place(row))
    }

    getter!(labels, Values::Labels(labels) => labels, &Labels<'a>);
    getter!(tags, Values::Tags(tags) => tags, &'a LabelLists);
    getter!(scores, Values::Scores(table, names) => (table, names), (&ScoreTable<'a>, &'a [String]));
    getter!(weights, Values::Weights(weights) => weights, &'a [f64]);
    getter!(log_probabilities, Values::LogProbabilities(rows) => rows, &LogProbabilities<'a>);
    getter!(texts, Values::Texts(texts) => texts, &[Option<&'a str>]);
    getter!(scored_ids, Values::ScoredIds(rows) => rows, &ScoredIds);
}
