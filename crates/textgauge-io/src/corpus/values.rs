//! Cells as hypotheses and references.

use std::borrow::Cow;

use crate::Cell;

/// The one text in `cell`, which may be wrapped in lists of one. `Err` holds what is there instead.
#[inline]
pub(super) fn single_text(cell: &Cell) -> Result<Option<Cow<'_, str>>, &Cell> {
    match cell {
        Cell::List(items) => match items.as_slice() {
            [] => Ok(None),
            [only] => single_text(only),
            _ => Err(cell),
        },
        Cell::Object(_) => Err(cell),
        _ => Ok(cell.text()),
    }
}

/// What follows a model's reasoning. Some chat templates open the tag in the prompt, and a model
/// that runs out of tokens never closes it.
pub(super) fn after_thinking(text: &str) -> Option<&str> {
    match text.split_once("</think>") {
        Some((_, answer)) => Some(answer.trim_start()),
        None => text.trim_start().starts_with("<think>").then_some(""),
    }
}
