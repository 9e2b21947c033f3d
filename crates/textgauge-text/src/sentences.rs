//! Cuts a summary into sentences.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_space;

/// Where sentences end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SentenceBreaks {
    /// At line breaks; in a text with none, at `<n>`; failing that, after sentence-final punctuation.
    #[default]
    Auto,
    /// At line feeds only.
    Newline,
}

/// What Pegasus and other models write for a line break.
const BREAK_MARKER: &str = "<n>";

/// Titles, after which a full stop is followed by a name.
const TITLES: [&str; 14] =
    ["mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "gen", "gov", "sen", "rep", "lt", "vs"];

/// Hands each sentence of `text` to `visit`. Some may be blank.
pub fn for_each_sentence(text: &str, breaks: SentenceBreaks, mut visit: impl FnMut(&str)) {
    // A line break at either end separates nothing, so it does not count as one.
    let text = if breaks == SentenceBreaks::Auto { text.trim_matches(is_space) } else { text };
    if breaks == SentenceBreaks::Newline || text.contains('\n') {
        return text.split('\n').for_each(visit);
    }
    if text.contains(BREAK_MARKER) {
        return text.split(BREAK_MARKER).for_each(visit);
    }
    let mut start = 0;
    // Every mark ends in one of these bytes or is not ASCII.
    let marks =
        text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'.' | b'!' | b'?' | 0xD8..));
    for (at, _) in marks {
        if let Some(end) = sentence_end(text, at).filter(|_| at >= start) {
            visit(&text[start..end]);
            start = end;
        }
    }
    if start < text.len() {
        visit(&text[start..]);
    }
}

/// Where the sentence ends, if the character at `at` closes one.
fn sentence_end(text: &str, at: usize) -> Option<usize> {
    let (before, mut after) = (&text[..at], text[at..].chars());
    let mark = after.next()?;
    let needs_space = match mark {
        '.' | '!' | '?' => true,
        '。' | '！' | '？' | '｡' | '।' | '॥' | '؟' | '۔' => false,
        _ => return None,
    };
    let rest = after.as_str().trim_start_matches(['"', '\'', ')', '”', '’', '」', '』', '）']);
    let is_end =
        !needs_space || rest.starts_with(is_space) && !(mark == '.' && is_abbreviation(before));
    is_end.then_some(text.len() - rest.len())
}

/// Whether `before` ends in a title, an initial or the last letter of "U.S" or "e.g".
fn is_abbreviation(before: &str) -> bool {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let word = &before[stem.len()..];
    let starts_word = !stem.ends_with(|c: char| c.is_alphanumeric() || c == '\'' || c == '’');
    let is_initial =
        word.len() == 1 && (stem.ends_with('.') || word.as_bytes()[0].is_ascii_uppercase());
    starts_word && (is_initial || TITLES.iter().any(|title| title.eq_ignore_ascii_case(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        for_each_sentence(text, SentenceBreaks::Auto, |s| found.push(s.trim().to_owned()));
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
            sentences("Dr. J. Doe paid 3.50 in the U.S. today. \"Why?\" It's Jo's. ok . fine"),
            ["Dr. J. Doe paid 3.50 in the U.S. today.", "\"Why?\"", "It's Jo's.", "ok .", "fine"]
        );
        assert_eq!(sentences("他说：“走吧。”我们走了！好"), ["他说：“走吧。”", "我们走了！", "好"]);
    }
}
