//! The answer that a reference gives, and its kind.

use textgauge_core::message::{option, quoted};
use textgauge_core::{Error, Result, message};

use crate::AnswerKind;
use crate::answer::{Answer, Meaning, Offer};
use crate::extract::{extract, extract_field, marked_text};
use crate::formula::Letters;
use crate::read::{Reader, is_polar};
use crate::scan::fold;

/// What a response is held against.
#[derive(Clone, Debug)]
pub(crate) struct Expected {
    pub(crate) answer: Answer,
    /// Never `Auto`.
    pub(crate) kind: AnswerKind,
}

impl Expected {
    /// Reads a reference, which is an answer alone or a solution that marks its answer.
    pub(crate) fn read(reference: &str, kind: AnswerKind) -> Result<Self> {
        let folded = fold(reference);
        let marked = marked_text(&folded);
        let text = marked.as_deref().unwrap_or(&folded).trim();
        if text.is_empty() {
            let problem = "the reference is blank; give its answer, or leave the problem out";
            return Err(Error::input(problem));
        }
        let answer = match kind {
            AnswerKind::Auto => return Ok(Self::of_any_kind(text)),
            AnswerKind::Number => {
                extract_field(text, Reader::Formulas(Letters::MayBeUnits)).map(Offer::into_answer)
            }
            AnswerKind::Math => Reader::Formulas(Letters::Variables).enclosed(text),
            AnswerKind::Choice => extract(text, Reader::Choices).map(Offer::into_answer),
            AnswerKind::Text => Reader::Words.enclosed(text),
        };
        answer.map(|answer| Self { answer, kind }).ok_or_else(|| {
            Error::input(message!(
                "the reference {} holds no answer of the kind that {} asks for; leave that out to \
                 go by each reference",
                quoted(text),
                option("kind")
            ))
        })
    }

    fn of_any_kind(text: &str) -> Self {
        if let Some(answer) = choices(text) {
            return Self { answer, kind: AnswerKind::Choice };
        }
        if let Some(answer) = formula(text) {
            let is_number = matches!(&answer.meaning, Meaning::Formula(it) if it.is_number());
            let kind = if is_number { AnswerKind::Number } else { AnswerKind::Math };
            return Self { answer, kind };
        }
        let as_it_is = || Answer { text: text.into(), meaning: Meaning::Words(text.into()) };
        Self {
            answer: Reader::Words.enclosed(text).unwrap_or_else(as_it_is),
            kind: AnswerKind::Text,
        }
    }

    /// How a response to this reference is read.
    pub(crate) fn reader(&self) -> Reader {
        match (self.kind, &self.answer.meaning) {
            (_, Meaning::Choices(_)) => Reader::Choices,
            (_, Meaning::Words(words)) if is_polar(words) => Reader::YesOrNo,
            (_, Meaning::Words(_)) => Reader::Words,
            (AnswerKind::Number, _) => Reader::Formulas(Letters::MayBeUnits),
            _ => Reader::Formulas(Letters::Variables),
        }
    }
}

/// The options that `text` names, if it could hardly be anything else.
fn choices(text: &str) -> Option<Answer> {
    let first = Reader::Choices.leading(text)?;
    let bare = text.trim_end_matches('.');
    let is_choice = match bare.as_bytes() {
        // From e on, a small letter is more likely a constant or a variable.
        [letter] => matches!(letter, b'A'..=b'Z' | b'a'..=b'd'),
        // Letters out of order are a word, such as BAD.
        letters if letters.iter().all(u8::is_ascii_uppercase) => letters.is_sorted(),
        // An option with its text. Later letters are too often initials, as in "E. coli".
        [b'A'..=b'D', b'.', b' ', _, next, ..] => *next != b'.',
        [b'(', b'A'..=b'Z', b')', b' ', ..] | [b'A'..=b'J', b')', ..] => true,
        [b'(', _, b')'] => true,
        _ => {
            let is_mark = |c: char| c.is_ascii_uppercase() || " ,;、和()[]{}$\"'".contains(c);
            let unwrapped =
                bare.replace("\\textbf", "").replace("\\text", "").replace(" and ", ",");
            let offer =
                extract(&unwrapped, Reader::Choices).filter(|_| unwrapped.chars().all(is_mark));
            let letters = unwrapped.bytes().filter(u8::is_ascii_uppercase).count();
            return offer.map(Offer::into_answer).filter(|answer| answer.text.len() == letters);
        }
    };
    is_choice.then_some(first.answer)
}

/// The number or formula that `text` is, unless it is better taken for words.
fn formula(text: &str) -> Option<Answer> {
    if is_date_or_range(text) {
        return None;
    }
    // "5 m" has a unit, and "5m" a variable.
    let letters = if text.contains(' ') { Letters::MayBeUnits } else { Letters::Variables };
    let answer = Reader::Formulas(letters).enclosed(text)?;
    let is_formula = match &answer.meaning {
        Meaning::Formula(formula) => {
            let has_sign = |c: char| c.is_ascii_digit() || "\\+^=<>_".contains(c);
            !formula.varies() || text.len() == 1 || text.contains(has_sign) || is_algebra(text)
        }
        _ => {
            let mut commands = text.split('\\').skip(1);
            let is_font = |name: &str| name.starts_with("text") || name.starts_with("mbox");
            text.contains('^') || commands.any(|name| !is_font(name))
        }
    };
    is_formula.then_some(answer)
}

/// Whether single letters are joined by operators, as in `p - q`, but not in `x-ray`.
fn is_algebra(text: &str) -> bool {
    let has_word = text.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    !has_word && text.contains(['-', '/', '*', '(', '|'])
}

/// Whether `text` is like 2020-01-02, 1/2/2020 or 3-1, which nobody means as arithmetic.
fn is_date_or_range(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let has_parts = |mark: char, fewest: usize| {
        text.split(mark).all(is_digits) && text.split(mark).count() >= fewest
    };
    has_parts('-', 2) || has_parts('/', 3)
}
