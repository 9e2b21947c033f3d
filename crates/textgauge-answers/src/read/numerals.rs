//! Numbers in words, in English and Chinese.

use crate::phrases::MINUS;
use crate::scan::{is_letter, split_while, strip_phrase};

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// The number in words that `text` starts with, as a formula in digits, and the text after it.
pub(super) fn strip_numeral(text: &str) -> Option<(String, &str)> {
    if !text.starts_with(char::is_alphabetic) {
        return None;
    }
    let unsigned = strip_phrase(text, MINUS);
    let sign = if unsigned.is_some() { "-" } else { "" };
    let text = unsigned.unwrap_or(text);
    let (digits, rest) = english(text).or_else(|| chinese(text))?;
    Some((format!("{sign}{digits}"), rest))
}

/// A whole number below a hundred.
fn english(text: &str) -> Option<(String, &str)> {
    let place =
        |words: &[&str], word: &str| words.iter().position(|it| it.eq_ignore_ascii_case(word));
    let (word, rest) = split_while(text, is_letter);
    if let Some(small) = place(&SMALL, word) {
        return Some((small.to_string(), rest));
    }
    let tens = 10 * (place(&TENS, word)? + 2);
    let (next, after_next) = split_while(rest.strip_prefix(['-', ' ']).unwrap_or(rest), is_letter);
    Some(match place(&SMALL[..10], next) {
        Some(ones) => ((tens + ones).to_string(), after_next),
        None => (tens.to_string(), rest),
    })
}

/// A whole number, a decimal, a fraction (三分之一) or a percentage (百分之五十).
fn chinese(text: &str) -> Option<(String, &str)> {
    if let Some(rest) = text.strip_prefix("百分之") {
        let (in_digits, after) = split_while(rest, |c| c.is_ascii_digit() || c == '.');
        let (number, rest) = decimal(rest).unwrap_or((in_digits.into(), after));
        return Some((format!("{number}%"), rest));
    }
    let (number, rest) = decimal(text)?;
    match rest.strip_prefix("分之").and_then(decimal) {
        Some((numerator, rest)) => Some((format!("{numerator}/{number}"), rest)),
        None => Some((number, rest)),
    }
}

fn decimal(text: &str) -> Option<(String, &str)> {
    let (mut numeral, mut rest) = split_while(text, |c| digit(c).or(place_value(c)).is_some());
    // The 千 of 千米 and 千克 belongs to the unit.
    if numeral.ends_with('千') && rest.starts_with(['米', '克']) {
        (numeral, rest) = text.split_at(numeral.len() - '千'.len_utf8());
    }
    let whole = whole_number(numeral)?;
    let after_point = rest.strip_prefix(['点', '點']).unwrap_or_default();
    let (decimals, after) = split_while(after_point, |c| digit(c).is_some());
    if decimals.is_empty() {
        return Some((whole.to_string(), rest));
    }
    let decimals: String = decimals.chars().filter_map(digit).map(|it| it.to_string()).collect();
    Some((format!("{whole}.{decimals}"), after))
}

/// Splits `numeral` at its highest place: what stands before that counts it, and the rest is added.
fn whole_number(numeral: &str) -> Option<u64> {
    const LONGEST: usize = 100;
    if numeral.len() > LONGEST {
        return None;
    }
    let places = numeral.chars().filter_map(|c| Some((place_value(c)?, c)));
    let Some((place, character)) = places.max() else {
        let mut digits = numeral.chars();
        return digits.next().filter(|_| digits.next().is_none()).and_then(digit);
    };
    let (before, after) = numeral.rsplit_once(character)?;
    let count = if before.is_empty() && place == 10 { 1 } else { whole_number(before)? };
    let rest = match after.strip_prefix(['零', '〇']) {
        Some(after_gap) => whole_number(after_gap)?,
        None if after.is_empty() => 0,
        // A last digit alone counts the next place down: 一百五 is 150.
        None if after.chars().count() == 1 && after != "十" => whole_number(after)? * (place / 10),
        None => whole_number(after)?,
    };
    count.checked_mul(place)?.checked_add(rest)
}

fn digit(c: char) -> Option<u64> {
    match c {
        '〇' => Some(0),
        '两' | '兩' => Some(2),
        _ => "零一二三四五六七八九".chars().position(|digit| digit == c).map(|at| at as u64),
    }
}

fn place_value(c: char) -> Option<u64> {
    match c {
        '十' => Some(10),
        '百' => Some(100),
        '千' => Some(1000),
        '万' | '萬' => Some(10_000),
        '亿' | '億' => Some(100_000_000),
        _ => None,
    }
}
