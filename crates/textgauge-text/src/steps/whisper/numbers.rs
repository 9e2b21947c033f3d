//! Writes a phrase of number words and numerals in digits.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::number_words::{Meaning, NumberWord, takes_a_half};
use super::value::{Value, is_numeral};
use super::{is_word, starts_with_whole};
use crate::any_byte;
use crate::steps::splice::Splice;

const HALF: &str = "and a half";

/// "and a half" is "point five" after a number word, and is lost where nothing comes before it.
pub(super) fn spell_halves(text: &str) -> Option<String> {
    static HALVES: LazyLock<Finder> = LazyLock::new(|| Finder::new(HALF));
    let mut pieces = Vec::new();
    let mut start = 0;
    for at in HALVES.find_iter(text.as_bytes()) {
        if text[..at].ends_with(is_word) || !starts_with_whole(&text[at..], HALF) {
            continue;
        }
        let before = text[start..at].trim_matches(' ');
        if let Some(last_word) = before.rsplit(' ').next().filter(|word| !word.is_empty()) {
            pieces.extend([before, if takes_a_half(last_word) { "point five" } else { HALF }]);
        }
        start = at + HALF.len();
    }
    if start == 0 {
        return None;
    }
    pieces.extend(Some(text[start..].trim_matches(' ')).filter(|rest| !rest.is_empty()));
    Some(pieces.join(" "))
}

/// Puts a space between a letter and a digit, but joins a number and its suffix, as in `21st`.
pub(super) fn part_letters_and_digits(text: &str) -> Option<String> {
    if !any_byte(text, |byte| byte.is_ascii_digit()) {
        return None;
    }
    let is_letter = |c: char| c.is_ascii_lowercase();
    let is_suffix = |rest: &str| {
        let after =
            ["st", "nd", "rd", "th", "s"].into_iter().filter_map(|it| rest.strip_prefix(it));
        after.into_iter().any(|after| !after.starts_with(|c| is_word(c) && !c.is_ascii_digit()))
    };
    let mut splice = Splice::new(text);
    for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        let next = at + 1;
        let rest = &text[next..];
        if text[..at].ends_with(is_letter) {
            splice.replace(at..at, " ");
        }
        if rest.strip_prefix(' ').is_some_and(is_suffix) {
            splice.cut(next..next + 1);
        } else if rest.starts_with(is_letter) && !is_suffix(rest) {
            splice.replace(next..next, " ");
        }
    }
    splice.finish()
}

/// A word of a phrase.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub(super) text: &'a str,
    /// `None` for a numeral, which may follow a currency sign.
    pub(super) word: Option<NumberWord>,
}

impl<'a> Term<'a> {
    pub(super) fn numeral(text: &'a str) -> Option<Self> {
        is_numeral(without_currency(text)).then_some(Self { text, word: None })
    }

    fn plain(self) -> Option<Meaning> {
        self.word?.plain()
    }

    /// A numeral with a currency sign starts a number of its own.
    fn can_follow(&self) -> bool {
        without_currency(self.text).len() == self.text.len()
    }
}

fn without_currency(text: &str) -> &str {
    text.strip_prefix(['$', '¢', '€', '£']).unwrap_or(text)
}

/// Appends the numbers of `phrase` to `into`, with those of its words that are part of none.
pub(super) fn write(phrase: &[Term], into: &mut String) {
    let mut writer = Writer { into, value: None, prefix: None };
    let mut at = 0;
    while let Some(&term) = phrase.get(at) {
        let previous = phrase[..at].last().and_then(|term| term.plain());
        let next = phrase.get(at + 1).copied().filter(Term::can_follow);
        at += match term.word {
            Some(word) => writer.read_word(term.text, word, previous, next),
            None => writer.read_numeral(term.text),
        };
    }
    writer.end_number("");
    // Each word was written with a space after it.
    into.pop();
}

struct Writer<'a> {
    into: &'a mut String,
    value: Option<Value>,
    /// A sign or a currency, for whatever is written next.
    prefix: Option<char>,
}

impl Writer<'_> {
    fn write(&mut self, text: &str, suffix: &str) {
        self.into.extend(self.prefix.take());
        self.into.extend([text, suffix, " "]);
    }

    fn end_number(&mut self, suffix: &str) {
        if let Some(value) = self.value.take() {
            self.write(&value.digits, suffix);
        }
    }

    fn append(&mut self, more: &str) {
        self.value = Some(Value::continued(self.value.take(), more));
    }

    /// Gives the number of terms that it has used, as [`read_word`](Self::read_word) does.
    fn read_numeral(&mut self, text: &str) -> usize {
        if self.value.as_ref().is_some_and(|value| value.digits.ends_with('.')) {
            self.append(text);
        } else {
            self.end_number("");
            let numeral = without_currency(text);
            self.prefix = text[..text.len() - numeral.len()].chars().next().or(self.prefix);
            self.value = Some(Value::of_numeral(numeral));
        }
        1
    }

    /// Gives the number of terms that it has used: 2 if the `next` one is among them.
    fn read_word(
        &mut self,
        text: &str,
        word: NumberWord,
        previous: Option<Meaning>,
        next: Option<Term>,
    ) -> usize {
        use Meaning::*;
        let has_value = self.value.is_some();
        let next_meaning = next.and_then(Term::plain);
        match (word.meaning, next) {
            (Zero, _) => self.append("0"),
            (Small(number) | Tens(number), _) => self.add(number, word.meaning, previous),
            (Scale(zeros), _) => self.multiply(zeros),
            (Sign(sign), Some(_)) => {
                self.end_number("");
                self.prefix = Some(sign);
            }
            (Currency(sign), _) if has_value => {
                self.prefix = Some(sign);
                self.end_number("");
            }
            (Percent, _) if has_value => self.end_number("%"),
            (Per, Some(Term { text: "cent", .. })) if has_value => {
                self.end_number("%");
                return 2;
            }
            (And, Some(_)) if matches!(previous, Some(Scale(_))) => {}
            (Repeat(times), _) if matches!(next_meaning, Some(Zero | Small(_))) => {
                let number = if let Some(Small(number)) = next_meaning { number } else { 0 };
                self.append(&number.to_string().repeat(times));
                return 2;
            }
            (Point, Some(next)) => {
                // Before any other number word, "point" is lost.
                if next.word.is_none() || matches!(next_meaning, Some(Zero | Small(_) | Tens(_))) {
                    self.append(".");
                }
            }
            _ => {
                self.end_number("");
                self.write(text, "");
            }
        }
        if let Some(suffix) = word.suffix {
            self.end_number(suffix);
        }
        1
    }

    fn add(&mut self, number: u8, meaning: Meaning, previous: Option<Meaning>) {
        let Some(value) = &mut self.value else {
            self.value = Some(Value::integer(number));
            return;
        };
        let may_add = match (previous, meaning) {
            (Some(Meaning::Tens(_)), _) if number < 10 => true,
            (Some(Meaning::Small(_)), Meaning::Small(_)) => false,
            _ => value.is_integer,
        };
        value.put(number, may_add);
    }

    fn multiply(&mut self, zeros: usize) {
        let product = self.value.as_ref().and_then(|value| value.multiplied(zeros));
        if product.is_none() {
            self.end_number("");
        }
        self.value = Some(product.unwrap_or_else(|| Value::power_of_ten(zeros)));
    }
}
