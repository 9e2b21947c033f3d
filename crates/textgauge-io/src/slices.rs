//! A text file on disk, cut into slices of whole records that other threads parse.
//!
//! Threads must cut in turn, so cutting touches no text: even copying it from the system's cache
//! would keep many threads waiting. Instead, the thread that takes a slice reads some blocks further
//! on in the file and lists where their lines end. Later slices are cut from those lists.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::sync::{Arc, OnceLock};

use memchr::memchr_iter;

const BLOCK_BYTES: usize = 64 << 10;

/// No slice is cut where a record seems to be longer. A stray quote makes it seem endless.
const LONGEST_RECORD_BYTES: u64 = 1 << 20;

/// A place between two records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// How many bytes of the file lie before it.
    pub(crate) offset: u64,
    pub(crate) line: u64,
}

/// Where the records of a format usually end. Only parsing shows whether they really do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    EachLine,
    /// After an even number of quotes, as in CSV.
    OutsideQuotes,
}

/// Some bytes of a file, which the first thread to ask for them reads.
struct Block {
    file: Arc<File>,
    offset: u64,
    ending: Ending,
    content: OnceLock<Content>,
}

struct Content {
    bytes: Vec<u8>,
    line_ends: Vec<LineEnd>,
    /// Whether the whole block has an odd number of quotes.
    has_odd_quotes: bool,
}

struct LineEnd {
    /// Where in the block the next line starts.
    next: u32,
    /// Whether the block has an odd number of quotes before it.
    follows_odd_quotes: bool,
}

impl Block {
    fn content(&self) -> &Content {
        self.content.get_or_init(|| {
            let mut bytes = vec![0; BLOCK_BYTES];
            // A failure ends the slices. The file's own reader then meets it, and reports it.
            let length = read_at(&self.file, &mut bytes, self.offset).unwrap_or(0);
            bytes.truncate(length);
            Content::of(bytes, self.ending)
        })
    }

    fn end(&self) -> u64 {
        self.offset + BLOCK_BYTES as u64
    }
}

impl Content {
    fn of(bytes: Vec<u8>, ending: Ending) -> Self {
        let has_odd_quotes = |text: &[u8]| {
            ending == Ending::OutsideQuotes && memchr_iter(b'"', text).count() % 2 == 1
        };
        let mut line_ends = Vec::with_capacity(BLOCK_BYTES / 64);
        let mut start = 0;
        let mut is_odd = false;
        for end in memchr_iter(b'\n', &bytes) {
            is_odd ^= has_odd_quotes(&bytes[start..end]);
            start = end + 1;
            line_ends.push(LineEnd { next: start as u32, follows_odd_quotes: is_odd });
        }
        is_odd ^= has_odd_quotes(&bytes[start..]);
        Self { bytes, line_ends, has_odd_quotes: is_odd }
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}

#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<usize> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Cuts the rest of one file.
pub(crate) struct Slicer {
    file: Arc<File>,
    ending: Ending,
    /// Where the next slice starts.
    start: Place,
    /// The ends of the records from there on, as far as the blocks have been scanned.
    ends: Vec<Place>,
    /// The scanned blocks that hold those records.
    scanned: VecDeque<Arc<Block>>,
    /// Where the scanned bytes end, and whether that is inside quotes.
    scanned_to: Place,
    is_in_quotes: bool,
    /// Whether the last scanned block was not full.
    has_ended: bool,
    /// The blocks after the scanned ones, which the takers of earlier slices read.
    ahead: VecDeque<Arc<Block>>,
}

impl Slicer {
    /// Cuts `file` from `start` on.
    pub(crate) fn new(file: Arc<File>, start: Place, ending: Ending) -> Self {
        Self {
            file,
            ending,
            start,
            ends: Vec::new(),
            scanned: VecDeque::new(),
            scanned_to: start,
            is_in_quotes: false,
            has_ended: false,
            ahead: VecDeque::new(),
        }
    }

    /// Where the next slice starts.
    pub(crate) fn place(&self) -> Place {
        self.start
    }

    /// How many of the next records fit into `bytes`. It is at least one, if any can be cut.
    pub(crate) fn records_within(&mut self, bytes: usize) -> usize {
        let limit = self.start.offset + bytes as u64;
        let furthest = self.start.offset + LONGEST_RECORD_BYTES;
        while !self.has_ended
            && self.scanned_to.offset < if self.ends.is_empty() { furthest } else { limit }
        {
            self.scan_block();
        }
        let fitting = self.ends.partition_point(|end| end.offset <= limit);
        fitting.max(1).min(self.ends.len())
    }

    /// Cuts off some `records`, at least one and no more than were [found](Self::records_within).
    /// Their taker sees to it that so many `blocks_ahead` have been read.
    pub(crate) fn cut(&mut self, records: usize, blocks_ahead: usize) -> Slice {
        let end = self.ends[records - 1];
        self.ends.drain(..records);
        let start = std::mem::replace(&mut self.start, end);
        let blocks = self.scanned.iter().filter(|it| it.offset < end.offset).cloned().collect();
        self.scanned.retain(|block| block.end() > end.offset);
        let mut to_read = Vec::new();
        while !self.has_ended && self.ahead.len() < blocks_ahead {
            let offset = self.ahead.back().map_or(self.scanned_to.offset, |last| last.end());
            let block = self.block_at(offset);
            to_read.push(block.clone());
            self.ahead.push_back(block);
        }
        Slice { start, end, blocks, to_read }
    }

    fn scan_block(&mut self) {
        let block = self.ahead.pop_front().unwrap_or_else(|| self.block_at(self.scanned_to.offset));
        let Content { bytes, line_ends, has_odd_quotes } = block.content();
        for (end, line) in line_ends.iter().zip(self.scanned_to.line + 1..) {
            if end.follows_odd_quotes == self.is_in_quotes {
                self.ends.push(Place { offset: block.offset + u64::from(end.next), line });
            }
        }
        self.scanned_to.offset += bytes.len() as u64;
        self.scanned_to.line += line_ends.len() as u64;
        self.is_in_quotes ^= has_odd_quotes;
        self.has_ended = bytes.len() < BLOCK_BYTES;
        self.scanned.push_back(block);
    }

    fn block_at(&self, offset: u64) -> Arc<Block> {
        let file = self.file.clone();
        Arc::new(Block { file, offset, ending: self.ending, content: OnceLock::new() })
    }
}

/// Some lines of a file.
pub(crate) struct Slice {
    pub(crate) start: Place,
    pub(crate) end: Place,
    blocks: Vec<Arc<Block>>,
    /// The blocks that its taker reads for later slices.
    to_read: Vec<Arc<Block>>,
}

impl Slice {
    /// Does this slice's share of reading the file.
    pub(crate) fn read_ahead(&self) {
        for block in &self.to_read {
            block.content();
        }
    }

    /// Its bytes, in as many runs as it has blocks.
    pub(crate) fn bytes_by_block(&self) -> impl Iterator<Item = &[u8]> {
        self.blocks.iter().map(|block| {
            let start = self.start.offset.saturating_sub(block.offset);
            let end = self.end.offset.min(block.end()) - block.offset;
            &block.content().bytes[start as usize..end as usize]
        })
    }
}
