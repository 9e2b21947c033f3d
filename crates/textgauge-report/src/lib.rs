//! Scores in, tables and JSON out. Users' text stays text in all of them.

pub mod classification;
pub mod edits;
mod examples;
pub mod explorer;
mod html;
mod listing;
mod numbers;
mod pair;
mod report;
pub mod segments;
#[cfg(feature = "semantic")]
pub mod semantic;
mod streamed;
mod table;
mod terminal;
mod text;
mod utterances;

/// A report as Markdown or LaTeX.
pub mod markup {
    pub use crate::table::markdown::write_markdown;
    pub use crate::table::write_latex;
}

pub use html::{Page, PlottedCurve};
pub use listing::{Listing, Style};
pub use pair::TokenPair;
pub use report::{Report, Section, SystemScore};
pub use streamed::{Print, Streamed};
pub use terminal::{Align, columns, printable};
pub use textgauge_core::shown;
pub use utterances::{Extent, WrongUtterances};
