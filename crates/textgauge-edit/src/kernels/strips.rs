//! Distances and alignments from a cost table that is never held whole.
//!
//! The table is crossed from top to bottom, a strip of rows at a time. Each row keeps only the
//! cells from which a goal can still be reached within a budget. Cells on a cheapest path are then
//! exact and all others are too high at worst, so walking back finds the very path that the full
//! table would give.

use std::ops::Range;

use textgauge_core::checkpoint;

/// How many rows are saved at each level of the walk back.
const SAVED_ROWS: usize = 32;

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

/// The cost of `goal`, if it is within budget. That cost is at least `least`.
///
/// Time grows with the budget, so small ones are tried first, starting with `spare` above the
/// least. How far down one lasts tells how large the next should be.
pub(super) fn cheapest<S: Strips>(
    table: &mut S,
    row: &mut S::Row,
    goal: Goal,
    least: usize,
    spare: usize,
) -> Option<usize> {
    search(table, row, goal, least, spare, None)
}

/// [`cheapest`], which also leaves the top row of each part of the table in `saved`.
fn search<S: Strips>(
    table: &mut S,
    row: &mut S::Row,
    goal: Goal,
    least: usize,
    spare: usize,
    mut saved: Option<&mut Vec<S::Row>>,
) -> Option<usize> {
    let count = table.count();
    let mut most = goal.cost;
    let mut spare = if count == 1 { goal.cost } else { spare };
    loop {
        let cost = least.saturating_add(spare).min(most);
        table.start(row);
        let crossed = cross(table, 0..count, row, Goal { cost, ..goal }, saved.as_deref_mut());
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

/// Moves `row` down through `strips` while `goal` is within reach, and returns how many it crossed.
/// `saved` gets the top row of each part.
fn cross<S: Strips>(
    table: &mut S,
    strips: Range<usize>,
    row: &mut S::Row,
    goal: Goal,
    mut saved: Option<&mut Vec<S::Row>>,
) -> usize {
    let part = strips_per_part(&strips);
    let has_crossed = |&(nth, strip): &(usize, usize)| {
        if nth > 0 {
            checkpoint();
        }
        if let Some(saved) = saved.as_mut().filter(|_| nth % part == 0) {
            saved.truncate(nth / part);
            saved.push(row.clone());
        }
        table.cross(strip, row, goal)
    };
    strips.enumerate().take_while(has_crossed).count()
}

fn strips_per_part(strips: &Range<usize>) -> usize {
    strips.len().div_ceil(SAVED_ROWS)
}

/// Walks from `goal` to the top row, and returns the column in which it arrives.
pub(super) fn walk_back<W: WalkBack>(walk: &mut W, row: &mut RowOf<W>, mut goal: Goal) -> usize {
    walk.table().start(row);
    let count = walk.table().count();
    walk_strips(walk, 0..count, row, &mut goal);
    goal.column
}

/// The same if `goal` turns out to be within budget, as by [`cheapest`]. The pass that finds its
/// cost also serves the walk, which halves the time.
pub(super) fn walk_cheapest<W: WalkBack>(
    walk: &mut W,
    row: &mut RowOf<W>,
    mut goal: Goal,
    least: usize,
    spare: usize,
) -> Option<usize> {
    let mut saved = Vec::new();
    goal.cost = search(walk.table(), row, goal, least, spare, Some(&mut saved))?;
    let count = walk.table().count();
    walk_parts(walk, 0..count, saved, &mut goal);
    Some(goal.column)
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
    let mut saved = Vec::new();
    cross(walk.table(), strips.clone(), row, *goal, Some(&mut saved));
    walk_parts(walk, strips, saved, goal);
}

/// Each part has a nearer goal of known cost, so few of its cells are live.
fn walk_parts<W: WalkBack>(
    walk: &mut W,
    strips: Range<usize>,
    saved: Vec<RowOf<W>>,
    goal: &mut Goal,
) {
    let part = strips_per_part(&strips);
    for (start, mut row) in strips.clone().step_by(part).zip(saved).rev() {
        checkpoint();
        walk_strips(walk, start..strips.end.min(start + part), &mut row, goal);
    }
}
