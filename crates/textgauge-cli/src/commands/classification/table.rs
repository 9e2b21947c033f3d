//! The labels, scores and weights in one file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use textgauge::classification::{Label, Labels};
use textgauge::io::{Cell, Column, Format, IdCheck, ReadOptions, Records, Row, quoted};
use textgauge::{Error, Result};

use super::cells::{LabelReader, key, number, push_scores};
use super::fields::{EITHER, FieldArgs, GOLD, Holds, PREDICTED};
use crate::progress::Progress;

/// How the files of one command are read.
pub(super) struct Reading<'a> {
    pub(super) fields: &'a FieldArgs,
    pub(super) options: ReadOptions,
    pub(super) multilabel: bool,
    /// Whether ids are needed for more than pairing two files.
    pub(super) wants_ids: bool,
    pub(super) group_field: Option<String>,
}

/// What was read from one file, row by row.
#[derive(Default)]
pub(super) struct Table {
    pub(super) name: String,
    pub(super) gold: Option<Labels<'static>>,
    pub(super) predicted: Option<Labels<'static>>,
    /// The same number of scores for each row.
    pub(super) scores: Vec<f64>,
    pub(super) score_names: Vec<String>,
    /// Each of these three is empty if the file has no such field.
    pub(super) weights: Vec<f64>,
    pub(super) ids: Vec<String>,
    pub(super) groups: Vec<String>,
    pub(super) lines: Vec<u64>,
    /// How the file was read, for the footnotes.
    pub(super) notes: Vec<String>,
    /// Whether the file has one label a line, and its first line was taken for one.
    may_have_header: bool,
}

impl Table {
    /// A warning if this file and `gold` start with what may be a header: a text that neither has
    /// again, whereas every other gold label recurs.
    pub(super) fn header_doubt(&self, gold: &Self) -> Option<String> {
        let (Some(Labels::Column(ours)), Some(Labels::Column(theirs))) =
            (&self.predicted, &gold.gold)
        else {
            return None;
        };
        let first = theirs.label(0);
        let text = first.as_text().filter(|_| self.may_have_header && gold.may_have_header)?;
        let rest = 1..theirs.len();
        let recurs = |row| ours.label(row) == first || theirs.label(row) == first;
        if ours.label(0) != first || rest.is_empty() || rest.clone().any(recurs) {
            return None;
        }
        let mut counts = HashMap::<&Label, usize>::new();
        rest.for_each(|row| *counts.entry(theirs.label(row)).or_default() += 1);
        counts.values().all(|&count| count > 1).then(|| {
            format!(
                "{} and {} both start with {}, which no other row has; it was scored as a label, \
                 so remove that line if it is a header",
                self.name,
                gold.name,
                quoted(text)
            )
        })
    }
}

/// A table that is being filled.
struct Filling<'a> {
    table: Table,
    /// Whether the file has one value a line, and so no field names.
    is_lines: bool,
    /// The gold and the predicted labels.
    sides: [Option<(Column, LabelReader<'a>)>; 2],
    scores: Vec<Column>,
    weight: Option<Column>,
    id: Option<Column>,
    keeps_ids: bool,
    /// For a file that is not paired with another, which would show repeated ids.
    repeats: Option<IdCheck>,
    group: Option<Column>,
}

impl Reading<'_> {
    /// `gold_rows` is the length of the gold file, if that has been read.
    pub(super) fn read(
        &self,
        path: &Path,
        holds: Holds,
        gold_rows: Option<usize>,
    ) -> Result<Table> {
        let open = if self.multilabel { Records::open_lists } else { Records::open };
        let mut records = open(path, &self.options, &self.fields.wanted(holds))?;
        let columns = self.fields.choose(&mut records, holds)?;
        let spelling = self.fields.spelling(self.multilabel);
        let side =
            |column: Option<_>, is_gold| Some((column?, LabelReader::new(spelling, is_gold)));
        let score_names = columns.scores.iter().map(|column| column.name().into()).collect();
        let mut filling = Filling {
            table: Table { name: records.name().into(), score_names, ..Table::default() },
            is_lines: records.format() == Format::Lines,
            sides: [side(columns.gold, true), side(columns.predicted, false)],
            scores: columns.scores,
            weight: columns.weight,
            id: self.fields.find_id(&mut records)?,
            keeps_ids: self.wants_ids || holds != Holds::Both,
            repeats: (holds == Holds::Both).then(|| IdCheck::new(records.name())),
            group: self.group_field.as_ref().and_then(|name| records.column(name)),
        };

        // Blank lines are no rows at the end of a file, and missing values anywhere else.
        let bare = records.bare_column().filter(|_| filling.is_lines && !self.multilabel);
        let mut blank_line = None;
        let is_sheet = matches!(records.format(), Format::Csv | Format::Tsv | Format::Xlsx);
        let first = records.fields().first().cloned().filter(|_| is_sheet && !spelling.verbatim);
        let (first, mut first_total) = (first.and_then(|name| records.column(&name)), None);
        let mut progress = Progress::new(records.size_hint_bytes());
        while let Some(row) = records.next_row()? {
            let line = row.line;
            if first.as_ref().is_some_and(|column| row.get(column).says_total()) {
                first_total.get_or_insert(line);
            }
            if bare.as_ref().is_some_and(|column| is_blank(row.get(column))) {
                blank_line.get_or_insert(line);
            } else if blank_line.is_some() {
                let problem =
                    "the value is missing; fill it in, or leave the row out of both files";
                return Err(records.error(blank_line, problem));
            } else {
                filling.push(row)?;
            }
            if line % 4096 == 0 {
                progress.advance_to(records.bytes_read());
            }
        }
        // Anywhere else, it is an id or a class like any other.
        if first_total.is_some() && first_total.as_ref() == filling.table.lines.last() {
            let problem =
                "the last row looks like a total; remove it, or add --text-labels to score it";
            return Err(records.error(first_total, problem));
        }
        filling.repeats.as_mut().map_or(Ok(()), |repeats| repeats.finish(false))?;
        filling.finish(self.multilabel, records.fields().len() > 1, gold_rows)
    }
}

