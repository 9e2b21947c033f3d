//! One file, read into entries.

use std::path::Path;

use textgauge_core::{Error, Result};

use super::columns::{Columns, Role, wanted};
use super::names::LISTS;
use super::part::{Entry, Part, Span};
use super::values::{after_thinking, single_text, spelled_list};
use crate::fields::unnumbered;
use crate::{Cell, Column, Format, Missing, ReadOptions, Records, Row, quoted};

pub(super) struct Source {
    pub(super) records: Records,
    pub(super) columns: Columns,
    strip_think: bool,
    /// How many hypotheses have lost their reasoning.
    pub(super) stripped: usize,
    /// How many fields have been looked at for references.
    known_fields: usize,
    pub(super) has_named_format: bool,
    /// Whether a last row without any text is refused, and the line from which rows have had none.
    refuses_blank_end: bool,
    blank_since: Option<u64>,
}

impl Source {
    pub(super) fn open(path: &Path, role: Role, options: &ReadOptions) -> Result<Self> {
        let mut records = Records::open(path, options, &wanted(options))?;
        let has_no_line = records.format() == Format::Lines && records.file.first_line.is_none();
        if has_no_line || records.fields().is_empty() {
            records.next_row()?;
            return Err(no_segments(&records));
        }
        let columns = Columns::choose(&mut records, role, options)?;
        let holds_both = role == Role::Both && records.format().is_table();
        Ok(Self {
            known_fields: records.fields().len(),
            records,
            columns,
            strip_think: options.strip_think,
            stripped: 0,
            has_named_format: options.format.is_some(),
            refuses_blank_end: holds_both && options.missing != Missing::Empty,
            blank_since: None,
        })
    }

    /// Adds the next record to `part`, and returns its line.
    #[inline]
    pub(super) fn read(&mut self, part: &mut Part) -> Result<Option<u64>> {
        let Some(line) = self.records.file.advance()? else {
            return self.check_end().map(|()| None);
        };
        if self.records.fields().len() > self.known_fields {
            self.consider_new_fields();
        }
        let row = self.records.row(line);
        let mut hypothesis = Span::NONE;
        if let Some(column) = &self.columns.hypothesis
            && let Some(text) =
                single_text(row.get(column)).map_err(|cell| self.not_text(line, column, cell))?
        {
            let answer = if self.strip_think { after_thinking(&text) } else { None };
            self.stripped += usize::from(answer.is_some());
            hypothesis = part.store(answer.unwrap_or(&text));
        }
        let first = part.references.len();
        for column in &self.columns.references {
            self.read_references(row, column, part)?;
        }
        if self.columns.references.len() > 1 && self.records.format().is_table() {
            drop_blank_cells(part, first);
        }
        let lacks_hypothesis = self.columns.hypothesis.is_some() && hypothesis == Span::NONE;
        let lacks_references =
            !self.columns.references.is_empty() && part.references.len() == first;
        if (lacks_hypothesis || lacks_references)
            && let Some(error) = self.short_row(row)
        {
            return Err(error);
        }
        let [id, group] = [&self.columns.id, &self.columns.group].map(|column| {
            let text = column.as_ref().and_then(|column| row.get(column).key());
            text.map_or(Span::NONE, |text| part.store(&text))
        });
        let entry = Entry { line, id, group, hypothesis, references: first..part.references.len() };
        if self.refuses_blank_end {
            let mut texts = part.references(&entry).chain(part.get(hypothesis));
            let is_blank = texts.all(|text| text.trim_start().is_empty());
            self.blank_since = is_blank.then(|| self.blank_since.unwrap_or(line));
        }
        part.entries.push(entry);
        Ok(Some(line))
    }

    /// Under a table's data, people put an average, or number more rows than they fill.
    #[cold]
    fn check_end(&self) -> Result<()> {
        let problem = "from here on the rows have neither a hypothesis nor a reference, as a total \
                       does; remove them, or add --missing empty to score them";
        self.blank_since.map_or(Ok(()), |line| Err(self.records.error(line, problem)))
    }

