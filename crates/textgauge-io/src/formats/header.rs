//! Which row of a table is its header.

use crate::Wanted;
use crate::fields::count_wanted;

/// How many rows, not counting empty ones, the header is looked for in.
pub(super) const SEARCHED_ROWS: usize = 30;

/// A row that could be the header. The greater of two is the likelier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Header {
    /// How many of the wanted columns it holds.
    pub(super) wanted: usize,
    /// How many of its cells are not blank.
    pub(super) width: usize,
    pub(super) row: usize,
}

/// The first of `rows` with the most wanted columns, else the first of the widest.
pub(super) fn find(rows: &[Vec<String>], wanted: &[Wanted]) -> Header {
    let (mut best, mut widest) = (Header::default(), 0);
    for (row, cells) in rows.iter().enumerate() {
        let width = cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        let wanted = match count_wanted(cells, wanted) {
            // Below a row as wide, one familiar word is more likely data than a header.
            1 if widest >= width.max(2) => 0,
            wanted => wanted,
        };
        let under_title = best.wanted == wanted && best.width == 1 && width > 1 && wanted > 0;
        if wanted > best.wanted || under_title || (best.wanted == 0 && width > best.width) {
            best = Header { wanted, width, row };
        }
        widest = widest.max(width);
    }
    best
}

/// The names of the columns of a table without a header.
pub(super) fn numbers(width: usize) -> Vec<String> {
    (1..=width).map(|number| number.to_string()).collect()
}
