//! The numbers of all systems and metrics, with a row for each unit, and their weighted sums.

use fearless_simd::{Level, dispatch};
use foldhash::HashMap;

use super::weights::{LANES, Lanes, Weights};

/// So many units are summed at a time, as their weights then stay in the fastest cache.
const TILE: usize = 64;

/// A sparse matrix that holds equal columns once, such as the lengths of the references.
#[derive(Default)]
pub(super) struct Matrix {
    /// Each column's position, by a hash of its content.
    positions: HashMap<u128, usize>,
    tiles: Vec<Tile>,
}

/// What is not zero in [`TILE`] rows, column after column.
#[derive(Default)]
struct Tile {
    /// Each column that has entries here, and how many.
    runs: Vec<(usize, usize)>,
    rows: Vec<u8>,
    values: Vec<f64>,
}

/// A unit, and its number in some column.
pub(super) type Entry = (usize, f64);

impl Matrix {
    /// Adds a column with these `entries`, in the order of their units, and gives its position.
    pub(super) fn add(&mut self, entries: &[Entry]) -> usize {
        let words = entries.iter().flat_map(|&(unit, value)| [unit as u64, value.to_bits()]);
        let bytes: Vec<_> = words.map(u64::to_le_bytes).collect();
        let hash = xxhash_rust::xxh3::xxh3_128(bytes.as_flattened());
        let next = self.positions.len();
        let column = *self.positions.entry(hash).or_insert(next);
        if column < next {
            return column;
        }
        for run in entries.chunk_by(|a, b| a.0 / TILE == b.0 / TILE) {
            let position = run[0].0 / TILE;
            self.tiles.resize_with(self.tiles.len().max(position + 1), Tile::default);
            let tile = &mut self.tiles[position];
            tile.runs.push((column, run.len()));
            tile.rows.extend(run.iter().map(|(unit, _)| (unit % TILE) as u8));
            tile.values.extend(run.iter().map(|(_, value)| value));
        }
        column
    }

    /// Fills `sums` with each column's sum in each resample. Sums of counts are exact, and those of
    /// fractions have the same bits on any processor, as no lane's order of operations changes.
    pub(super) fn sum(&self, weights: &Weights, sums: &mut Vec<Lanes>) {
        sums.clear();
        sums.resize(self.positions.len(), [0.0; LANES]);
        dispatch!(Level::new(), _ => self.add_tiles(weights, sums));
    }

    #[inline(always)]
    fn add_tiles(&self, weights: &Weights, sums: &mut [Lanes]) {
        #[repr(align(64))]
        struct Aligned([Lanes; TILE]);

        let Aligned(by_unit) = &mut Aligned([[0.0; LANES]; TILE]);
        for (position, tile) in self.tiles.iter().enumerate() {
            for (lane, times) in (0..LANES).zip(weights.resamples()) {
                for (lanes, &times) in by_unit.iter_mut().zip(&times[position * TILE..]) {
                    lanes[lane] = times.into();
                }
            }
            let mut start = 0;
            for &(column, length) in &tile.runs {
                let mut sum = sums[column];
                for (&row, &value) in tile.rows[start..][..length].iter().zip(&tile.values[start..])
                {
                    let times = &by_unit[usize::from(row) % TILE];
                    for lane in 0..LANES {
                        sum[lane] += value * times[lane];
                    }
                }
                sums[column] = sum;
                start += length;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::weights::{Drawer, Scheme};
    use super::*;

    #[test]
    fn sums_equal_those_of_a_plain_loop() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for (units, resamples) in [(1, 1), (63, 32), (64, 5), (65, 32), (300, 31)] {
            let mut column = |density| {
                let entry = |unit| random.random_bool(density).then(|| (unit, random.random()));
                (0..units).filter_map(entry).collect::<Vec<Entry>>()
            };
            let columns = [0.0, 0.01, 0.5, 1.0].map(&mut column);
            let mut matrix = Matrix::default();
            let positions = columns.each_ref().map(|entries| matrix.add(entries));
            assert_eq!(matrix.add(&columns[3]), positions[3]);

            let mut weights = Weights::default();
            Drawer::new(Scheme::Bootstrap, 2, &vec![1; units]).draw(0..resamples, &mut weights);
            let mut sums = Vec::new();
            matrix.sum(&weights, &mut sums);
            for (entries, position) in columns.iter().zip(positions) {
                for (times, &fast) in weights.resamples().zip(&sums[position]) {
                    let terms = entries.iter().map(|&(unit, value)| value * f64::from(times[unit]));
                    assert_eq!(fast, terms.sum::<f64>());
                }
            }
        }
    }
}
