//! What a box, a tag or a JSON field holds.

use std::borrow::Cow;

use super::marks::{Form, Mark};
use crate::scan::{first_line, split_at_closing_brace, split_while};

/// The text within a mark, and the text after it.
pub(super) struct Enclosure<'a> {
    pub(super) inside: Cow<'a, str>,
    pub(super) rest: &'a str,
}

impl<'a> From<(&'a str, &'a str)> for Enclosure<'a> {
    fn from((inside, rest): (&'a str, &'a str)) -> Self {
        Self { inside: inside.into(), rest }
    }
}

/// `None` if the mark never closes, or is of a form that encloses nothing.
pub(super) fn enclosure<'a>(mark: &Mark<'a>) -> Option<Enclosure<'a>> {
    let text = mark.rest.trim_start_matches([' ', '\t']);
    match mark.form {
        Form::Box => match text.strip_prefix('{') {
            Some(text) => split_at_closing_brace(text).map(Enclosure::from),
            // TeX needs no braces around one token: `\boxed 2`.
            None => Some(split_while(text, |c| c.is_ascii_digit()).into()),
        },
        // A closing tag is often the text that stopped the generation, and is then left out.
        Form::Tag => Some(match text.split_once("</") {
            Some((inside, name)) => {
                (inside, split_while(name, |c| c.is_ascii_alphabetic() || "_>".contains(c)).1)
                    .into()
            }
            None => text.split_at(text.len()).into(),
        }),
        Form::Field => field(text.trim_start()),
        Form::Hashes => Some(text.split_at(first_line(text).len()).into()),
        Form::Bold => text.split_once("**").map(Enclosure::from),
        Form::Statement | Form::Approval | Form::Label => None,
    }
}

/// The value that `text` starts with. Models often write JSON that is not valid.
fn field(text: &str) -> Option<Enclosure<'_>> {
    match text.bytes().next()? {
        quote @ (b'"' | b'\'') => {
            let mut bytes = text.bytes().enumerate().skip(1);
            loop {
                match bytes.next()? {
                    (_, b'\\') => _ = bytes.next(),
                    (at, byte) if byte == quote => {
                        let (string, rest) = text.split_at(at + 1);
                        return Some(Enclosure { inside: unescaped(string), rest });
                    }
                    _ => {}
                }
            }
        }
        b'[' => {
            let (items, rest) = text[1..].split_once(']')?;
            Some(Enclosure { inside: items.replace('"', "").replace(',', ", ").into(), rest })
        }
        _ => Some(split_while(text, |c| !matches!(c, ',' | '}' | '\n')).into()),
    }
}

/// The text of a `string` in quotes. Where `\frac` or `\times` has only one backslash, JSON would
/// read a control character, and so the string is taken as it stands.
fn unescaped(string: &str) -> Cow<'_, str> {
    let inside = &string[1..string.len() - 1];
    if !inside.contains('\\') {
        return inside.into();
    }
    let is_intended = |text: &String| !text.contains(|c: char| c.is_control() && c != '\n');
    let valid = serde_json::from_str(string).ok().filter(is_intended);
    valid.unwrap_or_else(|| inside.replace("\\\\", "\\")).into()
}
