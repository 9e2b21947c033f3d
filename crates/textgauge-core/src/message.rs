//! The parts of messages: options, users' text and counts.

mod mention;
mod parts;

use std::fmt::Display;

pub use mention::{Mention, choice, option, set_to, switch};
pub use parts::{Message, MessageBuilder};

/// `text` in quotes for a message: cut if long, and with nothing that a terminal would act on.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let cut = text.char_indices().nth(LONGEST).map_or(text.len(), |(at, _)| at);
    format!("{:?}{}", &text[..cut], if cut < text.len() { "..." } else { "" })
}

/// Up to `longest` characters of `text`, and an ellipsis if it has more.
pub fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The first `most` of `items`, as `show` gives them, and how many more there are.
pub fn first_few<T>(
    items: impl IntoIterator<Item = T>,
    most: usize,
    show: impl FnMut(T) -> String,
) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(show).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        others => format!("{shown} and {others} more"),
    }
}

/// "1 line" or "2 lines".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
