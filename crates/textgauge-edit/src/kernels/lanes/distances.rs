//! Unit-cost distances in lanes.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use textgauge_text::Id;

use super::{Lane, MOST_LANES, Tile, TileJob, VECTORS, WORD, vector};
use crate::kernels::bits::{Carry, Column, Kernel, below};

pub(super) struct Job<'a, K> {
    queries: &'a [&'a [Id]],
    rows: &'a mut [u32],
    kernel: PhantomData<K>,
}

impl<'a, K> Job<'a, K> {
    pub(super) fn new(queries: &'a [&'a [Id]], rows: &'a mut [u32]) -> Self {
        Self { queries, rows, kernel: PhantomData }
    }
}

impl<K: Kernel> TileJob for Job<'_, K> {
    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element: Lane>>(&mut self, simd: S, tile: &Tile<V::Element>) {
        let (&Tile { indices, words, .. }, lane) = (tile, V::Element::from_low_bits);
        let inside: Vec<_> = (0..words)
            .map(|word| tile.by_length(|len| below(len.saturating_sub(word * WORD))))
            .collect();
        let is_contiguous = indices.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let first = [Column::first(V::splat(simd, lane(0))); VECTORS];
        let (mut columns, mut excess) = (vec![first; words], [lane(0); MOST_LANES]);
        for (query, row) in self.queries.iter().zip(self.rows.chunks_exact_mut(tile.all.len())) {
            // A single word stays in registers.
            if size_of::<V::Element>() * 8 < WORD || words == 1 {
                cross::<K, S, V>(simd, tile.positions, query, &mut [first], &inside, &mut excess);
            } else {
                columns.fill(first);
                cross::<K, S, V>(simd, tile.positions, query, &mut columns, &inside, &mut excess);
            }
            // The difference from the query's length is small, and may be negative.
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

/// Steps the words of `columns` through `query`, and writes how far each lane's last cell then
/// exceeds its top one.
#[inline(always)]
fn cross<K: Kernel, S: Simd, V: SimdInt<S, Element: Lane>>(
    simd: S,
    positions: &[V::Element],
    query: &[Id],
    columns: &mut [[Column<V>; VECTORS]],
    inside: &[[V::Element; MOST_LANES]],
    excess: &mut [V::Element; MOST_LANES],
) {
    let (lanes, lane) = (VECTORS * V::LEN, V::Element::from_low_bits);
    let (zero, last_bit) = (V::splat(simd, lane(0)), 8 * size_of::<V::Element>() as u32 - 1);
    let top = Carry { rises: V::splat(simd, lane(1)), falls: zero, swaps: zero };
    let width = columns.len() * lanes;
    for &id in query {
        let mut carries = [top; VECTORS];
        let words = positions[id as usize * width..][..width].chunks_exact(lanes);
        for (columns, matches) in columns.iter_mut().zip(words) {
            for at in 0..VECTORS {
                let Carry { rises, falls, swaps } =
                    K::step(&mut columns[at], vector(simd, matches, at), carries[at]);
                carries[at] = Carry {
                    rises: rises >> last_bit,
                    falls: falls >> last_bit,
                    swaps: swaps >> last_bit,
                };
            }
        }
    }
    for at in 0..VECTORS {
        let mut change = zero;
        for (columns, inside) in columns.iter().zip(inside) {
            let (Column { rises, falls, .. }, inside) =
                (columns[at], vector::<S, V>(simd, inside, at));
            change = change + (rises & inside).count_ones() - (falls & inside).count_ones();
        }
        change.store_slice(&mut excess[at * V::LEN..][..V::LEN]);
    }
}
