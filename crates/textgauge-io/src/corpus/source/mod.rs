//! One file, read into entries.

mod record;

use std::path::Path;

use textgauge_core::message::choice;
use textgauge_core::{Error, Message, Result, message};

use super::columns::{Columns, Role, wanted};
use super::harness;
use super::names::{HARNESS, PROBLEM_ID, SHARED_ID};
use super::part::{Entry, Part, Queue, Span};
use super::totals::Totals;
use crate::slices::{Slice, Slicer};
use crate::{Cell, Column, Format, ReadOptions, Records, Row, quoted};

pub(super) fn several_answers() -> Message {
    message!(
        "each choice of a completion is read as the answer to a prompt of its own; if they are \
         samples for one prompt, add {}",
        choice("hyp_field", "choices.0.text")
    )
}

pub(super) struct Source {
    pub(super) records: Records,
    pub(super) columns: Columns,
    strip_think: bool,
    /// Whether the metrics take samples, and the user has not said to ignore ids.
    gathers_samples: bool,
    /// Whether the user has named the field of the ids.
    has_named_ids: bool,
    /// How many hypotheses have lost their reasoning.
    pub(super) stripped: usize,
    /// How many fields have been looked at for references.
    known_fields: usize,
    pub(super) has_named_format: bool,
    totals: Option<Totals>,
    /// Rows that may prove to be totals, or the further answers of one record.
    waiting: Queue,
    /// Whether a record has answered several prompts.
    pub(super) has_several_answers: bool,
    /// Whether each reference is only the final answer of a worked solution.
    takes_final_answers: bool,
}

/// What reading has shown that bears on later records, or on the notes.
#[derive(PartialEq)]
struct Findings {
    fields: usize,
    totals: usize,
    has_several_answers: bool,
}

impl Source {
    pub(super) fn open(path: &Path, role: Role, options: &ReadOptions) -> Result<Self> {
        let mut records = Records::open(path, options, &wanted(options, role))?;
        let has_no_line = records.format() == Format::Lines && records.file.first_line.is_none();
        if has_no_line || records.fields().is_empty() {
            records.next_row()?;
            return Err(no_segments(&records));
        }
        let columns = Columns::choose(&mut records, role, options)?;
        let lacks_references = role == Role::Both && columns.references.is_empty();
        let role = if lacks_references { Role::Hypotheses } else { role };
        let is_table = records.format().is_table() && columns.system.is_none();
        let totals = is_table.then(|| Totals::new(&mut records, role, options.missing));
        let takes_final_answers = columns.tool.is_some_and(|tool| tool.name == HARNESS)
            && harness::examine(&records, &columns, options)? == harness::Targets::Solutions;
        Ok(Self {
            known_fields: records.fields().len(),
            records,
            columns,
            strip_think: options.strip_think,
            gathers_samples: options.with_samples && !options.by_position,
            has_named_ids: options.id_field.is_some(),
            stripped: 0,
            has_named_format: options.format.is_some(),
            totals,
            waiting: Queue::default(),
            has_several_answers: false,
            takes_final_answers,
        })
    }

    /// Adds the next segment to `part`, and returns its line.
    #[inline]
    pub(super) fn read(&mut self, part: &mut Part) -> Result<Option<u64>> {
        if let Some(line) = self.waiting.release(part) {
            return Ok(Some(line));
        }
        while let Some(line) = self.records.file.advance()? {
            let entry = self.read_entry(line, part)?;
            let row = self.records.row(line);
            let may_be_total = |totals: &Totals| totals.may_be(row, part, &entry, &self.columns);
            if self.totals.as_ref().is_some_and(may_be_total) {
                self.waiting.part.copy(part, &entry);
                continue;
            }
            self.check_length(row, &entry)?;
            if self.columns.answers.is_some() && self.queue_answers(part, &entry) {
                return Ok(self.waiting.release(part));
            }
            if !self.waiting.is_empty() {
                self.waiting.part.copy(part, &entry);
                return Ok(self.waiting.release(part));
            }
            part.entries.push(entry);
            return Ok(Some(line));
        }
        if let Some(totals) = &mut self.totals {
            totals.leave_out(&std::mem::take(&mut self.waiting).part.entries, &self.records)?;
        }
        Ok(None)
    }

    /// What cuts the file from the next segment on, if it can be cut there.
    pub(super) fn slicer(&mut self) -> Option<Slicer> {
        self.waiting.is_empty().then(|| self.records.file.slicer())?
    }

    /// A copy that reads slices, and has counted nothing.
    pub(super) fn for_slices(&self) -> Option<Self> {
        Some(Self {
            records: self.records.for_slices()?,
            columns: self.columns.clone(),
            totals: self.totals.clone(),
            waiting: Queue::default(),
            stripped: 0,
            ..*self
        })
    }

    /// Adds the segments in `slice` to `part`. It gives nothing if a record is faulty or cut, or if
    /// the slice holds something that the reader of the whole file has to know of.
    pub(super) fn read_slice(&mut self, slice: &Slice, part: &mut Part) -> Option<()> {
        let before = self.findings();
        self.records.file.window()?.show(slice)?;
        while self.read(part).ok()?.is_some() {}
        (self.findings() == before).then_some(())
    }

    fn findings(&self) -> Findings {
        Findings {
            fields: self.known_fields,
            totals: self.totals.as_ref().map_or(0, |totals| totals.left_out),
            has_several_answers: self.has_several_answers,
        }
    }

