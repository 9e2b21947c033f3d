//! The labels, scores and weights in one file.

use std::borrow::Cow;
use std::path::Path;

use crate::memberships::{MembershipColumns, Memberships, Selectors};
use crate::{Cell, Column, Format, IdCheck, Origin, Records, Row, quoted};
use textgauge_core::columns::{ColumnKind, Labels, Side};
use textgauge_core::message::switch;
use textgauge_core::{Error, Result, Warning, message, warning};

use super::cells::{LabelReader, Spelling, number, push_scores};
use super::choices::ChoiceLog;
use super::fields::{EITHER, GOLD, Holds, PREDICTED, is_column_name};
use super::header::HeaderSign;
use super::{ColumnFiles, Demand};

/// How the files of one command are read.
pub(super) struct Reading<'a> {
    pub(super) files: &'a ColumnFiles,
    pub(super) demand: &'a Demand<'a>,
}

/// What was read from one file, row by row.
#[derive(Default)]
pub(super) struct Table {
    pub(super) origin: Origin,
    pub(super) gold: Option<Labels<'static>>,
    pub(super) predicted: Option<Labels<'static>>,
    /// The same number of scores for each row.
    pub(super) scores: Vec<f64>,
    pub(super) score_names: Vec<String>,
    /// Each of these is empty if the file has no such field.
    pub(super) weights: Vec<f64>,
    pub(super) ids: Vec<String>,
    pub(super) memberships: Memberships,
    pub(super) lines: Vec<u64>,
    /// How the file was read, for the footnotes.
    pub(super) notes: Vec<String>,
    /// Whether the file has one label a line, and its first line was taken for one.
    may_have_header: bool,
}

impl Table {
    /// A warning if this file and `gold` start with the same line, and it may be a header. If it
    /// very likely is, that is an error.
    pub(super) fn header_doubt(&self, gold: &Self) -> Result<Option<Warning>> {
        let (Some(Labels::Column(ours)), Some(Labels::Column(theirs))) =
            (&self.predicted, &gold.gold)
        else {
            return Ok(None);
        };
        if !self.may_have_header || !gold.may_have_header || ours.label(0) != theirs.label(0) {
            return Ok(None);
        }
        let doubt = format!(
            "{} and {} both start with {}, which no other row has",
            self.origin,
            gold.origin,
            quoted(&ours.label(0).to_string())
        );
        match HeaderSign::of(&[theirs, ours], is_column_name) {
            HeaderSign::None => Ok(None),
            HeaderSign::Weak => Ok(Some(warning!(
                Input,
                "{doubt}; it was scored as a label, so remove that line if it is a header"
            ))),
            HeaderSign::Strong => Err(Error::input(message!(
                "{doubt}; remove that line if it is a header, or add {} to score it",
                switch("text_labels")
            ))),
        }
    }
}

/// A table that is being filled.
struct Filling<'a> {
    table: Table,
    /// Whether the file has one value a line, and so no field names.
    is_lines: bool,
    /// Whether it is a table of cells, in which a header or a total may lie among the rows.
    is_sheet: bool,
    /// Whether the user wants every row's text scored as it is.
    is_verbatim: bool,
    choices: Option<ChoiceLog>,
    /// The gold and the predicted labels.
    sides: [Option<(Column, LabelReader<'a>)>; 2],
    scores: Vec<Column>,
    weight: Option<Column>,
    id: Option<Column>,
    keeps_ids: bool,
    /// For a file that is not paired with another, which would show repeated ids.
    repeats: Option<IdCheck>,
    memberships: MembershipColumns,
}

impl Reading<'_> {
    /// `gold_rows` is the length of the gold file, if that has been read.
    pub(super) fn read(
        &self,
        path: &Path,
        holds: Holds,
        gold_rows: Option<usize>,
    ) -> Result<Table> {
        // Lists of entities and segmented texts are not labels, on either side.
        let has_no_labels = self.demand.has(Side::Gold, ColumnKind::Answers);
        let open = if self.demand.has_label_sets || has_no_labels {
            Records::open_lists
        } else {
            Records::open
        };
        let mut records = open(path, &self.files.options, &self.files.fields.wanted(holds))?;
        let columns = self.files.fields.choose(&mut records, holds, self.demand.takes())?;
        let spelling = self.files.fields.spelling(self.demand.has_label_sets);
        let side = |column: Option<_>, side| {
            let are_answers = self.demand.has(side, ColumnKind::Answers);
            Some((
                column?,
                LabelReader::new(Spelling { are_answers, ..spelling }, side == Side::Gold),
            ))
        };
        let score_names = columns.scores.iter().map(|column| column.name().into()).collect();
        let id = self.files.fields.find_id(&mut records)?;
        let scored: Vec<_> = columns.gold.iter().chain(&columns.predicted).collect();
        let selectors = Selectors::of(&self.files.options)?;
        let memberships = selectors.find(&mut records, id.as_ref(), &scored);
        let mut filling = Filling {
            table: Table { origin: records.origin().clone(), score_names, ..Table::default() },
            is_lines: records.format() == Format::Lines,
            is_sheet: matches!(records.format(), Format::Csv | Format::Tsv | Format::Xlsx),
            is_verbatim: spelling.verbatim || has_no_labels,
            choices: columns.choices,
            sides: [side(columns.gold, Side::Gold), side(columns.predicted, Side::System)],
            scores: columns.scores,
            weight: columns.weight,
            id,
            keeps_ids: self.demand.keeps_ids || self.files.paths().len() > 1,
            repeats: (holds == Holds::Both).then(|| IdCheck::new(records.origin().clone())),
            memberships,
        };

        // Blank lines are no rows at the end of a file, and missing values anywhere else. A set
        // and an answer may well be empty.
        let takes_answers = filling.sides.iter().flatten().any(|(_, it)| it.takes_answers());
        let may_be_blank = self.demand.has_label_sets || takes_answers;
        let bare = records.bare_column().filter(|_| filling.is_lines && !may_be_blank);
        let mut blank_line = None;
        let may_have_total = filling.is_sheet && !filling.is_verbatim;
        let first = records.fields().first().cloned().filter(|_| may_have_total);
        let (first, mut first_total) = (first.and_then(|name| records.column(&name)), None);
        while let Some(row) = records.next_row()? {
            let line = row.line;
            if first.as_ref().is_some_and(|column| row.get(column).says_total()) {
                if filling.has_no_label(row) {
                    let Table { origin, notes, .. } = &mut filling.table;
                    notes.push(format!("{origin}: left out line {line}, a total without labels."));
                    continue;
                }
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
                (self.demand.progress)(records.bytes_read(), records.size_hint_bytes())?;
                // A pipe may never end. One row more than the gold file has may be a header.
                let is_longer = gold_rows.is_some_and(|rows| filling.table.lines.len() > rows + 1);
                if is_longer && records.size_hint_bytes().is_none() {
                    return Err(records.error(None, "it has more rows than the gold file"));
                }
            }
        }
        // Anywhere else, it is an id or a class like any other.
        if first_total.is_some() && first_total.as_ref() == filling.table.lines.last() {
            let problem = message!(
                "the last row looks like a total; remove it, or add {} to score it",
                switch("text_labels")
            );
            return Err(records.error(first_total, problem));
        }
        filling.repeats.as_mut().map_or(Ok(()), |repeats| repeats.finish(false))?;
        filling.finish(self.demand.has_label_sets, records.fields().len() > 1, gold_rows)
    }
}

