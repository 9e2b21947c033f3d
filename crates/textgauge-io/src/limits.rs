//! What a reader refuses. docs/limits.md lists these with all the others.

/// The longest line, row or JSON record, in bytes of UTF-8 after any decompression.
pub const MAX_RECORD_BYTES: usize = textgauge_core::MAX_SEGMENT_BYTES;

/// How many lists and objects may lie inside one another. This is serde_json's own limit.
pub const MAX_NESTING: usize = 127;

/// The most columns in a table, or distinct keys in a file's JSON records.
pub const MAX_FIELDS: usize = 100_000;

/// The largest unpacked workbook, and the largest Parquet file that comes through a pipe or gzip.
/// These have to be held in memory.
pub const MAX_UNPACKED_BYTES: usize = 1 << 30;

/// The most filters in one log of lm-evaluation-harness, each of which is a system.
pub const MAX_FILTERS: usize = 1000;

pub(crate) fn record_too_large() -> String {
    format!("the record is past the size limit of {} MiB", MAX_RECORD_BYTES >> 20)
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
pub(crate) fn unpacks_too_large() -> String {
    let limit = MAX_UNPACKED_BYTES >> 20;
    format!("the file is past the limit of {limit} MiB once unpacked; save it as CSV or JSON Lines")
}
