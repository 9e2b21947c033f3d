//! A text file, line by line.

use std::path::Path;

use memchr::{memchr, memchr_iter, memrchr};
use textgauge_core::{CHUNK_BYTES, Error, Message, Result};

use crate::MAX_RECORD_BYTES;
use crate::input::{Input, Progress};
use crate::window::Window;

/// Streams the lines of a text file.
///
/// A line ends at LF or CRLF, and the last one needs neither. A CR inside a line, a form feed and
/// U+2028 are text. Only in a file that has no LF does a bare CR end lines.
pub struct Lines {
    window: Window,
    progress: Progress,
}

/// One line, without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its number, from 1.
    pub number: u64,
    /// Its text.
    pub text: &'a str,
}

/// Whole lines that can be handed to another thread.
#[derive(Clone, Debug)]
pub struct Block {
    /// The number of the first line, from 1.
    pub first_line: u64,
    /// The lines with their endings, as in the file.
    pub text: String,
}

impl Lines {
    /// Opens `path`, or standard input for `-`. Without an `encoding` or a byte order mark, the
    /// text must be UTF-8.
    ///
    /// # Errors
    /// If the file cannot be opened, or the encoding is unknown.
    pub fn open(path: &Path, encoding: Option<&str>) -> Result<Self> {
        Self::of_input(Input::open(path)?, encoding)
    }

    pub(crate) fn of_input(input: Input, encoding: Option<&str>) -> Result<Self> {
        let progress = input.progress.clone();
        Ok(Self { window: Window::new(input, encoding)?, progress })
    }

    /// The next line.
    ///
    /// # Errors
    /// If the file cannot be read or decoded, or a line is past the limit.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        next_line(&mut self.window)
    }

    /// The next whole lines, about `bytes` of them and at least one.
    ///
    /// # Errors
    /// If the file cannot be read or decoded, or a line is past the limit.
    pub fn next_block(&mut self, bytes: usize) -> Result<Option<Block>> {
        next_block(&mut self.window, bytes)
    }

    /// All the text with its line endings and byte order marks, even the one that opens a file in
    /// UTF-8. That is for a caller who must score what another tool would.
    ///
    /// # Errors
    /// If the file cannot be read or decoded, or a line is past the limit.
    pub fn read_verbatim(path: &Path, encoding: Option<&str>) -> Result<String> {
        let input = Input::open(path)?;
        let mut text = String::new();
        if input.magic.starts_with("\u{feff}".as_bytes()) {
            text.push('\u{feff}');
        }
        let mut lines = Self::of_input(input, encoding)?;
        while let Some(block) = lines.next_block(CHUNK_BYTES)? {
            text.push_str(&block.text);
        }
        Ok(text)
    }

    /// The file's name in messages.
    pub fn name(&self) -> &str {
        &self.window.name
    }

    /// A fault in this file, at `line` if it lies in one.
    pub fn error(&self, line: impl Into<Option<u64>>, problem: impl Into<Message>) -> Error {
        Error::file(self.name(), line, problem)
    }

    /// The size of the file on disk, unless it is a pipe.
    pub fn size_hint_bytes(&self) -> Option<u64> {
        self.progress.size
    }

    /// How much of that has been read.
    pub fn bytes_read(&self) -> u64 {
        self.progress.bytes_read()
    }
}

impl Block {
    /// Each line, without its ending.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let text = self.text.as_str();
        let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
        let ends = memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).chain(unended);
        let mut start = 0;
        ends.zip(self.first_line..).map(move |(end, number)| Line {
            number,
            text: bare_line(&text[std::mem::replace(&mut start, end)..end]),
        })
    }
}

#[inline]
pub(crate) fn next_line(window: &mut Window) -> Result<Option<Line<'_>>> {
    let (length, number) = (line_length(window)?, window.line());
    Ok((length > 0).then(|| Line { number, text: bare_line(window.take_lines(length, 1)) }))
}

pub(crate) fn next_block(window: &mut Window, bytes: usize) -> Result<Option<Block>> {
    window.fill(bytes.min(MAX_RECORD_BYTES))?;
    let rest = window.rest().as_bytes();
    let length = match memrchr(b'\n', &rest[..bytes.min(rest.len())]) {
        Some(end) => end + 1,
        None => line_length(window)?,
    };
    let first_line = window.line();
    Ok((length > 0).then(|| Block { first_line, text: window.take(length).into() }))
}

/// The length of the next line with its ending; 0 at the end of the file.
#[inline]
fn line_length(window: &mut Window) -> Result<usize> {
    loop {
        if let Some(end) = memchr(b'\n', window.rest().as_bytes()) {
            return Ok(end + 1);
        }
        if !window.more()? {
            return Ok(window.rest().len());
        }
    }
}

/// A line without its ending. Several CRs come from writing CRLF through Windows' text mode, and a
/// byte order mark from joining files with `cat`.
#[inline]
pub(crate) fn bare_line(line: &str) -> &str {
    let ending = line.bytes().rev().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
    let line = &line[..line.len() - ending];
    line.strip_prefix('\u{feff}').unwrap_or(line)
}
