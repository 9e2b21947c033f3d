//! A model's words and their ids.
//!
//! Unlike the vocabulary of a segment, this one is shared by threads, spells its words back and
//! may hold millions of them.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use textgauge_core::paced;

use crate::index::{BATCH, Id, Index, Keyed, MOST_IDS, NONE};
use crate::words::Words;

pub(crate) const UNKNOWN: &str = "<unk>";
/// How the CMU toolkit spells the unknown word. KenLM accepts it too.
pub(crate) const UNKNOWN_IN_CAPITALS: &str = "<UNK>";
pub(crate) const START: &str = "<s>";
pub(crate) const END: &str = "</s>";

const INLINE: usize = 16;

/// A word of up to 16 bytes is its own key, filled up with 0xFF, a byte that UTF-8 lacks. A longer
/// word's entry is 0xFF, its length, and its place among the long words.
#[derive(Clone, Copy)]
struct Entry([u8; INLINE]);

/// The key of every long word in a look-up. No entry has it.
const LONG: u128 = u128::MAX;

impl Keyed for Entry {
    type Key = u128;

    #[inline(always)]
    fn key(&self) -> u128 {
        u128::from_le_bytes(self.0)
    }
}

impl Entry {
    #[inline(always)]
    fn is_long(&self) -> bool {
        self.0[0] == 0xFF
    }

    #[inline(always)]
    fn inline_len(&self) -> usize {
        INLINE - self.key().leading_ones() as usize / 8
    }

    #[inline(always)]
    fn spelling<'a>(&'a self, long_text: &'a [u8]) -> &'a [u8] {
        if self.is_long() {
            &long_text[(self.key() >> 64) as usize..][..(self.key() as u64 >> 8) as usize]
        } else {
            &self.0[..self.inline_len()]
        }
    }
}

/// The key of the word of `len` bytes that `head` starts with.
#[inline(always)]
fn key(head: &[u8; INLINE], len: usize) -> u128 {
    const FILLERS: [u128; INLINE + 2] = {
        let (mut fillers, mut len) = ([LONG; INLINE + 2], 0);
        while len < INLINE {
            fillers[len] = u128::MAX << (8 * len);
            len += 1;
        }
        fillers[INLINE] = 0;
        fillers
    };
    u128::from_le_bytes(*head) | FILLERS[len.min(INLINE + 1)]
}

fn key_of(word: &str) -> u128 {
    let (mut head, len) = ([0; INLINE], word.len().min(INLINE));
    head[..len].copy_from_slice(&word.as_bytes()[..len]);
    key(&head, word.len())
}

#[derive(Clone)]
pub(crate) struct Vocabulary {
    entries: Vec<Entry>,
    short: Index,
    long: HashTable<Id>,
    long_text: Vec<u8>,
    hasher: RandomState,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            short: Index::new(0, 0),
            long: HashTable::new(),
            long_text: Vec::new(),
            hasher: RandomState::default(),
        }
    }
}

impl Vocabulary {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn word(&self, id: Id) -> &str {
        let spelling = self.entries[id as usize].spelling(&self.long_text);
        str::from_utf8(spelling).expect("words were stored from text")
    }

    /// Appends a word's spelling.
    #[inline(always)]
    pub(crate) fn spell(&self, id: Id, into: &mut Vec<u8>) {
        let entry = &self.entries[id as usize];
        if entry.is_long() {
            into.extend_from_slice(entry.spelling(&self.long_text));
        } else {
            // A copy of fixed length is a single instruction.
            let len = into.len() + entry.inline_len();
            into.extend_from_slice(&entry.0);
            into.truncate(len);
        }
    }

    /// The id of `word`, or [`NONE`].
    pub(crate) fn find(&self, word: &str) -> Id {
        match key_of(word) {
            LONG => self.find_long(word),
            key => self.short.find(&self.entries, key),
        }
    }

    /// The id of the unknown word in either spelling, or [`NONE`].
    pub(crate) fn unknown(&self) -> Id {
        match self.find(UNKNOWN) {
            NONE => self.find(UNKNOWN_IN_CAPITALS),
            id => id,
        }
    }

