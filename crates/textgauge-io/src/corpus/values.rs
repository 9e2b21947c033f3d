//! Cells as hypotheses and references.

use std::borrow::Cow;

use crate::Cell;
use crate::chat::{assistant_text, is_conversation, message_text};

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

/// The samples that `cell` lists, if there are several. They may be wrapped in lists of one.
#[inline]
pub(super) fn listed_samples(cell: &Cell) -> Option<&[Cell]> {
    let Cell::List(items) = cell else { return None };
    let is_part_of_message = |item: &Cell| item.get("type").is_some() && item.get("role").is_none();
    match items.as_slice() {
        [] => None,
        [only] => listed_samples(only),
        _ if is_conversation(cell) || items.iter().any(is_part_of_message) => None,
        several => Some(several),
    }
}

/// The text of one sample, which may be a message, a conversation or an API's choice. `Err` holds
/// what is there instead.
pub(super) fn sample_text(sample: &Cell) -> Result<Option<Cow<'_, str>>, &Cell> {
    single_text(sample).or_else(|other| {
        let message = other.get("message").unwrap_or(other);
        let of_choice = || message.get("text").and_then(message_text);
        assistant_text(message).or_else(of_choice).map(|text| Some(text.into())).ok_or(other)
    })
}

/// What follows a model's reasoning. Some chat templates open the tag in the prompt, and a model
/// that runs out of tokens never closes it.
pub(super) fn after_thinking(text: &str) -> Option<&str> {
    match text.split_once("</think>") {
        Some((_, answer)) => Some(answer.trim_start()),
        None => text.trim_start().starts_with("<think>").then_some(""),
    }
}
