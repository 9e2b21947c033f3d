//! Numbers small keys in order of first appearance.

use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;

use foldhash::fast::RandomState;

/// The number of a token, from 1.
pub type Id = u32;

/// The id of everything that was never interned.
pub const UNKNOWN: Id = 0;

/// Enough for a sentence pair to have hardly any collision, and small enough to stay in cache.
const FEWEST_SLOTS: usize = 2048;

/// How many keys are interned between checks that there is room.
const KEYS_PER_CHECK: usize = 1024;

/// A hash table from integer keys to ids, built to be filled and cleared once per segment.
///
/// A general map branches on whether a key is present, which for words is a coin toss that the
/// processor loses. Here the only branch is on a collision, and clearing takes constant time.
#[derive(Clone, Debug, Default)]
pub struct Interner<K> {
    /// `epoch + id` for a key's slot. Anything up to `epoch` is an empty slot.
    slots: Vec<u32>,
    epoch: u32,
    /// How many of the slots are in use: a power of two, or 0 before the first key.
    width: usize,
    /// Keys by id. Position 0 and those past `len` are scratch.
    keys: Vec<K>,
    len: usize,
    hasher: RandomState,
}

impl<K: Copy + Default + Eq + Hash> Interner<K> {
    /// The number of distinct keys, which is also the highest id.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no key.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Forgets all keys, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.empty_slots();
        (self.len, self.width) = (0, self.width.min(FEWEST_SLOTS));
    }

    /// Appends the id of each key to `ids`, giving a new key the next id.
    #[inline(always)]
    pub fn intern(&mut self, mut keys: impl ExactSizeIterator<Item = K>, ids: &mut Vec<Id>) {
        let start = ids.len();
        ids.resize(start + keys.len(), UNKNOWN);
        for ids in ids[start..].chunks_mut(KEYS_PER_CHECK) {
            self.reserve(ids.len());
            let (slots, known) = (&mut self.slots[..self.width], &mut self.keys[..]);
            let (epoch, mut next) = (self.epoch, self.len as Id + 1);
            for (id, key) in ids.iter_mut().zip(&mut keys) {
                let slot;
                (slot, *id) = probe(slots, known, epoch, self.hasher.hash_one(key), key, next);
                slots[slot] = epoch + *id;
                next += Id::from(*id == next);
            }
            self.len = next as usize - 1;
        }
    }

    /// Appends the id of each key to `ids`, or [`UNKNOWN`].
    #[inline(always)]
    pub fn look_up(&mut self, keys: impl Iterator<Item = K>, ids: &mut Vec<Id>) {
        self.reserve(0);
        let (slots, known, epoch) = (&self.slots[..self.width], &mut self.keys[..], self.epoch);
        let hasher = &self.hasher;
        ids.extend(
            keys.map(|key| probe(slots, known, epoch, hasher.hash_one(key), key, UNKNOWN).1),
        );
    }

    /// The id of `key`, or [`UNKNOWN`]. It changes nothing, so threads can share the table.
    #[inline(always)]
    pub fn find(&self, key: K) -> Id {
        let slots = &self.slots[..self.width];
        let mut slot = self.hasher.hash_one(key) as usize;
        loop {
            slot &= slots.len().wrapping_sub(1);
            let id = slots.get(slot).map_or(UNKNOWN, |taken| taken.saturating_sub(self.epoch));
            // An empty slot passes the same test as a match.
            let known = self.keys.get(id as usize).unwrap_or(&key);
            if *select_unpredictable(id == UNKNOWN, &key, known) == key {
                return id;
            }
            slot += 1;
        }
    }

    /// Makes room for `more` keys at once, which spares growing in steps.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        let keys = self.len + more + 1;
        if self.keys.len() <= keys || self.width < slots_for(keys) {
            self.grow(keys);
        }
    }

    #[inline(never)]
    fn grow(&mut self, keys: usize) {
        if self.keys.len() <= keys {
            self.keys.resize(keys + 1, K::default());
        }
        if self.width >= slots_for(keys) {
            return;
        }
        self.width = slots_for(keys).next_power_of_two().max(FEWEST_SLOTS);
        self.slots.resize(self.slots.len().max(self.width), 0);
        self.empty_slots();
        for id in 1..=self.len {
            let (key, slots) = (self.keys[id], &mut self.slots[..self.width]);
            let hash = self.hasher.hash_one(key);
            let (slot, _) = probe(slots, &mut self.keys, self.epoch, hash, key, UNKNOWN);
            slots[slot] = self.epoch + id as Id;
        }
    }

    #[inline]
    fn empty_slots(&mut self) {
        self.epoch += self.len as u32;
        if self.epoch > u32::MAX / 2 {
            self.slots.fill(0);
            self.epoch = 0;
        }
    }
}

/// Sparse while the table fits in cache, since each collision costs a mispredicted branch.
#[inline(always)]
fn slots_for(keys: usize) -> usize {
    (keys * 8).min(keys * 2 + (1 << 16))
}

/// The slot of `key` and its id; for a new key, a free slot and `id_if_new`.
#[inline(always)]
fn probe<K: Copy + Eq>(
    slots: &[u32],
    keys: &mut [K],
    epoch: u32,
    hash: u64,
    key: K,
    id_if_new: Id,
) -> (usize, Id) {
    // With the key planted here, an empty slot passes the same test as a match.
    keys[id_if_new as usize] = key;
    let mut slot = hash as usize;
    loop {
        slot &= slots.len() - 1;
        let id =
            select_unpredictable(slots[slot] > epoch, slots[slot].wrapping_sub(epoch), id_if_new);
        if keys[id as usize] == key {
            return (slot, id);
        }
        slot += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_stay_right_when_the_epoch_wraps() {
        let mut interner = Interner::<u64> { epoch: u32::MAX / 2 - 4, ..Default::default() };
        for round in 0..5 {
            let mut ids = Vec::new();
            interner.clear();
            interner.intern([round, 77, round].into_iter(), &mut ids);
            interner.look_up([77, round + 1].into_iter(), &mut ids);
            assert_eq!(ids, [1, 2, 1, 2, UNKNOWN]);
            assert_eq!([77, round + 1].map(|key| interner.find(key)), [2, UNKNOWN]);
        }
    }
}
