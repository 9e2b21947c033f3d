//! A table that is asked about every word of a text, and holds few of them.

use foldhash::HashMap;

/// With some 2,000 entries, three in a hundred other words get past a filter of this many bits.
const FILTER_BITS: u32 = 16;

pub(super) struct WordTable<T> {
    /// One bit for each [`fingerprint`] of an entry.
    filter: Box<[u64; 1 << (FILTER_BITS - 6)]>,
    entries: HashMap<&'static str, T>,
}

impl<T> WordTable<T> {
    /// Whether `word`, which is not empty, may be an entry. This takes no branch.
    #[inline(always)]
    pub(super) fn may_hold(&self, word: &[u8]) -> bool {
        let bit = fingerprint(word);
        self.filter[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub(super) fn get(&self, word: &str) -> Option<&T> {
        self.entries.get(word)
    }
}

impl<T> FromIterator<(&'static str, T)> for WordTable<T> {
    fn from_iter<I: IntoIterator<Item = (&'static str, T)>>(entries: I) -> Self {
        let entries = HashMap::from_iter(entries);
        let mut filter = Box::new([0; _]);
        for word in entries.keys() {
            let bit = fingerprint(word.as_bytes());
            filter[bit / 64] |= 1 << (bit % 64);
        }
        Self { filter, entries }
    }
}

/// A hash of the length and four letters. A hash of all letters would branch on the length.
#[inline(always)]
fn fingerprint(word: &[u8]) -> usize {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let len = word.len();
    let letters = u32::from_le_bytes([word[0], word[len / 4], word[len / 2], word[len - 1]]);
    let sample = u64::from(letters) << 8 ^ len as u64;
    (sample.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - FILTER_BITS)) as usize
}
