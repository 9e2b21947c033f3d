//! The edit distance within a beam: a band of the table, which keeps the search for shifts linear.

use std::ops::Range;

use textgauge_text::Id;

use crate::Op;

const HALF_WIDTH: usize = 25;
const OUTSIDE: u32 = u32::MAX / 2;

/// Walking back, the first of these that is among the cheapest is taken. The source is the
/// hypothesis, so a deletion drops one of its words.
pub(super) const PREFERENCE: [Op; 4] = [Op::Match, Op::Substitute, Op::Delete, Op::Insert];

/// Which cells of the table count.
#[derive(Clone, Copy)]
pub(super) struct Beam<'a> {
    rows: usize,
    columns: usize,
    course: Course<'a>,
    half_width: usize,
}

/// The line along the middle of a beam.
#[derive(Clone, Copy)]
enum Course<'a> {
    /// The diagonal, with so many columns to a row.
    Straight(f64),
    /// The column in which a path enters each row.
    Path(&'a [usize]),
}

impl<'a> Beam<'a> {
    /// sacreBLEU's beam.
    pub(super) fn diagonal(rows: usize, columns: usize) -> Self {
        let slope = columns as f64 / rows.max(1) as f64;
        // On so steep a slope, rows would otherwise not overlap.
        let is_steep = slope / 2.0 > HALF_WIDTH as f64;
        let half_width =
            if is_steep { (slope / 2.0 + HALF_WIDTH as f64).ceil() as usize } else { HALF_WIDTH };
        Self { rows, columns, course: Course::Straight(slope), half_width }
    }

    /// Every cell.
    pub(super) fn whole(rows: usize, columns: usize) -> Self {
        Self { rows, columns, course: Course::Straight(0.0), half_width: columns + 1 }
    }

    /// The cells near the path of an alignment. `entries` is a buffer.
    pub(super) fn along(ops: &[Op], entries: &'a mut Vec<usize>) -> Self {
        let mut columns = 0;
        entries.clear();
        entries.push(0);
        for op in ops {
            columns += usize::from(op.takes_target());
            if op.takes_source() {
                entries.push(columns);
            }
        }
        let rows = entries.len() - 1;
        Self { rows, columns, course: Course::Path(entries), half_width: HALF_WIDTH }
    }

    /// Whether it holds every cell.
    pub(super) fn is_whole(&self) -> bool {
        self.columns < self.half_width
    }

    #[inline]
    pub(super) fn columns(&self, row: usize) -> Range<usize> {
        let middle = |row: usize| match self.course {
            Course::Straight(slope) => (row as f64 * slope) as usize,
            Course::Path(entries) => entries[row],
        };
        let all = self.columns + 1;
        let end = match self.course {
            _ if row == 0 || row == self.rows => all,
            Course::Straight(_) => middle(row) + self.half_width,
            // A path may run far along a row before it enters the next.
            Course::Path(_) => middle(row + 1) + self.half_width,
        };
        middle(row).saturating_sub(self.half_width)..end.min(all)
    }
}

/// The cells within a beam.
#[derive(Default)]
pub(super) struct BeamTable {
    /// For each row its first column and its place in `cells`.
    rows: Vec<(usize, Range<usize>)>,
    cells: Vec<u32>,
    /// Laid out like `cells`: the cost from each to the last.
    rest: Vec<u32>,
    /// Two rows of a trial.
    trial: [Vec<u32>; 2],
}

/// Makes `cells` the row for `word`, from column `start` on, given the row above and its start.
#[inline]
fn fill_row(
    cells: &mut [u32],
    start: usize,
    (above, above_start): (&[u32], usize),
    word: Id,
    target: &[Id],
) {
    // The beam never moves left, and has a diagonal into its first cell only if it moved.
    let moved = start - above_start;
    let first = usize::from(moved == 0);
    let diagonals = above.iter().skip(moved + first - 1).zip(&target[start + first - 1..]);
    for (cell, (&diagonal, &other)) in cells[first..].iter_mut().zip(diagonals) {
        *cell = diagonal + u32::from(word != other);
    }
    for (cell, &above) in cells.iter_mut().zip(above.iter().skip(moved)) {
        *cell = (*cell).min(above + 1);
    }
    let mut left = OUTSIDE;
    for cell in cells {
        left = (*cell).min(left + 1);
        *cell = left;
    }
}

