//! A report as one HTML file that loads nothing else, or as tables for a notebook.
//!
//! The modules here work out what to show. The templates, styles and scripts are in `web/`.

mod classes;
mod curves;
mod figures;
mod parts;
mod scores;
mod segments;
mod shareable;
mod tables;
mod templates;

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;

pub use self::curves::PlottedCurve;
use self::segments::Segments;
use self::templates::render;
use crate::Report;
use crate::explorer::Explorer;
use crate::table::{SystemResults, kinds};

/// What a page shows besides a report's results.
#[derive(Default)]
pub struct Page {
    /// The segments.
    pub explorer: Explorer,
    /// The ROC and precision-recall curves of class scores.
    pub curves: Vec<PlottedCurve>,
    /// The files that were read. The page does not give away their folders.
    pub inputs: Vec<PathBuf>,
}

impl Report {
    /// Writes the page.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_html(&self, page: &Page, out: &mut dyn Write) -> io::Result<()> {
        let segments = Segments::new(&page.explorer, &self.systems());
        let mut report = self.without_folders(&page.inputs);
        let groups_left_out = report.keep_largest_groups();
        let systems = report.systems();
        let cards = kinds(&systems).into_iter().map(|kind| scores::card(&report, &systems, kind));
        let values = json!({
            "title": title(&systems),
            "size_and_scale": report.size_and_scale(),
            "verdict": report.gate_verdict(),
            "failures": report.gate_failures,
            "warnings": report.warnings,
            "summary": tables::summary(&report, &systems),
            "cards": Vec::from_iter(cards),
            "parts": parts::sections(&report, &systems),
            "groups_left_out": groups_left_out,
            "classes": classes::of_systems(&systems),
            "curves": curves::plots(&page.curves),
            "errors": segments.errors(&systems),
            "explorer": segments.values(&systems),
            "notes": report.merged_notes(),
            "signatures": report.signatures(),
        });
        out.write_all(render("page.html", values).as_bytes())
    }

    /// The verdict of any gates, the tables and their footnotes, as a piece of HTML for a notebook.
    pub fn tables_html(&self) -> String {
        let tables = self.tables();
        let values = json!({
            "verdict": self.gate_verdict(),
            "failures": self.gate_failures,
            "tables": Vec::from_iter(tables.iter().map(|table| tables::values(table, |_, _| None))),
            "footnotes": self.footnotes(&tables, "Bold"),
        });
        render("notebook.html", values)
    }
}

/// As in "base, new: bleu, chrf".
fn title(systems: &[SystemResults]) -> String {
    const MOST_NAMES: usize = 3;
    let listed = |names: Vec<&str>| match names.split_at_checked(MOST_NAMES) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    };
    let names = listed(systems.iter().map(|system| &*system.name).collect());
    let scores = listed(kinds(systems).iter().map(|kind| &*kind.name).collect());
    if names.is_empty() { scores } else { format!("{names}: {scores}") }
}
