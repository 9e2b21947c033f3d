//! Copies some records of a file as they stand, or with a score added.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use textgauge_core::message::{option, switch};
use textgauge_core::{Error, Result, message};

use crate::formats::Dialect;
use crate::input::{self, Input};
use crate::{Format, Lines, ReadOptions, TextChunk, TextFile, quoted};

/// A file of texts to select from.
pub struct SelectionSource<'a> {
    path: &'a Path,
    field: Option<&'a str>,
    options: &'a ReadOptions,
    /// All that a pipe held. The file has no name, so it goes however the process ends.
    spool: Option<File>,
}

impl<'a> SelectionSource<'a> {
    /// The file that [`TextFile::open`] would open.
    pub fn new(path: &'a Path, field: Option<&'a str>, options: &'a ReadOptions) -> Self {
        Self { path, field, options, spool: None }
    }

    /// Lets the file be opened more than once. A pipe is copied to a temporary file for that.
    ///
    /// # Errors
    /// If the pipe cannot be read, or there is no room for its copy.
    pub fn repeatable(self) -> Result<Self> {
        if !input::is_stdin(self.path) && self.path.is_file() {
            return Ok(self);
        }
        let name = input::display_name(self.path);
        let mut pipe = input::raw_bytes(self.path).map_err(|cause| Error::io(&name, cause))?;
        let mut copy = || {
            let mut spool = tempfile::tempfile()?;
            io::copy(&mut pipe, &mut spool).map(|_| spool)
        };
        let spool =
            copy().map_err(|cause| Error::io(format!("a temporary copy of {name}"), cause))?;
        Ok(Self { spool: Some(spool), ..self })
    }

    /// The texts, and what copies their records. With a `score_field`, each gains its score.
    ///
    /// # Errors
    /// As [`TextFile::open`], and if the records cannot be copied line by line or take a score.
    pub fn open(&self, score_field: Option<&str>) -> Result<(TextFile, Selection)> {
        let input = match &self.spool {
            None => Input::open(self.path)?,
            Some(spool) => {
                let name = input::display_name(self.path);
                let from_start = || {
                    let mut file = spool.try_clone()?;
                    file.rewind()?;
                    Input::of_bytes(Box::new(file), None, &name)
                };
                from_start().map_err(|cause| Error::io(&name, cause))?
            }
        };
        let [input, copy] = input.fork();
        let file = TextFile::of_input(self.path, input, self.field, self.options)?;
        let original = match file.records().format() {
            Format::Lines => None,
            Format::Jsonl | Format::Csv | Format::Tsv | Format::Kaldi | Format::Trn => {
                Some(Lines::of_input(copy, self.options.encoding.as_deref())?)
            }
            _ => {
                let problem = message!(
                    "only plain lines, JSON Lines and tables in a text file can be filtered; {} \
                     gives the scores to select by",
                    switch("per_segment")
                );
                return Err(file.records().error(None, problem));
            }
        };
        let added = score_field.map(|name| AddedField::to(&file, name)).transpose()?;
        Ok((file, Selection { original, added, latest: 0, verdict: Some(f64::NAN) }))
    }
}

/// Gives the lines of those records of a [`TextFile`] that are kept, and of any header.
pub struct Selection {
    /// The file once more, if a record has more in it than its text.
    original: Option<Lines>,
    added: Option<AddedField>,
    /// The line on which the latest record starts; 0 before the first.
    latest: u64,
    /// The score of the latest record, if it is kept. So is a header before the first.
    verdict: Option<f64>,
}

impl Selection {
    /// The next lines, given for each text of `chunk` its score if it is kept. A record's lines may
    /// come only with the next chunk, which shows where it ends.
    ///
    /// # Errors
    /// If records share a line, or one cannot take a score.
    pub fn take(
        &mut self,
        chunk: &TextChunk,
        verdicts: impl Iterator<Item = Option<f64>>,
    ) -> Result<String> {
        let mut lines = String::new();
        for (at, verdict) in (0..chunk.texts().len()).zip(verdicts) {
            self.copy_up_to(chunk.line(at), &mut lines)?;
            self.verdict = verdict;
            if let (Some(score), None) = (verdict, &self.original) {
                lines.push_str(chunk.text(at));
                if self.added.is_some() {
                    lines.push_str(&format!("\t{score:?}"));
                }
                lines.push('\n');
            }
        }
        Ok(lines)
    }

    /// The lines of the last record.
    ///
    /// # Errors
    /// If the file cannot be read, or the record cannot take a score.
    pub fn finish(mut self) -> Result<String> {
        let mut lines = String::new();
        self.copy_up_to(u64::MAX, &mut lines)?;
        Ok(lines)
    }

    /// Passes the lines before `line`, which belong to the latest record.
    fn copy_up_to(&mut self, line: u64, into: &mut String) -> Result<()> {
        let Some(original) = &mut self.original else { return Ok(()) };
        if line == self.latest {
            return Err(original.error(line, "records that share a line cannot be filtered"));
        }
        let first_line = std::mem::replace(&mut self.latest, line);
        let start = into.len();
        for _ in first_line.max(1)..line {
            let Some(next) = original.next_line()? else { break };
            if self.verdict.is_some() {
                into.extend([next.text, "\n"]);
            }
        }
        let (Some(added), Some(score)) = (&self.added, self.verdict) else { return Ok(()) };
        let record = &into[start..];
        let insertion = match first_line {
            0 => added.in_header(record),
            _ => Some(added.in_record(record, score).ok_or_else(|| {
                original.error(first_line, "the record is no JSON object, so it takes no score")
            })?),
        };
        if let Some((at, text)) = insertion {
            into.insert_str(start + at, &text);
        }
        Ok(())
    }
}

/// The field that is added to each record, after the others.
struct AddedField {
    name: String,
    /// That of a table. Any other records are JSON.
    dialect: Option<Dialect>,
}

impl AddedField {
    fn to(file: &TextFile, name: &str) -> Result<Self> {
        let records = file.records();
        let problem = if matches!(records.format(), Format::Kaldi | Format::Trn) {
            message!(
                "a score would become part of the text in the format {}",
                records.format().name()
            )
        } else if records.format() != Format::Lines && records.fields().iter().any(|it| it == name)
        {
            message!(
                "the records already have the field {}; name another with {}",
                quoted(name),
                option("score_field")
            )
        } else {
            return Ok(Self { name: name.into(), dialect: records.file.dialect });
        };
        Err(records.error(None, problem))
    }

    /// Where in the `lines` before the first record to insert what, if they hold a header.
    fn in_header(&self, lines: &str) -> Option<(usize, String)> {
        self.dialect?.added_cell(lines, &self.name)
    }

    /// Where in the `lines` of a record to insert what, if it can take a field.
    fn in_record(&self, lines: &str, score: f64) -> Option<(usize, String)> {
        if let Some(dialect) = self.dialect {
            return dialect.added_cell(lines, &format!("{score:?}"));
        }
        let members = lines.trim_end().strip_suffix('}')?.trim_end();
        let comma = if members.ends_with(',') { "" } else { "," };
        let (name, score) = (serde_json::json!(self.name), serde_json::json!(score));
        Some((members.len(), format!("{comma} {name}: {score}")))
    }
}
