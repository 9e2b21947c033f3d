//! The formats, and how a file's own is told.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use textgauge_core::{Error, Result};

use crate::quoted;

/// How a file holds its records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One text a line.
    Lines,
    /// One JSON value a line.
    Jsonl,
    /// A JSON list of records, or an object keyed by id.
    Json,
    /// A table separated by commas, semicolons, tabs or bars.
    Csv,
    /// A table separated by tabs.
    Tsv,
    /// An Excel or OpenDocument workbook. Needs the cargo feature `xlsx`.
    Xlsx,
    /// Apache Parquet. Needs the cargo feature `parquet`.
    Parquet,
    /// Kaldi's `id text` lines.
    Kaldi,
    /// sclite's `text (id)` lines.
    Trn,
    /// The log of fairseq-generate.
    Fairseq,
    /// The `recogs-*.txt` of icefall.
    Icefall,
    /// The XML of WMT's test sets since 2021, with their references and systems.
    Wmt,
    /// SubRip subtitles.
    Srt,
    /// WebVTT subtitles.
    Vtt,
    /// NIST's list of words with their times.
    Ctm,
    /// NIST's list of segments with their speakers and times.
    Stm,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 16] = [
        Self::Lines,
        Self::Jsonl,
        Self::Json,
        Self::Csv,
        Self::Tsv,
        Self::Xlsx,
        Self::Parquet,
        Self::Kaldi,
        Self::Trn,
        Self::Fairseq,
        Self::Icefall,
        Self::Wmt,
        Self::Srt,
        Self::Vtt,
        Self::Ctm,
        Self::Stm,
    ];

    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Jsonl => "jsonl",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Xlsx => "xlsx",
            Self::Parquet => "parquet",
            Self::Kaldi => "kaldi",
            Self::Trn => "trn",
            Self::Fairseq => "fairseq",
            Self::Icefall => "icefall",
            Self::Wmt => "wmt",
            Self::Srt => "srt",
            Self::Vtt => "vtt",
            Self::Ctm => "ctm",
            Self::Stm => "stm",
        }
    }

    /// The format that a file's name promises, looking past `.gz` and `.zst`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let name = name.trim_end_matches(".gz").trim_end_matches(".zst").trim_end_matches(".zstd");
        Some(match name.rsplit_once('.')?.1 {
            "jsonl" | "ndjson" | "jsonlines" => Self::Jsonl,
            "json" => Self::Json,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Self::Xlsx,
            "parquet" => Self::Parquet,
            "trn" => Self::Trn,
            "srt" => Self::Srt,
            "vtt" => Self::Vtt,
            "ctm" => Self::Ctm,
            "stm" => Self::Stm,
            _ => return None,
        })
    }

    /// The binary format that starts with `magic`.
    pub(crate) fn of_magic(magic: &[u8]) -> Option<Self> {
        match magic {
            // Text can start with these four letters, but no control character follows them.
            [b'P', b'A', b'R', b'1', 0..=8 | 14..=31, ..] => Some(Self::Parquet),
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Self::Xlsx),
            _ => None,
        }
    }

    /// Whether the records are parts of recordings, which another file may divide elsewhere.
    pub(crate) fn is_timed(self) -> bool {
        matches!(self, Self::Srt | Self::Vtt) || self.names_recordings()
    }

    /// Whether each record says which recording it is a part of.
    pub(crate) fn names_recordings(self) -> bool {
        matches!(self, Self::Ctm | Self::Stm)
    }

    /// Whether the fields are the columns of a table, whose cells cannot be null or lists.
    pub(crate) fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Xlsx)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::option("format", format!("must be one of {names}, not {}", quoted(name)))
        })
    }
}
