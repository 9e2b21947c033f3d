//! What is printed ahead of a report as the segments pass, because it grows with the input.

use std::io::{self, Write};

use serde::Serialize;

use crate::Report;
use crate::table::markdown;

/// What a report is printed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Plain text, for a terminal.
    Text,
    /// One JSON object.
    Json,
    /// Markdown.
    Markdown,
    /// A LaTeX table, which has no room for a listing.
    Latex,
}

/// A section with an entry for each segment.
pub struct Listing {
    style: Style,
    has_entries: bool,
    pending: Vec<u8>,
}

impl Listing {
    /// A listing without entries.
    pub fn new(style: Style) -> Self {
        Self { style, has_entries: false, pending: Vec::new() }
    }

    /// Adds an entry: in JSON its `figures`, to the list called `key`, and else its `lines`.
    pub fn add(&mut self, key: &str, figures: &impl Serialize, lines: impl FnOnce() -> String) {
        match self.style {
            Style::Json => {
                let before = if self.has_entries { ",".into() } else { format!("{{\"{key}\":[") };
                self.pending.extend(before.bytes());
                serde_json::to_writer(&mut self.pending, figures).expect("figures are plain data");
            }
            Style::Text | Style::Markdown => self.pending.extend((lines() + "\n").bytes()),
            Style::Latex => {}
        }
        self.has_entries = true;
    }

    /// Writes the entries that have been added since the last call.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_pending(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let pending = std::mem::take(&mut self.pending);
        match self.style {
            _ if pending.is_empty() => Ok(()),
            Style::Markdown => markdown::write_code_block(&String::from_utf8_lossy(&pending), out),
            _ => out.write_all(&pending),
        }
    }

    /// Tells the `report` that follows whether its JSON is already begun.
    pub fn finish(self, report: &mut Report) {
        report.follows_json_listing = self.has_entries && self.style == Style::Json;
    }
}