impl Filling<'_> {
    fn push(&mut self, row: Row) -> Result<()> {
        let Table { name, scores, weights, ids, groups, lines, .. } = &mut self.table;
        let blame = |column: &Column, error| match self.is_lines {
            true => Error::file(&name, row.line, error),
            false => {
                Error::file(&name, row.line, format!("field {}: {error}", quoted(column.name())))
            }
        };
        for (column, labels) in self.sides.iter_mut().flatten() {
            labels.push(row.get(column)).map_err(|error| blame(column, error))?;
        }
        let before = scores.len();
        for column in &self.scores {
            push_scores(row.get(column), scores).map_err(|error| blame(column, error))?;
        }
        let found = scores.len() - before;
        if found * lines.len() != before || (found == 0 && !self.scores.is_empty()) {
            let problem =
                format!("this row has {found} scores; all need the same number, and at least one");
            return Err(Error::file(name, row.line, problem));
        }
        if let Some(column) = &self.weight {
            let weight = number(row.get(column), "weight");
            weights.push(weight.map_err(|error| blame(column, error))?);
        }
        if let Some(id) = self.id.as_ref().map(|column| row.get(column).key()) {
            if let (Some(repeats), Some(id)) = (&mut self.repeats, &id) {
                repeats.push(id, row.line)?;
            }
            ids.extend(self.keeps_ids.then(|| id.unwrap_or_default().into_owned()));
        }
        groups.extend(self.group.as_ref().map(|column| key(row.get(column))));
        lines.push(row.line);
        Ok(())
    }

    fn finish(self, multilabel: bool, had_choice: bool, gold_rows: Option<usize>) -> Result<Table> {
        let mut table = self.table;
        if table.lines.is_empty() {
            return Err(Error::file(table.name, None, "the file has no rows to score"));
        }
        table.may_have_header = self.is_lines;
        let mut taken = Vec::new();
        let targets = [(&mut table.gold, "gold labels"), (&mut table.predicted, "predictions")];
        for (side, (target, what)) in self.sides.into_iter().zip(targets) {
            let Some((column, mut reader)) = side else { continue };
            if self.is_lines
                && let Some(header) = reader.drop_header(&[GOLD, PREDICTED, EITHER], gold_rows)
            {
                table.lines.remove(0);
                table.may_have_header = false;
                taken.push(format!("the first line, {}, as a header", quoted(&header)));
            } else if had_choice {
                taken.push(format!("{what} from {}", quoted(column.name())));
            }
            if let Some((row, error)) = reader.fault() {
                return Err(Error::file(table.name, table.lines[row], error));
            }
            *target = Some(match multilabel {
                true => Labels::Sets(Cow::Owned(reader.lists.into_sets())),
                false => Labels::Column(Cow::Owned(reader.lists.items)),
            });
        }
        if !taken.is_empty() {
            table.notes.push(format!("{}: took {}.", table.name, taken.join(" and ")));
        }
        Ok(table)
    }
}

fn is_blank(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if text.trim_start().is_empty())
}
