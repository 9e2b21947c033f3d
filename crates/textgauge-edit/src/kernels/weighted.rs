//! Distances and alignments with any weights, cell by cell.

use std::ops::Range;

use textgauge_core::{Error, Result};
use textgauge_text::Id;

use super::lattice::{Lattice, Link, Node};
use super::strips::{self, Goal, Strips, WalkBack};
use super::{Pair, Workspace, band};
use crate::limits::CELL_BY_CELL;
use crate::{Op, Weights};

/// No path may cost more, which leaves room to add to [`ABSENT`].
const HIGHEST_COST: usize = 1 << 30;
const ABSENT: u32 = 2 << 30;

/// A strip has about this many cells if no row is pruned, but at least [`FEWEST_ROWS`] rows.
const STRIP_CELLS: usize = 1 << 16;
const FEWEST_ROWS: usize = 16;
/// One choice of branches cannot be cut into strips, so its size is limited.
const MOST_STRIP_CELLS: usize = 1 << 27;
/// The first budget is so many edits above what the difference in length costs.
const FIRST_SPARE_EDITS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    plain: Lattice,
    row: Row,
    strip: Strip,
}

/// The cheapest cost, if it is at most `limit`.
pub(crate) fn distance(
    pair: Pair,
    weights: Weights,
    limit: usize,
    work: &mut Workspace,
) -> Result<Option<usize>> {
    let (pair, ..) = pair.trimmed();
    let Buffers { plain, row, strip } = &mut work.weighted;
    let start = plain.reset();
    plain.extend(start, pair.source, true);
    Table::new(plain, pair.target, weights, strip)?.cheapest(row, limit)
}

/// Appends a cheapest script to `ops`, last edit first. Of several cheapest ways into a cell it
/// takes the earliest in `preference`.
pub(crate) fn align_backwards(
    pair: Pair,
    weights: Weights,
    preference: [Op; 4],
    work: &mut Workspace,
    ops: &mut Vec<Op>,
) -> Result<()> {
    // The script with the fewest edits is quick to find, and rarely costs much more than the best.
    let (rows, columns, kept) = (pair.source.len(), pair.target.len(), ops.len());
    band::align_backwards(pair, preference, CELL_BY_CELL.reach(rows, columns), work, ops)
        .ok_or_else(|| CELL_BY_CELL.refusal(rows, columns))?;
    let both_gaps = weights.of(Op::Delete) + weights.of(Op::Insert);
    let cost = ops.drain(kept..).map(|op| weights.of(op).min(both_gaps)).sum();

    let Buffers { plain, row, strip } = &mut work.weighted;
    let start = plain.reset();
    plain.extend(start, pair.source, true);
    Table::new(plain, pair.target, weights, strip)?
        .walk(row, cost, preference, &mut |op, _| ops.push(op));
    Ok(())
}

/// Shows `visit` each edit of a cheapest script, last first, with the node at which it ends.
pub(crate) fn walk(
    source: &Lattice,
    target: &[Id],
    weights: Weights,
    preference: [Op; 4],
    work: &mut Workspace,
    visit: &mut dyn FnMut(Op, u32),
) -> Result<()> {
    // Edits are scaled up as far as the costs allow, to leave a skip's cost as a tie-breaker.
    let room = HIGHEST_COST / ((source.nodes.len() + target.len()) * weights.highest());
    let scale = room.clamp(1, 1000) as u16;
    let weights = <[u16; 3]>::from(weights).map(|weight| weight.saturating_mul(scale)).into();
    let Buffers { row, strip, .. } = &mut work.weighted;
    let mut table = Table::new(source, target, weights, strip)?;
    table.goal.cost += source.nodes.len();
    let cost = table.cheapest(row, usize::MAX)?.unwrap_or(table.goal.cost);
    table.walk(row, cost, preference, visit);
    Ok(())
}

/// A run of cells in a row, from the column `start` on.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    start: usize,
    cells: Vec<u32>,
}

/// The rows of the strip that was crossed last.
#[derive(Debug, Default)]
struct Strip {
    /// The node at the top of each strip, and then the last node.
    bounds: Vec<usize>,
    /// For each row its first column and its place in `cells`.
    rows: Vec<(usize, Range<usize>)>,
    cells: Vec<u32>,
}

impl Strip {
    fn cell(&self, row: usize, column: usize) -> u32 {
        let (start, place) = &self.rows[row];
        self.cells[place.clone()].get(column.wrapping_sub(*start)).copied().unwrap_or(ABSENT)
    }
}

struct Table<'a> {
    nodes: &'a [Node],
    target: &'a [Id],
    weights: Weights,
    strip: &'a mut Strip,
    /// The last cell, with a cost that it cannot exceed.
    goal: Goal,
}

