//! What a reader refuses. docs/limits.md lists these with all the others.

/// The longest line, row or JSON record, in bytes of UTF-8 after any decompression.
pub const MAX_RECORD_BYTES: usize = textgauge_core::MAX_SEGMENT_BYTES;

/// How many lists and objects may lie inside one another. This is serde_json's own limit.
pub const MAX_NESTING: usize = 127;

/// The most columns in a table, or distinct keys in a file's JSON records.
pub const MAX_FIELDS: usize = 100_000;

/// The most filters in one log of lm-evaluation-harness, each of which is a system.
pub(crate) const MAX_FILTERS: usize = 1000;
