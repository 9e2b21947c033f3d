//! The edit distance that sacreBLEU's TER uses: that of the best path near the table's diagonal.

use std::ops::Range;

use textgauge_text::Id;

use crate::Op;

const HALF_WIDTH: usize = 25;
const OUTSIDE: u32 = u32::MAX / 2;

/// Walking back, the first of these that is among the cheapest is taken. The source is the
/// hypothesis, so a deletion drops one of its words.
pub(super) const PREFERENCE: [Op; 4] = [Op::Match, Op::Substitute, Op::Delete, Op::Insert];

/// Which cells of the table count.
#[derive(Clone, Copy, Default)]
pub(super) struct Beam {
    rows: usize,
    columns: usize,
    slope: f64,
    half_width: usize,
}

impl Beam {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        let slope = columns as f64 / rows.max(1) as f64;
        // On so steep a slope, rows would otherwise not overlap.
        let is_steep = slope / 2.0 > HALF_WIDTH as f64;
        let half_width =
            if is_steep { (slope / 2.0 + HALF_WIDTH as f64).ceil() as usize } else { HALF_WIDTH };
        Self { rows, columns, slope, half_width }
    }

    /// Whether it holds every cell.
    pub(super) fn is_whole(&self) -> bool {
        self.columns < self.half_width
    }

    #[inline]
    pub(super) fn columns(&self, row: usize) -> Range<usize> {
        let (middle, all) = ((row as f64 * self.slope) as usize, self.columns + 1);
        let end =
            if row == 0 || row == self.rows { all } else { all.min(middle + self.half_width) };
        middle.saturating_sub(self.half_width)..end
    }
}

/// The cells within a beam.
#[derive(Default)]
pub(super) struct BeamTable {
    /// For each row its first column and its place in `cells`.
    rows: Vec<(usize, Range<usize>)>,
    cells: Vec<u32>,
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
            let above = &earlier[above];

            // The beam never moves left, and has a diagonal into its first cell only if it moved.
            let moved = columns.start - above_start;
            let first = usize::from(moved == 0);
            let diagonals =
                above.iter().skip(moved + first - 1).zip(&target[columns.start + first - 1..]);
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
            self.rows.push((columns.start, offset..self.cells.len()));
        }
        self.cell(source.len(), target.len()) as usize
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
