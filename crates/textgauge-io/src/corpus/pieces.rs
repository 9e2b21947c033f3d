//! Chunks that are handed to a thread as bytes, and parsed there.
//!
//! A piece is cut on a guess: that each file has a record per line, and that none of them changes
//! how later ones are read. The thread that parses it finds out whether that was so.

use std::sync::Arc;

use textgauge_core::{CHUNK_BYTES, Threads};

use super::checks::Checks;
use super::chunk::{Chunk, Layout};
use super::part::Part;
use super::source::Source;
use super::stream::BYTES_PER_TEXT;
use crate::ids::IdBatch;
use crate::slices::{Place, Slice, Slicer};

/// A slice of each file, with as many records in all.
pub(super) struct Piece(Vec<Slice>);

/// The pieces of some files, until one has no more to cut.
pub(super) struct Pieces {
    files: Vec<Slicer>,
    /// How many blocks of each file are read before they are needed.
    blocks_ahead: usize,
}

impl Pieces {
    /// Starts where the `sources` stand, if all can be cut from there. They must not be read again
    /// until they have been told where to [resume](crate::Records::resume).
    pub(super) fn of(sources: &mut [Source], threads: Threads) -> Option<Self> {
        let files: Vec<_> = sources.iter_mut().map(Source::slicer).collect::<Option<_>>()?;
        // Each thread is about to need a block of some file.
        Some(Self { blocks_ahead: threads.count() / files.len() + 2, files })
    }

    /// Where the next piece starts in each file.
    pub(super) fn places(&self) -> Vec<Place> {
        self.files.iter().map(Slicer::place).collect()
    }
}

impl Iterator for Pieces {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let bytes = CHUNK_BYTES / self.files.len();
        let fitting = self.files.iter_mut().map(|file| file.records_within(bytes)).min()?;
        let records = fitting.min(bytes / BYTES_PER_TEXT + 1);
        let slices = self.files.iter_mut().map(|file| file.cut(records, self.blocks_ahead));
        (records > 0).then(|| Piece(slices.collect()))
    }
}

/// What a piece adds to the state of the corpus, which takes the pieces in order.
pub(super) struct Tally {
    pub(super) checks: Checks,
    pub(super) files: Vec<FileTally>,
}

pub(super) struct FileTally {
    pub(super) ids: IdBatch,
    /// How many hypotheses have lost their reasoning.
    pub(super) stripped: usize,
    pub(super) end: Place,
}

/// One thread's copy of the readers.
pub(super) struct PieceParser {
    sources: Vec<Source>,
    /// The parts for the next piece.
    parts: Vec<Part>,
    layout: Arc<Layout>,
    /// Checks that have counted nothing.
    checks: Checks,
}

impl PieceParser {
    pub(super) fn new(sources: &[Source], layout: Arc<Layout>, checks: &Checks) -> Option<Self> {
        Some(Self {
            sources: sources.iter().map(Source::for_slices).collect::<Option<_>>()?,
            parts: sources.iter().map(|_| Part::default()).collect(),
            layout,
            checks: checks.without_counts(),
        })
    }

    /// The chunk in a piece, unless that was cut on a wrong guess or has a fault. What this parser
    /// gives after such a piece means nothing.
    pub(super) fn parse(&mut self, Piece(slices): Piece) -> Option<(Chunk, Tally)> {
        slices.iter().for_each(Slice::read_ahead);
        let mut files = Vec::with_capacity(slices.len());
        for ((source, part), slice) in self.sources.iter_mut().zip(&mut self.parts).zip(slices) {
            source.read_slice(&slice, part)?;
            let stripped = std::mem::take(&mut source.stripped);
            files.push(FileTally { ids: IdBatch::of(part.ids()), stripped, end: slice.end });
        }
        let records = self.parts[0].entries.len();
        if self.parts.iter().any(|part| part.entries.len() != records) {
            return None;
        }
        let bytes_read = files.iter().map(|file| file.end.offset).sum();
        let mut chunk = Chunk::by_position(&mut self.parts, self.layout.clone(), bytes_read);
        let mut checks = self.checks.clone();
        checks.admit(&mut chunk).ok()?;
        Some((chunk, Tally { checks, files }))
    }
}
