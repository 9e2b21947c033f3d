//! A hash index over a list that is kept elsewhere.
//!
//! Words and n-grams lie in plain lists, numbered in order of first appearance. Their tables are
//! far larger than any cache, so look-ups come in batches whose memory is all requested before
//! any of it is read. A general map cannot do that.

use std::hash::{BuildHasher, Hash};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use foldhash::fast::RandomState;
use prefetch_index::prefetch_index;
use textgauge_core::paced;

/// A position in a list of words, or of n-grams of one order.
pub(crate) type Id = u32;

/// The id of what is not in the list.
pub(crate) const NONE: Id = Id::MAX;

/// The longest list that ids can number.
pub(crate) const MOST_IDS: usize = NONE as usize - 1;

/// Enough look-ups to keep the memory busy, and few enough for their lines to stay in cache.
pub(crate) const BATCH: usize = 256;

/// For a list up to this size, asking for its items ahead costs more than it saves.
const CACHED_BYTES: usize = 4 << 20;

const SLOTS: usize = 8;

/// Half of the slots stay empty, so that a search seldom goes on to a second bucket.
const KEYS_PER_BUCKET: usize = SLOTS / 2;

/// An item of an indexed list.
pub(crate) trait Keyed {
    type Key: Copy + Eq + Hash;

    fn key(&self) -> Self::Key;
}

/// Slots fill from the first. An empty one is 0; any other holds `id + 1` in its low bits, and
/// some bits of the key's hash, the tag, in the rest.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket([u32; SLOTS]);

/// Where the search for a key starts, and the tag that it looks for.
#[derive(Clone, Copy, Default)]
struct Probe {
    bucket: u32,
    tag: u32,
}

#[derive(Clone)]
pub(crate) struct Index {
    buckets: Vec<Bucket>,
    id_mask: u32,
    len: usize,
    room: usize,
    hasher: RandomState,
}

impl Index {
    /// An empty index with room for `keys` keys, whose ids are below `id_limit`.
    pub(crate) fn new(keys: usize, id_limit: usize) -> Self {
        Self {
            buckets: vec![Bucket::default(); keys / KEYS_PER_BUCKET + 1],
            id_mask: ((id_limit as u64 + 1).next_power_of_two() - 1) as u32,
            len: 0,
            room: keys,
            hasher: RandomState::default(),
        }
    }

    /// The index of a whole list; the error is the first item that repeats an earlier one.
    pub(crate) fn of<T: Keyed>(items: &[T]) -> Result<Self, Id> {
        let mut index = Self::new(items.len(), items.len());
        index.extend(items, 0..items.len() as Id).map(|()| index)
    }

    /// The number of keys.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The most keys that fit.
    pub(crate) fn room(&self) -> usize {
        self.room
    }

    /// Adds the `items` at `ids`; the error is the first whose key was already there.
    pub(crate) fn extend<T: Keyed>(
        &mut self,
        items: &[T],
        ids: impl Iterator<Item = Id>,
    ) -> Result<(), Id> {
        let mut ids = paced(ids);
        let mut batch = Vec::with_capacity(BATCH);
        loop {
            batch.clear();
            let probe = |id| (id, self.prefetch(items[id as usize].key()));
            batch.extend(ids.by_ref().take(BATCH).map(probe));
            if batch.is_empty() {
                return Ok(());
            }
            for &(id, probe) in &batch {
                if self.find_or_insert_at(items, items[id as usize].key(), probe, id) != id {
                    return Err(id);
                }
            }
        }
    }

    /// The id of `key`, or [`NONE`].
    pub(crate) fn find<T: Keyed>(&self, items: &[T], key: T::Key) -> Id {
        self.search(items, key, self.probe(key)).unwrap_or(NONE)
    }

    /// The id of `key`, which becomes `new` if it has none. The caller then lists it there.
    #[inline(always)]
    pub(crate) fn find_or_insert<T: Keyed>(&mut self, items: &[T], key: T::Key, new: Id) -> Id {
        self.find_or_insert_at(items, key, self.probe(key), new)
    }

    /// Appends the id of each key, or [`NONE`]. Whether a key is present is a coin toss that the
    /// processor would lose, so nothing branches on it.
    pub(crate) fn find_all<T: Keyed>(&self, items: &[T], keys: &[T::Key], ids: &mut Vec<Id>) {
        let start = ids.len();
        ids.resize(start + keys.len(), NONE);
        if items.is_empty() {
            return;
        }
        dispatch!(Level::new(), simd => {
            for (keys, ids) in keys.chunks(BATCH).zip(ids[start..].chunks_mut(BATCH)) {
                self.find_batch(simd, items, keys, ids);
            }
        });
    }

