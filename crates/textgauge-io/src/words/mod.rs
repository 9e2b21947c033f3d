//! Dictionaries: words or phrases with their counts, from a list or a table.

mod comments;
mod list;
mod table;

use std::path::Path;

use textgauge_core::{Error, Result, Warning, checkpoint};

use crate::{Format, Line, MAX_UNPACKED_BYTES, MAX_WORDS, ReadOptions};

const NO_ENTRY: &str = "the dictionary has no entry";

const COUNT_NAMES: &[&str] = &["count", "counts", "freq", "frequency", "词频", "频次", "次数"];

/// How to read a dictionary.
#[derive(Clone, Debug, Default)]
pub struct WordOptions {
    /// The column of a table that holds the entries.
    pub entry_field: Option<String>,
    /// The column of a table that holds the counts.
    pub count_field: Option<String>,
    /// The entries have no counts, so a number at the end of a line belongs to the entry.
    pub no_counts: bool,
    /// The format, the encoding, the sheet, and whether a table lacks a header.
    pub file: ReadOptions,
    #[doc(hidden)]
    pub _extensible: textgauge_core::Extensible,
}

/// A dictionary as its file has it.
#[derive(Clone, Debug, Default)]
pub struct Words {
    /// Each entry with its count, which is 1 if the file has none. An entry may be repeated.
    pub entries: Vec<(String, u64)>,
    /// How the file was read, and what in it is no entry.
    pub notes: Vec<String>,
    /// Where it could also be read in another way.
    pub warnings: Vec<Warning>,
}

impl Words {
    /// Reads `path`, or standard input for `-`: a table, or one entry a line.
    ///
    /// # Errors
    /// If the file cannot be read, has no entry or too many, or an entry or a count is malformed.
    pub fn read(path: &Path, options: &WordOptions) -> Result<Self> {
        let names_columns = options.entry_field.is_some() || options.count_field.is_some();
        let format = match options.file.format.or(Format::of_path(path)) {
            None if names_columns => Format::Csv,
            Some(format @ (Format::Csv | Format::Tsv | Format::Xlsx | Format::Parquet)) => format,
            _ => return list::read(path, options),
        };
        let mut options = options.clone();
        options.file.format = Some(format);
        table::read(path, &options)
    }

    /// Reads the `lines` of a file that is called `name` in messages, as [`read`](Self::read) would.
    ///
    /// # Errors
    /// If there is no entry or too many, or an entry or a count is malformed.
    pub fn from_lines<'a>(name: &str, lines: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let numbered = (1..).zip(lines).map(|(number, text)| Line { number, text });
        list::parse(&name.into(), numbered, true)
    }

    /// Whether most of `lines` end in what a file's lines would have for a count.
    pub fn seem_counted(lines: &[&str]) -> bool {
        let lines: Vec<_> =
            lines.iter().map(|text| Line { number: 0, text: text.trim() }).collect();
        list::usual_separator(&lines).is_some()
    }

    /// The entries, borrowed.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.entries.iter().map(|(text, count)| (text.as_str(), *count))
    }
}

/// How much of a dictionary has been read. A small gzipped file can unpack to any size.
#[derive(Default)]
struct Size {
    entries: usize,
    bytes: usize,
}

impl Size {
    fn add(&mut self, entry: &str) -> Result<()> {
        self.entries += 1;
        self.bytes += entry.len();
        if self.entries.is_multiple_of(1 << 14) {
            checkpoint();
        }
        Error::check_limit("the number of entries in a dictionary", self.entries, MAX_WORDS)?;
        Error::check_limit("the size of a dictionary in bytes", self.bytes, MAX_UNPACKED_BYTES)
    }
}
