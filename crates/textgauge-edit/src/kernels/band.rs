//! Unit-cost distances and alignments of any length, 256 rows at a time.

use std::marker::PhantomData;

use textgauge_text::{Id, PositionMasks};

use super::bits::{Carry, Column, Kernel, Levenshtein, Moves, cell_below, step_words};
use super::strips::{self, Goal, Strips, WalkBack};
use super::{Pair, Workspace};
use crate::Op;

/// Four words keep the processor's arithmetic units busy, and still fit its registers.
const STRIP_ROWS: usize = 256;
/// Beyond this length, a look at the symbols' counts costs nothing beside the table.
const LONG: usize = 1 << 16;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    row: Row,
    moves: Vec<Moves>,
}

/// The distance, if it is at most `limit`.
pub(crate) fn distance<K: Kernel>(pair: Pair, limit: usize, work: &mut Workspace) -> Option<usize> {
    let (mut pair, ..) = pair.trimmed();
    if pair.source.len() > pair.target.len() {
        std::mem::swap(&mut pair.source, &mut pair.target);
    }
    let (rows, columns) = (pair.source.len(), pair.target.len());
    if columns - rows > limit || (rows > LONG && limit < columns && unpartnered(pair) > limit) {
        return None;
    }
    if rows <= 64 {
        let mut column = [Column::FIRST];
        work.masks.with(pair.source, pair.id_limit, |masks| {
            for &id in pair.target {
                step_words::<K, 1>(&mut column, &masks[id as usize], Carry::TOP, |_| {});
            }
        });
        return Some(cell_below(columns, &column, rows)).filter(|&distance| distance <= limit);
    }
    let cost = limit.min(columns - rows + K::REPLACE * rows);
    let mut table = Table::<K> { pair, masks: &mut work.masks, kernel: PhantomData };
    let goal = Goal { row: rows, column: columns, cost };
    strips::cheapest(&mut table, &mut work.band.row, goal, columns - rows, 1)
}

/// How many symbols of the target have no equal left in the source. Each of them takes an edit.
fn unpartnered(pair: Pair) -> usize {
    let mut surplus = vec![0isize; pair.id_limit];
    pair.target.iter().for_each(|&id| surplus[id as usize] += 1);
    pair.source.iter().for_each(|&id| surplus[id as usize] -= 1);
    surplus.iter().map(|&count| count.max(0) as usize).sum()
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
    let mut goal = Goal { row: pair.source.len(), column: pair.target.len(), cost: pair.longest() };
    if goal.row > STRIP_ROWS {
        goal.cost = distance::<Levenshtein>(pair, limit, work)?;
    }
    let table = Table { pair, masks: &mut work.masks, kernel: PhantomData };
    let mut walk = Walk { table, moves: &mut work.band.moves, preference, ops };
    let column = strips::walk_back(&mut walk, &mut work.band.row, goal);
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

    /// Crosses a strip, and shows `record` the moves of each word of each column.
    #[inline(always)]
    fn fill(&mut self, strip: usize, row: &mut Row, goal: Goal, record: impl FnMut(Moves)) -> bool {
        let (top, symbols) = (strip * STRIP_ROWS, self.symbols(strip));
        if !row.fit(top, top + symbols.len(), goal) {
            return false;
        }
        match words_for(symbols) {
            1 => self.fill_words::<1>(symbols, row, record),
            2 => self.fill_words::<2>(symbols, row, record),
            _ => self.fill_words::<4>(symbols, row, record),
        }
        true
    }

    /// The carries are those of the last word's last bit, so of no use below the last strip.
    fn fill_words<const WORDS: usize>(
        &mut self,
        symbols: &[Id],
        row: &mut Row,
        mut record: impl FnMut(Moves),
    ) {
        let target = &self.pair.target[row.start..row.end()];
        let column = self.masks.with(symbols, self.pair.id_limit, |masks| {
            let mut column = [Column::FIRST; WORDS];
            for (carry, &id) in row.carries.iter_mut().zip(target) {
                let above = Carry::unpack(*carry);
                *carry =
                    step_words::<K, WORDS>(&mut column, &masks[id as usize], above, &mut record)
                        .pack();
            }
            column
        });
        row.first += symbols.len();
        row.last = cell_below(row.last, &column, symbols.len());
    }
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
        self.fill(strip, row, goal, |_| {})
    }

    fn cell(row: &Row, column: usize) -> Option<usize> {
        (row.end() == column).then_some(row.last)
    }
}

struct Walk<'a> {
    table: Table<'a, Levenshtein>,
    moves: &'a mut Vec<Moves>,
    preference: [Op; 4],
    ops: &'a mut Vec<Op>,
}

impl<'a> WalkBack for Walk<'a> {
    type Table = Table<'a, Levenshtein>;

    fn table(&mut self) -> &mut Self::Table {
        &mut self.table
    }

    fn walk_strip(&mut self, strip: usize, row: &mut Row, goal: &mut Goal) {
        self.moves.clear();
        self.table.fill(strip, row, *goal, |moves| self.moves.push(moves));
        let (symbols, target) = (self.table.symbols(strip), self.table.pair.target);
        let (mut rows, words) = (symbols.len(), words_for(symbols));
        *goal = Goal { row: strip * STRIP_ROWS, cost: row.last, ..*goal };
        while rows > 0 {
            let op = if goal.column == row.start {
                Op::Delete
            } else {
                let moves = self.moves[(goal.column - row.start - 1) * words + (rows - 1) / 64];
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
