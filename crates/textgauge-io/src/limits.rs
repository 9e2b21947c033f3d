//! What a reader refuses. docs/limits.md lists these with all the others.

use textgauge_core::{Error, Result};

/// The longest line, row or JSON record, in bytes of UTF-8 after any decompression.
pub const MAX_RECORD_BYTES: usize = textgauge_core::MAX_SEGMENT_BYTES;

/// How many lists and objects may lie inside one another. This is serde_json's own limit.
pub const MAX_NESTING: usize = 127;

/// The most columns in a table, or distinct keys in a file's JSON records.
pub const MAX_FIELDS: usize = 100_000;

/// The largest unpacked workbook or XML file, and the largest Parquet file that comes through a pipe or gzip.
/// These have to be held in memory.
pub const MAX_UNPACKED_BYTES: usize = 1 << 30;

/// The most systems in one file: the filters of a log of lm-evaluation-harness, or those of WMT's
/// XML. That may have as many translators.
pub const MAX_FILTERS: usize = 1000;

/// The most entries of a dictionary.
pub const MAX_WORDS: usize = 1 << 27;

/// The most bytes of blank lines that a reader passes over.
pub const MAX_BLANK_BYTES: usize = 16 << 20;

/// Counts the blank lines that are passed over, so that an endless supply of them is an error.
#[derive(Debug, Default)]
pub struct BlankLines {
    bytes: usize,
}

impl BlankLines {
    /// Whether `line`, of the file called `name`, is blank.
    ///
    /// # Errors
    /// If the blank lines so far are past [`MAX_BLANK_BYTES`].
    pub fn passes(&mut self, line: &str, name: &str) -> Result<bool> {
        if !line.trim_start().is_empty() {
            return Ok(false);
        }
        self.bytes += line.len() + 1;
        if self.bytes > MAX_BLANK_BYTES {
            let limit = MAX_BLANK_BYTES >> 20;
            let problem = format!("the blank lines are past the limit of {limit} MiB; remove them");
            return Err(Error::file(name, None, problem));
        }
        Ok(true)
    }
}

pub(crate) fn record_too_large() -> String {
    format!("the record is past the size limit of {} MiB", MAX_RECORD_BYTES >> 20)
}

pub(crate) fn unpacks_too_large() -> String {
    let limit = MAX_UNPACKED_BYTES >> 20;
    format!("the file is past the limit of {limit} MiB once unpacked; save it as CSV or JSON Lines")
}