impl<'a> Table<'a> {
    fn new(
        source: &'a Lattice,
        target: &'a [Id],
        weights: Weights,
        strip: &'a mut Strip,
    ) -> Result<Self> {
        let (nodes, last) = (&source.nodes[..], source.nodes.len() - 1);
        let bound = (last + target.len()).saturating_mul(weights.highest());
        Error::check_limit("the two lengths times the highest weight", bound, HIGHEST_COST)?;

        let height = (STRIP_CELLS / (target.len() + 1)).max(FEWEST_ROWS);
        strip.bounds.clear();
        strip.bounds.push(0);
        let mut top = 0;
        loop {
            let bottom = (top + height..last).find(|&at| nodes[at].on_every_path).unwrap_or(last);
            let surplus = (bottom - top).saturating_sub(height).saturating_mul(target.len());
            let what = "the length of a set of alternatives times that of the hypothesis";
            Error::check_limit(what, surplus, MOST_STRIP_CELLS)?;
            strip.bounds.push(bottom);
            top = bottom;
            if bottom == last {
                break;
            }
        }
        let cost = weights.highest_cost(nodes[last].fewest as usize, target.len());
        Ok(Self {
            nodes,
            target,
            weights,
            strip,
            goal: Goal { row: last, column: target.len(), cost },
        })
    }

    fn cheapest(&mut self, row: &mut Row, limit: usize) -> Result<Option<usize>> {
        let reach = CELL_BY_CELL.reach(self.goal.row, self.goal.column);
        let reach = reach.saturating_mul(self.weights.insert.min(self.weights.delete).into());
        let goal = Goal { cost: self.goal.cost.min(limit), ..self.goal };
        let least = self.least_rest(0, 0, goal);
        let spare = FIRST_SPARE_EDITS * self.weights.highest().max(1);
        let affordable = if CELL_BY_CELL.covers(goal.row, goal.column) { goal.cost } else { reach };
        match strips::cheapest(
            self,
            row,
            Goal { cost: goal.cost.min(affordable), ..goal },
            least,
            spare,
        ) {
            None if affordable < goal.cost => Err(CELL_BY_CELL.refusal(goal.row, goal.column)),
            found => Ok(found),
        }
    }

    /// Walks back along a cheapest path, which is known to cost at most `cost`.
    fn walk(self, row: &mut Row, cost: usize, preference: [Op; 4], visit: &mut dyn FnMut(Op, u32)) {
        let goal = Goal { cost, ..self.goal };
        let column = strips::walk_back(&mut Walk { table: self, preference, visit }, row, goal);
        (0..column).for_each(|_| visit(Op::Insert, 0));
    }

    /// What the difference in length alone costs, from a cell to `goal`.
    #[inline]
    fn least_rest(&self, node: usize, column: usize, goal: Goal) -> usize {
        let (here, there) = (self.nodes[node], self.nodes[goal.row]);
        let columns = goal.column - column;
        let fewest = there.fewest.saturating_sub(here.fewest) as usize;
        let most = (there.most - here.most) as usize;
        fewest.saturating_sub(columns) * usize::from(self.weights.delete)
            + columns.saturating_sub(most) * usize::from(self.weights.insert)
    }

    /// Makes the cells from `offset` on the row of `node`: adds those that insertions reach, and
    /// drops dead ones from both ends.
    fn finish_row(&mut self, node: usize, mut start: usize, mut offset: usize, goal: Goal) {
        let mut cells = std::mem::take(&mut self.strip.cells);
        let is_live =
            |column, cell: u32| cell as usize + self.least_rest(node, column, goal) <= goal.cost;
        while offset < cells.len() && !is_live(start, cells[offset]) {
            (start, offset) = (start + 1, offset + 1);
        }
        if offset < cells.len() {
            let mut end = start + cells.len() - offset - 1;
            while end < goal.column && is_live(end, cells[cells.len() - 1]) {
                cells.push(cells[cells.len() - 1] + u32::from(self.weights.insert));
                end += 1;
            }
            while !is_live(end, cells[cells.len() - 1]) {
                cells.pop();
                end -= 1;
            }
        }
        self.strip.rows.push((start, offset..cells.len()));
        self.strip.cells = cells;
    }

    /// Appends the cells that the symbol `id` leads to from the row `from`; returns their start.
    fn add_symbol(&mut self, id: Id, from: usize, goal: Goal) -> usize {
        let (start, place) = self.strip.rows[from].clone();
        if place.is_empty() {
            return start;
        }
        let [insert, delete, substitute] = <[u16; 3]>::from(self.weights).map(u32::from);
        let symbols = &self.target[start..goal.column.min(start + place.len())];
        let offset = self.strip.cells.len();
        self.strip.cells.resize(offset + 1 + symbols.len(), ABSENT);
        let (earlier, cells) = self.strip.cells.split_at_mut(offset);
        let above = &earlier[place];
        // Only the last of these loops depends on its own results, so the others vectorize.
        for ((cell, &diagonal), &symbol) in cells[1..].iter_mut().zip(above).zip(symbols) {
            *cell = diagonal + if symbol == id { 0 } else { substitute };
        }
        for (cell, &above) in cells.iter_mut().zip(above) {
            *cell = (*cell).min(above + delete);
        }
        let mut left = ABSENT;
        for cell in cells {
            left = (*cell).min(left + insert);
            *cell = left;
        }
        start
    }

