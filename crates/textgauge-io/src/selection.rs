//! Copies some records of a file as they stand.

use std::path::Path;

use textgauge_core::message::switch;
use textgauge_core::{Result, message};

use crate::{Format, Lines, TextChunk, TextFile};

/// Gives the lines of those records of a [`TextFile`] that are kept, and of any header.
pub struct Selection {
    /// The file once more, if a record has more in it than its text.
    original: Option<Lines>,
    /// The line on which the latest record starts; 0 before the first.
    latest: u64,
    /// Whether the latest record is kept. So is a header before the first.
    keeping: bool,
}

impl Selection {
    /// Starts on `file`, which was opened from `path` with this `encoding`.
    ///
    /// # Errors
    /// If its records cannot be copied line by line.
    pub fn of(file: &TextFile, path: &Path, encoding: Option<&str>) -> Result<Self> {
        let original = match file.records().format() {
            Format::Lines => None,
            Format::Jsonl | Format::Csv | Format::Tsv | Format::Kaldi | Format::Trn
                if file.records().size_hint_bytes().is_some() =>
            {
                Some(Lines::open(path, encoding)?)
            }
            _ => {
                let problem = message!(
                    "only plain lines, and JSON Lines or tables in a text file on disk, can be \
                     filtered; {} gives the scores to select by",
                    switch("per_segment")
                );
                return Err(file.records().error(None, problem));
            }
        };
        Ok(Self { original, latest: 0, keeping: true })
    }

    /// The next lines, given whether each text of `chunk` is `kept`. A record's lines may come only
    /// with the next chunk, which shows where it ends.
    ///
    /// # Errors
    /// If records share a line.
    pub fn take(&mut self, chunk: &TextChunk, kept: &[bool]) -> Result<String> {
        let mut lines = String::new();
        for (at, &keep) in kept.iter().enumerate() {
            self.copy_up_to(chunk.line(at), &mut lines)?;
            self.keeping = keep;
            if keep && self.original.is_none() {
                lines.extend([chunk.text(at), "\n"]);
            }
        }
        Ok(lines)
    }

    /// The lines of the last record.
    ///
    /// # Errors
    /// If the file cannot be read.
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
        for _ in std::mem::replace(&mut self.latest, line).max(1)..line {
            let Some(next) = original.next_line()? else { break };
            if self.keeping {
                into.extend([next.text, "\n"]);
            }
        }
        Ok(())
    }
}
