//! From the cells of one record to its hypothesis, references, id and the like.

use std::borrow::Cow;

use textgauge_core::message::choice;
use textgauge_core::{Error, Result, message};

use super::Source;
use crate::chat::{assistant_text, is_conversation, message_text};
use crate::corpus::harness;
use crate::corpus::names::{HARNESS, LISTS};
use crate::corpus::part::{Entry, Part, Sample, Span};
use crate::corpus::values::{after_thinking, listed_samples, sample_text, single_text};
use crate::fields::unnumbered;
use crate::printed::spelled_list;
use crate::{Cell, Column, Row, quoted};

impl Source {
    /// Stores the texts of the current record in `part`.
    #[inline]
    pub(super) fn read_entry(&mut self, line: u64, part: &mut Part) -> Result<Entry> {
        if self.records.fields().len() > self.known_fields {
            self.consider_new_fields();
        }
        let row = self.records.row(line);
        let first = part.numbers.len();
        let has_scores =
            self.columns.external.read(row, self.records.origin(), &mut part.numbers)?;
        let numbers = first..part.numbers.len();
        let mut stripped = false;
        let mut store = |part: &mut Part, text: Option<Cow<str>>| {
            // A record that lacks a score from outside is left out as one without a hypothesis is.
            let Some(text) = text.filter(|_| has_scores) else { return Span::NONE };
            let answer = if self.strip_think { after_thinking(&text) } else { None };
            stripped |= answer.is_some();
            part.store(answer.unwrap_or(&text))
        };
        let first_sample = part.samples.len();
        for text in self.samples(row)? {
            let text = store(part, text);
            part.samples.push(Sample { line, text });
        }
        let samples = first_sample..part.samples.len();
        let hypothesis = match &part.samples[first_sample..] {
            [] => store(part, self.hypothesis(row)?),
            listed => Sample::first_text(listed),
        };
        self.stripped += usize::from(stripped);
        let first = part.references.len();
        for column in &self.columns.references {
            self.read_references(row, column, part)?;
        }
        if self.columns.references.len() > 1 && self.records.format().is_table() {
            drop_blank_cells(part, first);
        }
        let id = self.id(row).map_or(Span::NONE, |id| part.store(&id));
        let [group, cluster] = self.columns.memberships.of(row, self.records.origin())?;
        let group = group.map_or(Span::NONE, |group| part.store(&group));
        let cluster = cluster.map_or(Span::NONE, |cluster| part.store(&cluster));
        let recording = self.columns.recording.as_ref().and_then(|column| row.get(column).key());
        let recording = recording.map_or(Span::NONE, |name| part.store(&name));
        let input = self.input(row)?.map_or(Span::NONE, |text| part.store(&text));
        let references = first..part.references.len();
        Ok(Entry {
            line,
            id,
            group,
            cluster,
            recording,
            hypothesis,
            samples,
            input,
            references,
            numbers,
        })
    }

