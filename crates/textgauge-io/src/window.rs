//! The part of a text file that is in memory. Every text format is parsed from one.

use std::io::{self, ErrorKind, Seek};

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr, memchr_iter};
use textgauge_core::message::{choice, option};
use textgauge_core::{Error, Message, Result, message};

use crate::MAX_RECORD_BYTES;
use crate::decode::decode;
use crate::input::{Bytes, Input, OnDisk};
use crate::slices::{Ending, Place, Slice, Slicer};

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
    /// Whether bytes that are no text follow `text`. That is an error only once they are needed, so
    /// that an earlier fault is reported first.
    is_undecodable: bool,
    /// Lines end in a bare CR, as in Excel's "CSV (Macintosh)".
    bare_returns: bool,
    on_disk: Option<OnDisk>,
    /// How much of the end of `text` is as it was read, and has not been mended.
    verbatim: usize,
    /// Whether `text` is a slice, after whose end the file goes on.
    is_slice: bool,
}

impl Window {
    pub(crate) fn new(input: Input, encoding: Option<&str>) -> Result<Self> {
        let name = input.name.clone();
        let on_disk = input.on_disk.clone();
        let (bytes, encoding) = decode(input, encoding)?;
        let mut window =
            Self { bytes, encoding, block: vec![0; BLOCK_BYTES], on_disk, ..Self::empty(name) };
        // So much text without LF shows that lines end in CR, if it has any.
        const LONG_LINE: usize = 1 << 20;
        while !window.text.contains('\n') && window.text.len() < LONG_LINE && window.more()? {}
        window.check_start()?;
        Ok(window)
    }

    fn empty(name: String) -> Self {
        Self {
            name,
            bytes: Box::new(io::empty()),
            encoding: UTF_8,
            block: Vec::new(),
            carried: 0,
            text: String::new(),
            start: 0,
            line: 1,
            ended: false,
            is_undecodable: false,
            bare_returns: false,
            on_disk: None,
            verbatim: 0,
            is_slice: false,
        }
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

    /// Whether the rest is all that is left of the file, or of the slice.
    #[inline]
    pub(crate) fn ended(&self) -> bool {
        self.ended
    }

    #[inline]
    pub(crate) fn is_slice(&self) -> bool {
        self.is_slice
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
        self.text = text;
        self.start = 0;
        self.verbatim = 0;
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
        while self.text.len() <= goal && !self.ended && !self.is_undecodable {
            self.read_block()?;
        }
        if self.is_undecodable && self.text.len() == before {
            return Err(self.undecodable());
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
        let filled = self.carried + read;
        let whole = if read == 0 { filled } else { whole_characters(&self.block[..filled]) };
        let text = valid_start(&self.block[..whole]);
        match self.bare_returns {
            true => self.text.push_str(&text.replace('\r', "\n")),
            false => self.text.push_str(text),
        }
        self.is_undecodable = text.len() < whole;
        self.ended = read == 0 && !self.is_undecodable;
        self.verbatim = self.verbatim.saturating_add(whole);
        self.block.copy_within(whole..filled, 0);
        self.carried = filled - whole;
        Ok(())
    }

    fn undecodable(&self) -> Error {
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
        Error::file(&self.name, self.line_at(self.rest().len()), problem)
    }

    /// A fault on the line where the rest starts.
    pub(crate) fn error(&self, problem: impl Into<Message>) -> Error {
        Error::file(&self.name, self.line, problem)
    }
}

/// Handing the rest of a file to other threads, and taking it back.
impl Window {
    /// What cuts the file from the start of the rest on, if that is a known place in its bytes.
    pub(crate) fn slicer(&self, ending: Ending) -> Option<Slicer> {
        let file = &self.on_disk.as_ref()?.file;
        let is_as_on_disk =
            self.encoding == UTF_8 && !self.bare_returns && self.rest().len() <= self.verbatim;
        if !is_as_on_disk || self.ended || self.is_undecodable {
            return None;
        }
        let unconsumed = (self.rest().len() + self.carried) as u64;
        let offset = (&**file).stream_position().ok()?.checked_sub(unconsumed)?;
        Some(Slicer::new(file.clone(), Place { offset, line: self.line }, ending))
    }

    /// A window that will [show](Self::show) slices of the same file.
    pub(crate) fn for_slices(&self) -> Self {
        Self { is_slice: true, ended: true, ..Self::empty(self.name.clone()) }
    }

    /// Makes `slice` the rest. It gives nothing if that is not UTF-8.
    pub(crate) fn show(&mut self, slice: &Slice) -> Option<()> {
        self.restart(slice.start.line);
        // The start of a character that ends in the next block. None is left after a line's end.
        let mut cut: &[u8] = &[];
        for bytes in slice.bytes_by_block() {
            let continuing = bytes.iter().take_while(|&&byte| byte & 0xc0 == 0x80).count();
            let (end_of_cut, bytes) = bytes.split_at(continuing);
            self.text.push_str(str::from_utf8(&[cut, end_of_cut].concat()).ok()?);
            let (whole, rest) = bytes.split_at(whole_characters(bytes));
            self.text.push_str(simdutf8::basic::from_utf8(whole).ok()?);
            cut = rest;
        }
        Some(())
    }

    /// Goes on at a `place` that its [slicer](Self::slicer) has found.
    pub(crate) fn resume(&mut self, place: Place) -> Result<()> {
        let Some(file) = &self.on_disk else { return Ok(()) };
        self.bytes = file.bytes_from(place.offset).map_err(|cause| Error::io(&self.name, cause))?;
        self.carried = 0;
        self.restart(place.line);
        Ok(())
    }

    fn restart(&mut self, line: u64) {
        self.text.clear();
        self.start = 0;
        self.line = line;
    }
}

/// The text with which `bytes` start.
fn valid_start(bytes: &[u8]) -> &str {
    let before_fault = |_| bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    simdutf8::basic::from_utf8(bytes).unwrap_or_else(before_fault)
}

/// The length of `bytes` without a last character that may go on in the next block.
fn whole_characters(bytes: &[u8]) -> usize {
    let last_lead = bytes.iter().rev().take(3).position(|&byte| byte >= 0xc0);
    match last_lead {
        Some(back) if bytes[bytes.len() - 1] >= 0x80 => bytes.len() - 1 - back,
        _ => bytes.len(),
    }
}
