#![doc = include_str!("../README.md")]

mod cell;
mod chat;
mod columns;
mod corpus;
mod decode;
mod external;
mod fields;
mod fork;
mod format;
mod formats;
mod ids;
mod input;
mod join;
mod limits;
mod line_lists;
mod lines;
mod logprobs;
mod memberships;
mod message;
mod options;
mod order;
mod origin;
mod printed;
mod records;
mod replacements;
mod selection;
mod selector;
mod slices;
mod text_file;
mod window;
mod words;
mod write;

pub use cell::Cell;
pub use chat::{MESSAGE_MEMBERS, assistant_text, is_conversation};
pub use columns::{ColumnFiles, Demand, Fields, Paired, are_tags, pair_by_key};
pub use corpus::{Chunk, Cleaner, Corpus, Coverage, Cutter, are_parts_of_one_text};
pub use external::ExternalField;
pub use fields::Wanted;
pub use format::Format;
pub use formats::unquoted;
pub use ids::{IdCheck, composed};
pub use limits::{
    BlankLines, MAX_BLANK_BYTES, MAX_FIELDS, MAX_FILTERS, MAX_NESTING, MAX_RECORD_BYTES,
    MAX_UNPACKED_BYTES, MAX_WORDS,
};
pub use line_lists::LinePairs;
pub use lines::{Block, Line, Lines};
pub use memberships::Clusters;
pub use message::quoted;
pub use options::{Missing, ReadOptions};
pub use origin::Origin;
pub use records::{Column, Records, Row};
pub use replacements::Replacement;
pub use selection::{Selection, SelectionSource};
pub use selector::Selector;
pub use text_file::{TextChunk, TextFile, read_document};
pub use textgauge_core::{Error, Result};
pub use words::{WordOptions, Words};
pub use write::{Output, check_distinct_outputs, write_whole};
pub(crate) use {corpus::SIDE_HEADINGS, fields::is_heading};
