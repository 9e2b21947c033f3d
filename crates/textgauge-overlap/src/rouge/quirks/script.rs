//! How the Perl script ROUGE-1.5.5 shortens, filters and stems text, and rounds its figures.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use foldhash::fast::RandomState;
use textgauge_core::files::{hash_label, read_text};
use textgauge_core::{Error, Result};
use textgauge_text::{Id, Normalizer, Tokens};

/// `text` up to the end of its `limit`-th word. Whitespace that starts a line counts as a word.
pub(in crate::rouge) fn first_words(text: &str, limit: usize) -> &str {
    let is_space = |c: char| matches!(c, '\t'..='\r' | ' ');
    let (mut words, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        let is_blank = line.chars().all(is_space);
        for (position, piece) in line.split_inclusive(is_space).enumerate() {
            end += piece.len();
            words += usize::from(!piece.starts_with(is_space) || position == 0 && !is_blank);
            if words == limit {
                return &text[..end];
            }
        }
    }
    text
}

/// Words that are left out of all texts.
#[derive(Debug)]
pub(in crate::rouge) struct StopWords {
    words: HashSet<String, RandomState>,
}

/// The words on a line of a list, which may have commas, quotes and a comment. A piece that is only
/// punctuation is itself a stop word.
fn listed_words(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim();
    let is_comment = line.starts_with(['#', '|']) && line.contains(char::is_alphanumeric);
    let listed = if is_comment { "" } else { line.split(" | ").next().unwrap_or(line) };
    listed.split_whitespace().flat_map(|piece| {
        let has_word = piece.contains(char::is_alphanumeric);
        let words = piece.split(move |c| has_word && ",;，；、\"[]{}".contains(c));
        let unquoted = words.map(|word| {
            word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(word)
        });
        unquoted.filter(|word| !word.is_empty())
    })
}

impl StopWords {
    /// The words of a file, and a hash that their order and repeats do not change.
    pub(in crate::rouge) fn load(path: &Path, normalizer: Normalizer) -> Result<(Self, String)> {
        let (text, mut buffer) = (read_text(path)?, String::new());
        let mut words: Vec<_> = normalizer
            .apply(&text, &mut buffer)
            .split(['\n', '\r'])
            .flat_map(listed_words)
            .collect();
        if words.is_empty() {
            return Err(Error::file(
                path.display(),
                None,
                "there are no stop words; write one a line",
            ));
        }
        words.sort_unstable();
        words.dedup();
        let hash = hash_label(xxhash_rust::xxh3::xxh3_64(words.join("\n").as_bytes()));
        Ok((Self { words: words.into_iter().map(str::to_owned).collect() }, hash))
    }

    pub(in crate::rouge) fn filter(&self, tokens: &Tokens, kept: &mut Tokens) {
        kept.reset(tokens.text());
        let others =
            tokens.spans().zip(tokens.iter()).filter(|(_, word)| !self.words.contains(*word));
        others.for_each(|(span, _)| kept.push(span));
    }
}

/// The base form of `word` in WordNet 2.0's lists of irregular adjectives, adverbs, nouns and verbs.
/// The file holds the words of over three letters, each with the first base on its last line there.
pub(in crate::rouge) fn irregular_base(word: &str) -> Option<&'static str> {
    static BASES: LazyLock<HashMap<&str, &str, RandomState>> = LazyLock::new(|| {
        let lines = include_str!("../../../data/irregular-forms.txt").lines();
        lines.filter_map(|line| line.split_once(' ')).collect()
    });
    BASES.get(word).copied()
}

/// How many matches of single words are lost when each text's last word is left out.
pub(in crate::rouge) fn matches_of_last_words(hypothesis: &[Id], reference: &[Id]) -> u64 {
    let (Some((ours, our_rest)), Some((theirs, their_rest))) =
        (hypothesis.split_last(), reference.split_last())
    else {
        return 0;
    };
    let count = |ids: &[Id], word| ids.iter().filter(|&id| id == word).count() as u64;
    let lost = |word| {
        count(hypothesis, word).min(count(reference, word))
            - count(our_rest, word).min(count(their_rest, word))
    };
    lost(ours) + if ours == theirs { 0 } else { lost(theirs) }
}

/// `value` as it reads when printed to so many `decimals`.
pub(in crate::rouge) fn round(value: f64, decimals: u32) -> f64 {
    let scale = 10f64.powi(decimals as i32);
    let scaled = value * scale;
    // Only near a half can the product's own rounding matter.
    if (scaled.fract() - 0.5).abs() > 1e-3 {
        return scaled.round() / scale;
    }
    format!("{value:.0$}", decimals as usize).parse().unwrap_or(value)
}

/// The F-score in the script's order of operations, on which its last decimal depends.
pub(in crate::rouge) fn f_score(precision: f64, recall: f64, beta: f64) -> f64 {
    let alpha = 1.0 / (1.0 + beta * beta);
    let divisor = (1.0 - alpha) * precision + alpha * recall;
    if divisor > 0.0 { precision * recall / divisor } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_equals_printing() {
        for (hits, size) in (1..200).flat_map(|size| (0..=size).map(move |hits| (hits, size))) {
            let value = f64::from(hits) / f64::from(size);
            assert_eq!(round(value, 5), format!("{value:.5}").parse::<f64>().unwrap());
        }
        assert_eq!(round(1.0 / 64.0, 5), 0.01562);
    }

    #[test]
    fn an_indent_counts_as_a_word_but_a_blank_line_does_not() {
        assert_eq!(first_words("a  b\n \nc d", 3).trim_end(), "a  b\n \nc");
        assert_eq!(first_words("a\n  b c", 3).trim_end(), "a\n  b");
        assert_eq!(first_words("a b", 3), "a b");
    }
}
