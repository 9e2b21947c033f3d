//! The part of a text file that is in memory. Every text format is parsed from one.

use std::io::ErrorKind;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr, memchr_iter};
use textgauge_core::message::{choice, option};
use textgauge_core::{Error, Message, Result, message};

use crate::MAX_RECORD_BYTES;
use crate::decode::decode;
use crate::input::{Bytes, Input};

/// How much is read at once, and how much a format is recognised from.
pub(crate) const BLOCK_BYTES: usize = 32 << 10;

pub(crate) struct Window {
    pub(crate) name: String,
    bytes: Bytes,
    encoding: &'static Encoding,
    /// Starts with the `carried` bytes of a character that the last read cut in two.
    block: Vec<u8>,
    carried: usize,
    text: String,
    /// How much of `text` has been consumed.
    start: usize,
    /// The line on which the unconsumed text starts.
    line: u64,
    ended: bool,
    /// Lines end in a bare CR, as in Excel's "CSV (Macintosh)".
    bare_returns: bool,
}

impl Window {
    pub(crate) fn new(input: Input, encoding: Option<&str>) -> Result<Self> {
        let name = input.name.clone();
        let (bytes, encoding) = decode(input, encoding)?;
        let mut window = Self {
            name,
            bytes,
            encoding,
            block: vec![0; BLOCK_BYTES],
            carried: 0,
            text: String::new(),
            start: 0,
            line: 1,
            ended: false,
            bare_returns: false,
        };
        // So much text without LF shows that lines end in CR, if it has any.
        const LONG_LINE: usize = 1 << 20;
        while !window.text.contains('\n') && window.text.len() < LONG_LINE && window.more()? {}
        window.check_start()?;
        Ok(window)
    }

    fn check_start(&mut self) -> Result<()> {
        let text = self.text.as_bytes();
        // In UTF-16, every other byte of ASCII text is zero, which is valid UTF-8.
        let zeros = memchr_iter(0, text).count();
        if zeros > 1 && (text.len() / 4..=text.len() * 4 / 5).contains(&zeros) {
            let problem = message!(
                "this is not UTF-8 text: it is full of zero bytes. If it is UTF-16 without a byte \
                 order mark, add {}",
                choice("encoding", "utf-16le")
            );
            return Err(self.error(problem));
        }
        if memchr(b'\n', text).is_none() && self.text.trim_end_matches('\r').contains('\r') {
            self.bare_returns = true;
            self.text = self.text.replace('\r', "\n");
        }
        Ok(())
    }

    /// What has been read and not consumed.
    #[inline]
    pub(crate) fn rest(&self) -> &str {
        &self.text[self.start..]
    }

    #[inline]
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    /// The line of the byte at `offset` in the rest.
    pub(crate) fn line_at(&self, offset: usize) -> u64 {
        self.line + memchr_iter(b'\n', &self.rest().as_bytes()[..offset]).count() as u64
    }

    /// Whether the rest is all that is left of the file.
    #[inline]
    pub(crate) fn ended(&self) -> bool {
        self.ended
    }

    /// Takes `length` bytes, which end `lines` lines, off the rest.
    #[inline]
    pub(crate) fn take_lines(&mut self, length: usize, lines: u64) -> &str {
        self.start += length;
        self.line += lines;
        &self.text[self.start - length..self.start]
    }

    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> &str {
        let lines = match &self.rest().as_bytes()[..length] {
            [] => 0,
            [only] => u64::from(*only == b'\n'),
            _ => self.line_at(length) - self.line,
        };
        self.take_lines(length, lines)
    }

    /// Replaces the rest with a mended copy that has the same lines.
    pub(crate) fn replace_rest(&mut self, text: String) {
        (self.text, self.start) = (text, 0);
    }

    /// Reads until the rest has `bytes` bytes or the file ends.
    pub(crate) fn fill(&mut self, bytes: usize) -> Result<()> {
        while self.rest().len() < bytes && self.more()? {}
        Ok(())
    }

    /// The whole lines at the start of the rest, up to about a block of them.
    pub(crate) fn head(&self) -> &str {
        match self.rest().rfind('\n') {
            Some(end) if !self.ended => &self.rest()[..=end],
            _ => self.rest(),
        }
    }

    /// Makes the rest longer, because it holds no whole record. False at the end of the file.
    pub(crate) fn more(&mut self) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        self.text.drain(..self.start);
        self.start = 0;
        let before = self.text.len();
        if before > MAX_RECORD_BYTES {
            return Err(self.error(crate::limits::record_too_large()));
        }
        // A long record is parsed again after each call, so it has to double.
        let goal = if before < BLOCK_BYTES { before } else { MAX_RECORD_BYTES.min(before * 2) };
        self.text.reserve_exact(goal - before + BLOCK_BYTES);
        while self.text.len() <= goal && !self.ended {
            self.read_block()?;
        }
        Ok(self.text.len() > before)
    }

    fn read_block(&mut self) -> Result<()> {
        let read = match self.bytes.read(&mut self.block[self.carried..]) {
            Ok(read) => read,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(cause) if cause.raw_os_error().is_some() => {
                return Err(Error::io(&self.name, cause));
            }
            Err(cause) => {
                let problem = format!("the compressed data is damaged or cut short ({cause})");
                return Err(Error::file(&self.name, None, problem));
            }
        };
        self.ended = read == 0;
        let filled = self.carried + read;
        let whole = if self.ended { filled } else { whole_characters(&self.block[..filled]) };
        match simdutf8::compat::from_utf8(&self.block[..whole]) {
            Ok(text) if self.bare_returns => self.text.push_str(&text.replace('\r', "\n")),
            Ok(text) => self.text.push_str(text),
            Err(error) => return Err(self.undecodable(error.valid_up_to())),
        }
        self.block.copy_within(whole..filled, 0);
        self.carried = filled - whole;
        Ok(())
    }

    fn undecodable(&self, offset: usize) -> Error {
        let lines_before = memchr_iter(b'\n', &self.block[..offset]).count() as u64;
        let remedy = if self.encoding == UTF_8 {
            message!(
                "name the file's encoding with {}, such as gbk (Chinese Windows) or windows-1252 \
                 (Western), or save it as UTF-8",
                option("encoding")
            )
        } else {
            message!(
                "check {}, which applies to every file without a byte order mark",
                option("encoding")
            )
        };
        let problem = message!("the text is not valid {}; {}", self.encoding.name(), remedy);
        Error::file(&self.name, self.line_at(self.rest().len()) + lines_before, problem)
    }

    /// A fault on the line where the rest starts.
    pub(crate) fn error(&self, problem: impl Into<Message>) -> Error {
        Error::file(&self.name, self.line, problem)
    }
}

/// The length of `bytes` without a last character that may go on in the next block.
fn whole_characters(bytes: &[u8]) -> usize {
    let last_lead = bytes.iter().rev().take(3).position(|&byte| byte >= 0xc0);
    match last_lead {
        Some(back) if bytes[bytes.len() - 1] >= 0x80 => bytes.len() - 1 - back,
        _ => bytes.len(),
    }
}
