//! Many queries against many short choices, with one choice in each SIMD lane.
//!
//! A tile of choices gets a table from id to the positions in all its lanes, so a query's symbol
//! costs one load and one step per vector, whatever the script.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use textgauge_text::Id;

use super::bits::{Carry, Column, Kernel};

/// The longest choice that fits a lane.
pub(crate) const LONGEST: usize = 64;
/// Vectors stepped side by side, to hide the latency of each step.
const VECTORS: usize = 4;
const MOST_LANES: usize = VECTORS * 32;

/// Choices, grouped by the narrowest lane that holds them.
pub(crate) struct Choices<'a> {
    all: &'a [&'a [Id]],
    id_limit: usize,
    by_width: [Vec<usize>; 3],
}

/// A table for each width of lane, all zeros between tiles.
#[derive(Default)]
pub(crate) struct Tables(Vec<u16>, Vec<u32>, Vec<u64>);

impl<'a> Choices<'a> {
    pub(crate) fn new(all: &'a [&'a [Id]], id_limit: usize) -> Self {
        let mut by_width = [const { Vec::new() }; 3];
        for (index, choice) in all.iter().enumerate() {
            if let Some(width) = [16, 32, LONGEST].iter().position(|&bits| choice.len() <= bits) {
                by_width[width].push(index);
            }
        }
        Self { all, id_limit, by_width }
    }

    /// Writes each query's distance to each choice of up to [`LONGEST`] symbols into its row.
    pub(crate) fn fill<K: Kernel>(&self, queries: &[&[Id]], tables: &mut Tables, rows: &mut [u32]) {
        dispatch!(Level::new(), simd => self.fill_widths::<K, _>(simd, queries, tables, rows));
    }

    #[inline(always)]
    fn fill_widths<K: Kernel, S: Simd>(
        &self,
        simd: S,
        queries: &[&[Id]],
        tables: &mut Tables,
        rows: &mut [u32],
    ) {
        let [narrow, medium, wide] = &self.by_width;
        self.fill_tiles::<K, S, S::u16s>(simd, narrow, queries, &mut tables.0, rows);
        self.fill_tiles::<K, S, S::u32s>(simd, medium, queries, &mut tables.1, rows);
        self.fill_tiles::<K, S, S::u64s>(simd, wide, queries, &mut tables.2, rows);
    }

    #[inline(always)]
    fn fill_tiles<K: Kernel, S: Simd, V: SimdInt<S, Element: Lane>>(
        &self,
        simd: S,
        indices: &[usize],
        queries: &[&[Id]],
        table: &mut Vec<V::Element>,
        rows: &mut [u32],
    ) {
        let (lanes, lane) = (VECTORS * V::LEN, V::Element::from_low_bits);
        if table.is_empty() && !indices.is_empty() {
            *table = vec![lane(0); self.id_limit * lanes];
        }
        let zero = V::splat(simd, lane(0));
        let top = Carry { rises: V::splat(simd, lane(1)), falls: zero, swaps: zero };

        for tile in indices.chunks(lanes) {
            let mut inside = [lane(0); MOST_LANES];
            for (at, &index) in tile.iter().enumerate() {
                for (position, &id) in self.all[index].iter().enumerate() {
                    let bits = &mut table[id as usize * lanes + at];
                    *bits = lane((*bits).into() | 1 << position);
                }
                inside[at] = lane(!u64::MAX.unbounded_shl(self.all[index].len() as u32));
            }
            let is_contiguous = tile[tile.len() - 1] - tile[0] + 1 == tile.len();

            let mut excess = [lane(0); MOST_LANES];
            for (query, row) in queries.iter().zip(rows.chunks_exact_mut(self.all.len())) {
                let mut columns = [Column::first(zero); VECTORS];
                for &id in *query {
                    let matches = &table[id as usize * lanes..][..lanes];
                    for (at, column) in columns.iter_mut().enumerate() {
                        K::step(
                            column,
                            V::from_slice(simd, &matches[at * V::LEN..][..V::LEN]),
                            top,
                        );
                    }
                }
                for (at, column) in columns.iter().enumerate() {
                    let inside = V::from_slice(simd, &inside[at * V::LEN..][..V::LEN]);
                    let change =
                        (column.rises & inside).count_ones() - (column.falls & inside).count_ones();
                    change.store_slice(&mut excess[at * V::LEN..][..V::LEN]);
                }
                // The difference from the query's length is small, and may be negative.
                let distances = excess.iter().map(|&excess| {
                    (query.len() as u32).wrapping_add_signed((excess.into() as i16).into())
                });
                if is_contiguous {
                    let cells = &mut row[tile[0]..][..tile.len()];
                    cells.iter_mut().zip(distances).for_each(|(cell, distance)| *cell = distance);
                } else {
                    tile.iter().zip(distances).for_each(|(&index, distance)| row[index] = distance);
                }
            }

            for (at, &index) in tile.iter().enumerate() {
                self.all[index].iter().for_each(|&id| table[id as usize * lanes + at] = lane(0));
            }
        }
    }
}

trait Lane: Copy + Into<u64> {
    fn from_low_bits(bits: u64) -> Self;
}

macro_rules! impl_lane {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn from_low_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
impl_lane!(u16, u32, u64);
