//! Messages and conversations, as trainers and the clients of chat APIs hold them.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyDict, PyList, PyString};
use textgauge::io::{Cell, MESSAGE_MEMBERS, assistant_text, is_conversation};

use crate::texts::{items, text};

/// A conversation, a message, its content, a part and its text. Nothing deeper is read, so a list
/// that holds itself does no harm.
const MAX_DEPTH: usize = 6;

/// Whether `value` is a dict with a role or content, or an object with both.
#[inline]
pub(crate) fn is_message(value: &Bound<'_, PyAny>) -> bool {
    if value.is_instance_of::<PyString>() || value.is_instance_of::<PyList>() {
        return false;
    }
    match value.cast::<PyDict>() {
        Ok(dict) => ["role", "content"].iter().any(|key| dict.contains(key).unwrap_or(false)),
        // A table has its columns as attributes, but no string among them.
        Err(_) => {
            value.getattr("role").is_ok_and(|role| role.is_instance_of::<PyString>())
                && value.hasattr("content").unwrap_or(false)
        }
    }
}

/// Whether `list` holds messages, going by its first item.
#[inline]
pub(crate) fn holds_messages(list: &Bound<'_, PyList>) -> bool {
    list.iter().next().is_some_and(|first| is_message(&first))
}

/// Whether `list` is a single conversation, and not one reply for each segment.
pub(crate) fn is_one_conversation(list: &Bound<'_, PyList>) -> PyResult<bool> {
    Ok(holds_messages(list) && is_conversation(&cell(list, MAX_DEPTH)?))
}

/// What the assistant said last in `chat`, a message or a list of them. Errors name its `place`.
pub(crate) fn last_reply(chat: &Bound<'_, PyAny>, place: impl Display) -> PyResult<PyBackedStr> {
    let reply = assistant_text(&cell(chat, MAX_DEPTH)?).ok_or_else(|| {
        PyValueError::new_err(format!(
            "{place} holds no message with the role \"assistant\"; give the model's reply, and not \
             its prompt"
        ))
    })?;
    PyString::new(chat.py(), &reply).try_into()
}

/// A string, or the [`last_reply`] of a message or of a list of them.
#[inline]
pub(crate) fn text_or_reply(value: Bound<'_, PyAny>, place: impl Display) -> PyResult<PyBackedStr> {
    if value.is_instance_of::<PyString>() {
        return text(value, place);
    }
    if is_message(&value) {
        return last_reply(&value, place);
    }
    match items(&value, &place) {
        Ok(list) if holds_messages(&list) => last_reply(&list, place),
        _ => text(value, place),
    }
}

/// The parts of `value` that bear on its text. The rest, such as an image, is null.
fn cell(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Cell> {
    if depth == 0 || value.is_none() {
        return Ok(Cell::Null);
    }
    if value.is_instance_of::<PyString>() {
        return Ok(Cell::Text(text(value.clone(), "a message")?.to_string()));
    }
    if let Ok(truth) = value.cast::<PyBool>() {
        return Ok(Cell::Bool(truth.is_true()));
    }
    let dict = value.cast::<PyDict>().ok();
    let mut members = Vec::new();
    for name in MESSAGE_MEMBERS {
        let member = match dict {
            Some(dict) => dict.get_item(name)?,
            None => value.getattr_opt(name)?,
        };
        if let Some(member) = member {
            members.push((name.to_owned(), cell(&member, depth - 1)?));
        }
    }
    if dict.is_some() || !members.is_empty() {
        return Ok(Cell::Object(members));
    }
    let Ok(list) = items(value, "content") else { return Ok(Cell::Null) };
    list.iter().map(|item| cell(&item, depth - 1)).collect::<PyResult<_>>().map(Cell::List)
}
