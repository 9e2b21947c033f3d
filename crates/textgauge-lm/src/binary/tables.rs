//! What the two layouts have in common.
//!
//! Both reach an n-gram from its suffix, which is the n-gram without its first word. Both search
//! for many at once, in rounds: each search takes a step and asks for the memory of its next one.

use crate::LARGEST_LOG10;
use crate::backoff::Entry;
use crate::index::Id;

/// The sign of an `f32`, which the format leaves out or uses as a flag.
pub(super) const SIGN: u32 = 1 << 31;

/// The back-off weight of an n-gram that costs nothing and starts no longer one. Any other zero is
/// positive.
pub(super) const NO_CONTEXT: f32 = -0.0;

/// The tables of a file, as places in it.
pub(super) trait Tables {
    /// Sets the id of each word that the model has, given the words' `hashes`.
    fn find_words(&self, file: &[u8], hashes: &[u64], searches: &mut Searches, ids: &mut [Id]);

    /// Any entry will do for an id that the model lacks.
    fn unigram(&self, file: &[u8], word: Id) -> Stored;

    /// Fills `searches.hits` with those `queries` whose n-gram of this `order` exists.
    fn find_ngrams(&self, file: &[u8], order: u32, queries: &[Query], searches: &mut Searches);

    /// The n-gram at the [`Hit::place`].
    fn ngram(&self, file: &[u8], order: u32, place: u64) -> Stored;
}

/// The way from an n-gram to those that have one more word before it.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// Its key in a hash table, or the first of their rows in a trie.
    pub(super) start: u64,
    /// How many there are. A hash table only knows 0 or 1, for none or some.
    pub(super) longer: u64,
}

/// An n-gram as the file has it.
pub(super) struct Stored {
    pub(super) log10: f32,
    pub(super) backoff: f32,
    pub(super) node: Node,
}

impl Stored {
    #[inline(always)]
    pub(super) fn entry(&self) -> Entry {
        // Damage may leave any bits, and a NaN or an overflow would spoil every sum.
        let sound = |log: f32| if log.abs() <= LARGEST_LOG10 { log } else { f32::NEG_INFINITY };
        Entry {
            exists: true,
            is_context: self.backoff.to_bits() != NO_CONTEXT.to_bits(),
            id: 0,
            log10: sound(self.log10),
            backoff: sound(self.backoff),
        }
    }
}

/// The n-gram with `word` before `suffix`.
#[derive(Clone, Copy, Default)]
pub(super) struct Query {
    /// What its hit will be known by.
    pub(super) index: u32,
    pub(super) word: Id,
    pub(super) suffix: Node,
}

/// A search that found its key.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub(super) index: u32,
    /// The byte at which its slot starts, or its row.
    pub(super) place: u64,
}

/// A search of a hash table.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    /// The slot to try next.
    pub(super) next: Hit,
    pub(super) key: u64,
}

/// A search of sorted rows.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    /// The row to try next.
    pub(super) next: Hit,
    pub(super) key: u64,
    /// The rows that are left, and bounds on their keys.
    pub(super) first_row: u64,
    pub(super) end_row: u64,
    pub(super) lowest_key: u64,
    pub(super) highest_key: u64,
}

/// The buffers of a batch of searches.
#[derive(Default)]
pub(super) struct Searches {
    pub(super) probes: Vec<Probe>,
    pub(super) brackets: Vec<Bracket>,
    pub(super) hits: Vec<Hit>,
}

/// What one step of a search came to.
pub(super) struct Step {
    pub(super) tried: Hit,
    pub(super) is_hit: bool,
    /// Never after a hit.
    pub(super) goes_on: bool,
}

/// Takes a `step` of each `open` search in turn, until all have ended. How long a search takes is a
/// coin toss that the processor would lose, so nothing branches on it.
#[inline(always)]
pub(super) fn search_in_rounds<Search: Copy>(
    mut open: &mut [Search],
    hits: &mut Vec<Hit>,
    step: impl Fn(&mut Search) -> Step,
) {
    hits.resize(open.len(), Hit::default());
    let mut found = 0;
    while !open.is_empty() {
        let mut kept = 0;
        for at in 0..open.len() {
            let mut search = open[at];
            let Step { tried, is_hit, goes_on } = step(&mut search);
            hits[found] = tried;
            found += usize::from(is_hit);
            open[kept] = search;
            kept += usize::from(goes_on);
        }
        open = &mut open[..kept];
    }
    hits.truncate(found);
}
