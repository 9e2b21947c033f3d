//! Statistics that are only counts, laid out so that summing them is vector additions.

use crate::Stats;

/// How many counts are summed at a time: as many as stay in registers.
const LANES: usize = 16;

pub(super) struct CountTable<S> {
    /// Statistics with a zero for every count that any unit has.
    zeros: S,
    /// For each run of [`LANES`] counts, a row per unit.
    blocks: Vec<Vec<[u32; LANES]>>,
}

impl<S: Stats> CountTable<S> {
    /// `None` if the `units` hold more than counts, or a sum of distinct ones could pass 32 bits.
    pub(super) fn of(units: &[S]) -> Option<Self> {
        let (mut zeros, mut width, mut largest) = (S::default(), 0usize, 0);
        units.iter().for_each(|unit| zeros.add(unit, 1));
        let is_counts = zeros.visit_counts(&mut |count| {
            largest = largest.max(std::mem::take(count));
            width += 1;
        });
        if !is_counts || u32::try_from(largest).is_err() {
            return None;
        }
        let mut blocks = vec![vec![[0; LANES]; units.len()]; width.div_ceil(LANES)];
        for (row, unit) in units.iter().enumerate() {
            let (mut padded, mut column) = (zeros.clone(), 0);
            padded.add(unit, 1);
            padded.visit_counts(&mut |count| {
                blocks[column / LANES][row][column % LANES] = *count as u32;
                column += 1;
            });
        }
        Some(Self { zeros, blocks })
    }

    /// The sum of some distinct `units`.
    pub(super) fn sum(&self, units: &[u32]) -> S {
        let mut counts = self.blocks.iter().flat_map(|rows| sum_rows(rows, units));
        let mut sum = self.zeros.clone();
        sum.visit_counts(&mut |count| *count = counts.next().unwrap_or_default().into());
        sum
    }
}

#[inline(never)]
fn sum_rows(rows: &[[u32; LANES]], units: &[u32]) -> [u32; LANES] {
    let mut sums = [0; LANES];
    for &unit in units {
        sums.iter_mut().zip(&rows[unit as usize]).for_each(|(sum, count)| *sum += count);
    }
    sums
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::{Counts, Fixed};

    #[test]
    fn sums_equal_those_of_the_statistics_themselves() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for width in [1, 15, 16, 17, 33] {
            let unit =
                |at: usize| (0..at.min(width)).map(|_| random.random_range(0..999)).collect();
            let units: Vec<Counts<u64, 4>> = (0..50).map(unit).collect();
            let chosen: Vec<u32> = (0..50).filter(|&at| at == 49 || random.random()).collect();
            let mut naive = Counts::default();
            chosen.iter().for_each(|&at| naive.add(&units[at as usize], 1));
            assert_eq!(CountTable::of(&units).unwrap().sum(&chosen), naive);
        }
    }

    #[test]
    fn fractions_and_large_counts_get_no_table() {
        assert!(CountTable::of(&[Fixed::from(0.5)]).is_none());
        assert!(CountTable::of(&[1u64 << 31, 1 << 31]).is_none());
    }
}
