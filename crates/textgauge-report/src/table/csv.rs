//! A table as CSV, in which each aside has a column of its own.

use super::{Cell, Role, Table, Verdict};
use crate::segments::table_text;

type Field = (&'static str, fn(&Cell) -> Option<String>);

/// What follows a column's title, and the value.
const FIELDS: [Field; 7] = [
    ("", |cell| Some(cell.text.clone())),
    (" rank", |cell| Some(cell.rank?.to_string())),
    (" low", |cell| Some(cell.interval.as_ref()?[0].clone())),
    (" high", |cell| Some(cell.interval.as_ref()?[1].clone())),
    (" difference", |cell| Some(cell.difference.as_ref()?.trim_start_matches('+').into())),
    (" p", |cell| cell.p_value.clone()),
    (" significantly", |cell| {
        Some(if cell.verdict? == Verdict::Better { "better" } else { "worse" }.into())
    }),
];

impl Table {
    /// The figures as the table shows them. No name is a formula.
    pub(crate) fn csv(&self) -> String {
        let mut lines = vec![Vec::new(); self.rows.len() + 1];
        for (at, column) in self.columns.iter().enumerate() {
            for (suffix, field) in FIELDS {
                if self.column(at).all(|cell| field(cell).is_none()) {
                    continue;
                }
                lines[0].push(table_text(&format!("{}{suffix}", column.title)).into_owned());
                for (line, cell) in lines[1..].iter_mut().zip(self.column(at)) {
                    let text = field(cell).unwrap_or_default();
                    line.push(if column.role == Role::Text {
                        table_text(&text).into()
                    } else {
                        text
                    });
                }
            }
        }
        lines.iter().map(|line| line.join(",") + "\n").collect()
    }
}
