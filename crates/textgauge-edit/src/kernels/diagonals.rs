//! Distances under a small cutoff, with no table (Ukkonen 1985).
//!
//! Cells never fall along a diagonal, so it is enough to know how far down each diagonal so many
//! edits reach. Unlike texts are refused after a few comparisons, and alike ones read once.

use textgauge_text::Id;

use super::bits::Kernel;
use super::common_prefix;

/// The highest cutoff. The work grows with its square.
pub(super) const HIGHEST_LIMIT: usize = 8;

/// The distance, if it is at most `limit`. The lengths differ by no more than that.
pub(super) fn distance<K: Kernel>(source: &[Id], target: &[Id], limit: usize) -> Option<usize> {
    let (rows, columns, limit) = (source.len() as isize, target.len() as isize, limit as isize);
    let (goal, slot) = (columns - rows, |diagonal: isize| (diagonal + limit + 1) as usize);
    // For each diagonal, which is a column less its row, the furthest row reached.
    let mut furthest = [isize::MIN / 2; 2 * HIGHEST_LIMIT + 3];
    furthest[slot(0)] = common_prefix(source, target) as isize;
    for edits in 1..=limit {
        if furthest[slot(goal)] == rows {
            return Some(edits as usize - 1);
        }
        let (before, spare) = (furthest, limit - edits);
        for diagonal in (-edits).max(goal - spare).max(-rows)..=edits.min(goal + spare).min(columns)
        {
            let rest = |row: isize| (&source[row as usize..], &target[(row + diagonal) as usize..]);
            let [left, same, right] = [-1, 0, 1].map(|step| before[slot(diagonal + step)]);
            let mut row = left.max(right + 1).max(same + isize::from(K::REPLACE == 1));
            if K::SWAPS
                && same >= 0
                && matches!(rest(same), ([a, b, ..], [c, d, ..]) if a == d && b == c)
            {
                row = row.max(same + 2);
            }
            if row >= 0 {
                let row = row.min(rows).min(columns - diagonal);
                let (source, target) = rest(row);
                furthest[slot(diagonal)] = row + common_prefix(source, target) as isize;
            }
        }
    }
    (furthest[slot(goal)] == rows).then_some(limit as usize)
}
