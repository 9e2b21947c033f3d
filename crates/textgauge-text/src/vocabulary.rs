//! Numbers tokens exactly, without a string per token.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::{Id, Interner, Tokens};

/// Ids for tokens: equal tokens, and only they, get the same one.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    keys: Interner<u128>,
    long: LongTokens,
}

impl Vocabulary {
    /// One more than the highest id, so the length of a table indexed by id.
    #[inline]
    pub fn id_limit(&self) -> usize {
        self.keys.len() + 1
    }

    /// Forgets all tokens, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.keys.clear();
        self.long.table.clear();
        self.long.bytes.clear();
    }

    /// Appends the id of each token to `ids`, giving a new token the next id.
    pub fn intern(&mut self, tokens: &Tokens, ids: &mut Vec<Id>) {
        let keys = tokens.spans().map(|span| key(tokens, span, |long| self.long.intern(long)));
        self.keys.intern(keys, ids);
    }

    /// Appends the id of each token to `ids`, or [`UNKNOWN`](crate::UNKNOWN).
    pub fn look_up(&mut self, tokens: &Tokens, ids: &mut Vec<Id>) {
        let keys = tokens.spans().map(|span| key(tokens, span, |long| self.long.find(long)));
        self.keys.look_up(keys, ids);
    }

    /// As [`look_up`](Self::look_up), for a vocabulary that threads share.
    pub fn find(&self, tokens: &Tokens, ids: &mut Vec<Id>) {
        let keys = tokens.spans().map(|span| key(tokens, span, |long| self.long.find(long)));
        ids.extend(keys.map(|key| self.keys.find(key)));
    }
}

/// For each length, 0xFF in the bytes past it. That byte never occurs in UTF-8.
const FILLERS: [u128; 17] = {
    let (mut fillers, mut len) = ([0; 17], 0);
    while len < 16 {
        fillers[len] = u128::MAX << (8 * len);
        len += 1;
    }
    fillers
};

/// A token of up to 16 bytes is its own key. A longer one's is 0xFF and then its `number`.
#[inline(always)]
fn key(tokens: &Tokens, span: Range<usize>, number: impl FnOnce(&[u8]) -> usize) -> u128 {
    let bytes = tokens.padded.as_bytes();
    match (FILLERS.get(span.end - span.start), bytes[span.start..].first_chunk()) {
        (Some(filler), Some(&start)) => u128::from_le_bytes(start) | filler,
        _ => (number(&bytes[span]) as u128) << 8 | 0xFF,
    }
}

/// Tokens too long for a key. Each is numbered by where it ends in `bytes`, so never 0.
#[derive(Clone, Debug, Default)]
struct LongTokens {
    bytes: Vec<u8>,
    table: HashTable<Range<usize>>,
    hasher: RandomState,
}

impl LongTokens {
    #[inline(never)]
    fn find(&self, token: &[u8]) -> usize {
        let same = |span: &Range<usize>| self.bytes[span.clone()] == *token;
        self.table.find(self.hasher.hash_one(token), same).map_or(0, |span| span.end)
    }

    #[inline(never)]
    fn intern(&mut self, token: &[u8]) -> usize {
        let Self { bytes, table, hasher } = self;
        let entry = table.entry(
            hasher.hash_one(token),
            |span| bytes[span.clone()] == *token,
            |span| hasher.hash_one(&bytes[span.clone()]),
        );
        let store = || {
            bytes.extend_from_slice(token);
            bytes.len() - token.len()..bytes.len()
        };
        entry.or_insert_with(store).get().end
    }
}
