//! Whether the first row of labels is the names of their columns.

use foldhash::HashMap;
use textgauge_core::columns::{Label, LabelColumn};

/// Among fewer rows, a class that occurs once may well come first.
const MANY_ROWS: usize = 20;

/// How much the first row of some labels looks like a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HeaderSign {
    /// It is a row like any other.
    None,
    /// It may be a header, or a rare class.
    Weak,
    /// It should not be scored unless the user says so.
    Strong,
}

impl HeaderSign {
    /// Judges `columns` that lie side by side, the gold labels first. A header holds texts that no
    /// other row has. Either `is_name` knows them, or they are unlike the labels below.
    pub(super) fn of(columns: &[&LabelColumn], is_name: impl Fn(&str) -> bool) -> Self {
        if columns.is_empty() || columns.iter().any(|column| column.len() < 2) {
            return Self::None;
        }
        let texts: Option<Vec<_>> =
            columns.iter().map(|column| column.label(0).as_text()).collect();
        let Some(texts) = texts else { return Self::None };
        let is_first = |label: &Label| label.as_text().is_some_and(|text| texts.contains(&text));
        if columns.iter().flat_map(|column| below_first(column)).any(is_first) {
            return Self::None;
        }

        let mut counts = HashMap::<&Label, usize>::default();
        below_first(columns[0]).for_each(|label| *counts.entry(label).or_default() += 1);
        let tops_numbers = counts.keys().all(|label| label.as_text().is_none());
        if tops_numbers || texts.into_iter().all(is_name) {
            return Self::Strong;
        }
        match counts.values().all(|&count| count > 1) {
            true if columns[0].len() > MANY_ROWS => Self::Strong,
            true => Self::Weak,
            false => Self::None,
        }
    }
}

fn below_first(column: &LabelColumn) -> impl Iterator<Item = &Label> {
    (1..column.len()).map(|row| column.label(row))
}
