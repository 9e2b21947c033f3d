//! Tercom's greedy search for phrases to move.
//!
//! The distance that counts is the one within a [`Beam`]. The unrestricted distance is never
//! higher, is nearly always the same, and is far quicker to find with bit vectors. So it ranks the
//! candidates, and the beam's own table is filled only where a best path leaves the beam.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use textgauge_core::{Pace, Result};
use textgauge_text::{Id, PositionMasks, UNKNOWN};

use super::beam::{Beam, BeamTable, PREFERENCE};
use crate::Op;
use crate::alignment::Rule;
use crate::kernels::bits::{Carry, Column, Levenshtein, Moves, Word, cell_below, step_words};
use crate::kernels::{Pair, Workspace};

const LONGEST_PHRASE: usize = 10;
const FURTHEST_MATCH: usize = 50;
/// The round in which a pair's candidates reach this number is dropped, and ends the search.
const MOST_CANDIDATES: usize = 1000;
/// Past so many words of a reference it is quicker to fill the beam's own rows, for the words that
/// move.
const LONGEST_FOR_BITS: usize = 256;
/// About how many cells of the beam a word of the hypothesis takes.
const CELLS_PER_WORD: usize = 50;

/// A phrase, and the place before which it might go.
#[derive(Clone, Copy)]
struct Shift {
    start: usize,
    len: usize,
    place: usize,
    /// The distance afterwards, or a lower bound of it.
    distance: usize,
}

impl Shift {
    /// The words that change place, and how many of them go from the front to the back.
    fn rotation(self, words: usize) -> (Range<usize>, usize) {
        let Self { start, len, place, .. } = self;
        if place < start {
            (place..start + len, start - place)
        } else if place > start + len {
            (start..place, len)
        } else {
            // A place inside the phrase moves it right by as many words.
            (start..words.min(place + len), len)
        }
    }
}

/// What an alignment says about each word.
#[derive(Default)]
struct Marks {
    /// For each hypothesis word, how many matched words lie between it and the next wrong one.
    hypothesis_run: Vec<usize>,
    /// The same for each reference word.
    reference_run: Vec<usize>,
    /// For each reference word, the number of hypothesis words up to and with its partner.
    place_after: Vec<usize>,
}

impl Marks {
    /// Walks back through a table. False as soon as the path leaves the beam.
    #[inline(always)]
    fn read(
        &mut self,
        words: &[Id],
        reference: &[Id],
        beam: Beam,
        is_cheapest: impl Fn(Op, usize, usize) -> bool,
    ) -> bool {
        let (mut row, mut column) = (words.len(), reference.len());
        self.hypothesis_run.resize(row, 0);
        self.reference_run.resize(column, 0);
        self.place_after.resize(column, 0);
        let (mut hypothesis_run, mut reference_run) = (LONGEST_PHRASE, LONGEST_PHRASE);
        while row + column > 0 {
            if !beam.is_whole() && !beam.columns(row).contains(&column) {
                return false;
            }
            let op = match (row, column) {
                (0, _) => Op::Insert,
                (_, 0) => Op::Delete,
                _ => Op::first_of(PREFERENCE, |op| {
                    op.suits(|| words[row - 1] == reference[column - 1])
                        && is_cheapest(op, row, column)
                }),
            };
            let extended = |run: usize| if op == Op::Match { run + 1 } else { 0 };
            if op.takes_target() {
                (column, reference_run) = (column - 1, extended(reference_run));
                (self.reference_run[column], self.place_after[column]) = (reference_run, row);
            }
            if op.takes_source() {
                (row, hypothesis_run) = (row - 1, extended(hypothesis_run));
                self.hypothesis_run[row] = hypothesis_run;
            }
        }
        true
    }

    /// Lists the shifts to try, stopping soon after `enough`. A phrase must occur in the
    /// reference, and hold an error on both sides.
    fn candidates(&self, words: &[Id], reference: &[Id], enough: usize, shifts: &mut Vec<Shift>) {
        shifts.clear();
        for (start, (&word, &run)) in words.iter().zip(&self.hypothesis_run).enumerate() {
            if word == UNKNOWN || run >= LONGEST_PHRASE {
                continue;
            }
            let near = reference.iter().enumerate().take(start + FURTHEST_MATCH + 1);
            for (at, _) in
                near.skip(start.saturating_sub(FURTHEST_MATCH)).filter(|&(_, &id)| id == word)
            {
                let common = words[start..].iter().zip(&reference[at..]).take(LONGEST_PHRASE);
                let longest = common.take_while(|(a, b)| a == b).count();
                for len in run.max(self.reference_run[at]) + 1..=longest {
                    if (start + 1..=start + len).contains(&self.place_after[at]) {
                        continue;
                    }
                    let mut place = at.checked_sub(1).map_or(0, |before| self.place_after[before]);
                    shifts.push(Shift { start, len, place, distance: 0 });
                    for &next in &self.place_after[at..at + len] {
                        if std::mem::replace(&mut place, next) != next {
                            shifts.push(Shift { start, len, place, distance: 0 });
                        }
                    }
                }
            }
            if shifts.len() >= enough {
                return;
            }
        }
    }
}

/// The buffers of the search.
#[derive(Default)]
pub(super) struct Search {
    masks: PositionMasks,
    state: State,
    /// For the alignment that a beam follows.
    work: Workspace,
    ops: Vec<Op>,
    path: Vec<usize>,
}

