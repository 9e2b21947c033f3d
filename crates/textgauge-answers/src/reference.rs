//! The answer that a reference gives, and its kind.

use textgauge_core::message::{option, quoted};
use textgauge_core::{Error, Result, message};

use crate::AnswerKind;
use crate::answer::{Answer, Meaning, Offer};
use crate::extract::{extract, extract_field, marked_text};
use crate::formula::Letters;
use crate::read::{Reader, is_polar};
use crate::scan::{fold, is_letter};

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
        // Most references are too short to hold a mark, and the search is slow on short text.
        let marked = (folded.len() > 3).then(|| marked_text(&folded)).flatten();
        let text = marked.as_deref().unwrap_or(&folded).trim();
        // No response is right for a blank reference, of which the driver warns.
        if text.is_empty() {
            return Ok(Self::of_any_kind(text));
        }
        let answer = match kind {
            AnswerKind::Auto => return Ok(Self::of_any_kind(text).reread_from(&folded)),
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

    /// Reads the whole `solution` as a response, where one marked text does not settle its answer.
    fn reread_from(self, solution: &str) -> Self {
        let (reader, kind) = match self.kind {
            // A calculation that ends in a sentence, such as 答:一共45页.
            AnswerKind::Text
                if solution.contains('=') && self.answer.text.contains(char::is_numeric) =>
            {
                (Reader::Formulas(Letters::MayBeUnits), AnswerKind::Number)
            }
            // Each root may have a box of its own.
            AnswerKind::Number | AnswerKind::Math
                if solution.matches("\\boxed").nth(1).is_some() =>
            {
                (self.reader(), self.kind)
            }
            _ => return self,
        };
        extract(solution, reader).map_or(self, |offer| Self { answer: offer.into_answer(), kind })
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
        [b'A'..=b'D', b'.', b' ', text @ ..] => text.get(1) != Some(&b'.'),
        [b'(', b'A'..=b'Z', b')', b' ', ..] | [b'A'..=b'J', b')', ..] => true,
        [b'(', _, b')'] => true,
        _ => return listed_choices(bare),
    };
    is_choice.then_some(first.answer)
}

/// The options of a `text` that has only capitals and marks, such as "A, C" or `\text{(B)}`.
fn listed_choices(text: &str) -> Option<Answer> {
    let unwrapped = text.replace("\\textbf", "").replace("\\text", "").replace(" and ", ",");
    let is_mark = |c: char| " ,;、和()[]{}$\"'".contains(c);
    let letters: String = unwrapped.chars().filter(|&c| !is_mark(c)).collect();
    let reading = Reader::Choices.leading(&letters).filter(|it| it.rest.is_empty())?;
    letters.bytes().all(|letter| letter.is_ascii_uppercase()).then_some(reading.answer)
}

/// The number or formula that `text` is, unless it is better taken for words.
fn formula(text: &str) -> Option<Answer> {
    if is_date_or_range(text) {
        return None;
    }
    // "5 m" has a unit, and "5m" a variable.
    let has_unit = text.split_once(' ').is_some_and(|(_, rest)| rest.starts_with(is_letter));
    let letters = if has_unit { Letters::MayBeUnits } else { Letters::Variables };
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