    #[inline(always)]
    fn find_batch<S: Simd, T: Keyed>(&self, simd: S, items: &[T], keys: &[T::Key], ids: &mut [Id]) {
        let (last, mut probes) = (items.len() - 1, [Probe::default(); BATCH]);
        for (probe, &key) in probes.iter_mut().zip(keys) {
            *probe = self.prefetch(key);
        }
        for (id, &probe) in ids.iter_mut().zip(&probes) {
            // In a full bucket without the tag, this is some other key, and fails below.
            let slot = (self.stops(simd, probe) | 1 << (SLOTS - 1)).trailing_zeros() as usize;
            *id = self.id_in(probe.bucket, slot);
        }
        if size_of_val(items) > CACHED_BYTES {
            ids.iter().for_each(|&id| prefetch_index(items, last.min(id as usize)));
        }
        for ((ids, keys), probes) in ids.chunks_mut(64).zip(keys.chunks(64)).zip(probes.chunks(64))
        {
            let mut wrong = 0u64;
            for (&id, &key) in ids.iter().zip(keys).rev() {
                let differs = items[last.min(id as usize)].key() != key;
                wrong = wrong << 1 | u64::from(differs & (id != NONE));
            }
            while wrong != 0 {
                let at = wrong.trailing_zeros() as usize;
                ids[at] = self.search(items, keys[at], probes[at]).unwrap_or(NONE);
                wrong &= wrong - 1;
            }
        }
    }

    #[inline(always)]
    fn find_or_insert_at<T: Keyed>(&mut self, items: &[T], key: T::Key, at: Probe, new: Id) -> Id {
        self.search(items, key, at).unwrap_or_else(|(bucket, slot)| {
            assert!(self.len < self.room && new < self.id_mask, "the index was sized for its list");
            self.buckets[bucket as usize].0[slot] = at.tag | (new + 1);
            self.len += 1;
            new
        })
    }

    /// The id of `key`, or else the bucket and slot where it belongs.
    #[inline(always)]
    fn search<T: Keyed>(
        &self,
        items: &[T],
        key: T::Key,
        mut probe: Probe,
    ) -> Result<Id, (u32, usize)> {
        loop {
            // The level that needs no detection folds away, which lets this be inlined anywhere.
            let mut stops = dispatch!(Level::baseline(), simd => self.stops(simd, probe));
            while stops != 0 {
                let slot = stops.trailing_zeros() as usize;
                match self.id_in(probe.bucket, slot) {
                    NONE => return Err((probe.bucket, slot)),
                    id if items[id as usize].key() == key => return Ok(id),
                    _ => stops &= stops - 1,
                }
            }
            probe.bucket += 1;
            if probe.bucket as usize == self.buckets.len() {
                probe.bucket = 0;
            }
        }
    }

    /// One bit for each slot that is empty or has the tag.
    #[inline(always)]
    fn stops<S: Simd>(&self, simd: S, probe: Probe) -> u64 {
        let slots = u32x8::from_slice(simd, &self.buckets[probe.bucket as usize].0);
        ((slots & !self.id_mask).simd_eq(probe.tag) | slots.simd_eq(0)).to_bitmask()
    }

    #[inline(always)]
    fn id_in(&self, bucket: u32, slot: usize) -> Id {
        (self.buckets[bucket as usize].0[slot] & self.id_mask).wrapping_sub(1)
    }

    #[inline(always)]
    fn prefetch(&self, key: impl Hash) -> Probe {
        let probe = self.probe(key);
        prefetch_index(&self.buckets, probe.bucket as usize);
        probe
    }

    #[inline(always)]
    fn probe(&self, key: impl Hash) -> Probe {
        // One more multiplication, as ids are so regular that some seeds would bunch them.
        let hash = self.hasher.hash_one(key).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let bucket = ((hash >> 32) * self.buckets.len() as u64) >> 32;
        Probe { bucket: bucket as u32, tag: hash as u32 & !self.id_mask }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Keyed for u64 {
        type Key = u64;

        fn key(&self) -> u64 {
            *self
        }
    }

    #[test]
    fn look_ups_equal_a_linear_search_whatever_the_size_of_the_tag() {
        for len in [0, 1, 3, 4, 9, BATCH, 700] {
            let items: Vec<u64> = (0..len as u64).map(|n| n * 3).collect();
            let keys: Vec<u64> = (0..len as u64 * 3 + 5).collect();
            let place = |key| items.iter().position(|item| item == key).map_or(NONE, |at| at as Id);
            for id_limit in [len, 1 << 30, MOST_IDS] {
                let (mut index, mut ids) = (Index::new(len, id_limit), Vec::new());
                index.extend(&items, 0..len as Id).unwrap();
                index.find_all(&items, &keys, &mut ids);
                assert_eq!(ids, keys.iter().map(place).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn the_first_repeat_is_reported() {
        assert_eq!(Index::of(&[5u64, 6, 7, 6, 5]).err(), Some(3));
    }
}