impl Search {
    /// The number of edits from the source to the target, and how many of them are shifts.
    ///
    /// Without the `diagonal_beam` the beam holds a best path, so they never exceed the plain edit
    /// distance.
    pub(super) fn edits(&mut self, pair: Pair, diagonal_beam: bool) -> Result<(usize, usize)> {
        let Self { masks, state, work, ops, path } = self;
        let Pair { source, target, id_limit } = pair;
        if source == target {
            return Ok((0, 0));
        }
        let beam = if diagonal_beam {
            Beam::diagonal(source.len(), target.len())
        } else if target.len() <= LONGEST_FOR_BITS {
            Beam::whole(source.len(), target.len())
        } else {
            Rule::RAPIDFUZZ.align(pair, work, ops)?;
            Beam::along(ops, path)
        };
        Ok(match target.len() {
            0 => (source.len(), 0),
            1..=64 => masks.with::<1, _>(target, id_limit, |masks| state.run(pair, beam, masks)),
            65..=128 => masks.with::<2, _>(target, id_limit, |masks| state.run(pair, beam, masks)),
            129..=LONGEST_FOR_BITS => {
                masks.with::<4, _>(target, id_limit, |masks| state.run(pair, beam, masks))
            }
            _ => state.run::<0>(pair, beam, &[]),
        })
    }
}

#[derive(Default)]
struct State {
    words: Vec<Id>,
    marks: Marks,
    shifts: Vec<Shift>,
    /// The unrestricted table after each prefix of `words`, with the reference along the bits.
    columns: Vec<Column<Word>>,
    moves: Vec<Moves>,
    table: BeamTable,
    pace: Pace,
}

impl State {
    fn run<const WORDS: usize>(
        &mut self,
        pair: Pair,
        beam: Beam,
        masks: &[[u64; WORDS]],
    ) -> (usize, usize) {
        let reference = pair.target;
        pair.source.clone_into(&mut self.words);
        let mut distance = self.align(reference, beam, masks);
        let (mut made, mut allowance) = (0, MOST_CANDIDATES);
        loop {
            self.marks.candidates(&self.words, reference, allowance, &mut self.shifts);
            if self.shifts.len() >= allowance {
                return (distance + made, made);
            }
            allowance -= self.shifts.len();
            dispatch!(Level::new(), _ => self.bound_shifts(reference, masks));
            match self.make_best_shift(reference, beam, masks, distance) {
                Some(lower) => (distance, made) = (lower, made + 1),
                None => return (distance + made, made),
            }
        }
    }

    /// Gives each candidate a lower bound of its distance.
    #[inline(always)]
    fn bound_shifts<const WORDS: usize>(&mut self, reference: &[Id], masks: &[[u64; WORDS]]) {
        let Self { words, shifts, columns, table, pace, .. } = self;
        if WORDS == 0 && !shifts.is_empty() {
            table.fill_backwards(words, reference);
        }
        for shift in shifts {
            let (span, front) = shift.rotation(words.len());
            pace.advance(CELLS_PER_WORD * words.len());
            let (first, second) = words[span.clone()].split_at(front);
            if WORDS == 0 {
                let moved = second.iter().chain(first).copied();
                shift.distance = table.try_words(span.start, moved, reference);
                continue;
            }
            let mut column: [_; WORDS] =
                std::array::from_fn(|word| columns[span.start * WORDS + word]);
            for part in [second, first, &words[span.end..]] {
                for &id in part {
                    step_words::<Levenshtein, WORDS>(
                        &mut column,
                        &masks[id as usize],
                        Carry::TOP,
                        |_, _| {},
                    );
                }
            }
            shift.distance = cell_below(words.len(), &column, reference.len());
        }
    }

    /// Makes the best shift if it gets below the distance `before`, and returns the new distance.
    fn make_best_shift<const WORDS: usize>(
        &mut self,
        reference: &[Id],
        beam: Beam,
        masks: &[[u64; WORDS]],
        before: usize,
    ) -> Option<usize> {
        loop {
            let rank =
                |shift: &Shift| (shift.distance, Reverse(shift.len), shift.start, shift.place);
            let (at, &shift) =
                self.shifts.iter().enumerate().min_by_key(|(_, shift)| rank(shift))?;
            if shift.distance >= before {
                return None;
            }
            let (span, front) = shift.rotation(self.words.len());
            self.words[span.clone()].rotate_left(front);
            let distance = self.align(reference, beam, masks);
            if distance == shift.distance {
                return Some(distance);
            }
            self.words[span].rotate_right(front);
            self.shifts[at].distance = distance;
        }
    }

    /// Marks the words by their alignment within the beam, and returns its cost.
    fn align<const WORDS: usize>(
        &mut self,
        reference: &[Id],
        beam: Beam,
        masks: &[[u64; WORDS]],
    ) -> usize {
        let Self { words, marks, columns, moves, table, pace, .. } = self;
        pace.advance(CELLS_PER_WORD * words.len() + reference.len());
        if WORDS > 0 {
            let mut column = [Column::FIRST; WORDS];
            columns.clear();
            moves.clear();
            columns.extend(column);
            for &id in &*words {
                step_words::<Levenshtein, WORDS>(
                    &mut column,
                    &masks[id as usize],
                    Carry::TOP,
                    |_, step| moves.push(step),
                );
                columns.extend(column);
            }
            // That table is the beam's, transposed.
            let is_cheapest = |op, row: usize, column: usize| {
                let moves = moves[(row - 1) * WORDS + (column - 1) / 64];
                let bits = match op {
                    Op::Match => return true,
                    Op::Substitute => moves.by_substitution,
                    Op::Delete => moves.from_left,
                    Op::Insert => moves.from_above,
                };
                bits >> ((column - 1) % 64) & 1 == 1
            };
            if marks.read(words, reference, beam, is_cheapest) {
                return cell_below(words.len(), &column, reference.len());
            }
        }
        let distance = table.fill(beam, words, reference);
        marks.read(words, reference, beam, |op, row, column| table.is_cheapest(op, row, column));
        distance
    }
}
