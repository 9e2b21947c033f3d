//! Scores in, tables and JSON out. Users' text stays text in all of them.

pub mod classification;
pub mod edits;
mod examples;
mod html;
pub mod markup;
mod numbers;
mod report;
pub mod segments;
mod table;
mod terminal;
mod text;

pub use html::PlottedCurve;
pub use numbers::shown;
pub use report::{Report, Section, SystemScore};
pub use terminal::{Align, columns, printable};