    /// Appends the cells of the row `from`, each one higher; returns the first column.
    fn add_skip(&mut self, from: usize) -> usize {
        let ((start, place), offset) = (self.strip.rows[from].clone(), self.strip.cells.len());
        self.strip.cells.extend_from_within(place);
        self.strip.cells[offset..].iter_mut().for_each(|cell| *cell += 1);
        start
    }

    /// Appends the lower cell of two rows in each column; returns the first column.
    fn add_either(&mut self, rows: [usize; 2]) -> usize {
        let spans = rows.map(|row| self.strip.rows[row].clone());
        let live = spans.iter().filter(|(_, place)| !place.is_empty());
        let start = live.clone().map(|(start, _)| *start).min().unwrap_or(0);
        for column in start..live.map(|(start, place)| start + place.len()).max().unwrap_or(0) {
            let cell = self.strip.cell(rows[0], column).min(self.strip.cell(rows[1], column));
            self.strip.cells.push(cell);
        }
        start
    }
}

impl Strips for Table<'_> {
    type Row = Row;

    fn count(&self) -> usize {
        self.strip.bounds.len() - 1
    }

    fn start(&self, row: &mut Row) {
        row.start = 0;
        row.cells.clear();
        row.cells.push(0);
    }

    fn cross(&mut self, strip: usize, row: &mut Row, goal: Goal) -> bool {
        let (top, bottom) = (self.strip.bounds[strip], self.strip.bounds[strip + 1]);
        self.strip.rows.clear();
        self.strip.cells.clear();
        self.strip.cells.extend(row.cells.iter().take((goal.column + 1).saturating_sub(row.start)));
        self.finish_row(top, row.start, 0, goal);
        for node in top + 1..=bottom {
            let offset = self.strip.cells.len();
            let start = match self.nodes[node].link {
                Link::Symbol { id, from } => self.add_symbol(id, from as usize - top, goal),
                Link::Skip(from) => self.add_skip(from as usize - top),
                Link::Either(first, second) => {
                    self.add_either([first as usize - top, second as usize - top])
                }
                Link::Start => unreachable!("only node 0 is a start"),
            };
            self.finish_row(node, start, offset, goal);
        }
        let (start, place) = self.strip.rows[bottom - top].clone();
        row.start = start;
        row.cells.clear();
        row.cells.extend_from_slice(&self.strip.cells[place]);
        !row.cells.is_empty()
    }

    fn cell(row: &Row, column: usize) -> Option<usize> {
        row.cells.get(column.checked_sub(row.start)?).map(|&cell| cell as usize)
    }
}

struct Walk<'a, 'v> {
    table: Table<'a>,
    preference: [Op; 4],
    visit: &'v mut dyn FnMut(Op, u32),
}

impl<'a> WalkBack for Walk<'a, '_> {
    type Table = Table<'a>;

    fn table(&mut self) -> &mut Table<'a> {
        &mut self.table
    }

    fn walk_strip(&mut self, strip: usize, row: &mut Row, goal: &mut Goal) {
        self.table.cross(strip, row, *goal);
        let Table { nodes, target, weights, .. } = self.table;
        let top = self.table.strip.bounds[strip];
        let cell = |node: usize, column| self.table.strip.cell(node - top, column) as usize;
        while goal.row > top {
            let (node, column) = (goal.row, goal.column);
            match nodes[node].link {
                Link::Symbol { id, from } => {
                    let origin = |op: Op| {
                        let row = if op.takes_source() { from as usize } else { node };
                        (row, column.wrapping_sub(op.takes_target().into()))
                    };
                    let op = Op::first_of(self.preference, |op| {
                        let (row, before) = origin(op);
                        cell(row, before) + weights.of(op) == cell(node, column)
                            && op.suits(|| target[before] == id)
                    });
                    (self.visit)(op, node as u32);
                    (goal.row, goal.column) = origin(op);
                }
                Link::Skip(from) => goal.row = from as usize,
                Link::Either(first, second) => {
                    let is_cheapest = cell(first as usize, column) == cell(node, column);
                    goal.row = if is_cheapest { first } else { second } as usize;
                }
                Link::Start => unreachable!("only node 0 is a start"),
            }
        }
        goal.cost = cell(top, goal.column);
    }
}
