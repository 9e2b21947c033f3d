//! The texts of a file, for training a language model and for scoring under one.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use textgauge_core::message::{choice, option};
use textgauge_core::{CHUNK_BYTES, Error, MAX_SEGMENT_BYTES, Result, message};

use crate::corpus::names;
use crate::fields::is_heading;
use crate::input::Input;
use crate::memberships::{MembershipColumns, Memberships, Selectors};
use crate::{Cell, Clusters, Column, Format, Line, Origin, ReadOptions, Records, Row, Wanted};

/// The usual names of the field of texts, the surest first.
const TEXT_FIELDS: &[&[&str]] =
    &[&["text"], &["sentence", "content", "raw_content", "document", "文本"]];

/// The lines of a file, or one field of its records, as an iterator over [`TextChunk`]s.
pub struct TextFile {
    records: Records,
    origin: Arc<Origin>,
    text: Column,
    labels: Labels,
    /// How many texts have been read.
    count: usize,
    /// Whether the first text is to be refused if it is a column's name.
    suspects_header: bool,
    /// Whether all lines together are one text.
    is_document: bool,
}

/// Some texts of a [`TextFile`].
pub struct TextChunk {
    origin: Arc<Origin>,
    joined: String,
    /// Where each text lies in `joined`, and its line in the file.
    spans: Vec<(Range<usize>, u64)>,
    ids: Vec<String>,
    memberships: Memberships,
    /// How many texts came before these.
    start: usize,
    /// How much of the file had been read at the chunk's end.
    pub bytes_read: u64,
}

/// The columns that give records their ids, groups and clusters.
pub(crate) struct Labels {
    id: Option<Column>,
    pub(crate) memberships: MembershipColumns,
}

impl Labels {
    /// No usual name picks a column that is `scored`.
    pub(crate) fn find(
        records: &mut Records,
        options: &ReadOptions,
        scored: &[&Column],
    ) -> Result<Self> {
        let given = options.id_field.as_deref();
        let id = records.find(&Wanted { what: "id", option: "id_field", given, usual: &[] })?;
        let id = id.or_else(|| records.key_column());
        let selectors = Selectors::of(options)?;
        let memberships = selectors.find(records, id.as_ref(), scored);
        match selectors.unmet(memberships.group.is_some(), memberships.cluster.is_some()) {
            Some(selector) => Err(selector.not_in(records)),
            None => Ok(Self { id, memberships }),
        }
    }

    pub(crate) fn id(&self, row: Row) -> Option<String> {
        Some(row.get(self.id.as_ref()?).text().unwrap_or_default().into_owned())
    }
}

impl TextFile {
    /// Opens `path`, or standard input for `-`. `field` names the text of a file of records.
    ///
    /// # Errors
    /// If the file cannot be opened, or has no field that is clearly the text.
    pub fn open(path: &Path, field: Option<&str>, options: &ReadOptions) -> Result<Self> {
        Self::of_input(path, Input::open(path)?, field, options)
    }

    pub(crate) fn of_input(
        path: &Path,
        input: Input,
        field: Option<&str>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let text = Wanted { what: "text", option: "text_field", given: field, usual: TEXT_FIELDS };
        let mut records = Records::of_input(path, input, options, &[text])?;
        if let (Some(field), Format::Lines) = (field, records.format()) {
            let problem = message!(
                "{} names {field}, but the file is read as plain lines; add {}",
                option("text_field"),
                option("format")
            );
            return Err(records.error(None, problem));
        }
        let may_have_header = records.format() == Format::Lines || records.format().is_table();
        let text = records.require(&text)?;
        Ok(Self {
            origin: records.origin().clone().into(),
            labels: Labels::find(&mut records, options, &[&text])?,
            text,
            count: 0,
            is_document: false,
            suspects_header: may_have_header && options.format.is_none(),
            records,
        })
    }

