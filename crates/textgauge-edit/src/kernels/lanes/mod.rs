//! Many queries against many choices, with one choice in each SIMD lane.
//!
//! A tile of choices gets a table from id to the positions in all its lanes, so a query's symbol
//! costs one load and one step per vector, whatever the script.

mod distances;
mod jaro;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use textgauge_text::Id;

use super::bits::Kernel;

/// The bits of the widest lane. A longer choice takes several such words.
pub(crate) const WORD: usize = 64;
/// Beyond this, skipping the corners of each pair's table gains more than lanes do.
pub(crate) const LONGEST: usize = 4096;
/// Vectors stepped side by side, to hide the latency of each step.
const VECTORS: usize = 4;
const MOST_LANES: usize = VECTORS * 32;

/// The longest choice whose tile's table stays within 64 MiB.
pub(crate) fn longest(id_limit: usize) -> usize {
    let bytes_per_word = id_limit * VECTORS * 64;
    ((64 << 20) / bytes_per_word * WORD).clamp(WORD, LONGEST)
}

/// Choices, grouped by the narrowest lane that holds them.
pub(crate) struct Choices<'a> {
    all: &'a [&'a [Id]],
    id_limit: usize,
    /// The last group has those of several words, by length, so that a tile wastes few of them.
    by_width: [Vec<usize>; 4],
}

/// A table for each width of lane, all zeros between tiles.
#[derive(Default)]
pub(crate) struct Tables(Vec<u16>, Vec<u32>, Vec<u64>);

/// As many choices as [`VECTORS`] vectors have lanes, or fewer.
struct Tile<'a, L> {
    all: &'a [&'a [Id]],
    /// The choice in each lane.
    indices: &'a [usize],
    /// How many lane-wide words its longest choice takes.
    words: usize,
    /// By id, word and lane.
    positions: &'a [L],
}

/// What is computed of each query and each lane of a tile.
trait TileJob {
    fn run<S: Simd, V: SimdInt<S, Element: Lane>>(&mut self, simd: S, tile: &Tile<V::Element>);
}

impl<'a> Choices<'a> {
    /// Takes those of `all` that have at most `longest` symbols.
    pub(crate) fn new(all: &'a [&'a [Id]], longest: usize, id_limit: usize) -> Self {
        let mut by_width = [const { Vec::new() }; 4];
        for (index, choice) in all.iter().enumerate() {
            if let Some(width) =
                [16, 32, WORD, longest].iter().position(|&most| choice.len() <= most)
            {
                by_width[width].push(index);
            }
        }
        by_width[3].sort_by_key(|&index| all[index].len().div_ceil(WORD));
        Self { all, id_limit, by_width }
    }

    /// Writes each query's distance to each of these choices into its row.
    pub(crate) fn distances<K: Kernel>(
        &self,
        queries: &[&[Id]],
        tables: &mut Tables,
        rows: &mut [u32],
    ) {
        self.run(tables, distances::Job::<K>::new(queries, rows));
    }

    /// The same for Jaro's similarity, if no choice passes [`WORD`] and no query [`LONGEST`].
    pub(crate) fn jaro(
        &self,
        queries: &[&[Id]],
        prefix_weight: f64,
        tables: &mut Tables,
        rows: &mut [f64],
    ) {
        self.run(tables, jaro::Job { queries, prefix_weight, rows });
    }

    fn run(&self, tables: &mut Tables, mut job: impl TileJob) {
        dispatch!(Level::new(), simd => self.run_widths(simd, tables, &mut job));
    }

    #[inline(always)]
    fn run_widths<S: Simd>(&self, simd: S, tables: &mut Tables, job: &mut impl TileJob) {
        let [narrow, medium, wide @ ..] = &self.by_width;
        self.run_tiles::<S, S::u16s>(simd, narrow, &mut tables.0, job);
        self.run_tiles::<S, S::u32s>(simd, medium, &mut tables.1, job);
        for indices in wide {
            self.run_tiles::<S, S::u64s>(simd, indices, &mut tables.2, job);
        }
    }

    #[inline(always)]
    fn run_tiles<S: Simd, V: SimdInt<S, Element: Lane>>(
        &self,
        simd: S,
        indices: &[usize],
        table: &mut Vec<V::Element>,
        job: &mut impl TileJob,
    ) {
        let (all, lanes, lane) = (self.all, VECTORS * V::LEN, V::Element::from_low_bits);
        let words_for = |indices: &[usize]| {
            indices.last().map_or(0, |&longest| all[longest].len().div_ceil(WORD).max(1))
        };
        if table.len() < self.id_limit * words_for(indices) * lanes {
            *table = vec![lane(0); self.id_limit * words_for(indices) * lanes];
        }
        for indices in indices.chunks(lanes) {
            let words = words_for(indices);
            for (at, &index) in indices.iter().enumerate() {
                for (position, &id) in all[index].iter().enumerate() {
                    let bits = &mut table[(id as usize * words + position / WORD) * lanes + at];
                    *bits = lane((*bits).into() | 1 << (position % WORD));
                }
            }
            job.run::<S, V>(simd, &Tile { all, indices, words, positions: table });
            let used = &mut table[..self.id_limit * words * lanes];
            if self.id_limit <= 256 {
                used.fill(lane(0));
                continue;
            }
            for (at, &index) in indices.iter().enumerate() {
                for (position, &id) in all[index].iter().enumerate() {
                    used[(id as usize * words + position / WORD) * lanes + at] = lane(0);
                }
            }
        }
    }
}

impl<L: Lane> Tile<'_, L> {
    /// For each lane, what `value` makes of its choice's length; 0 for a lane without a choice.
    #[inline(always)]
    fn by_length(&self, value: impl Fn(usize) -> u64) -> [L; MOST_LANES] {
        let mut lanes = [L::from_low_bits(0); MOST_LANES];
        for (lane, &index) in lanes.iter_mut().zip(self.indices) {
            *lane = L::from_low_bits(value(self.all[index].len()));
        }
        lanes
    }
}

/// The vector of that number among `lanes`.
#[inline(always)]
fn vector<S: Simd, V: SimdInt<S>>(simd: S, lanes: &[V::Element], number: usize) -> V {
    V::from_slice(simd, &lanes[number * V::LEN..][..V::LEN])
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
