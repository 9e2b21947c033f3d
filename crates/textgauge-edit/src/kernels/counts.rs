//! How many edits of each kind a short alignment has, without listing them.
//!
//! Walking back step by step mispredicts a branch at nearly every error. But a path leaves each
//! column exactly once, after any deletions, and bit masks tell where. The number of insertions and
//! the distance then give the other counts.

use std::num::Wrapping;

use super::bits::{Carry, Column, Kernel, Levenshtein, cell_below};
use super::{Pair, Workspace};
use crate::{EditCounts, Op};

/// The longest source: its rows and the top row fill a word.
pub(crate) const LONGEST_SOURCE: usize = 63;

/// What a path does in each row of one column, on its way back. Bit 0 is the top row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exits {
    /// It leaves the column, and does not go up by a deletion.
    leaves: u64,
    /// It leaves by an insertion, and not diagonally.
    inserts: u64,
}

/// The counts of the script that [`align_backwards`](super::band::align_backwards) would find.
pub(crate) fn edit_counts(pair: Pair, preference: [Op; 4], work: &mut Workspace) -> EditCounts {
    let Workspace { masks, exits, .. } = work;
    let rank = |op| preference.iter().position(|&other| other == op);
    let rivals_of = |op| Op::ALL.map(|other| if rank(other) < rank(op) { u64::MAX } else { 0 });
    let [of_deletion, of_insertion] = [Op::Delete, Op::Insert].map(rivals_of);

    let mut column = Column::FIRST;
    exits.clear();
    masks.with::<1, _>(pair.source, pair.id_limit, |masks| {
        exits.extend(pair.target.iter().map(|&id| {
            let [matches] = masks[id as usize];
            let made = Levenshtein::step(&mut column, Wrapping(matches), Carry::TOP);
            let [deletes, inserts, substitutes] = column.moves(made).map(|bits| bits.0);
            let cheapest = [matches, substitutes, deletes, inserts];
            let taken_by = |rivals: [u64; 4]| {
                cheapest.iter().zip(rivals).fold(0, |taken, (rows, rival)| taken | rows & rival)
            };
            Exits {
                leaves: !((deletes & !taken_by(of_deletion)) << 1),
                inserts: (inserts & !taken_by(of_insertion)) << 1 | 1,
            }
        }));
    });

    let rows = pair.source.len() as u64;
    let mut row = rows;
    let mut insertions = 0;
    for Exits { leaves, inserts } in exits.iter().rev() {
        row -= u64::from((leaves << (63 - row)).leading_zeros());
        let is_insertion = inserts >> row & 1;
        insertions += is_insertion;
        row -= 1 - is_insertion;
    }
    let distance = cell_below(pair.target.len(), &[column], pair.source.len()) as u64;
    let deletions = insertions + rows - pair.target.len() as u64;
    let substitutions = distance - deletions - insertions;
    EditCounts { hits: rows - substitutions - deletions, substitutions, deletions, insertions }
}
