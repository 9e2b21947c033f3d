//! Unit-cost distances and alignments of any length, 1,024 rows at a time.

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use textgauge_text::{Id, PositionMasks};

use super::bits::{Carry, Column, Kernel, Levenshtein, Moves, cell_below, step_words};
use super::strips::{self, Goal, Strips, WalkBack};
use super::wavefront::LANES;
use super::{Pair, Workspace, common_affixes, diagonals, short, wavefront};
use crate::Op;

/// Four vectors of four words, which is enough to keep a processor busy.
const STRIP_ROWS: usize = 1024;
/// The first budget beyond the difference in length. A strip crosses as many columns as it has
/// rows whatever the budget, so a lower one would save little.
const FIRST_SPARE: usize = STRIP_ROWS / 4;
/// Up to so many words are quicker one by one than in lanes.
const SCALAR_WORDS: usize = 2;
/// Beyond this length, a look at the symbols' counts costs nothing beside the table.
const LONG: usize = 1 << 16;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    row: Row,
    /// By step, field of [`Moves`] and word.
    moves: Vec<u64>,
}

/// The distance, if it is at most `limit`.
pub(crate) fn distance<K: Kernel>(pair: Pair, limit: usize, work: &mut Workspace) -> Option<usize> {
    distance_or::<K>(pair.source, pair.target, limit, |source, target| {
        by_table::<K>(Pair { source, target, ..pair }, limit, work)
    })
}

/// The same for callers that have yet to find an id limit and buffers. If those are needed,
/// `by_table` gets what is left to compare, the shorter sequence first.
#[inline(always)]
pub(crate) fn distance_or<'a, K: Kernel>(
    source: &'a [Id],
    target: &'a [Id],
    limit: usize,
    by_table: impl FnOnce(&'a [Id], &'a [Id]) -> Option<usize>,
) -> Option<usize> {
    let (short, long) =
        select_unpredictable(source.len() <= target.len(), (source, target), (target, source));
    if long.len() - short.len() > limit {
        return None;
    }
    let (prefix, suffix) = common_affixes(short, long);
    let (short, long) = (&short[prefix..short.len() - suffix], &long[prefix..long.len() - suffix]);
    let found = if short.is_empty() {
        Some(long.len())
    } else if long.len() <= short::LONGEST_WORD {
        short::id_distance::<K>(long.iter().copied(), short.iter().copied())
    } else if limit <= diagonals::HIGHEST_LIMIT && limit * limit < short.len() {
        diagonals::distance::<K>(short, long, limit)
    } else {
        by_table(short, long)
    };
    found.filter(|&distance| distance <= limit)
}

/// The distance, perhaps only if it is at most `limit`. The source is not the longer one.
pub(crate) fn by_table<K: Kernel>(
    mut pair: Pair,
    limit: usize,
    work: &mut Workspace,
) -> Option<usize> {
    let (short, long) = (pair.source.len(), pair.target.len());
    if lacks_partners(pair, limit) {
        return None;
    }
    // A step takes about twice as long in lanes as for one word.
    let time = |rows: &[Id], columns: &[Id]| (words_for(rows).min(4) + 2) * columns.len();
    if long <= STRIP_ROWS && time(pair.target, pair.source) < time(pair.source, pair.target) {
        std::mem::swap(&mut pair.source, &mut pair.target);
    }
    match words_for(pair.source) {
        1 => return Some(last_cell::<K, 1>(pair, &mut work.masks)),
        2 => return Some(last_cell::<K, 2>(pair, &mut work.masks)),
        _ => {}
    }
    let cost = limit.min(long - short + K::REPLACE * short);
    let goal = Goal { row: pair.source.len(), column: pair.target.len(), cost };
    let mut table = Table::<K> { pair, masks: &mut work.masks, kernel: PhantomData };
    strips::cheapest(&mut table, &mut work.band.row, goal, long - short, FIRST_SPARE)
}

#[inline(always)]
fn last_cell<K: Kernel, const WORDS: usize>(pair: Pair, masks: &mut PositionMasks) -> usize {
    masks.with(pair.source, pair.id_limit, |masks| {
        let mut column = [Column::FIRST; WORDS];
        for &id in pair.target {
            step_words::<K, WORDS>(&mut column, &masks[id as usize], Carry::TOP, |_, _| {});
        }
        cell_below(pair.target.len(), &column, pair.source.len())
    })
}

/// Whether a long pair passes `limit` just by the symbols that have no equal left on the other side.
fn lacks_partners(pair: Pair, limit: usize) -> bool {
    if pair.source.len().min(pair.target.len()) <= LONG || limit >= pair.longest() {
        return false;
    }
    let mut surplus = vec![0isize; pair.id_limit];
    pair.target.iter().for_each(|&id| surplus[id as usize] += 1);
    pair.source.iter().for_each(|&id| surplus[id as usize] -= 1);
    let of_target: usize = surplus.iter().map(|&count| count.max(0) as usize).sum();
    of_target + pair.source.len().saturating_sub(pair.target.len()) > limit
}

