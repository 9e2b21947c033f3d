//! The text of a model's message, as chat APIs return it.

use crate::Cell;

/// The `type` of the parts that the user is shown. The rest are reasoning, tool calls and images.
const SHOWN: [&str; 4] = ["message", "text", "output_text", "refusal"];

/// The members in which such a part has its text, or further parts.
const CONTENTS: [&str; 3] = ["content", "text", "refusal"];

/// The texts of all shown parts, run together as the APIs' own clients do. `None` if there is none.
pub(super) fn message_text(message: &Cell) -> Option<String> {
    match message {
        Cell::List(parts) => parts.iter().filter_map(message_text).reduce(|all, text| all + &text),
        Cell::Object(_) if is_shown(message) => {
            CONTENTS.iter().find_map(|name| message_text(message.get(name)?))
        }
        other => other.text().map(String::from),
    }
}

fn is_shown(part: &Cell) -> bool {
    match part.get("type").and_then(Cell::text) {
        Some(kind) => SHOWN.contains(&&*kind),
        // Gemini's parts have no type.
        None => part.get("thought") != Some(&Cell::Bool(true)),
    }
}
