//! The full cost table, and the walks back through it that each tool makes.

use textgauge_edit::{ErrorSplit, Op};

pub(crate) fn table<T: Eq>(a: &[T], b: &[T], weights: [u16; 3]) -> Vec<Vec<usize>> {
    let [insert, delete, substitute] = weights.map(usize::from);
    let mut rows = vec![(0..=b.len()).map(|j| j * insert).collect::<Vec<_>>()];
    for (i, x) in a.iter().enumerate() {
        let (above, mut row) = (&rows[i], vec![(i + 1) * delete]);
        for (j, y) in b.iter().enumerate() {
            let diagonal = above[j] + if x == y { 0 } else { substitute };
            row.push(diagonal.min(above[j + 1] + delete).min(row[j] + insert));
        }
        rows.push(row);
    }
    rows
}

pub(crate) fn distance<T: Eq>(a: &[T], b: &[T], weights: [u16; 3]) -> usize {
    table(a, b, weights)[a.len()][b.len()]
}

pub(crate) fn align<T: Eq>(a: &[T], b: &[T], split: ErrorSplit) -> Vec<Op> {
    let (mut prefix, mut suffix) = (0, 0);
    if split == ErrorSplit::Jiwer {
        prefix = a.iter().zip(b).take_while(|(x, y)| x == y).count();
        suffix = a[prefix..]
            .iter()
            .rev()
            .zip(b[prefix..].iter().rev())
            .take_while(|(x, y)| x == y)
            .count();
    }
    let (a, b) = (&a[prefix..a.len() - suffix], &b[prefix..b.len() - suffix]);
    let (gap, substitute) = if split == ErrorSplit::Sclite { (3, 4) } else { (1, 1) };
    let costs = table(a, b, [gap, gap, substitute]);
    let (mut i, mut j, mut ops) = (a.len(), b.len(), vec![Op::Match; suffix]);
    while i + j > 0 {
        let is_match = i > 0 && j > 0 && a[i - 1] == b[j - 1];
        let pair = if is_match { Op::Match } else { Op::Substitute };
        let can_delete = i > 0 && costs[i - 1][j] + usize::from(gap) == costs[i][j];
        let can_insert = j > 0 && costs[i][j - 1] + usize::from(gap) == costs[i][j];
        let can_pair = i > 0
            && j > 0
            && costs[i - 1][j - 1] + usize::from(!is_match) * usize::from(substitute)
                == costs[i][j];
        let op = match split {
            ErrorSplit::Jiwer if can_delete => Op::Delete,
            ErrorSplit::Jiwer if i == 0 || costs[i][j - 1] < costs[i - 1][j - 1] => Op::Insert,
            ErrorSplit::Jiwer => pair,
            ErrorSplit::Wenet if can_delete => Op::Delete,
            ErrorSplit::Sclite if can_pair => pair,
            _ if can_insert => Op::Insert,
            _ if can_delete => Op::Delete,
            _ => pair,
        };
        ops.push(op);
        (i, j) = (i - usize::from(op != Op::Insert), j - usize::from(op != Op::Delete));
    }
    ops.extend(vec![Op::Match; prefix]);
    ops.reverse();
    ops
}
