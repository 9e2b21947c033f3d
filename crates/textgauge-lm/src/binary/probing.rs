//! The probing layout: a hash table of words, a list of unigrams, and a hash table for each order.

use prefetch_index::prefetch_index;

use super::bytes::{Cursor, check_version, f32_at, u32_at, u64_at};
use super::hashes;
use super::outline::Outline;
use super::tables::{
    Hit, Node, Probe, Query, SIGN, Searches, Step, Stored, Tables, search_in_rounds,
};
use crate::index::Id;

/// A slot starts with its key, which in an empty one is 0.
pub(super) const KEY_BYTES: usize = 8;

/// A key and one number: the slot of a word, or of an n-gram of the highest order.
pub(super) const SHORT_SLOT_BYTES: usize = KEY_BYTES + 4;

/// A log probability and a back-off weight.
pub(super) const WEIGHTS_BYTES: usize = 8;

pub(super) struct Probing {
    words: HashTable,
    /// Where the unigrams start.
    unigrams: usize,
    unigram_bytes: usize,
    last_word: Id,
    /// Those of order 2 and up.
    ngrams: Vec<HashTable>,
}

/// A key lies in the slot `key % slots` or the first empty one after it, going round at the end.
#[derive(Clone, Copy)]
pub(super) struct HashTable {
    pub(super) start: usize,
    pub(super) slots: u64,
    pub(super) slot_bytes: usize,
}

impl HashTable {
    fn read(cursor: &mut Cursor, slots: u64, slot_bytes: usize) -> Result<Self, String> {
        let start = cursor.pass(slots, slot_bytes)?;
        // Only an empty slot ends the search for a missing key. One of the first few is empty.
        let key = |slot| u64_at(cursor.file, start + slot as usize * slot_bytes);
        if (0..slots).all(|slot| key(slot) != 0) {
            return Err("the file is damaged: one of its hash tables has no empty slot".into());
        }
        Ok(Self { start, slots, slot_bytes })
    }

    /// Where the search for `key` starts.
    #[inline(always)]
    pub(super) fn first_place(self, key: u64) -> usize {
        self.start + (key % self.slots) as usize * self.slot_bytes
    }

    /// The slot after the one at `place`.
    #[inline(always)]
    pub(super) fn next_place(self, place: usize) -> usize {
        let next = place + self.slot_bytes;
        if next == self.start + self.slots as usize * self.slot_bytes { self.start } else { next }
    }

    /// Searches for `keys`, each of which comes with the index for its hit.
    #[inline(always)]
    fn find(self, file: &[u8], keys: impl Iterator<Item = (u32, u64)>, searches: &mut Searches) {
        let Searches { probes, hits, .. } = searches;
        probes.clear();
        probes.extend(keys.map(|(index, key)| {
            let place = self.first_place(key);
            prefetch_index(file, place);
            Probe { next: Hit { index, place: place as u64 }, key }
        }));
        search_in_rounds(probes, hits, |probe| {
            let tried = probe.next;
            let found = u64_at(file, tried.place as usize);
            let next = self.next_place(tried.place as usize);
            probe.next.place = next as u64;
            let goes_on = (found != probe.key) & (found != 0);
            let needed = std::hint::select_unpredictable(goes_on, next, tried.place as usize);
            prefetch_index(file, needed + self.slot_bytes - 1);
            Step { tried, is_hit: found == probe.key, goes_on }
        });
    }
}

impl Probing {
    /// Rest costs, which only a decoder uses, follow the other weights.
    pub(super) fn read(
        cursor: &mut Cursor,
        outline: &Outline,
        has_rest_costs: bool,
    ) -> Result<Self, String> {
        let counts = &outline.counts;
        let weights_bytes = WEIGHTS_BYTES + if has_rest_costs { 4 } else { 0 };
        check_version("vocabulary", u32::from_le_bytes(cursor.take()?), 0)?;
        let word_count = u32::from_le_bytes(cursor.take()?);
        if !(1..=counts[0] + 1).contains(&word_count.into()) {
            return Err("the file is damaged: its numbers of words disagree".into());
        }
        let words = HashTable::read(cursor, outline.slots(counts[0]), SHORT_SLOT_BYTES)?;
        let unigrams = cursor.pass(counts[0] + 1, weights_bytes)?;
        let mut ngrams = Vec::new();
        for (&count, order) in counts[1..].iter().zip(2..) {
            let slot_bytes =
                if order == counts.len() { SHORT_SLOT_BYTES } else { KEY_BYTES + weights_bytes };
            ngrams.push(HashTable::read(cursor, outline.slots(count), slot_bytes)?);
        }
        let last_word = word_count - 1;
        Ok(Self { words, unigrams, unigram_bytes: weights_bytes, last_word, ngrams })
    }
}

/// The weights at `place`, of the n-gram with this `key`. A log probability is never above 0, so
/// its sign says instead whether the n-gram is the suffix of none.
#[inline(always)]
fn weights(file: &[u8], place: usize, key: u64) -> Stored {
    let bits = u32_at(file, place);
    Stored {
        log10: f32::from_bits(bits | SIGN),
        backoff: f32_at(file, place + 4),
        node: Node { start: key, longer: u64::from(bits & SIGN == 0) },
    }
}

impl Tables for Probing {
    fn find_words(&self, file: &[u8], hashes: &[u64], searches: &mut Searches, ids: &mut [Id]) {
        self.words.find(file, (0..).zip(hashes.iter().copied()), searches);
        for hit in &searches.hits {
            let id = u32_at(file, hit.place as usize + KEY_BYTES).min(self.last_word);
            prefetch_index(file, self.unigrams + id as usize * self.unigram_bytes);
            ids[hit.index as usize] = id;
        }
    }

    #[inline(always)]
    fn unigram(&self, file: &[u8], word: Id) -> Stored {
        let word = word.min(self.last_word);
        weights(file, self.unigrams + word as usize * self.unigram_bytes, word.into())
    }

    fn find_ngrams(&self, file: &[u8], order: u32, queries: &[Query], searches: &mut Searches) {
        let key = |query: &Query| (query.index, hashes::of_ngram(query.word, query.suffix.start));
        self.ngrams[order as usize - 2].find(file, queries.iter().map(key), searches);
    }

    /// The highest order has no back-off weights, and what stands in for them is never used.
    #[inline(always)]
    fn ngram(&self, file: &[u8], _order: u32, place: u64) -> Stored {
        weights(file, place as usize + KEY_BYTES, u64_at(file, place as usize))
    }
}
