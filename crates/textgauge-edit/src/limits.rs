//! How much work one pair may take.
//!
//! Time grows with the length times the distance, so a limit on length alone would refuse long,
//! similar pairs that are quick. Instead the kernels get a cutoff that keeps that product in bounds.

use textgauge_core::Error;

/// A number of table cells, which takes some tens of seconds.
#[derive(Clone, Copy)]
pub(crate) struct Work(u64);

/// For kernels that fill 64 cells at once: any two sequences of a million symbols.
pub(crate) const BIT_PARALLEL: Work = Work(1 << 40);
/// For the others: any two sequences of 262,144 symbols.
pub(crate) const CELL_BY_CELL: Work = Work(1 << 36);

impl Work {
    /// Whether the whole table is within the limit.
    #[inline]
    pub(crate) fn covers(self, rows: usize, columns: usize) -> bool {
        (rows as u64).saturating_mul(columns as u64) <= self.0
    }

    /// The highest distance that can be found within the limit.
    #[inline]
    pub(crate) fn reach(self, rows: usize, columns: usize) -> usize {
        if self.covers(rows, columns) {
            usize::MAX
        } else {
            (self.0 / rows.max(columns) as u64) as usize
        }
    }
}

pub(crate) fn too_far_apart(rows: usize, columns: usize) -> Error {
    Error::Input(format!(
        "sequences of {rows} and {columns} symbols differ too much to be compared in reasonable \
         time; compare them in parts"
    ))
}
