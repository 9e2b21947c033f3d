//! How ms-swift treats whitespace, in BLEU and ROUGE alike: only the space is nothing.

use std::ops::Range;

use textgauge_text::{Tokens, is_space};

/// The spans of `words`, and of each whitespace character between them other than the space. As in
/// jieba, a carriage return and its line feed are one.
pub(crate) fn spans_with_other_whitespace(words: &Tokens) -> Vec<Range<usize>> {
    let text = words.text();
    let mut spans: Vec<Range<usize>> = Vec::with_capacity(words.len());
    let mut end = 0;
    for word in words.spans().map(Some).chain([None]) {
        let next = word.as_ref().map_or(text.len(), |word| word.start);
        for (offset, space) in text[end..next].match_indices(|c| c != ' ' && is_space(c)) {
            let start = end + offset;
            match spans.last_mut() {
                Some(last) if space == "\n" && text[..start].ends_with('\r') => last.end += 1,
                _ => spans.push(start..start + space.len()),
            }
        }
        end = word.as_ref().map_or(end, |word| word.end);
        spans.extend(word);
    }
    spans
}

/// Whether `references` hold nothing but spaces.
pub(crate) fn are_empty(references: &[&str]) -> bool {
    references.iter().all(|text| text.bytes().all(|byte| byte == b' '))
}

/// Keeps a count that only a rare option raises out of saved statistics.
pub(crate) fn is_zero(count: &u64) -> bool {
    *count == 0
}
