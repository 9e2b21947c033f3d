//! Finds the entries that may lie within two edits of a query.
//!
//! If two texts are within `k` edits, deleting at most `k` characters from the start of each makes
//! those starts equal (Garbe's symmetric deletes). A collision of hashes only adds candidates.

use textgauge_core::paced;

const PREFIX: usize = 7;
const CHAR_BITS: usize = 9;

/// The most edits that the index covers.
pub(super) const REACH: usize = 2;

/// The first characters of a text, each hashed to a number other than 0.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    bits: u64,
    len: usize,
}

impl Prefix {
    #[inline]
    pub(super) fn of(text: &str) -> Self {
        text.chars().take(PREFIX).fold(Self { bits: 0, len: 0 }, |Self { bits, len }, c| {
            let code = u64::from(c) % ((1 << CHAR_BITS) - 1) + 1;
            Self { bits: bits | code << (len * CHAR_BITS), len: len + 1 }
        })
    }

    /// Shows `visit` what is left after each way to delete exactly `deletions` characters.
    #[inline(always)]
    fn for_each_remnant(self, deletions: usize, mut visit: impl FnMut(u64)) {
        let without = |bits: u64, at: usize| {
            let before = (1 << (at * CHAR_BITS)) - 1;
            (bits & before) | (bits >> CHAR_BITS & !before)
        };
        match deletions {
            0 => visit(self.bits),
            1 => (0..self.len).for_each(|at| visit(without(self.bits, at))),
            _ => (1..self.len).for_each(|later| {
                let bits = without(self.bits, later);
                (0..later).for_each(|at| visit(without(bits, at)));
            }),
        }
    }
}

/// Entry numbers by the hash of a remnant, in one flat array.
#[derive(Clone, Debug)]
struct Buckets {
    shift: u32,
    starts: Vec<u32>,
    entries: Vec<u32>,
}

impl Buckets {
    fn new(prefixes: &[Prefix], deletions: &[usize]) -> Self {
        let remnants = |prefix: &Prefix| {
            let ways = [1, prefix.len, prefix.len * prefix.len.saturating_sub(1) / 2];
            deletions.iter().map(|&count| ways[count]).sum::<usize>()
        };
        let total: usize = prefixes.iter().map(remnants).sum();
        let buckets = (total / 4).next_power_of_two().max(2);
        let shift = 64 - buckets.ilog2();

        // A counting sort: each bucket's end moves down to its start as it is filled.
        let mut starts = vec![0u32; buckets + 1];
        for prefix in paced(prefixes.iter()) {
            for &count in deletions {
                prefix.for_each_remnant(count, |bits| starts[bucket(bits, shift)] += 1);
            }
        }
        let mut end = 0;
        for size in &mut starts {
            end += *size;
            *size = end;
        }
        let mut entries = vec![0; total];
        for (entry, prefix) in paced(prefixes.iter().enumerate().rev()) {
            for &count in deletions {
                prefix.for_each_remnant(count, |bits| {
                    let start = &mut starts[bucket(bits, shift)];
                    *start -= 1;
                    entries[*start as usize] = entry as u32;
                });
            }
        }
        Self { shift, starts, entries }
    }

    #[inline(always)]
    fn get(&self, remnant: u64) -> &[u32] {
        let at = bucket(remnant, self.shift);
        &self.entries[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}

#[inline(always)]
fn bucket(remnant: u64, shift: u32) -> usize {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    ((remnant ^ remnant >> 29).wrapping_mul(GOLDEN_RATIO) >> shift) as usize
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    /// By up to one deletion, which is all that most searches need.
    near: Buckets,
    /// By two.
    far: Buckets,
}

impl Index {
    pub(super) fn new(prefixes: &[Prefix]) -> Self {
        Self { near: Buckets::new(prefixes, &[0, 1]), far: Buckets::new(prefixes, &[2]) }
    }

    /// Appends lists that between them hold every entry within `distance` of the query.
    #[inline(always)]
    pub(super) fn candidates<'a>(
        &'a self,
        query: Prefix,
        distance: usize,
        lists: &mut Vec<&'a [u32]>,
    ) {
        for deletions in 0..=distance {
            query.for_each_remnant(deletions, |remnant| {
                lists.push(self.near.get(remnant));
                // A longer remnant cannot come from two deletions.
                if distance == REACH && query.len - deletions + REACH <= PREFIX {
                    lists.push(self.far.get(remnant));
                }
            });
        }
    }
}

/// A text's length and, roughly, the set of its characters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sketch {
    len: u32,
    chars: u32,
}

impl Sketch {
    #[inline]
    pub(super) fn of(text: &str) -> Self {
        text.chars().fold(Self { len: 0, chars: 0 }, |Self { len, chars }, c| Self {
            len: len.saturating_add(1),
            chars: chars | 1 << (c as u32 % 32),
        })
    }

    /// A lower bound of the distance. A character that only one text has takes a substitution or
    /// a deletion from that text, and what it lacks in length takes insertions.
    #[inline(always)]
    pub(super) fn least_distance(self, other: Self) -> usize {
        let one_way = |from: Self, to: Self| {
            (from.chars & !to.chars).count_ones() as usize
                + to.len.saturating_sub(from.len) as usize
        };
        one_way(self, other).max(one_way(other, self))
    }
}
