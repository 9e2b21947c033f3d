//! Bold text, where it sets off the answer and is no heading or step.

use memchr::memmem;

use super::links::MOST_ANSWERS;
use super::marks::{Form, Mark, Weight};
use crate::read::Reader;
use crate::scan::{has_phrase, strip_phrase};

/// Words that show a calculation to go on after the bold text.
const CONCLUSIONS: &[&str] =
    &["=", "therefore", "thus", "hence", "so", "total", "所以", "因此", "共"];

/// The bold spans of `text` that may be its answer.
pub(super) fn bold_marks(text: &str, reader: Reader) -> Vec<Mark<'_>> {
    if !text.contains("**") {
        return Vec::new();
    }
    let stars = Vec::from_iter(memmem::find_iter(text.as_bytes(), "**"));
    let mut marks = Vec::new();
    let mut line_openers = 0;
    for &[start, end] in stars.as_chunks().0.iter().rev().take(MOST_ANSWERS) {
        let inside = text[start + 2..end].trim();
        let is_heading = inside.ends_with(':')
            || text[end + 2..].starts_with(':')
            || strip_phrase(inside, &["step", "步骤"]).is_some();
        if !is_heading && (reader.leading(inside).is_some() || !reader.unmarked(inside).is_empty())
        {
            line_openers += usize::from(opens_line(text, start));
            marks.push(Mark {
                form: Form::Bold,
                weight: Weight::Plain,
                start,
                rest: &text[start + 2..],
            });
        }
    }
    marks.reverse();
    // Several lines that start in bold are numbered steps, or go through the options.
    marks.retain(|mark| line_openers <= 1 || !opens_line(text, mark.start));

    let is_only_a_step = |last: &Mark| {
        let after = last.rest.split_once("**").map_or("", |(_, after)| after);
        let opens_text = text[..last.start].trim().is_empty();
        !opens_text
            && after.contains(|c: char| c.is_ascii_digit())
            && has_phrase(after, CONCLUSIONS)
    };
    if matches!(reader, Reader::Formulas(_)) && marks.last().is_some_and(is_only_a_step) {
        marks.clear();
    }
    marks
}

/// Whether only the bullet or the number of a list stands before `at` on its line.
fn opens_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(|c: char| c.is_ascii_digit() || " -*#.".contains(c));
    before.is_empty() || before.ends_with('\n')
}
