//! Removes punctuation without running words together or changing numbers.
//!
//! Each test takes the text `before` a mark and the text `after` it, and looks only a few
//! characters to each side.

use crate::CharClass;

/// Marks that leave no gap in a word: apostrophes, Catalan's middle dot, Hebrew's signs of
/// abbreviation, Armenian's signs of tone, and those of "R&D" and "d*mn".
const INSIDE_WORDS: &str = "'’‘·׳״՚՛՜՞&*";

/// Appends `text` to `into` without its punctuation.
///
/// A mark between two words leaves a space. A mark that is part of a number stays.
///
/// ```
/// let mut plain = String::new();
/// textgauge_text::punctuation::remove("It's -3.5—cold, at 10 a.m.", &mut plain);
/// assert_eq!(plain, "Its -3.5 cold at 10 am");
/// ```
pub fn remove(text: &str, into: &mut String) {
    let mut copied = 0;
    let mut needs_gap = false;
    for (at, mark) in
        text.char_indices().filter(|&(_, c)| CharClass::of(c).intersects(CharClass::PUNCTUATION))
    {
        let before = &text[..at];
        let after = &text[at + mark.len_utf8()..];
        if is_part_of_number(before, mark, after) {
            continue;
        }
        if copied < at {
            append(&text[copied..at], std::mem::take(&mut needs_gap), into);
        }
        needs_gap |= !is_inside_word(before, mark, after) && !groups_digits(before, mark, after);
        copied = at + mark.len_utf8();
    }
    append(&text[copied..], needs_gap, into);
}

/// Appends `piece`, after a space if it `needs_gap` and would otherwise run into the last word.
fn append(piece: &str, needs_gap: bool, into: &mut String) {
    let runs_on = |c| !CharClass::of(c).intersects(CharClass::SPACE | CharClass::UNSPACED);
    if needs_gap && into.ends_with(runs_on) && piece.starts_with(runs_on) {
        into.push(' ');
    }
    into.push_str(piece);
}

/// Whether a number would be another without this `mark`: its sign, its decimal point, a percent
/// sign, or the mark in a time or a fraction.
pub fn is_part_of_number(before: &str, mark: char, after: &str) -> bool {
    let follows_digit = before.ends_with(is_digit);
    let is_between_digits = follows_digit && after.starts_with(is_digit);
    match mark {
        '.' if !follows_digit => {
            after.starts_with(is_digit) && !before.ends_with(is_word) && may_start_number(before)
        }
        '.' | '．' | '٫' | ':' | '：' | '/' | '／' => is_between_digits,
        ',' => is_between_digits && !groups_digits(before, mark, after),
        '-' | '–' | '－' => {
            let amount = after.strip_prefix(['.', '$', '€', '£', '¥']).unwrap_or(after);
            may_start_number(before) && amount.starts_with(is_digit)
        }
        '%' | '％' | '٪' | '‰' => follows_digit,
        _ => false,
    }
}

/// Whether a sign after this text would be a sign, and no hyphen or operator.
pub fn may_start_number(before: &str) -> bool {
    !before.ends_with(|c| {
        is_word(c) && !CharClass::of(c).intersects(CharClass::UNSPACED) || ")]}%.-".contains(c)
    })
}

/// Whether `mark` only groups the digits of one number, as in 1,000 or India's 1,00,000.
pub fn groups_digits(before: &str, mark: char, after: &str) -> bool {
    if !matches!(mark, ',' | '٬' | '\u{A0}' | '\u{2009}' | '\u{202F}') {
        return false;
    }
    let earlier = before.trim_end_matches(is_digit);
    let group = &before[earlier.len()..];
    let group_len = group.chars().count();
    let follows_number = |c| earlier.strip_suffix(c).is_some_and(|rest| rest.ends_with(is_digit));
    let may_lead = if follows_number(mark) {
        (2..=3).contains(&group_len)
    } else {
        (1..=3).contains(&group_len) && !group.starts_with('0') && !follows_number('.')
    };
    // Up to three pairs of digits may come before a group of three.
    let mut rest = after;
    for _ in 0..4 {
        let later = rest.trim_start_matches(is_digit);
        match (rest[..rest.len() - later.len()].chars().count(), later.strip_prefix(mark)) {
            (3, _) => return may_lead,
            (2, Some(next)) if group_len <= 2 => rest = next,
            _ => break,
        }
    }
    false
}

/// Whether `mark` lies inside one word, as in "it's" or "U.S".
pub fn is_inside_word(before: &str, mark: char, after: &str) -> bool {
    let is_letter = |c| CharClass::of(c).intersects(CharClass::LETTER | CharClass::MARK);
    let is_hebrew = |c| ('א'..='ת').contains(&c);
    match mark {
        '.' => {
            let after_initial = before
                .strip_suffix(is_letter)
                .is_some_and(|rest| !rest.ends_with(is_word) && !rest.ends_with(['\'', '’']));
            let initial = after.strip_prefix(is_letter).filter(|rest| !rest.starts_with(is_word));
            let is_dotted = |rest: &str| before.ends_with(is_letter) && rest.starts_with('.');
            initial.is_some_and(|rest| after_initial || is_dotted(rest))
        }
        '"' => before.ends_with(is_hebrew) && after.starts_with(is_hebrew),
        _ => {
            INSIDE_WORDS.contains(mark) && before.ends_with(is_word) && after.starts_with(is_letter)
        }
    }
}

fn is_word(c: char) -> bool {
    CharClass::of(c).intersects(CharClass::WORD)
}

fn is_digit(c: char) -> bool {
    CharClass::of(c).intersects(CharClass::NUMBER) && !CharClass::of(c).intersects(CharClass::HAN)
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            let mut plain = String::new();
            super::remove(text, &mut plain);
            assert_eq!(plain, *expected);
        }
    }

    #[test]
    fn a_mark_between_words_leaves_one_space() {
        check(&[
            ("well-known and/or yes,no...maybe", "well known and or yes no maybe"),
            ("\"Go,\" he said.Then (at last) left", "Go he said Then at last left"),
            ("好，走吧。OK，go", "好走吧OK go"),
            ("ང་ཚོ་འགྲོ།", "ང ཚོ འགྲོ"),
            ("10-12 COVID-19 1，2", "10 12 COVID 19 1 2"),
        ]);
    }

    #[test]
    fn a_mark_inside_a_word_leaves_none() {
        check(&[("l’été U.S.A. Ph.D. R&D col·lecció", "lété USA PhD RD collecció")]);
    }

    #[test]
    fn numbers_keep_their_value() {
        check(&[
            ("(-7), 3,5 .5 at 10:30: 1/2 or 50%.", "-7 3,5 .5 at 10:30 1/2 or 50%"),
            ("1,000,000.5 1,00,000 0,125 1,2,3", "1000000.5 100000 0,125 1,2,3"),
            ("气温-3.5度，٣٫٥", "气温-3.5度٣٫٥"),
            ("wait...5 more", "wait 5 more"),
        ]);
    }
}
