//! Reads an ARPA file line by line, or in blocks of lines for other threads.

use std::io::{ErrorKind, Read};

use memchr::{memchr, memchr_iter, memmem, memrchr};
use textgauge_core::{CHUNK_BYTES, Error, MAX_SEGMENT_BYTES, Message, Result};

pub(super) const CARRIAGE_RETURNS: &str =
    "the lines end in a carriage return alone; save the file with LF or CRLF line endings";

/// Whole lines, each with its line feed.
pub(super) struct Block {
    pub(super) bytes: Vec<u8>,
    pub(super) first_line: u64,
}

pub(super) struct Lines<'a> {
    input: &'a mut (dyn Read + Send),
    pub(super) name: &'a str,
    buffer: Vec<u8>,
    /// The part of the buffer that is read but not yet handed out.
    start: usize,
    end: usize,
    /// The number of the last line handed out.
    pub(super) line: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: &'a mut (dyn Read + Send), name: &'a str) -> Self {
        Self { input, name, buffer: vec![0; CHUNK_BYTES], start: 0, end: 0, line: 0 }
    }

    /// A fault at the last line handed out.
    pub(super) fn error(&self, problem: impl Into<Message>) -> Error {
        Error::file(self.name, self.line.max(1), problem)
    }

    /// The next line that is not blank, trimmed. Free text need not be UTF-8.
    pub(super) fn next_line(&mut self) -> Result<Option<String>> {
        while let Some(len) = memchr(b'\n', self.whole_lines()?) {
            let line = self.buffer[self.start..][..len].trim_ascii();
            self.start += len + 1;
            self.line += 1;
            if !line.is_empty() {
                return Ok(Some(String::from_utf8_lossy(line).into_owned()));
            }
        }
        Ok(None)
    }

    /// The next lines, up to one that starts with a backslash or the end of the file.
    pub(super) fn next_block(&mut self) -> Result<Option<Block>> {
        let lines = self.whole_lines()?;
        if matches!(lines, [] | [b'\\', ..]) {
            return Ok(None);
        }
        let bytes = lines[..memmem::find(lines, b"\n\\").map_or(lines.len(), |at| at + 1)].to_vec();
        let first_line = self.line + 1;
        self.start += bytes.len();
        self.line += memchr_iter(b'\n', &bytes).count() as u64;
        Ok(Some(Block { bytes, first_line }))
    }

    /// The buffered lines that are complete. There is at least one, except at the end of the file.
    fn whole_lines(&mut self) -> Result<&[u8]> {
        let mut searched = self.start;
        loop {
            if let Some(at) = memrchr(b'\n', &self.buffer[searched..self.end]) {
                return Ok(&self.buffer[self.start..=searched + at]);
            }
            if self.start > 0 {
                self.buffer.copy_within(self.start..self.end, 0);
                (self.start, self.end) = (0, self.end - self.start);
            }
            searched = self.end;
            let fault = |problem: &str| Error::file(self.name, self.line + 1, problem);
            if self.end >= MAX_SEGMENT_BYTES {
                if memmem::find(&self.buffer[..self.end], b"\\data\\\r").is_some() {
                    return Err(fault(CARRIAGE_RETURNS));
                }
                return Err(fault("the line is longer than 64 MiB, so this is no ARPA file"));
            }
            if self.end == self.buffer.len() {
                self.buffer.resize(self.end * 2, 0);
            }
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(0) if self.end == 0 => return Ok(&[]),
                Ok(0) => {
                    self.buffer[self.end] = b'\n';
                    self.end += 1;
                }
                Ok(read) => self.end += read,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) if cause.raw_os_error().is_some() => {
                    return Err(Error::io(self.name, cause));
                }
                Err(cause) => {
                    return Err(fault(&format!("the file is damaged or cut off: {cause}")));
                }
            }
        }
    }
}