    /// Opens a file whose lines are one text, with line feeds between them however it was saved.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn open_document(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let encoding = encoding.map(String::from);
        let options =
            ReadOptions { format: Some(Format::Lines), encoding, ..ReadOptions::default() };
        Ok(Self { is_document: true, ..Self::open(path, None, &options)? })
    }

    /// The error for a file that turns out to hold no text.
    pub fn no_text(&self) -> Error {
        self.records.error(None, "there is no text to score")
    }

    /// The file's name, format and size.
    pub fn records(&self) -> &Records {
        &self.records
    }

    fn read(&mut self) -> Result<TextChunk> {
        let mut chunk = TextChunk {
            origin: self.origin.clone(),
            joined: String::new(),
            spans: Vec::new(),
            ids: Vec::new(),
            memberships: Memberships::default(),
            start: self.count,
            bytes_read: 0,
        };
        match self.records.format() {
            _ if self.is_document => self.read_whole(&mut chunk)?,
            Format::Lines => self.read_lines(&mut chunk)?,
            _ => self.read_records(&mut chunk)?,
        }
        if self.suspects_header && self.count == 0 {
            self.refuse_header(&chunk)?;
        }
        self.count += chunk.spans.len();
        Ok(TextChunk { bytes_read: self.records.bytes_read(), ..chunk })
    }

    /// A column that was saved with its header, or a table with a second one, would be scored or
    /// trained on with one text too many.
    fn refuse_header(&self, first: &TextChunk) -> Result<()> {
        const OTHERS: &[&str] =
            &["texts", "sentences", "document", "documents", "prompt", "prompts"];
        let usual = [names::VAGUE, names::HYPOTHESIS, names::REFERENCE, OTHERS];
        let is_column_name = |at| is_heading(first.text(at), &usual);
        // "Sentence 1" above "Sentence 2" is a text like the others.
        if first.spans.len() < 2 || !is_column_name(0) || is_column_name(1) {
            return Ok(());
        }
        let problem = message!(
            "{} seems to be a header; remove it, or add {} to take it as a text",
            crate::quoted(first.text(0)),
            choice("format", self.records.format().name())
        );
        Err(self.records.error(first.line(0), problem))
    }

    fn read_whole(&mut self, chunk: &mut TextChunk) -> Result<()> {
        while let Some(block) = self.records.next_block(CHUNK_BYTES)? {
            chunk.joined.push_str(&block.text.replace("\r\n", "\n").replace('\r', "\n"));
            if chunk.joined.len() > MAX_SEGMENT_BYTES {
                let problem =
                    format!("a document may have at most {} MiB", MAX_SEGMENT_BYTES >> 20);
                return Err(self.records.error(None, problem));
            }
        }
        if !chunk.joined.is_empty() {
            chunk.spans.push((0..chunk.joined.len(), 1));
        }
        Ok(())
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
                return Err(self.origin.error(row.line, problem));
            };
            chunk.joined.push_str(&text);
            chunk.spans.push((start..chunk.joined.len(), row.line));
            chunk.ids.extend(self.labels.id(row));
            self.labels.memberships.push(row, &self.origin, &mut chunk.memberships)?;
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
        self.ids.get(at).cloned().unwrap_or_else(|| (self.start + at + 1).to_string())
    }

    /// The texts' groups, if a field gives them.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.memberships.groups.iter().map(String::as_str)
    }

    /// Their clusters.
    pub fn clusters(&self) -> &Clusters {
        &self.memberships.clusters
    }

    /// Names the file in an error about these texts, and the line if it blames one of them.
    pub fn locate(&self, error: Error) -> Error {
        match error {
            Error::Segment { index, cause } => self.origin.error(self.line(index), cause),
            Error::Input(problem) => self.origin.error(None, problem),
            other => other,
        }
    }
}

/// A whole file as one text, with line feeds between its lines however it was saved.
///
/// # Errors
/// If the file cannot be read or decoded, or is past [`MAX_SEGMENT_BYTES`].
pub fn read_document(path: &Path, encoding: Option<&str>) -> Result<String> {
    let mut file = TextFile::open_document(path, encoding)?;
    Ok(file.next().ok_or_else(|| file.no_text())??.joined)
}
