//! Cuts a summary into sentences.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use fearless_simd::Simd;
use memchr::{memchr, memchr_iter};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::blocks::{Block, Sieve, sift};
use crate::is_space;

/// Where sentences end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SentenceBreaks {
    /// At line breaks; in a text with none, at `<n>`; failing that, after sentence-final punctuation.
    #[default]
    Auto,
    /// At line feeds only.
    Newline,
}

impl SentenceBreaks {
    /// `text` with a line break for each `<n>`, if those end its sentences.
    #[inline]
    pub fn markers_as_line_breaks(self, text: &str) -> Cow<'_, str> {
        if self == Self::Auto && has_marker(text) && !has_line_break(text) {
            return text.replace(BREAK_MARKER, "\n").into();
        }
        text.into()
    }
}

#[inline]
fn has_marker(text: &str) -> bool {
    memchr(b'<', text.as_bytes()).is_some() && text.contains(BREAK_MARKER)
}

/// A line break at either end separates nothing, so it does not count as one.
fn has_line_break(text: &str) -> bool {
    memchr(b'\n', text.as_bytes().trim_ascii()).is_some()
}

/// What Pegasus and other models write for a line break.
const BREAK_MARKER: &str = "<n>";

/// Titles, after which a full stop is followed by a name.
const TITLES: [&str; 14] =
    ["mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "gen", "gov", "sen", "rep", "lt", "vs"];

/// Hands the byte range of each sentence of `text` to `visit`. Some may be blank.
pub fn for_each_sentence(text: &str, breaks: SentenceBreaks, mut visit: impl FnMut(Range<usize>)) {
    let mut start = 0;
    let mut cut = |separator: Range<usize>| {
        // A separator may lie among the closing marks that the one before took.
        if separator.start >= start {
            visit(std::mem::replace(&mut start, separator.end)..separator.start);
        }
    };
    if breaks == SentenceBreaks::Newline || has_line_break(text) {
        memchr_iter(b'\n', text.as_bytes()).for_each(|at| cut(at..at + 1));
    } else if has_marker(text) {
        text.match_indices(BREAK_MARKER).for_each(|(at, marker)| cut(at..at + marker.len()));
    } else {
        let _ = sift::<FinalMarks>(text, |at, _| {
            sentence_end(text, at).into_iter().for_each(|end| cut(end..end));
            ControlFlow::Continue(())
        });
    }
    if start < text.len() {
        visit(start..text.len());
    }
}

/// Keeps the marks that [`sentence_end`] knows.
struct FinalMarks;

impl Sieve for FinalMarks {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        let ascii = block.equal(b'.') | block.equal(b'!') | block.equal(b'?');
        ascii | block.uncommon() & !block.pair(0xE3, 0x81, 0x83)
    }
}

/// Where the sentence ends, if the character at `at` closes one.
#[inline(always)]
fn sentence_end(text: &str, at: usize) -> Option<usize> {
    let (before, mut after) = (&text[..at], text[at..].chars());
    let mark = after.next()?;
    let needs_space = match mark {
        '.' | '!' | '?' => true,
        '。' | '！' | '？' | '｡' | '।' | '॥' | '؟' | '۔' => false,
        '།' | '።' | '፧' | '။' | '។' => false,
        _ => return None,
    };
    let rest = after.as_str().trim_start_matches(['"', '\'', ')', '”', '’', '」', '』', '）']);
    let is_end =
        !needs_space || rest.starts_with(is_space) && !(mark == '.' && is_abbreviation(before));
    is_end.then_some(text.len() - rest.len())
}

/// Whether `before` ends in a title, or in the last letter of "U.S" or "e.g".
fn is_abbreviation(before: &str) -> bool {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let word = &before[stem.len()..];
    let starts_word = !stem.ends_with(|c: char| c.is_alphanumeric() || c == '\'' || c == '’');
    let is_dotted = word.len() == 1 && stem.ends_with('.');
    starts_word && (is_dotted || TITLES.iter().any(|title| title.eq_ignore_ascii_case(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_passes_over_no_final_mark() {
        for c in crate::blocks::passed_over::<FinalMarks>() {
            assert_eq!(sentence_end(&format!("{c} "), 0), None, "{c}");
        }
    }

    fn sentences(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        for_each_sentence(text, SentenceBreaks::Auto, |s| found.push(text[s].trim().to_owned()));
        found.retain(|sentence| !sentence.is_empty());
        found
    }

    #[test]
    fn line_breaks_come_before_markers_and_punctuation() {
        assert_eq!(sentences("It rained. We left.\nThe end"), ["It rained. We left.", "The end"]);
        assert_eq!(sentences("It rained. We left.<n>The end"), ["It rained. We left.", "The end"]);
        assert_eq!(sentences("It rained. We left.\n"), ["It rained.", "We left."]);
    }

    #[test]
    fn punctuation_ends_sentences_but_not_abbreviations() {
        assert_eq!(
            sentences("Dr. Doe paid 3.50 in the U.S. today. \"Why?\" It's Jo's. ok . fine"),
            ["Dr. Doe paid 3.50 in the U.S. today.", "\"Why?\"", "It's Jo's.", "ok .", "fine"]
        );
        assert_eq!(sentences("他说：“走吧。”我们走了！好"), ["他说：“走吧。”", "我们走了！", "好"]);
    }
}