/// Appends a cheapest Levenshtein script to `ops`, last edit first, if it costs at most `limit`.
/// Of several cheapest ways into a cell it takes the earliest in `preference`.
pub(crate) fn align_backwards(
    pair: Pair,
    preference: [Op; 4],
    limit: usize,
    work: &mut Workspace,
    ops: &mut Vec<Op>,
) -> Option<()> {
    if lacks_partners(pair, limit) {
        return None;
    }
    let goal = Goal { row: pair.source.len(), column: pair.target.len(), cost: pair.longest() };
    let table = Table { pair, masks: &mut work.masks, kernel: PhantomData };
    let mut walk = Walk { table, moves: &mut work.band.moves, preference, ops };
    let row = &mut work.band.row;
    let column = if goal.row <= STRIP_ROWS {
        strips::walk_back(&mut walk, row, goal)
    } else {
        let least = goal.row.abs_diff(goal.column);
        let goal = Goal { cost: goal.cost.min(limit), ..goal };
        strips::walk_cheapest(&mut walk, row, goal, least, FIRST_SPARE)?
    };
    ops.extend(std::iter::repeat_n(Op::Insert, column));
    Some(())
}

/// A run of cells in a row. Cells to its right are taken to rise by one each.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// The column of the first cell.
    start: usize,
    first: usize,
    last: usize,
    /// For each cell after the first, its packed [`Carry`].
    carries: Vec<u8>,
}

impl Row {
    fn end(&self) -> usize {
        self.start + self.carries.len()
    }

    /// Fits this row, which is number `top`, to the columns that a path to `goal` can use on its
    /// way down to row `bottom`. False if there is no such path.
    fn fit(&mut self, top: usize, bottom: usize, goal: Goal) -> bool {
        let goal_diagonal = goal.column as isize - goal.row as isize;
        let is_dead = |column: usize, cell: usize| {
            let gap = goal_diagonal.abs_diff(column as isize - top as isize);
            column > goal.column || cell + gap > goal.cost
        };
        // One dead cell stays at each end, as a transposition passes beside the live ones.
        let mut dropped = 0;
        while is_dead(self.start + dropped, self.first) {
            let Some(&carry) = self.carries.get(dropped) else { return false };
            let next = self.first.wrapping_add_signed(Carry::difference(carry));
            if !is_dead(self.start + dropped + 1, next) {
                break;
            }
            (self.first, dropped) = (next, dropped + 1);
        }
        self.carries.drain(..dropped);
        self.start += dropped;
        while let Some(&carry) = self.carries.last() {
            let (end, before) =
                (self.end(), self.last.wrapping_add_signed(-Carry::difference(carry)));
            if end <= goal.column && !(is_dead(end, self.last) && is_dead(end - 1, before)) {
                break;
            }
            self.last = before;
            self.carries.pop();
        }

        // Each diagonal further right costs one edit to reach and one to leave.
        let diagonal = self.end() as isize - top as isize;
        let furthest = (goal.cost as isize - self.last as isize + diagonal + goal_diagonal) >> 1;
        let end = bottom.saturating_add_signed(furthest + 1).clamp(self.end(), goal.column);
        self.last += end - self.end();
        self.carries.resize(end - self.start, Carry::RISE);
        true
    }
}

struct Table<'a, K> {
    pair: Pair<'a>,
    masks: &'a mut PositionMasks,
    kernel: PhantomData<K>,
}

