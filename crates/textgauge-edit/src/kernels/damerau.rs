//! The Damerau-Levenshtein distance in linear memory.
//!
//! A cheapest script never needs a transposition with edits between its symbols on both sides
//! (Lowrance and Wagner 1975), so one number per column and one per row remember all that can pay.

use textgauge_core::Pace;

use super::{Pair, Workspace};

const FAR: i32 = i32::MAX / 2;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    cells: Vec<i32>,
}

/// The distance, if it is at most `limit`, given the pair's `osa` distance, which it never exceeds.
pub(crate) fn from_osa(
    pair: Pair,
    osa: usize,
    limit: usize,
    work: &mut Workspace,
) -> Option<usize> {
    // The two agree on what a single edit is.
    if osa <= 2 {
        return (osa <= limit).then_some(osa);
    }
    let limit = limit.min(osa);
    let (Pair { source, target, .. }, ..) = pair.trimmed();
    let (rows, columns) = (source.len(), target.len());
    // One diagonal more on each side holds the matches that a transposition relies on.
    let spare = limit.checked_sub(rows.abs_diff(columns))? / 2 + 1;
    let (behind, ahead) =
        (spare + rows.saturating_sub(columns), spare + columns.saturating_sub(rows));

    work.damerau.cells.clear();
    work.damerau.cells.resize(4 * (columns + 1), FAR);
    let (upper, lower) = work.damerau.cells.split_at_mut(2 * (columns + 1));
    let (mut two_above, mut above) = upper.split_at_mut(columns + 1);
    // `down[j] + i` is the cost of a transposition that ends in row i and columns j - 1 and j.
    let (mut row, down) = lower.split_at_mut(columns + 1);
    above.iter_mut().zip(0..).for_each(|(cell, column)| *cell = column);

    let mut pace = Pace::default();
    for (i, &symbol) in (1usize..).zip(source) {
        let (first, last) = (i.saturating_sub(behind).max(1), columns.min(i + ahead));
        pace.advance(behind + ahead);
        let mut left = if first == 1 { i as i32 } else { FAR };
        row[first - 1] = left;
        // `across + j` is the cost of one that ends in column j and rows i - 1 and i.
        let mut across = FAR;
        for j in first..=last {
            let is_match = target[j - 1] == symbol;
            let mut cell = (above[j - 1] + i32::from(!is_match)).min(above[j] + 1);
            if j > 1 && target[j - 2] == symbol {
                cell = cell.min(down[j] + i as i32);
            }
            if i > 1 && source[i - 2] == target[j - 1] {
                cell = cell.min(across + j as i32);
            }
            if is_match {
                across = across.min(two_above[j - 1] - j as i32);
                if j > 1 {
                    down[j] = down[j].min(above[j - 2] - i as i32);
                }
            }
            left = cell.min(left + 1);
            row[j] = left;
        }
        // What lies outside the band is left over from an earlier row.
        if first > 1 {
            row[first - 2] = FAR;
        }
        row[last + 1..].iter_mut().take(2).for_each(|cell| *cell = FAR);
        (two_above, above, row) = (above, row, two_above);
    }
    Some(above[columns] as usize).filter(|&distance| distance <= limit)
}
