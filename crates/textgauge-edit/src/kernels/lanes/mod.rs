//! Many queries against many choices, with one choice in each SIMD lane.
//!
//! A tile of choices gets a table from id to the positions in all its lanes, so a query's symbol
//! costs one load and one step per vector, whatever the script.

mod distances;
mod jaro;
mod striped;

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use textgauge_core::checkpoint;
use textgauge_text::Id;

use super::bits::Kernel;

/// The bits of the widest lane.
pub(crate) const WORD: usize = 64;
/// Beyond this, skipping the corners of each pair's table gains more than lanes do.
pub(crate) const LONGEST: usize = 4096;
/// Vectors stepped side by side, to hide the latency of each step.
const VECTORS: usize = 4;
const MOST_LANES: usize = VECTORS * 32;

/// The longest choice for which the table of one vector stays within 64 MiB.
pub(crate) fn longest(id_limit: usize) -> usize {
    let bytes_per_word = id_limit * 64;
    ((64 << 20) / bytes_per_word * striped::WORD).clamp(WORD, LONGEST)
}

/// Choices, grouped by length.
pub(crate) struct Choices<'a> {
    all: &'a [&'a [Id]],
    id_limit: usize,
    /// Those that fit the narrowest lane, in their order, if there are enough to fill a tile.
    narrow: Vec<usize>,
    /// The rest from short to long, so that a tile wastes few bits.
    wide: Vec<usize>,
}

/// A table for each width of lane, all zeros between tiles.
#[derive(Default)]
pub(crate) struct Tables(Vec<u16>, Vec<u32>, Vec<u64>);

/// As many choices as [`VECTORS`] vectors have lanes, or fewer.
struct Tile<'a, L> {
    all: &'a [&'a [Id]],
    /// The choice in each lane.
    indices: &'a [usize],
    /// By id and lane.
    positions: &'a [L],
}

/// What is computed of each query and each lane of a tile.
trait TileJob {
    fn run<S: Simd, V: SimdInt<S, Element: Lane>>(&mut self, simd: S, tile: &Tile<V::Element>);
}

impl<'a> Choices<'a> {
    /// Takes those of `all` that have at most `longest` symbols.
    pub(crate) fn new(all: &'a [&'a [Id]], longest: usize, id_limit: usize) -> Self {
        let words = |&index: &usize| all[index].len().div_ceil(striped::WORD);
        let taken = (0..all.len()).filter(|&index| all[index].len() <= longest);
        let (mut narrow, mut wide): (Vec<_>, Vec<_>) = taken.partition(|index| words(index) <= 1);
        if narrow.len() < MOST_LANES {
            wide.append(&mut narrow);
        }
        wide.sort_by_key(words);
        Self { all, id_limit, narrow, wide }
    }

    /// Writes each query's distance to each of these choices into its row.
    pub(crate) fn distances<K: Kernel>(
        &self,
        queries: &[&[Id]],
        tables: &mut Tables,
        rows: &mut [u32],
    ) {
        let mut job = distances::Job::<K> { queries, rows, kernel: PhantomData };
        dispatch!(Level::new(), simd => self.run_narrow(simd, tables, &mut job));
        if !self.wide.is_empty() {
            let Self { all, id_limit, wide, .. } = self;
            dispatch!(Level::new(), simd => {
                striped::distances::<K, _>(simd, queries, all, wide, *id_limit, rows);
            });
        }
    }

    /// The same for Jaro's similarity, if no choice passes [`WORD`] and no query [`LONGEST`].
    pub(crate) fn jaro(
        &self,
        queries: &[&[Id]],
        prefix_weight: f64,
        tables: &mut Tables,
        rows: &mut [f64],
    ) {
        let mut job = jaro::Job { queries, prefix_weight, rows };
        dispatch!(Level::new(), simd => self.run_widths(simd, tables, &mut job));
    }

    #[inline(always)]
    fn run_narrow<S: Simd>(&self, simd: S, tables: &mut Tables, job: &mut impl TileJob) {
        self.run_tiles::<S, S::u16s>(simd, &self.narrow, &mut tables.0, job);
    }

    #[inline(always)]
    fn run_widths<S: Simd>(&self, simd: S, tables: &mut Tables, job: &mut impl TileJob) {
        let fits_32_bits = |&index: &usize| self.all[index].len() <= 32;
        let (medium, widest) = self.wide.split_at(self.wide.partition_point(fits_32_bits));
        self.run_narrow(simd, tables, job);
        self.run_tiles::<S, S::u32s>(simd, medium, &mut tables.1, job);
        self.run_tiles::<S, S::u64s>(simd, widest, &mut tables.2, job);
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
        if !indices.is_empty() && table.len() < self.id_limit * lanes {
            *table = vec![lane(0); self.id_limit * lanes];
        }
        for indices in indices.chunks(lanes) {
            for (at, &index) in indices.iter().enumerate() {
                for (position, &id) in all[index].iter().enumerate() {
                    let bits = &mut table[id as usize * lanes + at];
                    *bits = lane((*bits).into() | 1 << position);
                }
            }
            job.run::<S, V>(simd, &Tile { all, indices, positions: table });
            checkpoint();
            if self.id_limit <= 256 {
                table[..self.id_limit * lanes].fill(lane(0));
                continue;
            }
            for (at, &index) in indices.iter().enumerate() {
                all[index].iter().for_each(|&id| table[id as usize * lanes + at] = lane(0));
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
