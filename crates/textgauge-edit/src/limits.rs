//! How much work one pair may take.
//!
//! Time grows with the length times the distance, so a limit on length alone would refuse long,
//! similar pairs that are quick. Instead the longest pairs get a cutoff, low enough that passing
//! it is soon noticed.

use textgauge_core::Error;

#[derive(Clone, Copy)]
pub(crate) struct Work {
    /// The most table cells, which take from seconds to minutes.
    cells: u64,
    /// The most edits in a pair whose whole table has more cells.
    edits: usize,
}

/// For kernels that fill 64 cells at once: any two sequences of a million symbols.
pub(crate) const BIT_PARALLEL: Work = Work { cells: 1 << 40, edits: 1 << 16 };
/// For the others: any two sequences of 262,144 symbols.
pub(crate) const CELL_BY_CELL: Work = Work { cells: 1 << 36, edits: 1 << 15 };

impl Work {
    /// Whether the whole table is within the limit.
    #[inline]
    pub(crate) fn covers(self, rows: usize, columns: usize) -> bool {
        (rows as u64).saturating_mul(columns as u64) <= self.cells
    }

    /// The highest distance that is looked for.
    #[inline]
    pub(crate) fn reach(self, rows: usize, columns: usize) -> usize {
        if self.covers(rows, columns) {
            return usize::MAX;
        }
        self.edits.min((self.cells / rows.max(columns) as u64) as usize)
    }

    /// The error for a pair that is further apart than that.
    pub(crate) fn refusal(self, rows: usize, columns: usize) -> Error {
        Error::input(format!(
            "the distance between sequences of {rows} and {columns} symbols is past the limit of \
             {} edits for such lengths; compare them in parts of up to {} symbols",
            self.reach(rows, columns),
            self.cells.isqrt()
        ))
    }
}
