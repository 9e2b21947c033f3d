//! The text of a model's message, as chat APIs return it and trainers pass it on.

use crate::Cell;

/// The members of messages and of their parts that [`assistant_text`] looks at.
pub const MESSAGE_MEMBERS: [&str; 8] =
    ["role", "type", "content", "text", "refusal", "parts", "thought", "tool_calls"];

/// What the APIs call the model.
const ASSISTANT: [&str; 2] = ["assistant", "model"];

/// The `type` of the parts that the user is shown. The rest are reasoning, tool calls and images.
const SHOWN: [&str; 4] = ["message", "text", "output_text", "refusal"];

/// The members in which such a part has its text, or further parts.
const CONTENTS: [&str; 4] = ["content", "text", "refusal", "parts"];

/// What the assistant said last in `chat`, which is a message or a list of them. `None` if it holds
/// no message of the assistant's.
///
/// A message that only calls tools is passed over. If all do, the text is empty.
pub fn assistant_text(chat: &Cell) -> Option<String> {
    let mut replies = messages(chat).iter().rev().filter(|it| is_reply(it)).peekable();
    replies.peek()?;
    let answer = |reply: &Cell| {
        let text = message_text(reply).unwrap_or_default();
        let calls_tools = reply.get("tool_calls").and_then(|calls| calls.get("0")).is_some();
        (!calls_tools || !text.trim().is_empty()).then_some(text)
    };
    Some(replies.find_map(answer).unwrap_or_default())
}

/// Whether `chat` holds a message of a user, a system or a tool, and so is one conversation and not
/// a list of replies.
pub fn is_conversation(chat: &Cell) -> bool {
    messages(chat).iter().any(|message| role(message).is_some() && !is_reply(message))
}

fn messages(chat: &Cell) -> &[Cell] {
    match chat {
        Cell::List(messages) => messages,
        message => std::slice::from_ref(message),
    }
}

fn role(message: &Cell) -> Option<&str> {
    match message.get("role")? {
        Cell::Text(role) => Some(role),
        _ => None,
    }
}

/// Whether `message` is the assistant's. People who write completions by hand leave out the role.
fn is_reply(message: &Cell) -> bool {
    match role(message) {
        Some(role) => ASSISTANT.iter().any(|name| name.eq_ignore_ascii_case(role)),
        None => message.get("content").is_some(),
    }
}

/// The texts of all shown parts, run together as the APIs' own clients do. `None` if there is none.
pub(crate) fn message_text(message: &Cell) -> Option<String> {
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