    #[inline]
    fn read_references(&self, row: Row, column: &Column, part: &mut Part) -> Result<()> {
        let cells = match row.get(column) {
            Cell::List(items) => items.as_slice(),
            Cell::Text(text) => {
                match text.starts_with('[').then(|| self.list_in_cell(column, text)).flatten() {
                    Some(texts) => texts.iter().for_each(|text| part.add_reference(text)),
                    None => part.add_reference(text),
                }
                return Ok(());
            }
            cell => std::slice::from_ref(cell),
        };
        for cell in cells {
            if let Some(text) =
                single_text(cell).map_err(|cell| self.not_text(row.line, column, cell))?
            {
                part.add_reference(&text);
            }
        }
        Ok(())
    }

    /// A cell that spells a list is one, unless the hypothesis shows that answers look like that.
    fn list_in_cell(&self, column: &Column, text: &str) -> Option<Vec<String>> {
        let is_plural = LISTS.contains(&self.records.file.fields.normalized[column.field].as_str());
        let hypothesis =
            self.columns.hypothesis.as_ref().map(|column| self.records.row(0).get(column));
        let is_prose = |cell| matches!(single_text(cell), Ok(Some(text)) if !text.contains('['));
        let is_table = self.records.format().is_table();
        let is_harness = self.columns.tool.is_some_and(|tool| tool.system.is_some());
        let is_list = (is_table && is_plural)
            || ((is_table || is_harness) && hypothesis.is_some_and(is_prose));
        is_list.then(|| spelled_list(text)).flatten()
    }

    /// A row of CSV that ends early is broken, which `--missing` must not hide.
    #[cold]
    fn short_row(&self, row: Row) -> Option<Error> {
        let mut columns = self.columns.hypothesis.iter().chain(&self.columns.references);
        let column = columns.find(|column| *row.get(column) == Cell::Null)?;
        let problem = format!(
            "the row ends before its cell for {}; a text that holds a line break must be in quotes",
            quoted(column.name())
        );
        self.records.file.fields.is_short.then(|| self.records.error(row.line, problem))
    }

    /// A JSON record far down may be the first with a `reference_3`.
    #[cold]
    fn consider_new_fields(&mut self) {
        for field in self.known_fields..self.records.fields().len() {
            let stem = unnumbered(&self.records.file.fields.normalized[field]);
            if self.columns.reference_stem.as_deref() == Some(stem) {
                self.columns.references.push(self.records.whole_field(field));
            } else {
                self.records.file.fields.used[field] = false;
            }
        }
        self.known_fields = self.records.fields().len();
    }

    #[cold]
    fn not_text(&self, line: u64, column: &Column, cell: &Cell) -> Error {
        let is_hypothesis = self.columns.hypothesis.as_ref() == Some(column);
        let flag = if is_hypothesis { "--hyp-field" } else { "--ref-field" };
        let path = |step: &str| quoted(&format!("{}.{step}", column.name()));
        let remedy = match cell {
            Cell::Object(members) => {
                let text = members
                    .iter()
                    .find(|(_, member)| matches!(member, Cell::Text(_) | Cell::List(_)));
                let example = path(text.map_or("text", |(name, _)| name));
                format!("name the text inside it, as in {flag} {example}")
            }
            _ => format!("join tokens into one text, or choose an item with {flag} {}", path("0")),
        };
        let (name, kind) = (quoted(column.name()), cell.kind());
        self.records.error(line, format!("{name} holds {kind} where a text belongs; {remedy}"))
    }

    /// Whether the ids are the numbers of a data set's rows, whatever order the file has them in.
    pub(super) fn has_row_numbers(&self) -> bool {
        let is_key =
            self.columns.id.as_ref().is_some_and(|id| Some(id.field) == self.records.file.key);
        self.columns.tool.is_some_and(|tool| tool.system.is_some())
            || (is_key && matches!(self.records.format(), Format::Json | Format::Fairseq))
    }
}

/// In a table, a blank among several reference columns is a reference that this segment lacks.
fn drop_blank_cells(part: &mut Part, first: usize) {
    let mut kept = first;
    for index in first..part.references.len() {
        if part.get(part.references[index]).is_some_and(|text| !text.trim_start().is_empty()) {
            part.references.swap(kept, index);
            kept += 1;
        }
    }
    part.references.truncate(kept.max(first + 1));
}

pub(super) fn no_segments(records: &Records) -> Error {
    records.error(None, "there are no segments to score")
}
