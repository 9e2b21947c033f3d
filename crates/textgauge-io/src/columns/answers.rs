//! Whatever a model or a person answered, as a text.

use std::borrow::Cow;

use serde_json::Value;

use crate::{Cell, assistant_text};

/// The answer in `cell`. A chat is its last reply, another list or object is its JSON, and a
/// missing value is empty.
pub(super) fn answer_in(cell: &Cell) -> Cow<'_, str> {
    match cell {
        _ if is_chat(cell) => assistant_text(cell).unwrap_or_default().into(),
        Cell::List(_) | Cell::Object(_) => json_of(cell).to_string().into(),
        _ => cell.text().unwrap_or_default(),
    }
}

fn is_chat(cell: &Cell) -> bool {
    // An entity may have a role too, but it has no content.
    let is_message = |cell: &Cell| cell.get("role").and(cell.get("content")).is_some();
    is_message(cell) || cell.get("0").is_some_and(is_message)
}

fn json_of(cell: &Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Bool(truth) => (*truth).into(),
        Cell::Integer(number) => (*number).into(),
        Cell::Float(value) | Cell::Decimal { value, .. } => (*value).into(),
        Cell::Text(text) => text.as_str().into(),
        Cell::List(items) => items.iter().map(json_of).collect(),
        Cell::Object(members) => {
            members.iter().map(|(name, member)| (name.clone(), json_of(member))).collect()
        }
    }
}
