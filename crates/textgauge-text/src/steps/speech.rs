//! The step `speech`, which leaves what was said and drops how it was written, in any script.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::splice::{Pass, Splice};
use super::{nfkc, without_punctuation};
use crate::{CharClass, Normalizer, is_space};

pub(super) const PASSES: &[Pass] =
    &[fold_width, drop_tags, fold_case, blank_symbols, without_punctuation, join_words];

/// Longer text between brackets is taken for speech, and not for the name of a noise.
const MAX_TAG_CHARACTERS: usize = 40;

/// NFKC, but for the characters that it would turn into part of another number: `2½` is not 21/2,
/// `10²` is not 102, and the Chinese list `100，200` is not 100,200.
fn fold_width(text: &str) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let is_wide_digit = |c| ('０'..='９').contains(&c);
    let mut folded = String::with_capacity(text.len());
    let mut start = 0;
    for (at, c) in text.char_indices() {
        let before = &text[..at];
        let kept = match c {
            '，' if !before.ends_with(is_wide_digit) => c,
            '´' | 'ʼ' => '\'',
            '−' => '-',
            '⁄' => '/',
            _ if is_raised_or_fraction(c) => c,
            _ => continue,
        };
        let piece = &text[start..at];
        folded.push_str(nfkc(piece).as_deref().unwrap_or(piece));
        folded.push(kept);
        start = at + c.len_utf8();
    }
    let rest = &text[start..];
    Some(folded + nfkc(rest).as_deref().unwrap_or(rest))
}

fn is_raised_or_fraction(c: char) -> bool {
    CharClass::of(c).contains(CharClass::NUMBER)
        && !c.is_ascii()
        && c.general_category() == GeneralCategory::OtherNumber
}

/// Drops `[background noise]` and `<unk>`, but not the middle of `a < b and c > d`.
fn drop_tags(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for start in memchr::memchr2_iter(b'[', b'<', text.as_bytes()) {
        let is_square = text[start..].starts_with('[');
        let rest = &text[start + 1..];
        let ends_tag = |c| "[]<>".contains(c) || !is_square && is_space(c);
        let mut nearby = rest.char_indices().take(MAX_TAG_CHARACTERS + 1);
        let Some((len, closing)) = nearby.find(|&(_, c)| ends_tag(c)) else { continue };
        if closing == if is_square { ']' } else { '>' } && rest[..len].contains(char::is_alphabetic)
        {
            // Unlike a space, a mark of punctuation leaves no gap in a script without spaces.
            splice.replace(start..start + len + 2, ";");
        }
    }
    splice.finish()
}

/// Lower case, where `ß` is `ss` because its capitals are `SS`.
fn fold_case(text: &str) -> Option<String> {
    let mut lower = String::new();
    Normalizer { nfc: true, lowercase: true }.apply(text, &mut lower);
    Some(if lower.contains('ß') { lower.replace('ß', "ss") } else { lower })
}

/// Turns symbols into punctuation, but for the currency sign of an amount.
fn blank_symbols(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (at, c) in text.char_indices() {
        let class = CharClass::of(c);
        let range = at..at + c.len_utf8();
        if class.contains(CharClass::SYMBOL) {
            let before = text[..at].trim_end_matches(' ');
            let after = text[range.end..].trim_start_matches([' ', '.']);
            let is_amount =
                before.ends_with(char::is_numeric) || after.starts_with(char::is_numeric);
            if !is_amount || c.general_category() != GeneralCategory::CurrencySymbol {
                splice.replace(range, ";");
            }
        } else if class.is_empty() && c.general_category() == GeneralCategory::NonspacingMark {
            // A variation selector only chooses a glyph.
            splice.cut(range);
        }
    }
    splice.finish()
}

/// One space between words. The joiners that held an emoji together are no word.
fn join_words(text: &str) -> Option<String> {
    let mut joined = String::with_capacity(text.len());
    let words = text.split(is_space).filter(|word| word.contains(|c| c != '\u{200D}'));
    for word in words {
        if !joined.is_empty() {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    Some(joined)
}
