//! Reads the files that people evaluate with, and writes results safely.
//!
//! | to | use |
//! | --- | --- |
//! | pair hypotheses with references, in chunks | [`Corpus`] |
//! | read chosen columns of a file in any [`Format`] | [`Records`] |
//! | read lines, one by one or in blocks | [`Lines`] |
//! | write a file whole or not at all | [`write_whole`] |
//!
//! Every reader takes `-` for standard input, unpacks gzip, follows a byte order mark, and refuses
//! a record past [`MAX_RECORD_BYTES`]. Its errors name the file and the line.
//!
//! ```no_run
//! use std::path::Path;
//! use textgauge_io::{Lines, ReadOptions, Records, Wanted, write_whole};
//!
//! let mut lines = Lines::open(Path::new("train.txt.gz"), None)?;
//! while let Some(line) = lines.next_line()? {
//!     println!("{}: {}", line.number, line.text);
//! }
//!
//! let usual: &[&[&str]] = &[&["gold", "label"]];
//! let gold = Wanted { what: "gold label", flag: "--gold-field", given: None, usual };
//! let input = Path::new("labels.csv");
//! let mut records = Records::open(input, &ReadOptions::default(), &[gold])?;
//! let gold = records.require(&gold)?;
//! while let Some(row) = records.next_row()? {
//!     println!("{}: {:?}", row.line, row.get(&gold).text());
//! }
//!
//! write_whole(Path::new("out.txt"), &[input], |out| writeln!(out, "done"))?;
//! # Ok::<(), textgauge_core::Error>(())
//! ```

mod cell;
mod corpus;
mod decode;
mod fields;
mod format;
mod formats;
mod input;
mod limits;
mod lines;
mod message;
mod options;
mod records;
mod window;
mod write;

pub use cell::Cell;
pub use corpus::{Chunk, Corpus};
pub use fields::Wanted;
pub use format::Format;
pub use limits::{MAX_FIELDS, MAX_FILTERS, MAX_NESTING, MAX_RECORD_BYTES, MAX_UNPACKED_BYTES};
pub use lines::{Block, Line, Lines};
pub use message::quoted;
pub use options::{Missing, ReadOptions};
pub use records::{Column, Records, Row};
pub use write::{Output, write_whole};
