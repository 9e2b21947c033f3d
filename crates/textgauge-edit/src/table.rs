//! The full cost table, and every cheapest path through it.

use num_bigint::BigUint;
use textgauge_core::{Error, Result, paced};

use crate::kernels::Pair;
use crate::{Alignment, Op, Weights};

/// The most cells of a [`CostTable`]: two sequences of about 4,000 symbols.
pub const MAX_TABLE_CELLS: usize = 1 << 24;

/// The cost of turning each prefix of a source into each prefix of a target.
///
/// ```
/// let table = textgauge_edit::Comparer::default().table("intention", "execution")?;
/// assert_eq!(table.distance(), 5);
/// assert_eq!(table.count_alignments(), 7u8.into());
/// assert!(table.into_alignments().all(|alignment| alignment.cost == 5));
/// # Ok::<(), textgauge_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CostTable {
    columns: usize,
    costs: Vec<u32>,
    /// For each cell of a cheapest path, a bit for each op by which such a path leaves it.
    exits: Vec<u8>,
}

/// Marks the last cell, which nothing leaves.
const END: u8 = 1 << Op::ALL.len();

impl CostTable {
    pub(crate) fn new(pair: Pair, weights: Weights) -> Result<Self> {
        let Pair { source, target, .. } = pair;
        let (rows, columns) = (source.len() + 1, target.len() + 1);
        let cells = rows.saturating_mul(columns);
        Error::check_limit("the number of cells in the cost table", cells, MAX_TABLE_CELLS)?;
        let bound = (rows + columns).saturating_mul(weights.highest());
        Error::check_limit("the two lengths times the highest weight", bound, u32::MAX as usize)?;

        let mut table = Self { columns, costs: vec![0; cells], exits: vec![0; cells] };
        // The cell that `op` comes from, and what arriving that way costs.
        let arrive = |table: &Self, row: usize, column: usize, op: Op| {
            let from_row = row.checked_sub(op.takes_source().into())?;
            let from_column = column.checked_sub(op.takes_target().into())?;
            let from = from_row * columns + from_column;
            op.suits(|| source[from_row] == target[from_column])
                .then(|| (from, table.costs[from] + weights.of(op) as u32))
        };
        let positions = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        for (row, column) in positions() {
            let ways = Op::ALL.into_iter().filter_map(|op| arrive(&table, row, column, op));
            table.costs[row * columns + column] = ways.map(|(_, cost)| cost).min().unwrap_or(0);
        }
        table.exits[cells - 1] = END;
        for (row, column) in positions().rev() {
            let cell = row * columns + column;
            if table.exits[cell] == 0 {
                continue;
            }
            for op in Op::ALL {
                match arrive(&table, row, column, op) {
                    Some((from, cost)) if cost == table.costs[cell] => {
                        table.exits[from] |= 1 << op as u8
                    }
                    _ => {}
                }
            }
        }
        Ok(table)
    }

    /// The last cell.
    pub fn distance(&self) -> usize {
        self.costs[self.costs.len() - 1] as usize
    }

    /// One row for each prefix of the source, the empty one first, with a cell for each prefix of
    /// the target.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.costs.chunks_exact(self.columns)
    }

    /// Whether some cheapest alignment passes through a cell.
    pub fn is_on_path(&self, row: usize, column: usize) -> bool {
        column < self.columns
            && self.exits.get(row * self.columns + column).is_some_and(|&exits| exits != 0)
    }

    /// The number of cheapest alignments, which can grow exponentially with the lengths.
    pub fn count_alignments(&self) -> BigUint {
        // No step leads further than one row and one cell, so these slots can be used in turn.
        let slots = self.columns + 2;
        let mut paths = vec![BigUint::ZERO; slots];
        paths[0] = 1u8.into();
        for cell in paced(0..self.exits.len() - 1) {
            let arriving = std::mem::take(&mut paths[cell % slots]);
            for op in self.exits_of(cell) {
                paths[(cell + self.stride(op)) % slots] += &arriving;
            }
        }
        paths.swap_remove((self.exits.len() - 1) % slots)
    }

    /// Every cheapest alignment, each made only when it is asked for.
    pub fn into_alignments(self) -> Alignments {
        Alignments { table: self, path: None }
    }

    fn exits_of(&self, cell: usize) -> impl Iterator<Item = Op> {
        Op::ALL.into_iter().filter(move |&op| self.exits[cell] >> op as u8 & 1 == 1)
    }

    /// How far on in the table `op` leads.
    fn stride(&self, op: Op) -> usize {
        usize::from(op.takes_source()) * self.columns + usize::from(op.takes_target())
    }
}

/// The cheapest alignments of a [`CostTable`], ordered by their steps as [`Op`] is.
#[derive(Clone, Debug)]
pub struct Alignments {
    table: CostTable,
    /// The last alignment given.
    path: Option<Vec<Op>>,
}

impl Iterator for Alignments {
    type Item = Alignment;

    fn next(&mut self) -> Option<Alignment> {
        let (table, mut cell) = (&self.table, 0);
        if let Some(path) = &mut self.path {
            // Back up to the last cell with an exit that is still untried.
            cell = table.exits.len() - 1;
            loop {
                let tried = path.pop()?;
                cell -= table.stride(tried);
                if let Some(op) = table.exits_of(cell).find(|&op| op > tried) {
                    path.push(op);
                    cell += table.stride(op);
                    break;
                }
            }
        }
        let path = self.path.get_or_insert_default();
        while let Some(op) = table.exits_of(cell).next() {
            path.push(op);
            cell += table.stride(op);
        }
        Some(Alignment { cost: table.distance(), ops: path.clone() })
    }
}
