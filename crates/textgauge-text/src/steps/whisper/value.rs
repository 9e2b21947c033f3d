//! The number that some words have spelled so far. It is kept in digits, so it has no upper bound.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::CharClass;

/// Python reads no longer run of digits as a number. This also keeps the time linear.
const MAX_DIGITS: usize = 4300;

/// A decimal digit of any script.
pub(super) fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
        || !c.is_ascii()
            && CharClass::of(c).contains(CharClass::NUMBER)
            && c.general_category() == GeneralCategory::DecimalNumber
}

/// Unicode gives the digits of each script in order, from zero.
fn ascii_digit(c: char) -> Option<char> {
    let place = ('\0'..=c).rev().take_while(|&it| is_digit(it)).count().checked_sub(1)?;
    char::from_digit(place as u32 % 10, 10)
}

/// Whether `word` is digits, perhaps with decimals.
pub(super) fn is_numeral(word: &str) -> bool {
    word.splitn(2, '.').all(|part| !part.is_empty() && part.chars().all(is_digit))
}

#[derive(Debug)]
pub(super) struct Value {
    pub(super) digits: String,
    /// Whether words can add to it. If not, it is a string of digits, as in "one oh one".
    pub(super) is_integer: bool,
}

impl Value {
    pub(super) fn integer(number: u8) -> Self {
        Self { digits: number.to_string(), is_integer: true }
    }

    pub(super) fn power_of_ten(zeros: usize) -> Self {
        Self { digits: format!("1{}", "0".repeat(zeros)), is_integer: true }
    }

    /// A whole number loses its needless zeros. Any other stays as it was written.
    pub(super) fn of_numeral(numeral: &str) -> Self {
        whole_product(numeral, 0).unwrap_or(Self { digits: numeral.into(), is_integer: false })
    }

    /// `value` with `more` written after it. An integer zero is lost in this.
    pub(super) fn continued(value: Option<Self>, more: &str) -> Self {
        let kept = value.filter(|it| !it.is_integer || it.digits != "0");
        Self { digits: kept.map_or_else(String::new, |it| it.digits) + more, is_integer: false }
    }

    /// Puts `number` in place of the last zeros if it `may_add`, and else after the last digit.
    pub(super) fn put(&mut self, number: u8, may_add: bool) {
        let zeros = if number < 10 { "0" } else { "00" };
        let free = if self.digits == "0" { Some("") } else { self.digits.strip_suffix(zeros) };
        match free {
            Some(start) if may_add => self.digits.truncate(start.len()),
            _ => self.is_integer = false,
        }
        self.digits += &number.to_string();
    }

    /// The value after a word for ten to the power of `zeros`, if that is whole. Of an integer only
    /// the last three digits are multiplied, so "two thousand million" is 2000.
    pub(super) fn multiplied(&self, zeros: usize) -> Option<Self> {
        if !self.is_integer {
            return whole_product(&self.digits, zeros);
        }
        let (thousands, units) = self.digits.split_at(self.digits.len().saturating_sub(3));
        let product = format!("{units}{}", "0".repeat(zeros));
        whole_product(&sum(&format!("{thousands}000"), &product), 0)
    }
}

/// The decimal `number` times ten to the power of `zeros`, if it is a number and that is whole.
fn whole_product(number: &str, zeros: usize) -> Option<Value> {
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    let in_ascii = |digits: &str| {
        let digits: String = digits.chars().map(ascii_digit).collect::<Option<_>>()?;
        (digits.len() <= MAX_DIGITS).then_some(digits)
    };
    let whole = in_ascii(whole)?;
    let decimals = in_ascii(decimals)?;
    let decimals = decimals.trim_end_matches('0');
    if number == "." || decimals.len() > zeros {
        return None;
    }
    let mut digits = format!("{whole}{decimals:0<zeros$}").trim_start_matches('0').to_owned();
    if digits.is_empty() {
        digits.push('0');
    }
    Some(Value { digits, is_integer: true })
}

/// The sum of two runs of ASCII digits, perhaps with a leading zero.
fn sum(left: &str, right: &str) -> String {
    let digit = |digits: &str, place| digits.bytes().rev().nth(place).map_or(0, |it| it - b'0');
    let mut carry = 0;
    let mut backwards = Vec::new();
    for place in 0..=left.len().max(right.len()) {
        let total = digit(left, place) + digit(right, place) + carry;
        backwards.push(char::from(b'0' + total % 10));
        carry = total / 10;
    }
    backwards.into_iter().rev().collect()
}
