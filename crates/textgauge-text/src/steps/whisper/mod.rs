//! Steps that give the output of openai-whisper's normalisers, character for character.
//!
//! Published error rates depend on their faults, so those are kept. Whisper applies each of its
//! rules to the whole text in turn. Here a pass looks only at the places where a rule can apply,
//! and rules share a pass wherever that cannot change the outcome.

mod amounts;
mod brackets;
mod contractions;
mod number_words;
mod numbers;
mod symbols;
mod value;
mod word_table;
mod words;

use super::splice::{Pass, Splice, run_passes};
use super::{lowercase, nfkc};
use crate::{CharClass, any_byte, is_space};

pub(super) const ENGLISH: &[Pass] = &[
    lowercase,
    brackets::remove,
    contractions::expand,
    symbols::leave_words,
    numbers::spell_halves,
    numbers::part_letters_and_digits,
    words::standardize,
    |text| if_signed(text, &[amounts::merge_cents, amounts::name_cents]),
    amounts::spell_lone_ones,
    |text| if_signed(text, WITHOUT_STRAY_SIGNS),
];

const WITHOUT_STRAY_SIGNS: &[Pass] =
    &[amounts::blank_stray_prefixes, amounts::blank_stray_percent_signs, collapse_whitespace];

pub(super) const BASIC: &[Pass] =
    &[lowercase, brackets::remove, nfkc, symbols::blank_all, lowercase, collapse_whitespace];

/// Runs `passes` that concern only points, percent signs and currencies, which most texts lack.
fn if_signed(text: &str, passes: &[Pass]) -> Option<String> {
    let may_be_sign = |byte: u8| (b'$'..=b'.').contains(&byte) | !byte.is_ascii();
    any_byte(text, may_be_sign).then(|| run_passes(text, passes))?
}

/// Each run of whitespace becomes one space, also at either end.
fn collapse_whitespace(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (at, _) in text.match_indices(is_space) {
        if !splice.has_passed(at) {
            let end = text.len() - text[at..].trim_start_matches(is_space).len();
            if &text[at..end] != " " {
                splice.replace(at..end, " ");
            }
        }
    }
    splice.finish()
}

/// What Python's regular expressions take for part of a word. A combining mark is not.
fn is_word(c: char) -> bool {
    c == '_' || CharClass::of(c).intersects(CharClass::LETTER | CharClass::NUMBER)
}

/// Whether `text` starts with `words`, and no word goes on after them.
fn starts_with_whole(text: &str, words: &str) -> bool {
    text.strip_prefix(words).is_some_and(|rest| !rest.starts_with(is_word))
}