impl<'a, K: Kernel> Table<'a, K> {
    fn symbols(&self, strip: usize) -> &'a [Id] {
        let rest = &self.pair.source[strip * STRIP_ROWS..];
        &rest[..rest.len().min(STRIP_ROWS)]
    }

    /// Crosses a strip. If `KEEP`, `moves` gets those of each step.
    fn fill<const KEEP: bool>(
        &mut self,
        strip: usize,
        row: &mut Row,
        goal: Goal,
        moves: &mut Vec<u64>,
    ) -> bool {
        let (top, symbols) = (strip * STRIP_ROWS, self.symbols(strip));
        if !row.fit(top, top + symbols.len(), goal) {
            return false;
        }
        let words = words_for(symbols);
        if KEEP {
            moves.resize(moves.len().max((row.carries.len() + words) * 3 * words), 0);
        }
        row.first += symbols.len();
        // The carries are those of the last word's last bit, so of no use below the last strip.
        row.last = match words {
            1 => self.fill_words::<1, KEEP>(symbols, row, moves),
            2 => self.fill_words::<2, KEEP>(symbols, row, moves),
            _ => dispatch!(Level::new(), simd => match words {
                4 => self.fill_lanes::<_, 1, 4, KEEP>(simd, symbols, row, moves),
                8 => self.fill_lanes::<_, 2, 8, KEEP>(simd, symbols, row, moves),
                _ => self.fill_lanes::<_, 4, 16, KEEP>(simd, symbols, row, moves),
            }),
        };
        true
    }

    #[inline(always)]
    fn fill_words<const WORDS: usize, const KEEP: bool>(
        &mut self,
        symbols: &[Id],
        row: &mut Row,
        moves: &mut [u64],
    ) -> usize {
        let (target, moves) = steps_along::<WORDS>(row, self.pair, moves);
        self.masks.with(symbols, self.pair.id_limit, |masks| {
            let mut column = [Column::FIRST; WORDS];
            for (at, (carry, &id)) in row.carries.iter_mut().zip(target).enumerate() {
                let keep = |word: usize, found: Moves| {
                    if KEEP {
                        let [above, left, substituted] = &mut moves[at];
                        (above[word], left[word]) = (found.from_above, found.from_left);
                        substituted[word] = found.by_substitution;
                    }
                };
                let (matches, above) = (&masks[id as usize], Carry::unpack(*carry));
                *carry = step_words::<K, WORDS>(&mut column, matches, above, keep).pack::<K>();
            }
            cell_below(row.last, &column, symbols.len())
        })
    }

    #[inline(always)]
    fn fill_lanes<S: Simd, const VECTORS: usize, const WORDS: usize, const KEEP: bool>(
        &mut self,
        simd: S,
        symbols: &[Id],
        row: &mut Row,
        moves: &mut [u64],
    ) -> usize {
        let (target, moves) = steps_along::<WORDS>(row, self.pair, moves);
        self.masks.with(
            symbols,
            self.pair.id_limit,
            #[inline(always)]
            |masks| {
                let column = wavefront::cross::<K, S, VECTORS, WORDS>(
                    simd,
                    masks,
                    target,
                    &mut row.carries,
                    #[inline(always)]
                    |step, vector, found| {
                        if KEEP {
                            for (field, bits) in moves[step].iter_mut().zip(found) {
                                bits.store_slice(&mut field[vector * LANES..][..LANES]);
                            }
                        }
                    },
                );
                cell_below(row.last, &column, symbols.len())
            },
        )
    }
}

/// The symbols of the target that `row` covers, and room for the three kinds of move at each.
#[inline(always)]
fn steps_along<'a, 'm, const WORDS: usize>(
    row: &Row,
    pair: Pair<'a>,
    moves: &'m mut [u64],
) -> (&'a [Id], &'m mut [[[u64; WORDS]; 3]]) {
    (&pair.target[row.start..row.end()], moves.as_chunks_mut().0.as_chunks_mut().0)
}

fn words_for(symbols: &[Id]) -> usize {
    symbols.len().div_ceil(64).next_power_of_two()
}

impl<K: Kernel> Strips for Table<'_, K> {
    type Row = Row;

    fn count(&self) -> usize {
        self.pair.source.len().div_ceil(STRIP_ROWS).max(1)
    }

    fn start(&self, row: &mut Row) {
        (row.start, row.first, row.last) = (0, 0, 0);
        row.carries.clear();
    }

    fn cross(&mut self, strip: usize, row: &mut Row, goal: Goal) -> bool {
        self.fill::<false>(strip, row, goal, &mut Vec::new())
    }

    fn cell(row: &Row, column: usize) -> Option<usize> {
        (row.end() == column).then_some(row.last)
    }
}

struct Walk<'a> {
    table: Table<'a, Levenshtein>,
    moves: &'a mut Vec<u64>,
    preference: [Op; 4],
    ops: &'a mut Vec<Op>,
}

impl<'a> WalkBack for Walk<'a> {
    type Table = Table<'a, Levenshtein>;

    fn table(&mut self) -> &mut Self::Table {
        &mut self.table
    }

    fn walk_strip(&mut self, strip: usize, row: &mut Row, goal: &mut Goal) {
        self.table.fill::<true>(strip, row, *goal, self.moves);
        let (symbols, target) = (self.table.symbols(strip), self.table.pair.target);
        let (mut rows, words) = (symbols.len(), words_for(symbols));
        *goal = Goal { row: strip * STRIP_ROWS, cost: row.last, ..*goal };
        while rows > 0 {
            let op = if goal.column == row.start {
                Op::Delete
            } else {
                let mut word = (rows - 1) / 64;
                let mut step = goal.column - row.start - 1;
                if words > SCALAR_WORDS {
                    // In lanes, each word is a step behind the one above it.
                    let (vector, lane) = wavefront::place(word, words / LANES);
                    step += word;
                    word = vector * LANES + lane;
                }
                let field = |nth: usize| self.moves[(3 * step + nth) * words + word];
                let moves = Moves::from([field(0), field(1), field(2)]);
                let has = |bits: u64| bits >> ((rows - 1) % 64) & 1 == 1;
                Op::first_of(self.preference, |op| match op {
                    Op::Match => symbols[rows - 1] == target[goal.column - 1],
                    Op::Substitute => has(moves.by_substitution),
                    Op::Delete => has(moves.from_above),
                    Op::Insert => has(moves.from_left),
                })
            };
            self.ops.push(op);
            rows -= usize::from(op.takes_source());
            goal.column -= usize::from(op.takes_target());
            goal.cost -= usize::from(op != Op::Match);
        }
    }
}