    /// Appends the id of each `chosen` one of `words`, or [`NONE`].
    pub(crate) fn find_all(
        &self,
        words: &Words,
        mut chosen: impl Iterator<Item = usize>,
        ids: &mut Vec<Id>,
    ) {
        let (mut keys, mut long) = ([0; BATCH], Vec::new());
        loop {
            let mut len = 0;
            for (slot, word) in keys.iter_mut().zip(&mut chosen) {
                let (head, bytes) = words.head(word);
                *slot = key(head, bytes);
                if bytes > INLINE {
                    long.push((ids.len() + len, word));
                }
                len += 1;
            }
            self.short.find_all(&self.entries, &keys[..len], ids);
            for (at, word) in long.drain(..) {
                ids[at] = self.find_long(words.get(word));
            }
            if len < BATCH {
                return;
            }
        }
    }

    fn find_long(&self, word: &str) -> Id {
        let word = word.as_bytes();
        let same = |&id: &Id| self.entries[id as usize].spelling(&self.long_text) == word;
        self.long.find(self.hasher.hash_one(word), same).map_or(NONE, |&id| id)
    }

    /// The id of `word`, which is the next id if it is new.
    pub(crate) fn intern(&mut self, word: &str) -> Id {
        if self.len() == self.short.room() {
            self.reindex((self.len() * 2 + 16).min(MOST_IDS));
        }
        let (next, key) = (self.len() as Id, key_of(word));
        let Self { entries, short, long, long_text, hasher } = self;
        if key != LONG {
            let id = short.find_or_insert(entries, key, next);
            if id == next {
                entries.push(Entry(key.to_le_bytes()));
            }
            return id;
        }
        let (word, spelling) =
            (word.as_bytes(), |&id: &Id| entries[id as usize].spelling(long_text));
        let found = long.entry(
            hasher.hash_one(word),
            |id| spelling(id) == word,
            |id| hasher.hash_one(spelling(id)),
        );
        let id = *found.or_insert(next).get();
        if id == next {
            let place = (long_text.len() as u128) << 64 | (word.len() as u128) << 8 | 0xFF;
            entries.push(Entry(place.to_le_bytes()));
            long_text.extend_from_slice(word);
        }
        id
    }

    /// Gives back the room that was kept for more words.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.reindex(self.len());
    }

    fn reindex(&mut self, room: usize) {
        self.short = Index::new(room, room);
        let ids = (0..self.len() as Id).filter(|&id| !self.entries[id as usize].is_long());
        self.short.extend(&self.entries, ids).expect("no word is listed twice");
    }

    /// The words that pass `keep`, and the new id of each old one: [`NONE`] if it is gone.
    pub(crate) fn filtered(&self, keep: impl Fn(Id) -> bool) -> (Self, Vec<Id>) {
        let mut kept = Self::default();
        let renumber = |id| if keep(id) { kept.intern(self.word(id)) } else { NONE };
        let ids = paced(0..self.len() as Id).map(renumber).collect();
        (kept, ids)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_around_the_inline_length_stay_apart() {
        let spellings: Vec<_> = (1..40)
            .flat_map(|len| ["a", "é", "字", "😀"].map(|letter| letter.repeat(len)))
            .collect();
        let (known, unknown) = spellings.split_at(100);
        let mut vocabulary = Vocabulary::default();
        for (id, word) in known.iter().enumerate().chain(known.iter().enumerate()) {
            assert_eq!(vocabulary.intern(word), id as Id);
            assert_eq!(vocabulary.word(id as Id), word);
        }
        let (mut words, mut ids) = (Words::default(), Vec::new());
        words.fill(|text| text.push_str(&spellings.join(" ")));
        vocabulary.find_all(&words, 0..words.len(), &mut ids);
        assert_eq!(ids, (0..100).chain(unknown.iter().map(|_| NONE)).collect::<Vec<_>>());
    }
}
