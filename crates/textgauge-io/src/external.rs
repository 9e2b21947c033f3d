//! Fields that hold a score which another tool or a person gave each segment.

use std::fmt;
use std::str::FromStr;

use textgauge_core::message::choice;
use textgauge_core::{Error, Result, message};

use crate::columns::number;
use crate::corpus::nowhere;
use crate::{Cell, Column, Missing, Origin, Records, Row, quoted};

/// A field with a number for each segment. Users write `FIELD`, or `FIELD:lower` if less is better.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalField {
    /// The field's name or path, which is also the name of the score.
    pub name: String,
    /// Which way the score improves.
    pub higher_is_better: bool,
}

impl FromStr for ExternalField {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, higher_is_better) = match text.rsplit_once(':') {
            Some((name, "lower")) => (name, false),
            Some((name, "higher")) => (name, true),
            _ => (text, true),
        };
        if name.trim().is_empty() {
            return Err(Error::usage("name a field, as in comet or errors:lower"));
        }
        Ok(Self { name: name.trim().into(), higher_is_better })
    }
}

impl fmt::Display for ExternalField {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let direction = if self.higher_is_better { "higher" } else { "lower" };
        write!(out, "{}:{direction}", self.name)
    }
}

/// Where one system's file has its outside scores.
#[derive(Clone, Default)]
pub(crate) struct ExternalColumns {
    pub(crate) columns: Vec<Column>,
    missing: Missing,
}

impl ExternalColumns {
    /// Finds the `fields`. A file of one value a line holds a score only if it `needs_no_text`.
    pub(crate) fn find(
        records: &mut Records,
        fields: &[ExternalField],
        needs_no_text: bool,
        missing: Missing,
    ) -> Result<Self> {
        let mut columns = Vec::new();
        for ExternalField { name, .. } in fields {
            let bare = (needs_no_text && fields.len() == 1).then(|| records.bare_column());
            let found = bare.flatten().or_else(|| records.column(name));
            columns.push(found.ok_or_else(|| nowhere(records, "external", name))?);
        }
        Ok(Self { columns, missing })
    }

    /// Appends the scores in `row`, a record of `file`, and says whether it has them all.
    #[inline]
    pub(crate) fn read(&self, row: Row, file: &Origin, numbers: &mut Vec<f64>) -> Result<bool> {
        let mut has_all = true;
        for column in &self.columns {
            let blame = |error| {
                file.error(row.line, message!("field {}: {}", quoted(column.name()), error))
            };
            let value = value_of(row.get(column)).map_err(blame)?;
            if value.is_none() && self.missing != Missing::Skip {
                return Err(blame(Error::input(message!(
                    "the score is missing; fill it in, or add {} to leave such segments out",
                    choice("missing", "skip")
                ))));
            }
            has_all &= value.is_some();
            numbers.push(value.unwrap_or(f64::NAN));
        }
        Ok(has_all)
    }
}

/// The score in `cell`, unless it is missing. A verdict of true or false is 1 or 0.
fn value_of(cell: &Cell) -> Result<Option<f64>> {
    const GAPS: [&str; 7] = ["", "na", "n/a", "#n/a", "<na>", "null", "none"];
    let spells =
        |word: &str| matches!(cell, Cell::Text(text) if text.trim().eq_ignore_ascii_case(word));
    match cell {
        Cell::Null => Ok(None),
        Cell::Bool(verdict) => Ok(Some(f64::from(*verdict))),
        Cell::List(items) if items.len() == 1 => value_of(&items[0]),
        _ if spells("true") => Ok(Some(1.0)),
        _ if spells("false") => Ok(Some(0.0)),
        _ if GAPS.into_iter().any(spells) => Ok(None),
        _ => number(cell, "score").map(|value| Some(value).filter(|it| !it.is_nan())),
    }
}
