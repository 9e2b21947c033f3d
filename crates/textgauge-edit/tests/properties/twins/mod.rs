//! The obvious version of each fast path, and the comparison with it. Fuzz targets include this too.

pub(crate) mod alignments;
pub(crate) mod distances;
pub(crate) mod naive;
pub(crate) mod resegment;
pub(crate) mod search;
pub(crate) mod ter;

/// Each character as a word.
pub(crate) fn as_words(text: &str) -> String {
    text.chars().map(|c| format!("w{} ", u32::from(c))).collect()
}

pub(crate) fn chars(text: &str) -> Vec<char> {
    text.chars().collect()
}
