//! Numbers and formulas as answers.

use super::Reading;
use super::numerals::strip_numeral;
use super::prose::formula_len;
use crate::answer::{Answer, Meaning};
use crate::formula::{Formula, LONGEST, Letters, measure_len, spelling};
use crate::phrases::{AND, CONDITIONS, MINUS, OR, RANGES};
use crate::scan::{
    ends_clause, first_sentence, head, is_han, is_letter, split_while, strip_phrase, up_to,
};

/// Measure words that may follow a Chinese numeral, beside the units.
const COUNTERS: [char; 12] =
    ['个', '個', '人', '只', '本', '次', '种', '条', '张', '岁', '名', '倍'];

pub(super) fn enclosed(text: &str, letters: Letters) -> Option<Answer> {
    let text = without_wrapping(text);
    if text.is_empty() {
        return None;
    }
    let parse = |text: &str| Formula::parse(text, letters);
    let in_words =
        || leading_numeral(text).filter(|it| it.rest.is_empty()).map(|it| it.answer.meaning);
    let meaning = in_words()
        .or_else(|| parse(text).or_else(|| parse(after_label(text)?)).map(Meaning::Formula))
        .unwrap_or_else(|| Meaning::Unparsed(spelling(text)));
    Some(Answer { text: text.into(), meaning })
}

/// `text` without bold marks, a full stop and the signs that open and close mathematics.
fn without_wrapping(text: &str) -> &str {
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '*' | '`' | '。'));
    let pairs = [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];
    let inside = pairs.iter().find_map(|(open, close)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
    });
    inside.unwrap_or(text).trim()
}

/// What follows a label, as in `\text{Area} = 12` or `\text{Total: } 12`.
fn after_label(text: &str) -> Option<&str> {
    let (label, rest) = text.split_once(['=', ':'])?;
    let is_label = !label.contains(|c: char| c.is_ascii_digit());
    is_label.then(|| rest.trim_start().trim_start_matches('}'))
}

pub(super) fn leading(text: &str, letters: Letters) -> Option<Reading<'_>> {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || "*`\"“_~≈".contains(c));
    let len = formula_len(text);
    if len == 0 {
        return leading_numeral(text).or_else(|| after_minus(text, letters));
    }
    let (formula, after) = text.split_at(len);
    // A letter alone may be a word, as in "a multiple of 3".
    let is_letter_alone = formula.len() == 1 && formula.starts_with(is_letter);
    if is_letter_alone && (letters == Letters::MayBeUnits || !ends_clause(after)) {
        return None;
    }
    let (measured, rest) = text.split_at(len + measure_len(after));
    let mut answer = enclosed(measured, letters)?;
    // A calculation in a sentence need not be well formed for its result to be.
    if answer.is_unparsed()
        && let Some((_, result)) = measured.rsplit_once('=')
    {
        answer = enclosed(result, letters).filter(|it| !it.is_unparsed()).unwrap_or(answer);
    }
    let has_unit = measured.len() > len;
    Some(Reading { answer, rest: if has_unit { rest } else { without_noun(rest) } })
}

/// The answer after "the answer is", of which the first number may be only a part.
pub(super) fn stated(text: &str, letters: Letters) -> Option<Reading<'_>> {
    let first = leading(text, letters)?;
    let next = first.rest.trim_start_matches(' ');
    // "9 eggs × $2 = $18"
    if strip_phrase(next, &["×", "x ", "* ", "+", "÷", "\\times"]).is_some()
        && let Some(at) = first_sentence(head(next, LONGEST)).rfind('=')
    {
        return leading(&next[at + 1..], letters);
    }
    // "2 hours and 30 minutes" and "2 and a half" are not 2.
    let more = strip_phrase(next, AND).map_or(next, str::trim_start);
    let (digits, after) = split_while(more, |c| c.is_ascii_digit());
    let adds_measure = !digits.is_empty()
        && measure_len(after) > 0
        && first.answer.text.ends_with(char::is_alphabetic);
    let after_measure =
        Some(&after[measure_len(after)..]).filter(|it| adds_measure && ends_clause(it));
    match strip_phrase(next, &["and a half"]).or(after_measure) {
        Some(rest) => {
            let text = up_to(text, rest).trim();
            Some(Reading {
                answer: Answer { text: text.into(), meaning: Meaning::Unparsed(spelling(text)) },
                rest,
            })
        }
        None => Some(first),
    }
}

/// A number in digits whose sign is a word: "negative 18".
fn after_minus(text: &str, letters: Letters) -> Option<Reading<'_>> {
    let unsigned =
        strip_phrase(text, MINUS).filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))?;
    let Reading { answer, rest } = leading(unsigned, letters)?;
    Some(Reading { answer: enclosed(&format!("-{}", answer.text), letters)?, rest })
}

/// A number in words, if it is all that its clause says: "one of them" and 一个偶数 are no numbers.
fn leading_numeral(text: &str) -> Option<Reading<'_>> {
    let (digits, after) = strip_numeral(text)?;
    let (measure, rest) = after.split_at(measure_len(after));
    let rest = rest.strip_prefix(COUNTERS).unwrap_or(rest);
    let formula = Formula::parse(&(digits + measure), Letters::MayBeUnits)?;
    let text = text[..text.len() - rest.len()].into();
    let answer = Answer { text, meaning: Meaning::Formula(formula) };
    ends_clause(rest).then_some(Reading { answer, rest })
}

/// `rest` without the word that says what a number counts, as in "18 eggs" and 18个.
fn without_noun(rest: &str) -> &str {
    let next = rest.trim_start_matches([' ', '*']);
    if [AND, OR, RANGES, CONDITIONS].iter().any(|links| strip_phrase(next, links).is_some()) {
        return rest;
    }
    match next.strip_prefix(is_han) {
        Some(after) => after,
        None if next.starts_with(is_letter) => split_while(next, is_letter).1,
        None => rest,
    }
}
