//! A corpus, read by the threads that work on its chunks.
//!
//! The first chunks are parsed by the files' own readers, in turn, and then come
//! [pieces](super::pieces). At a piece that does not parse by itself, the files' own readers take
//! over again for a while. So they alone word errors, and handle whatever is unusual.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use textgauge_core::{AsControl, Control, Error, Result, Threads, parallel};

use super::pieces::{Piece, PieceParser, Pieces, Tally};
use super::{Chunk, Corpus, Pairing};
use crate::slices::Place;

/// So many pieces in a row are worth stopping and starting the threads for. After fewer, ever more
/// chunks are parsed in turn, so that a file that is unusual throughout stops them only a few times.
const WORTHWHILE_PIECES: usize = 8;

enum Job {
    Parsed(Chunk),
    Unparsed(Piece),
}

/// What became of a job, unless it was a piece that did not parse.
struct Done<T> {
    chunk: Chunk,
    /// That of a piece.
    tally: Option<Tally>,
    /// There is none if all the chunk's segments are left out.
    outcome: Option<Result<T>>,
}

/// The corpus, while the threads share it.
struct Shared<'a> {
    corpus: &'a mut Corpus,
    /// Once there are pieces, where in each file those end that have been consumed.
    consumed_to: Vec<Place>,
}

impl Corpus {
    /// Does `work` on each remaining chunk, on several threads, and hands the chunks and the outcomes
    /// to `consume` in order, on the calling thread.
    ///
    /// Lines, JSON Lines, CSV and TSV that are streamed from UTF-8 files on disk are also read and
    /// parsed on those threads. So a [position](Chunk::id) is right only in `consume`, and `work` may
    /// see a segment again if its outcome was not consumed. No chunk depends on the number of threads.
    ///
    /// # Errors
    /// The earliest of the files, `work`, `consume` and `control`.
    pub fn work_through<T: Send>(
        &mut self,
        control: impl AsControl,
        work: impl Fn(&mut Chunk) -> Result<T> + Sync,
        mut consume: impl FnMut(Chunk, T) -> Result<()>,
    ) -> Result<()> {
        let mut in_turn = 1;
        while !self.finished {
            let pieces = self.work_on_some(in_turn, control.as_control(), &work, &mut consume);
            self.finished |= pieces.is_err();
            in_turn = if pieces? < WORTHWHILE_PIECES { in_turn * 2 } else { 1 };
        }
        Ok(())
    }

    /// Works on so many chunks that are parsed `in_turn`, and then on pieces for as long as they
    /// parse. Returns the number of those.
    fn work_on_some<T: Send>(
        &mut self,
        in_turn: usize,
        control: Control,
        work: &(dyn Fn(&mut Chunk) -> Result<T> + Sync),
        consume: &mut dyn FnMut(Chunk, T) -> Result<()>,
    ) -> Result<usize> {
        let shared = Mutex::new(Shared { corpus: self, consumed_to: Vec::new() });
        let do_job = |parser: &mut Option<PieceParser>, job| {
            let started = Instant::now();
            let (mut chunk, tally) = match job {
                Job::Parsed(chunk) => (chunk, None),
                Job::Unparsed(piece) => {
                    *parser = parser.take().or_else(|| lock(&shared).piece_parser());
                    let (chunk, tally) = parser.as_mut()?.parse(piece)?;
                    (chunk, Some(tally))
                }
            };
            let outcome = (!chunk.is_empty()).then(|| work(&mut chunk));
            chunk.parallel_time = started.elapsed();
            Some(Done { chunk, tally, outcome })
        };
        let mut pieces = 0;
        let mut has_failed_piece = false;
        let ending = parallel::run(
            control,
            jobs(&shared, in_turn, control.threads),
            || None,
            |parser, job| Ok(do_job(parser, job)),
            |done| {
                // Only an error stops the threads. This one goes no further.
                has_failed_piece = done.is_none();
                let Done { mut chunk, tally, outcome } = done.ok_or(Error::Interrupted)?;
                if let Some(tally) = tally {
                    lock(&shared).add(&mut chunk, tally)?;
                    pieces += 1;
                }
                outcome.map_or(Ok(()), |outcome| consume(chunk, outcome?))
            },
        );
        if !has_failed_piece {
            ending?;
        }
        lock(&shared).resume()?;
        Ok(pieces)
    }
}

/// Chunks that are parsed `in_turn`, more of them until the files can be cut, and then pieces.
fn jobs<'a>(
    shared: &'a Mutex<Shared>,
    mut in_turn: usize,
    threads: Threads,
) -> impl Iterator<Item = Result<Job>> + Send + 'a {
    let mut pieces = None;
    std::iter::from_fn(move || {
        if pieces.is_none() && in_turn == 0 {
            pieces = lock(shared).start_pieces(threads);
        }
        in_turn = in_turn.saturating_sub(1);
        match &mut pieces {
            Some(pieces) => pieces.next().map(|piece| Ok(Job::Unparsed(piece))),
            None => lock(shared).corpus.next().map(|chunk| chunk.map(Job::Parsed)),
        }
    })
}

fn lock<'a, 'corpus>(shared: &'a Mutex<Shared<'corpus>>) -> MutexGuard<'a, Shared<'corpus>> {
    // A poisoned lock means a panic elsewhere, which the driver passes on.
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared<'_> {
    fn start_pieces(&mut self, threads: Threads) -> Option<Pieces> {
        let Pairing::Stream(_) = self.corpus.pairing else { return None };
        let pieces = Pieces::of(&mut self.corpus.sources, threads)?;
        self.consumed_to = pieces.places();
        Some(pieces)
    }

    fn piece_parser(&self) -> Option<PieceParser> {
        let Corpus { sources, layout, checks, .. } = &*self.corpus;
        PieceParser::new(sources, layout.clone(), checks)
    }

    /// Takes note of the next piece's `chunk`, as if the files' own readers had parsed it.
    fn add(&mut self, chunk: &mut Chunk, tally: Tally) -> Result<()> {
        let Corpus { sources, pairing, checks, .. } = &mut *self.corpus;
        checks.merge(&tally.checks);
        for ((source, place), file) in
            sources.iter_mut().zip(&mut self.consumed_to).zip(&tally.files)
        {
            source.stripped += file.stripped;
            *place = file.end;
        }
        let Pairing::Stream(stream) = pairing else { return Ok(()) };
        stream.add(chunk, tally.files.into_iter().map(|file| file.ids));
        stream.take_fault()
    }

    /// Has the files' own readers go on after the last piece that was consumed.
    fn resume(&mut self) -> Result<()> {
        let mut sources = self.corpus.sources.iter_mut().zip(&self.consumed_to);
        sources.try_for_each(|(source, &place)| source.records.resume(place))
    }
}
