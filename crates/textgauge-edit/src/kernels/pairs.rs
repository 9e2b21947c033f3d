//! Unit-cost distances of many pairs, with one pair in each SIMD lane.
//!
//! A step has to wait for the one before it, so one pair leaves most of the processor idle. Here
//! the matches of eight pairs are first written side by side, and then all are stepped at once.

use std::num::Wrapping;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use textgauge_text::{Id, id_limit};

use super::bits::{Carry, Column, Kernel, cell_below};

pub(crate) const LANES: usize = 8;
/// Taller tables are as quick one by one.
const MOST_WORDS: usize = 8;
/// The most words times columns, which keeps the matches within a megabyte.
const MOST_STEPS: usize = 1 << 14;

/// A symbol's mask is looked up by so many of its bits. A code point with more is looked up twice,
/// and matches where both masks do. Unlike a table by code point, this stays small in any script.
const KEY_BITS: u32 = 11;
const KEYS: usize = 1 << KEY_BITS;

/// A pair that is waiting for a lane.
#[derive(Clone, Copy)]
pub(crate) struct Queued<'a> {
    /// Its number, for the caller.
    index: usize,
    rows: &'a [Id],
    columns: &'a [Id],
    needs_two_keys: bool,
}

impl<'a> Queued<'a> {
    /// `None` if the pair does not suit a lane.
    #[inline]
    pub(crate) fn new(index: usize, short: &'a [Id], long: &'a [Id]) -> Option<Self> {
        let steps = |rows: &[Id], columns: &[Id]| rows.len().div_ceil(64) * columns.len();
        let is_long_down = long.len() <= 64 * MOST_WORDS && steps(long, short) < steps(short, long);
        let (rows, columns) = if is_long_down { (long, short) } else { (short, long) };
        if rows.len() > 64 * MOST_WORDS || steps(rows, columns) > MOST_STEPS {
            return None;
        }
        let limit = id_limit(rows).max(id_limit(columns));
        (limit <= KEYS * KEYS).then_some(Self {
            index,
            rows,
            columns,
            needs_two_keys: limit > KEYS,
        })
    }

    fn words(&self) -> usize {
        self.rows.len().div_ceil(64)
    }
}

/// One word of each lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Lanes([u64; LANES]);

#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// For each of the two keys, the rows that have it. All zeros between uses.
    masks: Vec<u64>,
    /// By column and word. What a lane's own pair does not cover is left over from earlier ones.
    matches: Vec<Lanes>,
}

/// Shows `found` the number and the distance of each pair. None of their texts is empty.
pub(crate) fn distances<K: Kernel>(
    pairs: &mut [Queued],
    buffers: &mut Buffers,
    found: &mut dyn FnMut(usize, usize),
) {
    pairs.sort_unstable_by_key(|pair| pair.words() * MOST_STEPS + pair.columns.len());
    for alike in pairs.chunk_by(|first, second| first.words() == second.words()) {
        // The longest go first, so that a tile with idle lanes is a short one.
        for tile in alike.rchunks(LANES) {
            buffers.fill(tile);
            dispatch!(Level::new(), simd => cross::<K, _>(simd, tile, &buffers.matches, found));
        }
    }
}

impl Buffers {
    fn fill(&mut self, tile: &[Queued]) {
        let widest = tile[tile.len() - 1];
        let steps = widest.words() * widest.columns.len();
        if self.matches.len() < steps {
            self.matches.resize(steps, Lanes::default());
        }
        for (lane, pair) in tile.iter().enumerate() {
            if pair.needs_two_keys {
                self.fill_lane::<2>(lane, pair);
            } else {
                self.fill_lane::<1>(lane, pair);
            }
        }
    }

    fn fill_lane<const LOOKUPS: usize>(&mut self, lane: usize, pair: &Queued) {
        if self.masks.len() < LOOKUPS * KEYS {
            self.masks.resize(LOOKUPS * KEYS, 0);
        }
        let masks = &mut self.masks[..LOOKUPS * KEYS];
        // The high bits alone are the same for a whole script, and one hot entry would be slow.
        let keys = |id: Id| {
            let both = [id as usize % KEYS, KEYS + (id >> KEY_BITS ^ id) as usize % KEYS];
            both.into_iter().take(LOOKUPS)
        };
        let words = pair.words();
        for (word, rows) in pair.rows.chunks(64).enumerate() {
            let mut bit = 1u64;
            for &id in rows {
                keys(id).for_each(|key| masks[key] |= bit);
                bit <<= 1;
            }
            for (column, &id) in pair.columns.iter().enumerate() {
                let matches = keys(id).fold(u64::MAX, |matches, key| matches & masks[key]);
                self.matches[column * words + word].0[lane % LANES] = matches;
            }
            rows.iter().for_each(|&id| keys(id).for_each(|key| masks[key] = 0));
        }
    }
}

/// Steps all lanes until the narrowest table ends, reads its last cell, and goes on with the rest.
#[inline(always)]
fn cross<K: Kernel, S: Simd>(
    simd: S,
    tile: &[Queued],
    matches: &[Lanes],
    found: &mut dyn FnMut(usize, usize),
) {
    let words = tile[0].words();
    let zero = u64x8::splat(simd, 0);
    let column = &mut [Column::first(zero); MOST_WORDS][..words];
    let mut done = 0;
    for (lane, pair) in tile.iter().enumerate() {
        for matches in matches[done * words..pair.columns.len() * words].chunks_exact(words) {
            let mut above = Carry { no_rises: zero, falls: zero, swaps: zero };
            for (word, matches) in column.iter_mut().zip(matches) {
                let made = K::step(word, u64x8::from_slice(simd, &matches.0), above);
                above = made.of_last_row::<K>(zero);
            }
        }
        done = pair.columns.len();
        let mut cell = done;
        for (word, rows) in column.iter().zip(pair.rows.chunks(64)) {
            let mut own = Column::FIRST;
            own.rises = Wrapping(word.rises[lane]);
            own.falls = Wrapping(word.falls[lane]);
            cell = cell_below(cell, &[own], rows.len());
        }
        found(pair.index, cell);
    }
}
