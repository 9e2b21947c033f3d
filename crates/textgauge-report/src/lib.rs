//! Scores in, tables and JSON out. Users' text stays text in all of them.

pub mod classification;
pub mod edits;
mod examples;
mod html;
pub mod markup;
mod report;
pub mod segments;
mod table;
mod terminal;

pub use html::Curve;
pub use report::{Report, Row, Section};
pub use table::{Cells, shown};
pub use terminal::{Align, columns, printable};
