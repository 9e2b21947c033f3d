//! What is printed or put aside as the segments pass, because it grows with the input.

use serde::Serialize;
use textgauge::Result;
use textgauge_report::segments::SegmentRows;
use textgauge_report::{Section, markup};

use crate::output::print;

/// What the report is printed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Text,
    Json,
    Markdown,
    Latex,
}

/// What a command has made of the segments besides their scores.
#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) sections: Vec<Section>,
    /// The rows for `--save-segments`, if the results do not hold them.
    pub(crate) segment_rows: Option<SegmentRows>,
    /// Whether a [`Listing`] has begun the JSON object, and left its own list open.
    pub(crate) json_is_begun: bool,
}

impl From<Vec<Section>> for Gathered {
    fn from(sections: Vec<Section>) -> Self {
        Self { sections, ..Self::default() }
    }
}

/// A section with an entry for each segment, which is printed ahead of the report.
pub(crate) struct Listing {
    key: &'static str,
    style: Style,
    has_entries: bool,
    pending: Vec<u8>,
}

impl Listing {
    /// `key` is the section's key in JSON.
    pub(crate) fn new(key: &'static str, style: Style) -> Self {
        Self { key, style, has_entries: false, pending: Vec::new() }
    }

    /// Adds an entry: its `figures` in JSON, and else its `lines`.
    pub(crate) fn add(&mut self, figures: &impl Serialize, lines: impl FnOnce() -> String) {
        match self.style {
            Style::Json => {
                let before =
                    if self.has_entries { ",".into() } else { format!("{{\"{}\":[", self.key) };
                self.pending.extend(before.bytes());
                serde_json::to_writer(&mut self.pending, figures).expect("figures are plain data");
            }
            Style::Text | Style::Markdown => self.pending.extend((lines() + "\n").bytes()),
            Style::Latex => {}
        }
        self.has_entries = true;
    }

    /// Prints the entries that have been added since the last call.
    pub(crate) fn flush(&mut self) -> Result<()> {
        let pending = std::mem::take(&mut self.pending);
        print(|out| match self.style {
            Style::Markdown => markup::write_code_block(&String::from_utf8_lossy(&pending), out),
            _ => out.write_all(&pending),
        })
    }

    pub(crate) fn finish(self, gathered: &mut Gathered) {
        gathered.json_is_begun = self.has_entries && self.style == Style::Json;
    }
}
