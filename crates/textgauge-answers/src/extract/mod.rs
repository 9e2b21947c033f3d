//! Decides which place in a text holds its final answer.
//!
//! One pass finds the marks, and a bounded number of them are read, so time is linear in the text.

mod bold;
mod enclosures;
mod extractor;
mod links;
mod marks;

use std::borrow::Cow;

use enclosures::enclosure;
pub(crate) use extractor::{extract, extract_field};
use marks::{Form, Weight, find_marks};

use crate::read::Reader;

/// The text that a worked solution marks as its answer, of whatever kind.
pub(crate) fn marked_text(solution: &str) -> Option<Cow<'_, str>> {
    let (marks, _) = find_marks(solution);
    let firm = marks.iter().filter(|mark| mark.weight > Weight::Tentative);
    // Of equal marks this takes the last, and so a box before the tag around it.
    let mark = firm.max_by_key(|mark| mark.weight.min(Weight::Boxed))?;
    let text = match mark.form {
        Form::Statement | Form::Label => Reader::Words.leading(mark.rest)?.answer.text.into(),
        _ => enclosure(mark)?.inside,
    };
    (!text.trim().is_empty()).then_some(text)
}
