//! The fast path: unweighted rows with few labels, counted straight into a matrix.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use textgauge_core::{Error, Fixed, Result, Stats, Threads, parallel};

use crate::input::{BLOCK, SMALL_CODES, read_small, small_label};
use crate::label::composed;
use crate::{Label, LabelCounts, Labels};

/// Rows for one thread at a time.
const CHUNK: usize = 1 << 20;

/// Gold code, predicted code and count.
type Cell = (u32, u32, u64);

/// The counts, or `None` if a label is not small or the matrix would be mostly empty.
pub(super) fn count(
    gold: &Labels,
    predicted: &Labels,
    nfc: bool,
    threads: Threads,
) -> Option<LabelCounts> {
    let rows = gold.rows();
    let mut total = Matrix::default();
    let chunks = (0..rows).step_by(CHUNK).map(|start| Ok(start..rows.min(start + CHUNK)));
    let work = |(): &mut (), chunk| count_chunk(gold, predicted, chunk, rows);
    let sum = |chunk: Matrix| {
        total.absorb(chunk);
        Ok(())
    };
    parallel::run(threads.into(), chunks, || (), work, sum).ok()?;

    let (gold, predicted) =
        (spellings(gold, total.bits, nfc), spellings(predicted, total.bits, nfc));
    let one = Fixed::from(1.0);
    Some(LabelCounts::of_pairs(total.cells().map(|(row, column, count)| {
        let mut sum = Fixed::default();
        sum.add(&one, count);
        ((gold[row as usize].clone(), predicted[column as usize].clone()), sum)
    })))
}

fn count_chunk(
    gold: &Labels,
    predicted: &Labels,
    chunk: Range<usize>,
    rows: usize,
) -> Result<Matrix> {
    let (mut gold_codes, mut predicted_codes) = ([0; BLOCK], [0; BLOCK]);
    let mut matrix = Matrix::default();
    for start in chunk.clone().step_by(BLOCK) {
        let len = BLOCK.min(chunk.end - start);
        let (gold_codes, predicted_codes) = (&mut gold_codes[..len], &mut predicted_codes[..len]);
        let union = read(gold, start, gold_codes) | read(predicted, start, predicted_codes);
        let bits = u64::BITS - union.leading_zeros();
        if union >= SMALL_CODES as u64 || 1 << (2 * bits) > 16 * rows + 1024 {
            // Only ends the run: the caller takes the general path, which names any bad row.
            return Err(Error::Interrupted);
        }
        matrix.widen(bits);
        let (bits, counts) = (matrix.bits, &mut matrix.counts[..]);
        if bits == 2 && count_binary(gold_codes, predicted_codes, counts) {
            continue;
        }
        let last = counts.len() - 1;
        for (row, column) in gold_codes.iter().zip(predicted_codes) {
            counts[(row << bits | *column) as usize & last] += 1;
        }
    }
    Ok(matrix)
}

/// Counts a block into a matrix of side 4, if its labels are all 0 and 1. Three sums do that in
/// vectors, where adding to the same few cells in turn would wait on each.
fn count_binary(gold: &[u32], predicted: &[u32], counts: &mut [u64]) -> bool {
    let [all, golds, predictions, both] = dispatch!(Level::new(), _ => {
        let mut sums = [0u32; 4];
        for (gold, predicted) in gold.iter().zip(predicted) {
            let (gold, predicted) = (gold.wrapping_sub(1), predicted.wrapping_sub(1));
            sums[0] |= gold | predicted;
            sums[1] += gold & 1;
            sums[2] += predicted & 1;
            sums[3] += gold & predicted & 1;
        }
        sums.map(u64::from)
    });
    if all <= 1 {
        let cell = |gold: usize, predicted: usize| (gold + 1) * 4 + predicted + 1;
        counts[cell(0, 0)] += gold.len() as u64 + both - golds - predictions;
        counts[cell(0, 1)] += predictions - both;
        counts[cell(1, 0)] += golds - both;
        counts[cell(1, 1)] += both;
    }
    all <= 1
}

/// Fills `out` with codes, and returns a number with at least as many bits as the highest.
fn read(labels: &Labels, start: usize, out: &mut [u32]) -> u64 {
    match labels {
        Labels::Numbers(numbers) => read_small(numbers, start, out),
        Labels::Column(column) => {
            out.copy_from_slice(&column.codes()[start..][..out.len()]);
            column.distinct().len() as u64 - 1
        }
        Labels::Sets(_) => u64::MAX,
    }
}

/// The label of each code of up to `bits` bits.
fn spellings(labels: &Labels, bits: u32, nfc: bool) -> Vec<Label> {
    match labels {
        Labels::Numbers(numbers) => (0..1 << bits).map(|code| small_label(numbers, code)).collect(),
        Labels::Column(column) if nfc => column.distinct().iter().map(composed).collect(),
        Labels::Column(column) => column.distinct().to_vec(),
        Labels::Sets(_) => Vec::new(),
    }
}

/// A square matrix whose side is a power of two.
#[derive(Default)]
struct Matrix {
    bits: u32,
    counts: Vec<u64>,
}

impl Matrix {
    #[inline]
    fn widen(&mut self, bits: u32) {
        if bits > self.bits || self.counts.is_empty() {
            let narrow = std::mem::replace(self, Self { bits, counts: vec![0; 1 << (2 * bits)] });
            self.add(&narrow);
        }
    }

    fn absorb(&mut self, mut other: Self) {
        if other.counts.len() > self.counts.len() {
            std::mem::swap(self, &mut other);
        }
        self.add(&other);
    }

    fn add(&mut self, narrower: &Self) {
        for (row, column, count) in narrower.cells() {
            self.counts[(row << self.bits | column) as usize] += count;
        }
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        let used = (0..).zip(&self.counts).filter(|(_, count)| **count > 0);
        used.map(|(at, &count): (u32, _)| (at >> self.bits, at & ((1 << self.bits) - 1), count))
    }
}