impl Filling<'_> {
    fn has_no_label(&self, row: Row) -> bool {
        let mut cells = self.sides.iter().flatten().map(|(column, _)| row.get(column));
        self.sides.iter().any(Option::is_some)
            && cells.all(|cell| *cell == Cell::Null || is_blank(cell))
    }

    /// Whether the first row, below the header, names the columns again in other words.
    fn has_second_header(&self) -> bool {
        let columns: Vec<_> = self.sides.iter().flatten().map(|(_, it)| &it.lists.items).collect();
        let sign = || HeaderSign::of(&columns, is_column_name);
        // Alone, a prediction that is unlike the rest may be a model's stray answer.
        let is_named =
            || columns.iter().all(|it| it.label(0).as_text().is_some_and(is_column_name));
        self.is_sheet
            && !self.is_verbatim
            && sign() == HeaderSign::Strong
            && (self.sides[0].is_some() || is_named())
    }

    fn push(&mut self, row: Row) -> Result<()> {
        let Table { origin, scores, weights, ids, memberships, lines, .. } = &mut self.table;
        let blame = |column: &Column, error| match self.is_lines {
            true => origin.error(row.line, error),
            false => origin.error(row.line, message!("field {}: {}", quoted(column.name()), error)),
        };
        for (column, labels) in self.sides.iter_mut().flatten() {
            let choice = match &self.choices {
                Some(log) if log.likelihoods() == column => Some(log.predicted(row)),
                Some(log) if log.target() == Some(column) => Some(log.gold(row)),
                _ => None,
            };
            let pushed = match choice {
                Some(choice) => {
                    choice.and_then(|number| labels.push(&Cell::Integer(number as i64)))
                }
                None => labels.push(row.get(column)),
            };
            pushed.map_err(|error| blame(column, error))?;
        }
        let before = scores.len();
        for column in &self.scores {
            push_scores(row.get(column), scores).map_err(|error| blame(column, error))?;
        }
        let found = scores.len() - before;
        if found * lines.len() != before || (found == 0 && !self.scores.is_empty()) {
            let problem =
                format!("this row has {found} scores; all need the same number, and at least one");
            return Err(origin.error(row.line, problem));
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
        self.memberships.push(row, origin, memberships)?;
        lines.push(row.line);
        Ok(())
    }

    fn finish(self, multilabel: bool, had_choice: bool, gold_rows: Option<usize>) -> Result<Table> {
        let has_second_header = self.has_second_header();
        let mut table = self.table;
        if table.lines.is_empty() {
            return Err(table.origin.error(None, "the file has no rows to score"));
        }
        table.may_have_header = self.is_lines && !self.is_verbatim;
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
            if self.is_lines && reader.takes_answers() {
                table.lines.truncate(reader.drop_blank_end(gold_rows));
            }
            if let Some((row, error)) = reader.fault() {
                return Err(table.origin.error(table.lines[row], error));
            }
            *target = Some(match multilabel {
                true => Labels::Sets(Cow::Owned(reader.lists.into_sets())),
                false => Labels::Column(Cow::Owned(reader.lists.items)),
            });
        }
        if has_second_header {
            let problem = message!(
                "this row looks like a second header; remove it, or add {} to score it",
                switch("text_labels")
            );
            return Err(table.origin.error(table.lines[0], problem));
        }
        if let ([only], None, true) = (&table.score_names[..], &table.predicted, had_choice) {
            taken.push(format!("scores from {}", quoted(only)));
        }
        if !taken.is_empty() {
            table.notes.push(format!("{}: took {}.", table.origin, taken.join(" and ")));
        }
        if self.choices.is_some() {
            let rule = "choices are numbered from 0, and the likeliest is the prediction, as for acc and not acc_norm";
            table.notes.push(format!("{}: {rule}.", table.origin));
        }
        Ok(table)
    }
}

fn is_blank(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if text.trim_start().is_empty())
}