impl BeamTable {
    /// Fills the table, and returns its last cell.
    pub(super) fn fill(&mut self, beam: Beam, source: &[Id], target: &[Id]) -> usize {
        self.rows.clear();
        self.cells.clear();
        self.cells.extend(0..=target.len() as u32);
        self.rows.push((0, 0..self.cells.len()));
        for (row, &word) in (1..).zip(source) {
            let (columns, offset) = (beam.columns(row), self.cells.len());
            self.cells.resize(offset + columns.len(), OUTSIDE);
            let (earlier, cells) = self.cells.split_at_mut(offset);
            let (above_start, above) = self.rows[row - 1].clone();
            fill_row(cells, columns.start, (&earlier[above], above_start), word, target);
            self.rows.push((columns.start, offset..self.cells.len()));
        }
        self.cell(source.len(), target.len()) as usize
    }

    /// Readies the table that was just filled for [`try_words`](Self::try_words).
    pub(super) fn fill_backwards(&mut self, source: &[Id], target: &[Id]) {
        self.rest.clear();
        self.rest.resize(self.cells.len(), OUTSIDE);
        self.rest[self.cells.len() - 1] = 0;
        for (row, (start, place)) in self.rows.iter().enumerate().rev() {
            let (cells, later) = self.rest[place.start..].split_at_mut(place.len());
            if let Some((below_start, below)) = self.rows.get(row + 1) {
                let (below, moved) = (&later[..below.len()], below_start - start);
                let first = usize::from(moved == 0);
                let diagonals = below[first..].iter().zip(&target[below_start + first - 1..]);
                for (cell, (&diagonal, &other)) in
                    cells.iter_mut().skip(moved + first - 1).zip(diagonals)
                {
                    *cell = diagonal + u32::from(source[row] != other);
                }
                for (cell, &below) in cells.iter_mut().skip(moved).zip(below) {
                    *cell = (*cell).min(below + 1);
                }
            }
            let mut right = OUTSIDE;
            for cell in cells.iter_mut().rev() {
                right = (*cell).min(right + 1).min(OUTSIDE);
                *cell = right;
            }
        }
    }

    /// The distance if the source had `words` from position `top` on. Only their rows are filled.
    pub(super) fn try_words(
        &mut self,
        top: usize,
        words: impl Iterator<Item = Id>,
        target: &[Id],
    ) -> usize {
        let ([above, cells], mut row) = (&mut self.trial, top);
        self.cells[self.rows[top].1.clone()].clone_into(above);
        for word in words {
            let (start, place) = &self.rows[row + 1];
            cells.clear();
            cells.resize(place.len(), OUTSIDE);
            fill_row(cells, *start, (above, self.rows[row].0), word, target);
            std::mem::swap(above, cells);
            row += 1;
        }
        let through = above.iter().zip(&self.rest[self.rows[row].1.clone()]);
        through.map(|(&to, &from)| to.saturating_add(from)).min().unwrap_or(OUTSIDE) as usize
    }

    /// Whether `op` is a cheapest way into a cell off the borders, if it suits its words.
    pub(super) fn is_cheapest(&self, op: Op, row: usize, column: usize) -> bool {
        let from = self
            .cell(row - usize::from(op.takes_source()), column - usize::from(op.takes_target()));
        from + u32::from(op != Op::Match) == self.cell(row, column)
    }

    fn cell(&self, row: usize, column: usize) -> u32 {
        let (start, place) = &self.rows[row];
        self.cells[place.clone()].get(column.wrapping_sub(*start)).copied().unwrap_or(OUTSIDE)
    }
}
