//! Under a table's data, people put an average, or number more rows than they fill.

use textgauge_core::message::choice;
use textgauge_core::{Result, message};

use super::columns::{Columns, Role};
use super::names::TOTALS;
use super::part::{Entry, Part};
use crate::fields::normalized;
use crate::message::counted;
use crate::{Column, Missing, Records, Row};

/// What a row of totals has in the columns that cannot be added up.
const FILLERS: [&str; 8] = ["-", "--", "–", "—", "/", "N/A", "n/a", "nan"];

/// Tells the rows of a table that are no segments if they are its last.
#[derive(Clone)]
pub(super) struct Totals {
    first_column: Column,
    /// Whether a row without any text is such a row even if nothing labels it as a total.
    needs_no_label: bool,
    missing: Missing,
    pub(super) left_out: usize,
}

impl Totals {
    pub(super) fn new(records: &mut Records, role: Role, missing: Missing) -> Self {
        Self {
            first_column: records.choose(records.whole_field(0)),
            needs_no_label: role == Role::Both && missing != Missing::Empty,
            missing,
            left_out: 0,
        }
    }

    /// Whether `row`, which was read into `entry`, has no text but perhaps a label such as "Average".
    #[inline]
    pub(super) fn may_be(&self, row: Row, part: &Part, entry: &Entry, columns: &Columns) -> bool {
        let hypothesis = columns.hypothesis.as_ref().map(|_| part.get(entry.hypothesis));
        let lacks_reference = !columns.references.is_empty() && entry.references.is_empty();
        let texts =
            || hypothesis.map(Option::unwrap_or_default).into_iter().chain(part.references(entry));
        if columns.holds_only_scores() {
            return row.get(&self.first_column).says_total();
        }
        let is_blank = |text: &str| text.trim_start().is_empty();
        let is_filler = |text: &str| is_blank(text) || FILLERS.contains(&text);
        if !lacks_reference && !texts().any(is_filler) {
            return false;
        }
        let first_cell = row.get(&self.first_column).text().unwrap_or_default();
        let label = [&*first_cell, part.id(entry)].into_iter().find(|cell| is_label(cell));
        match label {
            Some(label) => texts().all(|text| is_filler(text) || text == label),
            None => self.needs_no_label && texts().all(is_blank),
        }
    }

    /// Refuses the `rows` that have proved to be the last, or counts them as left out.
    pub(super) fn leave_out(&mut self, rows: &[Entry], records: &Records) -> Result<()> {
        let problem = message!(
            "from here on the rows have no text to score, as a total has none; remove them, or add \
             {} to leave them out",
            choice("missing", "skip")
        );
        self.left_out += rows.len();
        match rows.first() {
            Some(first) if self.missing == Missing::Error => {
                Err(records.error(first.line, problem))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn note(&self) -> Option<String> {
        let rows = counted(self.left_out, "row");
        (self.left_out > 0).then(|| format!("{rows} without text under the data left out"))
    }
}

fn is_label(cell: &str) -> bool {
    let name = normalized(&cell.replace([':', '：', '.'], ""));
    let words: Vec<_> = name.split('_').collect();
    words.len() <= 2 && words.iter().any(|word| TOTALS.contains(word))
}
