//! serde_json on a window that may end in the middle of a value. Offsets count from its rest.

use memchr::memchr;
use serde::de::IgnoredAny;
use serde_json::de::StrRead;
use textgauge_core::{Error, Result};

use super::mend::mend;
use crate::window::Window;
use crate::{MAX_NESTING, quoted};

pub(super) type Json<'a> = serde_json::Deserializer<StrRead<'a>>;

/// The first byte from `start` on that is not white space, and its offset.
#[inline]
pub(super) fn peek(window: &mut Window, mut start: usize) -> Result<(Option<u8>, usize)> {
    loop {
        // Files joined with `cat` have byte order marks inside.
        let mut rest = window.rest()[start..].trim_ascii_start();
        while let Some(after) = rest.strip_prefix(['\u{feff}', '\u{1a}']) {
            rest = after.trim_ascii_start();
        }
        start = window.rest().len() - rest.len();
        let next = rest.bytes().next();
        if next.is_some() || !window.more()? {
            return Ok((next, start));
        }
    }
}

/// The offset after `mark`, which must be the next thing from `start` on.
pub(super) fn expect(window: &mut Window, start: usize, mark: u8) -> Result<usize> {
    let (next, at) = peek(window, start)?;
    let problem = match next {
        Some(next) if next == mark => return Ok(at + 1),
        Some(_) => format!("invalid JSON: expected `{}`", char::from(mark)),
        None => "the JSON is cut short".into(),
    };
    Err(Error::file(&window.name, window.line_at(at), problem))
}

/// Runs `read` on the value at `start` and the text from there, again if need be, and also returns
/// the value's end.
#[inline]
pub(super) fn parse<T>(
    window: &mut Window,
    start: usize,
    mut read: impl FnMut(&mut Json, &str) -> serde_json::Result<T>,
) -> Result<(T, usize)> {
    loop {
        let text = &window.rest()[start..];
        let mut json = Json::from_str(text);
        match read(&mut json, text) {
            Ok(value) => {
                let end = start + json.into_iter::<IgnoredAny>().byte_offset();
                // A number may go on in the next block.
                if end < window.rest().len() || !window.more()? {
                    return Ok((value, end));
                }
            }
            Err(error) => recover(window, start, &error)?,
        }
    }
}

/// Changes the window so that parsing can be tried again, or explains `error`.
#[cold]
fn recover(window: &mut Window, start: usize, error: &serde_json::Error) -> Result<()> {
    let text = &window.rest()[start..];
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines.map(str::len).sum::<usize>() + error.column();
    let may_be_cut = error.is_eof() || offset + "-Infinity".len() >= text.len();
    if may_be_cut && window.more()? {
        return Ok(());
    }
    let (before, text) = window.rest().split_at(start);
    if let Some(mended) = mend(text) {
        window.replace_rest([before, &mended].concat());
        return Ok(());
    }
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let first_line = window.line_at(start);
    // serde_json counts a line break that it stops at as part of the next line.
    let line =
        first_line + error.line().saturating_sub(1 + usize::from(error.column() == 0)) as u64;
    let (line, problem) = if error.is_eof() {
        (first_line, "the JSON is cut short: what starts here never ends".into())
    } else if cause.starts_with("recursion limit") {
        (line, format!("the JSON is past the nesting limit of {MAX_NESTING} levels"))
    } else if error.is_data() {
        (line, cause.into())
    } else if line > first_line {
        (first_line, format!("invalid JSON in the record that starts here: {cause} on line {line}"))
    } else if text.trim_start().starts_with("{'") {
        (line, "this is a Python dict, not JSON; write records with json.dumps".into())
    } else {
        (line, format!("invalid JSON: {cause}, near {}", quoted(near(text, offset))))
    };
    Err(Error::file(&window.name, line, problem))
}

/// The line of `text` on which `offset` lies, from a little before that.
fn near(text: &str, offset: usize) -> &str {
    let (before, _) = text.split_at(text.floor_char_boundary(offset.saturating_sub(1)));
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let start = line_start.max(text.floor_char_boundary(offset.saturating_sub(20)));
    text[start..].lines().next().unwrap_or_default()
}

/// What follows the string whose opening quote has been passed.
#[inline]
pub(super) fn after_string(mut rest: &str) -> Option<&str> {
    loop {
        let (before, quoted) = rest.split_at(memchr(b'"', rest.as_bytes())?);
        rest = &quoted[1..];
        if before.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0 {
            return Some(rest);
        }
    }
}
