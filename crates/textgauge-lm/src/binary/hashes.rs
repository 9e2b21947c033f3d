//! The hashes that stand for words and n-grams in the file.

use crate::index::Id;

/// Austin Appleby's MurmurHash64A, with seed 0, of the first `len` bytes of `text`.
///
/// The crates that have it branch on the length of each word's tail. This reads eight bytes and
/// masks them, wherever `text` goes on for that long.
#[inline(always)]
pub(super) fn of_word(text: &[u8], len: usize) -> u64 {
    const FACTOR: u64 = 0xC6A4_A793_5BD1_E995;
    let fold = |bits: u64| bits ^ (bits >> 47);
    let (blocks, tail) = text[..len].as_chunks::<8>();
    let mut hash = (len as u64).wrapping_mul(FACTOR);
    for &block in blocks {
        let mixed = fold(u64::from_le_bytes(block).wrapping_mul(FACTOR)).wrapping_mul(FACTOR);
        hash = (hash ^ mixed).wrapping_mul(FACTOR);
    }
    let last = match text[len - tail.len()..].first_chunk() {
        Some(&block) => u64::from_le_bytes(block) & ((1 << (8 * tail.len())) - 1),
        None => tail.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    };
    let with_tail = (hash ^ last).wrapping_mul(FACTOR);
    hash = std::hint::select_unpredictable(tail.is_empty(), hash, with_tail);
    fold(fold(hash).wrapping_mul(FACTOR))
}

/// The key of the n-gram that has `word` before the one with the key `suffix`. A unigram's key is
/// its id.
#[inline(always)]
pub(super) fn of_ngram(word: Id, suffix: u64) -> u64 {
    const OF_SUFFIX: u64 = 8_978_948_897_894_561_157;
    const OF_WORD: u64 = 17_894_857_484_156_487_943;
    suffix.wrapping_mul(OF_SUFFIX) ^ (u64::from(word) + 1).wrapping_mul(OF_WORD)
}
