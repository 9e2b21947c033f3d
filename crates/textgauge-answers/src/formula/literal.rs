//! A number in digits: where it ends, and its exact value.

use num_bigint::BigInt;
use textgauge_text::punctuation::groups_digits;

use super::scalar::{MOST_BITS, Rational, Scalar};
use crate::scan::{split_while, up_to};

/// What a plain comma between digits does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Commas {
    MayGroupDigits,
    /// As within brackets, where (12,102) is an interval.
    Separate,
}

/// What else stands between groups of three digits.
const SEPARATORS: [&str; 7] = ["{,}", ",\\! ", ",\\!", "\\,", "\\ ", "\\;", " "];

/// What starts the digits that repeat for ever.
const REPEAT: &str = "\\overline{";

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The parts of a number, and the text after it.
struct Literal<'a> {
    /// With its separators.
    whole: &'a str,
    decimals: &'a str,
    repeating: &'a str,
    exponent: &'a str,
    rest: &'a str,
}

fn split_digits(text: &str) -> (&str, &str) {
    split_while(text, |c| c.is_ascii_digit())
}

impl<'a> Literal<'a> {
    fn at_start_of(text: &'a str, commas: Commas) -> Self {
        let (whole, rest) = split_whole(text, commas);
        let mut literal = Self { whole, decimals: "", repeating: "", exponent: "", rest };
        if let Some(after_point) = rest.strip_prefix('.') {
            let (decimals, rest) = split_digits(after_point);
            if !decimals.is_empty() {
                literal = Self { decimals, rest, ..literal };
            }
            if let Some((repeating, rest)) = rest.strip_prefix(REPEAT).map(split_digits)
                && let Some(rest) = rest.strip_prefix('}')
            {
                return Self { repeating, rest, ..literal };
            }
        }
        if literal.rest.len() < text.len()
            && let Some(signed) = literal.rest.strip_prefix(['e', 'E'])
        {
            let (digits, rest) = split_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed));
            if !digits.is_empty() {
                return Self { exponent: up_to(signed, rest), rest, ..literal };
            }
        }
        literal
    }
}

/// Splits `text` after the digits before the point.
fn split_whole(text: &str, commas: Commas) -> (&str, &str) {
    let (first, mut rest) = split_digits(text);
    if (1..=3).contains(&first.len()) && !first.starts_with('0') {
        loop {
            let groups = |after: &&str| {
                // No item of a tuple starts as the 000 of (70,000) does.
                let may_group = commas == Commas::MayGroupDigits || after.starts_with('0');
                may_group && groups_digits(up_to(text, rest), ',', after)
            };
            let has_three_digits = |after: &&str| split_digits(after).0.len() == 3;
            let mut separated = SEPARATORS.iter().filter_map(|mark| rest.strip_prefix(mark));
            match rest.strip_prefix(',').filter(groups).or_else(|| separated.find(has_three_digits))
            {
                Some(after) => rest = split_digits(after).1,
                None => break,
            }
        }
    }
    (up_to(text, rest), rest)
}

/// The length of the number that `text` starts with, which has no sign; 0 if there is none.
pub(crate) fn literal_len(text: &str, commas: Commas) -> usize {
    text.len() - Literal::at_start_of(text, commas).rest.len()
}

pub(crate) fn is_superscript(c: char) -> bool {
    c == '⁻' || RAISED_DIGITS.contains(&c)
}

/// The value of `text`, which is all one number.
pub(super) fn value_of(text: &str) -> Option<Scalar> {
    if let Ok(integer) = text.parse::<i64>() {
        return Some(integer.into());
    }
    if text.starts_with(is_superscript) {
        let digit = |c| RAISED_DIGITS.iter().position(|&raised| raised == c);
        let append = |number: i64, c| number.checked_mul(10)?.checked_add(digit(c)? as i64);
        return text.chars().try_fold(0, append).map(Scalar::from);
    }
    let Literal { whole, decimals, repeating, exponent, .. } =
        Literal::at_start_of(text, Commas::MayGroupDigits);
    let digits: String =
        whole.chars().chain(decimals.chars()).filter(char::is_ascii_digit).collect();
    let mut value = Rational::from_integer(digits.parse().unwrap_or_default());
    if !repeating.is_empty() {
        let nines: BigInt = "9".repeat(repeating.len()).parse().ok()?;
        value += Rational::new(repeating.parse().ok()?, nines);
    }
    let exponent: i32 = if exponent.is_empty() { 0 } else { exponent.parse().ok()? };
    let shift = exponent.checked_sub(decimals.len().try_into().ok()?)?;
    if u64::from(shift.unsigned_abs()) > MOST_BITS {
        return None;
    }
    Scalar::exact(value * Rational::from_integer(10.into()).pow(shift))
}
