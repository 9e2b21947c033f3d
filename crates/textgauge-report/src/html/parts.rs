//! The tables by group and by length.

use serde_json::{Value, json};
use textgauge_core::{PartScore, ScoreKind};

use super::tables::values;
use crate::Report;
use crate::table::{
    Cell, Column, Role, Row, Subject, SystemResults, Table, kinds, part_cells, part_columns,
};

/// So many columns of scores fit a small desktop. A wider table continues below.
const MOST_COLUMNS: usize = 6;

/// The section of each breakdown that there is.
pub(super) fn sections(report: &Report, systems: &[SystemResults]) -> Vec<Value> {
    let section = |(subject, key): (Subject, &str)| {
        let whole = report.parts_table(systems, subject)?;
        let has_one_part = whole
            .rows
            .iter()
            .filter_map(|row| row.part.as_ref())
            .all(|part| Some(part) == whole.rows[0].part.as_ref());
        if subject == Subject::Lengths && has_one_part {
            return None;
        }
        let blocks: Vec<_> = if systems.len() == 1 {
            let filter = |row: usize, column| {
                Some(json!({ key: whole.rows[row].part.as_ref().filter(|_| column == 0)? }))
            };
            vec![json!({ "tables": [values(&whole, filter)] })]
        } else {
            let of_score = |kind: &ScoreKind| {
                let parts = report.cells_by_part(systems, subject, kind);
                let grid = Grid { subject, key, kind, systems, parts };
                json!({ "score": kind.name, "tables": grid.tables() })
            };
            kinds(systems).into_iter().map(of_score).collect()
        };
        let legend = report.legend(&[whole], "Bold");
        Some(json!({ "key": key, "title": subject.heading(), "blocks": blocks, "legend": legend }))
    };
    [(Subject::Groups, "group"), (Subject::Lengths, "length")]
        .into_iter()
        .filter_map(section)
        .collect()
}

/// One score of each system on each part.
struct Grid<'a> {
    subject: Subject,
    /// The explorer's filter for such parts.
    key: &'a str,
    kind: &'a ScoreKind,
    systems: &'a [SystemResults<'a>],
    parts: Vec<(&'a PartScore, Vec<Cell>)>,
}

impl Grid<'_> {
    /// The systems are the columns, unless they are too many and the parts are fewer.
    fn tables(&self) -> Vec<Value> {
        let runs = |count: usize| {
            let length = count.div_ceil(count.div_ceil(MOST_COLUMNS).max(1)).max(1);
            (0..count)
                .step_by(length)
                .map(move |start| Vec::from_iter(start..count.min(start + length)))
        };
        if self.systems.len() <= MOST_COLUMNS.max(self.parts.len()) {
            runs(self.systems.len()).map(|systems| self.with_systems_across(&systems)).collect()
        } else {
            runs(self.parts.len()).map(|parts| self.with_parts_across(&parts)).collect()
        }
    }

    fn filter(&self, part: usize, system: Option<usize>) -> Value {
        json!({ self.key: self.parts[part].0.name, "score": self.kind.name, "system": system })
    }

    fn with_systems_across(&self, systems: &[usize]) -> Value {
        let mut columns = part_columns(self.subject);
        let first_score = columns.len();
        columns.extend(systems.iter().map(|&at| Column::new(&self.systems[at].name, Role::Score)));
        let row = |(part, by_system): &(&PartScore, Vec<Cell>)| {
            let mut cells = part_cells(part);
            cells.extend(systems.iter().map(|&at| by_system[at].clone()));
            Row { cells, ..Row::default() }
        };
        let table =
            Table { subject: self.subject, columns, rows: self.parts.iter().map(row).collect() };
        values(&table, |part, column| match column.checked_sub(first_score) {
            Some(at) => Some(self.filter(part, Some(systems[at]))),
            None => (column == 0).then(|| self.filter(part, None)),
        })
    }

    fn with_parts_across(&self, parts: &[usize]) -> Value {
        let title = |&at: &usize| {
            let part = self.parts[at].0;
            Column::new(format!("{} ({})", part_cells(part)[0].text, part.segments), Role::Score)
        };
        let mut columns = vec![Column::new("system", Role::Text)];
        columns.extend(parts.iter().map(title));
        let row = |(system, results): (usize, &SystemResults)| {
            let mut cells = vec![Cell::plain(&results.name)];
            cells.extend(parts.iter().map(|&at| self.parts[at].1[system].clone()));
            Row { cells, ..Row::default() }
        };
        let rows = self.systems.iter().enumerate().map(row).collect();
        let table = Table { subject: self.subject, columns, rows };
        let mut values = values(&table, |system, column| {
            Some(self.filter(parts[column.checked_sub(1)?], Some(system)))
        });
        for (column, &part) in (1..).zip(parts) {
            values["columns"][column]["filter"] = self.filter(part, None).to_string().into();
        }
        values
    }
}