    /// The source or the prompt. A prompt is only shown, so one that is no text is no fault.
    #[inline]
    fn input<'a>(&self, row: Row<'a>) -> Result<Option<Cow<'a, str>>> {
        if let Some(column) = &self.columns.source {
            return single_text(row.get(column))
                .map_err(|cell| self.not_text(row.line, column, cell));
        }
        Ok(self.columns.prompt.as_ref().and_then(|column| single_text(row.get(column)).ok()?))
    }

    #[inline]
    fn hypothesis<'a>(&self, row: Row<'a>) -> Result<Option<Cow<'a, str>>> {
        let Some(column) = &self.columns.hypothesis else { return Ok(None) };
        match single_text(row.get(column)) {
            Ok(None) if self.columns.are_hypotheses_only_shown => Ok(Some("".into())),
            Ok(text) => Ok(text),
            Err(parts) if self.columns.is_message => Ok(message_text(parts).map(Cow::Owned)),
            Err(cell) => {
                let is_chat = is_conversation(cell) || cell.get("role").is_some();
                let text = is_chat.then(|| assistant_text(cell)).flatten();
                text.or_else(|| self.columns.are_hypotheses_only_shown.then(String::new))
                    .map(|text| Some(text.into()))
                    .ok_or_else(|| self.not_text(row.line, column, cell))
            }
        }
    }

    /// The samples that the record lists; none if it has just a hypothesis.
    #[inline]
    fn samples<'a>(&self, row: Row<'a>) -> Result<Vec<Option<Cow<'a, str>>>> {
        let Some(column) = &self.columns.samples else { return Ok(Vec::new()) };
        let cell = row.get(column);
        // A table can only spell a list, and a single answer may look like one.
        if let Cell::Text(text) = cell
            && self.records.format().is_table()
            && self.records.file.fields.normalized[column.field].ends_with('s')
        {
            let texts = spelled_list(text).into_iter().flatten();
            return Ok(texts.map(|text| Some(text.into())).collect());
        }
        let text = |sample| sample_text(sample).map_err(|it| self.not_text(row.line, column, it));
        listed_samples(cell).into_iter().flatten().map(text).collect()
    }

    /// The record's id, which in each run after the first also names that run.
    #[inline]
    fn id<'a>(&self, row: Row<'a>) -> Option<Cow<'a, str>> {
        let id = row.get(self.columns.id.as_ref()?).key()?;
        let Some(column) = &self.columns.run else { return Some(id) };
        Some(match row.get(column).key().filter(|run| run != "1") {
            Some(run) => format!("{id} ({} {run})", column.name()).into(),
            None => id,
        })
    }

    #[inline]
    fn read_references(&self, row: Row, column: &Column, part: &mut Part) -> Result<()> {
        let cells = match row.get(column) {
            Cell::List(items) => items.as_slice(),
            Cell::Text(text) => {
                self.add_references_in_text(row, column, text, part);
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

    #[inline]
    fn add_references_in_text(&self, row: Row, column: &Column, text: &str, part: &mut Part) {
        if self.takes_final_answers {
            return part.add_reference(harness::final_answer(text).unwrap_or(text));
        }
        if !text.starts_with('[') {
            return part.add_reference(text);
        }
        let is_harness = self.columns.tool.is_some_and(|tool| tool.name == HARNESS);
        let listed = (is_harness || self.may_spell_list(row, column)).then(|| spelled_list(text));
        let listed = listed.flatten();
        listed.iter().flatten().for_each(|text| part.add_reference(text));
        // The harness prints a list of right answers just as it does an answer that is a list.
        if is_harness || listed.is_none() {
            part.add_reference(text);
        }
    }

    /// A table's cell that spells a list is one, unless the hypothesis shows that answers look so.
    fn may_spell_list(&self, row: Row, column: &Column) -> bool {
        let is_plural = LISTS.contains(&self.records.file.fields.normalized[column.field].as_str());
        let is_prose = matches!(self.hypothesis(row), Ok(Some(text)) if !text.contains('['));
        self.records.format().is_table() && (is_plural || is_prose)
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
        let option = if self.columns.hypothesis.as_ref() == Some(column) {
            "hyp_field"
        } else if self.columns.source.as_ref() == Some(column) {
            "source_field"
        } else {
            "ref_field"
        };
        let path = |step: &str| choice(option, format!("{}.{step}", column.name()));
        let remedy = match cell {
            Cell::Object(members) => {
                let text = members
                    .iter()
                    .find(|(_, member)| matches!(member, Cell::Text(_) | Cell::List(_)));
                let example = path(text.map_or("text", |(name, _)| name));
                message!("name the text inside it, as in {}", example)
            }
            _ => message!(
                "join tokens or sentences into one text; only if each item is a whole answer, \
                 choose one with {}",
                path("0")
            ),
        };
        let (name, kind) = (quoted(column.name()), cell.kind());
        self.records.error(line, message!("{name} holds {kind} where a text belongs; {}", remedy))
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
