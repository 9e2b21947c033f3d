//! Removes punctuation, symbols and accents.

use std::ops::ControlFlow;

use fearless_simd::Simd;
use unicode_normalization::char::decompose_compatible;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::value::is_digit;
use crate::blocks::{Block, Sieve, sift};
use crate::steps::splice::Splice;
use crate::{CharClass, is_space};

/// The signs that may belong to a number. Those that turn out not to are removed later.
const NUMBER_SIGNS: [char; 6] = ['.', '%', '$', '¢', '€', '£'];

/// Whether `c` is a mark, a symbol or punctuation.
fn is_sign(c: char) -> bool {
    let class = CharClass::of(c);
    // A variation selector is a mark without a class.
    class.intersects(CharClass::MARK | CharClass::SYMBOL | CharClass::PUNCTUATION)
        || class.is_empty() && c.general_category_group() == GeneralCategoryGroup::Mark
}

/// Every sign becomes a space.
pub(super) fn blank_all(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (at, sign) in text.match_indices(is_sign) {
        splice.replace(at..at + sign.len(), " ");
    }
    splice.finish()
}

/// Passes over small ASCII letters, and single spaces between them.
struct Unusual;

impl Sieve for Unusual {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        let letters = block.between(b'a', b'z');
        let inner_spaces = block.equal(b' ') & letters << 1 & letters >> 1;
        !(letters | inner_spaces | block.between(0x80, 0xBF))
    }
}

/// Leaves words without accents, with one space between them and none at either end.
pub(super) fn leave_words(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    // A digit or a full stop that one match took cannot start the next, so `1,2,3` is `12 3`, and
    // the second stop of an ellipsis stays.
    let mut taken = None;
    let _ = sift::<Unusual>(text, |at, c| {
        let after = &text[at + c.len_utf8()..];
        let words = splice.cut(at..at + c.len_utf8());
        match c {
            ',' if after.starts_with(is_digit) && ends_in_free_digit(&text[..at], taken) => {
                taken = Some(at + 1);
            }
            '.' if taken != Some(at) && !after.starts_with(|c: char| c.is_ascii_digit()) => {
                taken = after.starts_with('.').then_some(at + 1);
                end_word(words);
            }
            _ if c.is_ascii() => push_plain(c, words),
            _ => decompose_compatible(c, |part| push_plain(part, words)),
        }
        ControlFlow::Continue(())
    });
    let mut words = splice.finish()?;
    words.truncate(words.trim_end_matches(' ').len());
    Some(words)
}

fn ends_in_free_digit(text: &str, taken: Option<usize>) -> bool {
    text.char_indices().next_back().is_some_and(|(at, c)| is_digit(c) && taken != Some(at))
}

fn end_word(words: &mut String) {
    if !words.is_empty() && !words.ends_with(' ') {
        words.push(' ');
    }
}

#[inline]
fn push_plain(c: char, words: &mut String) {
    match c {
        _ if NUMBER_SIGNS.contains(&c) => words.push(c),
        _ if is_space(c) || c.is_ascii_punctuation() => end_word(words),
        // These letters have no decomposition. NFKD can leave capitals, as of ℃.
        'œ' => words.push_str("oe"),
        'Œ' => words.push_str("OE"),
        'æ' => words.push_str("ae"),
        'Æ' => words.push_str("AE"),
        'ß' => words.push_str("ss"),
        'ẞ' => words.push_str("SS"),
        'þ' | 'Þ' => words.push_str("th"),
        'ø' => words.push('o'),
        'Ø' => words.push('O'),
        'đ' | 'ð' => words.push('d'),
        'Đ' | 'Ð' => words.push('D'),
        'ł' => words.push('l'),
        'Ł' => words.push('L'),
        _ if !is_sign(c) => words.push(c),
        _ if c.general_category() == GeneralCategory::NonspacingMark => {}
        _ => end_word(words),
    }
}
