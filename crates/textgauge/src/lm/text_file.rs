//! The texts of a file, for training and for scoring.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Control, NgramModel, Summary, TrainConfig};
use crate::io::{Cell, Column, Format, Line, ReadOptions, Records, Row, Wanted};
use crate::{CHUNK_BYTES, Error, Evaluation, Result};

/// The lines of a file, or one field of its records, as an iterator over [`TextChunk`]s.
pub struct TextFile {
    records: Records,
    name: Arc<str>,
    text: Column,
    labels: Labels,
    /// How many texts have been read.
    count: usize,
}

/// Some texts of a [`TextFile`].
pub struct TextChunk {
    file: Arc<str>,
    joined: String,
    /// Where each text lies in `joined`, and its line in the file.
    spans: Vec<(Range<usize>, u64)>,
    labels: Vec<Label>,
    /// How many texts came before these.
    start: usize,
    /// How much of the file had been read at the chunk's end.
    pub bytes_read: u64,
}

/// The columns that give records their ids and groups.
pub(super) struct Labels {
    id: Option<Column>,
    group: Option<Column>,
}

pub(super) struct Label {
    pub(super) id: Option<String>,
    pub(super) group: Option<String>,
}

impl Labels {
    pub(super) fn find(records: &mut Records, options: &ReadOptions) -> Result<Self> {
        let wanted = |what, flag, given| Wanted { what, flag, given, usual: &[] };
        let id = records.find(&wanted("id", "--id-field", options.id_field.as_deref()))?;
        let group = records.find(&wanted("group", "--group-by", options.group_field.as_deref()))?;
        Ok(Self { id: id.or_else(|| records.key_column()), group })
    }

    pub(super) fn of(&self, row: &Row) -> Label {
        let text = |column: &Column| row.get(column).text().unwrap_or_default().into_owned();
        Label { id: self.id.as_ref().map(text), group: self.group.as_ref().map(text) }
    }
}

impl TextFile {
    /// Opens `path`, or standard input for `-`. `field` names the text of a file of records.
    pub fn open(path: &Path, field: Option<&str>, options: &ReadOptions) -> Result<Self> {
        let usual: &[&[&str]] = &[&["text"], &["sentence", "content", "document", "文本"]];
        let text = Wanted { what: "text", flag: "--text-field", given: field, usual };
        let mut records = Records::open(path, options, &[text])?;
        if let (Some(field), Format::Lines) = (field, records.format()) {
            let problem = format!(
                "--text-field names {field}, but the file is read as plain lines; add --format"
            );
            return Err(records.error(None, problem));
        }
        let (text, labels) = (records.require(&text)?, Labels::find(&mut records, options)?);
        Ok(Self { name: records.name().into(), records, text, labels, count: 0 })
    }

    /// The file's name, format and size.
    pub fn records(&self) -> &Records {
        &self.records
    }

    fn read(&mut self) -> Result<TextChunk> {
        let mut chunk = TextChunk {
            file: self.name.clone(),
            joined: String::new(),
            spans: Vec::new(),
            labels: Vec::new(),
            start: self.count,
            bytes_read: 0,
        };
        match self.records.format() {
            Format::Lines => self.read_lines(&mut chunk)?,
            _ => self.read_records(&mut chunk)?,
        }
        self.count += chunk.spans.len();
        Ok(TextChunk { bytes_read: self.records.bytes_read(), ..chunk })
    }

    fn read_lines(&mut self, chunk: &mut TextChunk) -> Result<()> {
        let Some(block) = self.records.next_block(CHUNK_BYTES)? else { return Ok(()) };
        let span = |line: Line| {
            let start = line.text.as_ptr().addr() - block.text.as_ptr().addr();
            (start..start + line.text.len(), line.number)
        };
        chunk.spans.extend(block.lines().map(span));
        chunk.joined = block.text;
        Ok(())
    }

    fn read_records(&mut self, chunk: &mut TextChunk) -> Result<()> {
        while chunk.joined.len() + chunk.spans.len() < CHUNK_BYTES {
            let Some(row) = self.records.next_row()? else { break };
            let (cell, start) = (row.get(&self.text), chunk.joined.len());
            let Some(text) = cell.text() else {
                let kind = if *cell == Cell::Null { "missing" } else { cell.kind() };
                let problem = format!("the text in {} is {kind}", self.text.name());
                return Err(Error::file(&self.name, row.line, problem));
            };
            chunk.joined.push_str(&text);
            chunk.spans.push((start..chunk.joined.len(), row.line));
            chunk.labels.push(self.labels.of(&row));
        }
        Ok(())
    }
}

impl Iterator for TextFile {
    type Item = Result<TextChunk>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().map(|chunk| Some(chunk).filter(|chunk| !chunk.spans.is_empty())).transpose()
    }
}

impl TextChunk {
    /// The texts.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.spans.len()).map(|at| self.text(at))
    }

    /// The text at position `at` of the chunk.
    pub fn text(&self, at: usize) -> &str {
        &self.joined[self.spans[at].0.clone()]
    }

    /// The line on which that text's record starts.
    pub fn line(&self, at: usize) -> u64 {
        self.spans[at].1
    }

    /// Its id if the file has ids, and else its number from 1.
    pub fn id(&self, at: usize) -> String {
        let id = self.labels.get(at).and_then(|label| label.id.clone());
        id.unwrap_or_else(|| (self.start + at + 1).to_string())
    }

    /// Appends the texts' ids and groups to those of `evaluation`.
    pub fn label(&self, evaluation: &mut Evaluation) {
        evaluation.ids.extend((0..self.spans.len()).map(|at| self.id(at)));
        evaluation.groups.extend(self.labels.iter().filter_map(|label| label.group.clone()));
    }

    /// Names the file in an error about these texts, and the line if it blames one of them.
    pub fn locate(&self, error: Error) -> Error {
        match error {
            Error::Segment { index, cause } => Error::file(&self.file, self.line(index), cause),
            Error::Input(problem) => Error::file(&self.file, None, problem),
            other => other,
        }
    }
}

/// Trains a model on the texts of all `files`, which are read into memory.
pub fn train_on_files(
    files: impl IntoIterator<Item = Result<TextFile>>,
    config: &TrainConfig,
    control: Control,
) -> Result<(NgramModel, Summary)> {
    config.check()?;
    let (mut chunks, mut names) = (Vec::new(), Vec::new());
    for file in files {
        let file = file?;
        names.push(file.name.clone());
        for chunk in file {
            chunks.push(chunk?);
            (control.poll)()?;
        }
    }
    let texts: Vec<_> = chunks.iter().flat_map(TextChunk::texts).collect();
    config.train(&texts, control).map_err(|error| match error {
        Error::Input(problem) => Error::file(names.join(", "), None, problem),
        other => other,
    })
}
