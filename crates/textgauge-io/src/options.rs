//! How to read.

use std::path::PathBuf;
use std::str::FromStr;

use serde_json::Value;
use textgauge_core::{Error, Result};

use crate::{ExternalField, Format, quoted};

/// What the user said about the files. Whatever is left out is worked out from the files.
///
/// [`Records`](crate::Records) heeds `format`, `encoding`, `sheet` and `no_header`; the rest is for
/// [`Corpus`](crate::Corpus).
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The files' format.
    pub format: Option<Format>,
    /// The encoding of text files without a byte order mark, such as `gbk`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The sheet to read in a workbook.
    pub sheet: Option<String>,
    /// Tables have no header, and their columns are called `1`, `2` and so on.
    pub no_header: bool,
    /// The field that holds the hypothesis: a name, or a path such as `choices.0.text`.
    pub hyp_field: Option<String>,
    /// The fields that hold references, each one reference or a list of them.
    pub ref_fields: Vec<String>,
    /// Of a file that holds several systems, read only these, in this order.
    pub systems: Vec<String>,
    /// A file with the text that each hypothesis was made from. It is paired as references are.
    pub source_file: Option<PathBuf>,
    /// The field that holds that text: in `source_file`, or without one in any of the files.
    pub source_field: Option<String>,
    /// The field that holds a segment's id.
    pub id_field: Option<String>,
    /// What gives a segment's group, in any of the files: a [`Selector`](crate::Selector).
    pub group_field: Option<String>,
    /// The same for its cluster: the document, speaker or problem that it is resampled with.
    pub cluster_field: Option<String>,
    /// Segments will be resampled, so a field with a usual name gives clusters if none is named.
    pub with_clusters: bool,
    /// The same for its recording. The segments that share one are joined, in order. Subtitles,
    /// CTM and STM are joined without this.
    pub join_field: Option<String>,
    /// Cut each recording's hypotheses into the segments of its references. Without a
    /// `join_field`, all is one recording. See [`Corpus::open_cutting`](crate::Corpus::open_cutting).
    pub resegment: bool,
    /// The fields of each system's file that hold a score from outside.
    pub external: Vec<ExternalField>,
    /// What to do about a segment without a hypothesis.
    pub missing: Missing,
    /// Pair files by position even if they have ids.
    pub by_position: bool,
    /// Remove a model's `<think>…</think>` from the start of each hypothesis.
    pub strip_think: bool,
    /// The metrics take no references, so none are looked for in the hypothesis files.
    pub without_references: bool,
    /// Only the `external` fields are scored, so a file need have no hypotheses.
    pub only_external: bool,
    /// The metrics can do without references, so the hypothesis files need not have any.
    pub optional_references: bool,
    /// A metric takes the source, so a field with a usual name serves if none is named.
    pub with_sources: bool,
    /// The metrics take several samples of a problem: a list in a record, or rows with one id.
    pub with_samples: bool,
    /// Where there are no sources, keep any prompts for [`Chunk::prompt`](crate::Chunk::prompt).
    pub with_prompts: bool,
    #[doc(hidden)]
    pub _extensible: textgauge_core::Extensible,
}

impl ReadOptions {
    /// Whether any of the files of `references` is sclite's trn or STM, where `{ a / b }` is a choice.
    pub fn has_alternatives(&self, references: &[PathBuf]) -> bool {
        let mut formats =
            references.iter().filter_map(|path| Format::of_path(path).or(self.format));
        formats.any(|format| matches!(format, Format::Trn | Format::Stm))
    }

    /// The options that change the texts, and so belong in a signature.
    pub fn signed(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let given = [
            self.strip_think.then(|| ("strip_think", true.into())),
            self.join_field.as_deref().map(|field| ("join_by", field.into())),
            self.resegment.then(|| ("resegment", true.into())),
        ];
        given.into_iter().flatten()
    }
}

/// What to do about a segment whose hypothesis is absent or null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// Stop with an error.
    #[default]
    Error,
    /// Score it as an empty text.
    Empty,
    /// Leave the segment out, for every system. So is one without a reference.
    Skip,
}

impl Missing {
    /// The names that [`FromStr`] accepts.
    pub const NAMES: [&str; 3] = ["error", "empty", "skip"];
}

impl FromStr for Missing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "error" => Ok(Self::Error),
            "empty" => Ok(Self::Empty),
            "skip" => Ok(Self::Skip),
            _ => Err(Error::option(
                "missing",
                format!("must be error, empty or skip, not {}", quoted(name)),
            )),
        }
    }
}
