//! A fast way through the usual record: one line, with texts or lists of them in the used fields.
//!
//! serde_json spends more on escaped Chinese than BLEU does on scoring it. Whatever is unusual or
//! wrong here gives `None`, and serde_json then reads the record and words any error.

use memchr::memchr2;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fill::{Keys, fill};
use super::scan::{Json, after_string};
use crate::Cell;
use crate::formats::Fields;

/// Reads the object that starts `text`, and returns its length.
#[inline]
pub(super) fn read(text: &str, keys: &mut Keys, fields: &mut Fields) -> Option<usize> {
    keys.start_record();
    let (mut rest, mut expected) = (after(text, b'{')?, 0);
    loop {
        let (field, key_length) = key(rest.strip_prefix('"')?, keys, fields, expected)?;
        rest = after(&rest[key_length + 2..], b':')?;
        rest = if keys.visit(field, fields) {
            value(rest, &mut fields.cells[field])?
        } else {
            skip(rest)?
        };
        expected = field + 1;
        match after(rest, b',') {
            Some(next) => rest = next,
            None => break,
        }
    }
    let length = text.len() - rest.strip_prefix('}')?.len();
    keys.end_record(fields);
    // One pass that the compiler vectorizes finds a line break or a control character anywhere.
    (text.bytes().take(length).fold(u8::MAX, u8::min) >= b' ').then_some(length)
}

/// What follows `mark` and any one space.
#[inline]
fn after(text: &str, mark: u8) -> Option<&str> {
    match text.as_bytes() {
        [first, b' ', ..] if *first == mark => text.get(2..),
        [first, ..] if *first == mark => text.get(1..),
        _ => None,
    }
}

/// The known field whose name starts `text`, and the length of the name.
#[inline]
fn key(text: &str, keys: &Keys, fields: &Fields, expected: usize) -> Option<(usize, usize)> {
    let length = text.bytes().position(|byte| byte == b'"' || byte == b'\\')?;
    let field = keys.find(&text[..length], fields, expected)?;
    (text.as_bytes()[length] == b'"').then_some((field, length))
}

#[inline]
fn value<'a>(text: &'a str, cell: &mut Cell) -> Option<&'a str> {
    match text.as_bytes() {
        [b'"', ..] => string(&text[1..], cell.clear_text()),
        [b'[', b'"', ..] => strings(&text[1..], cell),
        [b'[' | b'{', ..] => None,
        _ => with_serde(text, |json| fill(cell, json, text)),
    }
}

fn strings<'a>(mut text: &'a str, cell: &mut Cell) -> Option<&'a str> {
    let (items, mut count) = (cell.as_list(), 0);
    loop {
        if count == items.len() {
            items.push(Cell::Null);
        }
        text = string(text.strip_prefix('"')?, items[count].clear_text())?;
        count += 1;
        match after(text, b',') {
            Some(next) => text = next,
            None => break,
        }
    }
    items.truncate(count);
    text.strip_prefix(']')
}

/// Unescapes the string whose opening quote has been passed, and returns what follows it.
#[inline]
fn string<'a>(text: &'a str, into: &mut String) -> Option<&'a str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        let plain = memchr2(b'"', b'\\', &bytes[at..])?;
        into.push_str(&text[at..at + plain]);
        at += plain;
        while *bytes.get(at)? == b'\\' {
            let (character, length) = escape(&bytes[at..])?;
            into.push(character);
            at += length;
        }
        if bytes[at] == b'"' {
            return Some(&text[at + 1..]);
        }
    }
}

/// The character that the escape at the start of `bytes` stands for, and the escape's length.
#[inline]
fn escape(bytes: &[u8]) -> Option<(char, usize)> {
    let Some(first) = unit(bytes) else {
        let index = b"\"n\\/trbf".iter().position(|byte| Some(byte) == bytes.get(1))?;
        return Some((char::from(b"\"\n\\/\t\r\x08\x0c"[index]), 2));
    };
    match char::from_u32(first.into()) {
        // A zero may start the stand-in for NaN.
        Some('\0') => None,
        Some(character) => Some((character, 6)),
        None => Some((char::decode_utf16([first, unit(&bytes[6..])?]).next()?.ok()?, 12)),
    }
}

/// The UTF-16 unit of the `\uXXXX` that starts `bytes`.
#[inline]
fn unit(bytes: &[u8]) -> Option<u16> {
    /// Each byte's value as a digit. Any other byte makes the sum too large for a unit.
    static DIGITS: [u32; 256] = {
        let (mut digits, mut byte) = ([1 << 16; 256], 0);
        while byte < 128 {
            if let Some(digit) = (byte as u8 as char).to_digit(16) {
                digits[byte] = digit;
            }
            byte += 1;
        }
        digits
    };
    let [b'\\', b'u', digits @ ..] = bytes.first_chunk::<6>()? else { return None };
    digits.iter().fold(0, |sum, &digit| sum << 4 | DIGITS[usize::from(digit)]).try_into().ok()
}

/// What follows a value that is not wanted. The escapes in such a text are not checked.
#[inline]
fn skip(text: &str) -> Option<&str> {
    match text.strip_prefix('"') {
        Some(string) => after_string(string),
        None => with_serde(text, |json| IgnoredAny::deserialize(json).map(drop)),
    }
}

#[inline]
fn with_serde(text: &str, read: impl FnOnce(&mut Json) -> serde_json::Result<()>) -> Option<&str> {
    let mut json = Json::from_str(text);
    read(&mut json).ok()?;
    text.get(json.into_iter::<IgnoredAny>().byte_offset()..)
}
