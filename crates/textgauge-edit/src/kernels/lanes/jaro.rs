//! Jaro's similarity in lanes.

use fearless_simd::prelude::*;
use textgauge_text::Id;

use super::{Lane, MOST_LANES, Tile, TileJob, VECTORS, vector};
use crate::kernels::bits::below;
use crate::kernels::jaro::{score, window};

pub(super) struct Job<'a> {
    pub(super) queries: &'a [&'a [Id]],
    pub(super) prefix_weight: f64,
    pub(super) rows: &'a mut [f64],
}

impl TileJob for Job<'_> {
    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element: Lane>>(&mut self, simd: S, tile: &Tile<V::Element>) {
        let (lanes, lane) = (VECTORS * V::LEN, V::Element::from_low_bits);
        let (zero, one) = (V::splat(simd, lane(0)), V::splat(simd, lane(1)));
        // The longer text decides the window, so it is the wider of the two texts' own.
        let windows = tile.by_length(|len| window(len, 0) as u64);
        let nears = tile.by_length(|len| below(window(len, 0) + 1));
        let (mut matches, mut misplaced) = ([lane(0); MOST_LANES], [lane(0); MOST_LANES]);
        // For each symbol of the query, the position that it took in each lane, if any.
        let mut partners = Vec::new();
        for (query, row) in self.queries.iter().zip(self.rows.chunks_exact_mut(tile.all.len())) {
            let own = window(query.len(), 0);
            partners.resize(query.len(), zero);
            for at in 0..tile.indices.len().div_ceil(V::LEN) {
                let positions = &tile.positions[at * V::LEN..];
                let mut growth =
                    vector::<S, V>(simd, &windows, at).max(V::splat(simd, lane(own as u64)));
                let mut near =
                    vector::<S, V>(simd, &nears, at) | V::splat(simd, lane(below(own + 1)));
                let mut taken = zero;
                for (&id, partner) in query.iter().zip(&mut partners) {
                    let free =
                        vector::<S, V>(simd, &positions[id as usize * lanes..], 0) & near & !taken;
                    *partner = free & (zero - free);
                    taken |= *partner;
                    let grows = growth.min(one);
                    (near, growth) = (near + near + grows, growth - grows);
                }
                taken.count_ones().store_slice(&mut matches[at * V::LEN..][..V::LEN]);
                let mut wrong = zero;
                for (&id, &partner) in query.iter().zip(&partners) {
                    let next = partner.simd_eq(zero).select(zero, taken & (zero - taken));
                    let equal = vector::<S, V>(simd, &positions[id as usize * lanes..], 0);
                    (taken, wrong) = (taken ^ next, wrong | next & !equal);
                }
                wrong.count_ones().store_slice(&mut misplaced[at * V::LEN..][..V::LEN]);
            }
            for (at, &index) in tile.indices.iter().enumerate() {
                let counts = (matches[at].into() as usize, misplaced[at].into() as usize);
                row[index] = score(query, tile.all[index], counts, self.prefix_weight);
            }
        }
    }
}