    /// Makes a segment of each answer in the record of `entry`, if it has several.
    fn queue_answers(&mut self, part: &Part, entry: &Entry) -> bool {
        let row = self.records.row(entry.line);
        let Some(Cell::List(answers)) = self.columns.answers.as_ref().map(|it| row.get(it)) else {
            return false;
        };
        if answers.len() < 2 {
            return false;
        }
        let mut answers: Vec<_> = answers.iter().collect();
        answers
            .sort_by_key(|answer| answer.get("index").and_then(Cell::number).map(|it| it as u64));
        let queue = &mut self.waiting.part;
        for (index, answer) in answers.into_iter().enumerate() {
            let mut store = |text: Option<&str>| text.map_or(Span::NONE, |text| queue.store(text));
            let id =
                store(part.get(entry.id).map(|id| format!("{id} (choice {index})")).as_deref());
            let group = store(part.get(entry.group));
            let cluster = store(part.get(entry.cluster));
            let recording = store(part.get(entry.recording));
            let hypothesis = store(answer.get("text").and_then(Cell::text).as_deref());
            let input = store(part.get(entry.input));
            let line = entry.line;
            queue.entries.push(Entry {
                line,
                id,
                group,
                cluster,
                recording,
                hypothesis,
                samples: 0..0,
                input,
                references: 0..0,
                numbers: 0..0,
            });
        }
        self.has_several_answers = true;
        true
    }

    /// What was read in an unusual way, or left out.
    pub(super) fn notes(&self) -> impl Iterator<Item = Message> {
        let final_answers = message!(
            "each reference is the answer after \"####\" in its worked solution; {} takes all of \
             it",
            choice("ref_field", "target")
        );
        let notes = [
            self.totals.as_ref().and_then(Totals::note).map(Message::from),
            self.has_several_answers.then(several_answers),
            self.takes_final_answers.then_some(final_answers),
        ];
        let of_reader = self.records.file.notes.iter().map(Message::from);
        notes
            .into_iter()
            .flatten()
            .chain(of_reader)
            .map(|note| message!("{}: {}", self.records.name(), note))
    }

    /// Whether the input comes through a pipe, and so may never end.
    pub(super) fn is_pipe(&self) -> bool {
        self.records.size_hint_bytes().is_none()
    }

    /// A row of CSV that ends early is broken, which `--missing` must not hide.
    #[inline]
    fn check_length(&self, row: Row, entry: &Entry) -> Result<()> {
        if !self.records.file.fields.is_short {
            return Ok(());
        }
        // One of several references may be left off.
        let references = self.columns.references.iter().filter(|_| entry.references.is_empty());
        let mut needed = self.columns.hypothesis.iter().chain(references);
        let Some(column) = needed.find(|column| *row.get(column) == Cell::Null) else {
            return Ok(());
        };
        let problem = format!(
            "the row ends before its cell for {}; a text that holds a line break must be in quotes",
            quoted(column.name())
        );
        Err(self.records.error(row.line, problem))
    }

    /// Whether these are references that repeat their ids, and may cover more than was answered.
    pub(super) fn is_annotations(&self) -> bool {
        self.columns.holds_only_references()
            && self.columns.tool.is_some_and(|tool| tool.annotations)
    }

    /// Whether this is a test set of WMT. Its order is the one that counts, whatever its ids, and
    /// the segments that nobody translated are not meant to be scored.
    pub(super) fn is_test_set(&self) -> bool {
        self.records.format() == Format::Wmt
    }

    /// Whether these are the results of a server's batch, which keeps no order.
    pub(super) fn is_batch(&self) -> bool {
        self.columns.tool.is_some_and(|tool| tool.name.ends_with(" batch"))
            && self.columns.id.is_some()
    }

    /// Whether there are ids, and they are not such as several segments may share.
    pub(super) fn has_id_for_each_segment(&self) -> bool {
        self.columns.id.as_ref().is_some_and(|id| {
            let name = self.records.file.fields.normalized[id.field].as_str();
            self.columns.tool.is_some() || !SHARED_ID.contains(&name)
        })
    }

    /// Whether rows with one id may be the samples of one problem. Where the format itself gives the
    /// ids, as Kaldi's does, they are unique.
    pub(super) fn may_have_row_per_sample(&self) -> bool {
        let has_own_ids =
            self.columns.id.as_ref().is_some_and(|id| Some(id.field) != self.records.file.key);
        self.gathers_samples && self.columns.hypothesis.is_some() && has_own_ids
    }

    /// Whether the ids are surely those of problems, and not of something larger such as documents.
    pub(super) fn has_ids_of_problems(&self) -> bool {
        let names = &self.records.file.fields.normalized;
        let is_usual = |id: &Column| PROBLEM_ID.contains(&names[id.field].as_str());
        self.has_named_ids
            || self.has_id_for_each_segment()
            || self.columns.id.as_ref().is_some_and(is_usual)
    }

    /// Whether the ids are the numbers of a data set's rows, whatever order the file has them in.
    pub(super) fn has_row_numbers(&self) -> bool {
        let is_key =
            self.columns.id.as_ref().is_some_and(|id| Some(id.field) == self.records.file.key);
        self.columns.tool.is_some_and(|tool| tool.system.is_some())
            || (is_key && matches!(self.records.format(), Format::Json | Format::Fairseq))
    }
}

pub(super) fn no_segments(records: &Records) -> Error {
    records.error(None, "there are no segments to score")
}
