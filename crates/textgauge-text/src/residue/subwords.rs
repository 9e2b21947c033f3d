//! Words that a subword tokenizer cut into pieces, and that nothing joined again.
//!
//! WordPiece's `##` is left alone, since headings and placeholders have it too.

use super::Residue;
use crate::CharClass;

/// SentencePiece's mark for the start of a word.
const WORD_START: char = '▁';

pub(super) fn join(text: &str) -> Option<(String, Residue)> {
    let joined = join_sentence_pieces(text).or_else(|| join_byte_pairs(text))?;
    Some((joined, Residue::SUBWORD_MARKS))
}

/// Byte-pair encoding ends every piece of a word but the last with `@@`. The head of a diff and a
/// placeholder such as `@@name@@` also start with the mark, and so are no pieces.
fn join_byte_pairs(text: &str) -> Option<String> {
    if !text.contains("@@") {
        return None;
    }
    let mut joined = String::with_capacity(text.len());
    for word in text.split_inclusive(' ') {
        let piece = word.trim_end().strip_suffix("@@");
        let is_piece = |piece: &&str| {
            piece.ends_with(|c: char| !c.is_whitespace() && c != '@') && !piece.contains("@@")
        };
        joined.push_str(piece.filter(is_piece).unwrap_or(word));
    }
    (joined.len() < text.len()).then_some(joined)
}

fn join_sentence_pieces(text: &str) -> Option<String> {
    if !text.contains(WORD_START) || !are_sentence_pieces(text) {
        return None;
    }
    let joined = text.replace(' ', "").replace(WORD_START, " ");
    Some(joined.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}

fn are_sentence_pieces(text: &str) -> bool {
    // The same character is the lowest bar of a chart that is drawn in text.
    if text.contains(|c| matches!(c, '▂'..='█')) || text.contains("▁▁▁") {
        return false;
    }
    let marks = text.matches(WORD_START).count();
    match text.trim_start().strip_prefix(WORD_START) {
        // Chinese pieces follow one lone mark. Words that follow it are a sentence about the mark.
        Some(rest) if marks == 1 && rest.starts_with(' ') => {
            rest.contains(|c| CharClass::of(c).intersects(CharClass::UNSPACED))
                || rest.split_whitespace().count() < 3
        }
        Some(rest) => !rest.trim().is_empty(),
        None => marks > 1 && 2 * marks > text.split_whitespace().count(),
    }
}
