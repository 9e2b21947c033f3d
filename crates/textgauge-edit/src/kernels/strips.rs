//! Distances and alignments from a cost table that is never held whole.
//!
//! The table is crossed from top to bottom, a strip of rows at a time. Each row keeps only the
//! cells from which a goal can still be reached within a budget. Cells on a cheapest path are then
//! exact and all others are too high at worst, so walking back finds the very path that the full
//! table would give.

use std::ops::Range;

/// How many rows are saved at each level of the walk back.
const CHECKPOINTS: usize = 32;

/// A cell to reach, and the most that it may cost.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) cost: usize,
}

pub(super) trait Strips {
    /// The live cells of a row between two strips.
    type Row: Clone;

    /// The number of strips, at least 1.
    fn count(&self) -> usize;

    /// Makes `row` the top row of the table.
    fn start(&self, row: &mut Self::Row);

    /// Moves `row` from the top of `strip` to its bottom. False if `goal` is out of reach.
    fn cross(&mut self, strip: usize, row: &mut Self::Row, goal: Goal) -> bool;

    /// The cell of the table's bottom `row` in `column`, if it was kept.
    fn cell(row: &Self::Row, column: usize) -> Option<usize>;
}

/// Something that records a cheapest path.
pub(super) trait WalkBack {
    type Table: Strips;

    fn table(&mut self) -> &mut Self::Table;

    /// Walks from `goal`, at the bottom of `strip`, up to `row`, its top, and leaves `goal` there.
    fn walk_strip(&mut self, strip: usize, row: &mut RowOf<Self>, goal: &mut Goal);
}

type RowOf<W> = <<W as WalkBack>::Table as Strips>::Row;

/// The cost of `goal`, if it is within budget. That cost is at least `least`, and `edit` is the
/// cost of a typical edit.
///
/// Time grows with the budget, so small ones are tried first. How far down one lasts tells how
/// large the next should be.
pub(super) fn cheapest<S: Strips>(
    table: &mut S,
    row: &mut S::Row,
    goal: Goal,
    least: usize,
    edit: usize,
) -> Option<usize> {
    let count = table.count();
    let (mut most, mut spare) = (goal.cost, if count == 1 { goal.cost } else { 64 * edit.max(1) });
    loop {
        let cost = least.saturating_add(spare).min(most);
        table.start(row);
        let crossed =
            (0..count).take_while(|&at| table.cross(at, row, Goal { cost, ..goal })).count();
        match S::cell(row, goal.column).filter(|_| crossed == count) {
            Some(found) if found <= cost => return Some(found),
            Some(found) => most = most.min(found),
            None => {}
        }
        if cost == most {
            return None;
        }
        let growth = (1.125 * count as f64 / crossed as f64).clamp(1.5, 8.0);
        spare = (spare as f64 * growth) as usize;
    }
}

/// Walks from `goal` to the top row, and returns the column in which it arrives.
pub(super) fn walk_back<W: WalkBack>(walk: &mut W, row: &mut RowOf<W>, mut goal: Goal) -> usize {
    walk.table().start(row);
    let count = walk.table().count();
    walk_strips(walk, 0..count, row, &mut goal);
    goal.column
}

fn walk_strips<W: WalkBack>(
    walk: &mut W,
    strips: Range<usize>,
    row: &mut RowOf<W>,
    goal: &mut Goal,
) {
    if strips.len() == 1 {
        return walk.walk_strip(strips.start, row, goal);
    }
    let stride = strips.len().div_ceil(CHECKPOINTS);
    let (mut saved, mut start) = (Vec::new(), strips.start);
    while start + stride < strips.end {
        saved.push(row.clone());
        for strip in start..start + stride {
            walk.table().cross(strip, row, *goal);
        }
        start += stride;
    }
    walk_strips(walk, start..strips.end, row, goal);
    // Each part has a nearer goal of known cost, so few of its cells are live.
    while let Some(mut row) = saved.pop() {
        walk_strips(walk, start - stride..start, &mut row, goal);
        start -= stride;
    }
}
