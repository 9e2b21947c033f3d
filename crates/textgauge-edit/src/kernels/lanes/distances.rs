//! Unit-cost distances to choices that fit one lane each.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use textgauge_text::Id;

use super::{Lane, MOST_LANES, Tile, TileJob, VECTORS, vector};
use crate::kernels::bits::{Carry, Column, Kernel, below};

pub(super) struct Job<'a, K> {
    pub(super) queries: &'a [&'a [Id]],
    pub(super) rows: &'a mut [u32],
    pub(super) kernel: PhantomData<K>,
}

impl<K: Kernel> TileJob for Job<'_, K> {
    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element: Lane>>(&mut self, simd: S, tile: &Tile<V::Element>) {
        let lanes = VECTORS * V::LEN;
        let zero = V::splat(simd, Lane::from_low_bits(0));
        let top = Carry { no_rises: zero, falls: zero, swaps: zero };
        let inside = tile.by_length(below);
        let indices = tile.indices;
        let is_contiguous = indices.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        // How far each lane's last cell exceeds its top one, which may be negative.
        let mut excess = [Lane::from_low_bits(0); MOST_LANES];
        for (query, row) in self.queries.iter().zip(self.rows.chunks_exact_mut(tile.all.len())) {
            let mut columns = [Column::first(zero); VECTORS];
            for &id in *query {
                let matches = &tile.positions[id as usize * lanes..][..lanes];
                for (at, column) in columns.iter_mut().enumerate() {
                    K::step(column, vector::<S, V>(simd, matches, at), top);
                }
            }
            for (at, Column { rises, falls, .. }) in columns.into_iter().enumerate() {
                let inside = vector::<S, V>(simd, &inside, at);
                let change = (rises & inside).count_ones() - (falls & inside).count_ones();
                change.store_slice(&mut excess[at * V::LEN..][..V::LEN]);
            }
            let distances = excess.iter().map(|&excess| {
                (query.len() as u32).wrapping_add_signed((excess.into() as i16).into())
            });
            if is_contiguous {
                let cells = &mut row[indices[0]..][..indices.len()];
                cells.iter_mut().zip(distances).for_each(|(cell, distance)| *cell = distance);
            } else {
                indices.iter().zip(distances).for_each(|(&index, distance)| row[index] = distance);
            }
        }
    }
}
