//! Bold text, where it sets off the answer and is no heading or step.

use memchr::memmem;

use super::links::calculation_goes_on;
use super::marks::{Form, Mark, Weight};
use crate::answer::MOST_ANSWERS;
use crate::phrases::{NEGATIONS, STEPS};
use crate::read::Reader;
use crate::scan::{strip_last_phrase, strip_phrase};

/// The bold spans of `text` that may be its answer.
pub(super) fn bold_marks(text: &str, reader: Reader) -> Vec<Mark<'_>> {
    let stars = Vec::from_iter(memmem::find_iter(text.as_bytes(), "**"));
    let mut marks = Vec::new();
    for &[start, end] in stars.as_chunks().0.iter().rev().take(MOST_ANSWERS).rev() {
        let inside = text[start + 2..end].trim();
        let is_heading = inside.ends_with(':')
            || text[end + 2..].starts_with(':')
            || strip_phrase(inside, STEPS).is_some();
        let has_answer = || reader.leading(inside).is_some() || !reader.unmarked(inside).is_empty();
        let is_denied = strip_last_phrase(text[..start].trim_end(), NEGATIONS).is_some();
        if !is_heading && !is_denied && has_answer() {
            marks.push(Mark::new(Form::Bold, Weight::Plain, &text[..start], &text[start + 2..]));
        }
    }
    // Several lines that start in bold are numbered steps, or go through the options.
    if marks.iter().filter(|mark| opens_line(text, mark)).count() > 1 {
        marks.retain(|mark| !opens_line(text, mark));
    }
    let is_only_a_step = |last: &Mark| {
        let opens_text = text[..last.start].trim().is_empty();
        !opens_text && last.rest.split_once("**").is_some_and(|(_, rest)| calculation_goes_on(rest))
    };
    if matches!(reader, Reader::Formulas(_)) && marks.last().is_some_and(is_only_a_step) {
        marks.clear();
    }
    marks
}

/// Whether only the bullet or the number of a list stands before `mark` on its line.
fn opens_line(text: &str, mark: &Mark) -> bool {
    let is_bullet = |c: char| c.is_ascii_digit() || " -*#.".contains(c);
    let before = text[..mark.start].trim_end_matches(is_bullet);
    before.is_empty() || before.ends_with('\n')
}
