//! The trie layout: each n-gram points to the sorted rows of those with one more word before it.

use std::hint::select_unpredictable;
use std::ops::Range;

use prefetch_index::prefetch_index;

use super::bytes::{Cursor, bits_at, check_version, f32_at, u64_at};
use super::outline::Packing;
use super::tables::{
    Bracket, Hit, Node, Query, SIGN, Searches, Step, Stored, Tables, search_in_rounds,
};
use crate::index::Id;

/// A log probability, a back-off weight, and the first row of its bigrams.
const UNIGRAM_BYTES: usize = 16;

pub(super) struct Trie {
    /// Where the sorted hashes of all words but the unknown one start.
    hashes: usize,
    last_word: Id,
    /// Where the unigrams start.
    unigrams: usize,
    /// Those of order 2 and up.
    orders: Vec<Rows>,
}

/// The n-grams of one order. Each row packs a word, its weights and a pointer into a few bits.
struct Rows {
    count: u64,
    first_bit: u64,
    row_bits: u64,
    word_bits: u32,
    weights: Weights,
    pointers: Pointers,
}

/// How a row holds its log probability and its back-off weight. The highest order has none of the
/// latter, and what stands in for it is never used.
#[derive(Clone, Copy)]
enum Weights {
    /// As floats, the first without its sign.
    Exact { backoff_bits: u32 },
    /// As codes, the back-off weight's first.
    Quantized { log10: Codebook, backoff: Codebook },
}

/// A list of floats, one for each code of so many `bits`.
#[derive(Clone, Copy, Default)]
struct Codebook {
    start: usize,
    bits: u32,
}

/// How rows point into the next order. Pointers only grow, so their high bits can be left out.
#[derive(Default)]
struct Pointers {
    /// How many of the low bits the row holds.
    bits: u32,
    /// The bytes that list, for each value of the high bits, the first row that has it or a higher.
    first_rows: Range<usize>,
}

const EXACT_LOG10_BITS: u32 = 31;

fn bits_to_hold(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

impl Trie {
    pub(super) fn read(
        cursor: &mut Cursor,
        counts: &[u64],
        packing: Packing,
    ) -> Result<Self, String> {
        let last_word = u64::from_le_bytes(cursor.take()?);
        if last_word > counts[0] {
            return Err("the file is damaged: its numbers of words disagree".into());
        }
        let hashes = cursor.pass(counts[0], 8)?;
        let all_weights = Weights::read_all(cursor, counts.len(), packing)?;
        let unigrams = cursor.pass(counts[0] + 2, UNIGRAM_BYTES)?;
        let word_bits = bits_to_hold(counts[0]);
        let mut orders = Vec::new();
        for (weights, at) in all_weights.into_iter().zip(1..) {
            let count = counts[at];
            let pointers = match counts.get(at + 1) {
                None => Pointers::default(),
                Some(&longer) if packing.compresses_pointers => {
                    Pointers::read_compressed(cursor, count, longer)?
                }
                Some(&longer) => Pointers { bits: bits_to_hold(longer), first_rows: 0..0 },
            };
            let row_bits = u64::from(word_bits + weights.bits() + pointers.bits);
            // One more row holds the last pointer, and eight spare bytes follow.
            let start = cursor.pass(((count + 1) * row_bits).div_ceil(8) + 8, 1)?;
            let first_bit = start as u64 * 8;
            orders.push(Rows { count, first_bit, row_bits, word_bits, weights, pointers });
        }
        Ok(Self { hashes, last_word: last_word as Id, unigrams, orders })
    }
}

impl Weights {
    /// Those of each order from 2 to `highest`.
    fn read_all(
        cursor: &mut Cursor,
        highest: usize,
        packing: Packing,
    ) -> Result<Vec<Self>, String> {
        const MOST_BITS: u8 = 25;
        if !packing.is_quantized {
            let exact = |order| Self::Exact { backoff_bits: if order < highest { 32 } else { 0 } };
            return Ok((2..=highest).map(exact).collect());
        }
        let [version, log10_bits, backoff_bits, ..] = cursor.take::<8>()?;
        check_version("quantization", version.into(), 2)?;
        let mut codebook = |bits: u8| match bits {
            1..=MOST_BITS => Ok(Codebook { start: cursor.pass(1 << bits, 4)?, bits: bits.into() }),
            _ => Err(format!("the file is damaged: no weight is quantized to {bits} bits")),
        };
        let quantized = |order| {
            let log10 = codebook(log10_bits)?;
            let backoff =
                if order < highest { codebook(backoff_bits)? } else { Codebook::default() };
            Ok(Self::Quantized { log10, backoff })
        };
        (2..=highest).map(quantized).collect()
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        match self {
            Self::Exact { backoff_bits } => EXACT_LOG10_BITS + backoff_bits,
            Self::Quantized { log10, backoff } => log10.bits + backoff.bits,
        }
    }

    /// The n-gram whose weights start at the file's bit `at`.
    #[inline(always)]
    fn decode(self, file: &[u8], at: u64, node: Node) -> Stored {
        match self {
            Self::Exact { backoff_bits } => {
                let log10 = bits_at(file, at, EXACT_LOG10_BITS) as u32 | SIGN;
                let backoff = bits_at(file, at + u64::from(EXACT_LOG10_BITS), backoff_bits) as u32;
                Stored { log10: f32::from_bits(log10), backoff: f32::from_bits(backoff), node }
            }
            Self::Quantized { log10, backoff } => Stored {
                log10: log10.decode(file, at + u64::from(backoff.bits)),
                backoff: backoff.decode(file, at),
                node,
            },
        }
    }
}

impl Codebook {
    #[inline(always)]
    fn decode(self, file: &[u8], at: u64) -> f32 {
        f32_at(file, self.start + 4 * bits_at(file, at, self.bits) as usize)
    }
}

impl Pointers {
    /// Those of `count` rows, into an order with `longer` rows.
    fn read_compressed(cursor: &mut Cursor, count: u64, longer: u64) -> Result<Self, String> {
        let opening = cursor.pass(1, 8)?;
        check_version("list of pointers", cursor.file[opening].into(), 0)?;
        // The file says only how many bits may be left out. It leaves out as many as make it smallest.
        let all_bits = bits_to_hold(longer);
        let most_left_out = all_bits.min(cursor.file[opening + 1].into());
        let added_bits = |&left_out: &u32| {
            let list = (longer >> (all_bits - left_out)) * 64;
            list as i64 - ((count + 1) * u64::from(left_out)) as i64
        };
        let bits = all_bits - (0..=most_left_out).min_by_key(added_bits).unwrap_or(0);
        let listed = (longer >> bits) + 1;
        // Seven spare bytes let the list start at a multiple of eight.
        let start = cursor.pass(listed * 8 + 7, 1)?.next_multiple_of(8);
        Ok(Self { bits, first_rows: start..start + listed as usize * 8 })
    }

    /// The high bits of the pointers of `row` and of the next row.
    #[inline(always)]
    fn high_bits(&self, file: &[u8], row: u64) -> [u64; 2] {
        if self.first_rows.is_empty() {
            return [0, 0];
        }
        // The first of the list is always 0.
        let first_rows = &file[self.first_rows.clone()].as_chunks::<8>().0[1..];
        let of = |row| first_rows.partition_point(|&first| u64::from_le_bytes(first) <= row);
        let own = of(row);
        let changes = first_rows.get(own).is_some_and(|&next| u64::from_le_bytes(next) == row + 1);
        [own, if changes { of(row + 1) } else { own }].map(|high| (high as u64) << self.bits)
    }
}

impl Rows {
    #[inline(always)]
    fn bit_of(&self, row: u64) -> u64 {
        self.first_bit + row * self.row_bits
    }

    /// The rows from `start` up to `end`, as far as there are any.
    #[inline(always)]
    fn node(&self, start: u64, end: u64) -> Node {
        Node { start, longer: end.min(self.count).saturating_sub(start) }
    }
}

impl Bracket {
    /// A search among `rows`, of which there is at least one, whose keys are at most `highest_key`.
    #[inline(always)]
    fn new(index: u32, key: u64, rows: Range<u64>, highest_key: u64) -> Self {
        let next = Hit { index, place: 0 };
        let Range { start: first_row, end: end_row } = rows;
        let mut bracket = Self { next, key, first_row, end_row, lowest_key: 0, highest_key };
        bracket.aim();
        bracket
    }

    /// Keys are spread evenly, as words are numbered by their hashes. So the best guess at a key's
    /// row is the one that lies as far between the rows as it does between the keys.
    #[inline(always)]
    fn aim(&mut self) {
        // Signed numbers convert in one instruction, and all here are below 2^63.
        let float = |number: u64| number as i64 as f32;
        let share = float(self.key - self.lowest_key) / float(self.highest_key - self.lowest_key);
        let rows = self.end_row - self.first_row;
        let offset = (share * float(rows)) as i64 as u64;
        self.next.place = self.first_row + offset.min(rows.saturating_sub(1));
    }

    /// Takes note that the row that was aimed at has the key `found`, which is `order` to ours.
    #[inline(always)]
    fn narrow(&mut self, found: u64, order: std::cmp::Ordering) -> Step {
        let tried = self.next;
        let is_below = order.is_lt();
        self.first_row = select_unpredictable(is_below, tried.place + 1, self.first_row);
        self.lowest_key = select_unpredictable(is_below, found, self.lowest_key);
        self.end_row = select_unpredictable(is_below, self.end_row, tried.place);
        self.highest_key = select_unpredictable(is_below, self.highest_key, found);
        self.aim();
        let goes_on = order.is_ne() & (self.first_row < self.end_row);
        Step { tried, is_hit: order.is_eq(), goes_on }
    }
}

impl Tables for Trie {
    fn find_words(&self, file: &[u8], hashes: &[u64], searches: &mut Searches, ids: &mut [Id]) {
        if self.last_word == 0 {
            return;
        }
        let Searches { brackets, hits, .. } = searches;
        let place_of = |row: u64| self.hashes + 8 * row as usize;
        // Half of a hash is enough to aim by.
        let half = |hash: u64| hash >> 1;
        brackets.clear();
        brackets.extend((0..).zip(hashes).map(|(index, &hash)| {
            let bracket = Bracket::new(index, half(hash), 0..self.last_word.into(), half(u64::MAX));
            prefetch_index(file, place_of(bracket.next.place));
            bracket
        }));
        search_in_rounds(brackets, hits, |bracket| {
            let found = u64_at(file, place_of(bracket.next.place));
            let step = bracket.narrow(half(found), found.cmp(&hashes[bracket.next.index as usize]));
            prefetch_index(file, place_of(bracket.next.place));
            step
        });
        for hit in hits {
            ids[hit.index as usize] = hit.place as Id + 1;
        }
    }

    #[inline(always)]
    fn unigram(&self, file: &[u8], word: Id) -> Stored {
        let at = self.unigrams + word.min(self.last_word) as usize * UNIGRAM_BYTES;
        let start = u64_at(file, at + 8);
        let end = u64_at(file, at + 8 + UNIGRAM_BYTES);
        let node = self.orders[0].node(start, end);
        Stored { log10: f32_at(file, at), backoff: f32_at(file, at + 4), node }
    }

    fn find_ngrams(&self, file: &[u8], order: u32, queries: &[Query], searches: &mut Searches) {
        let Searches { brackets, hits, .. } = searches;
        let rows = &self.orders[order as usize - 2];
        let prefetch = |row| prefetch_index(file, (rows.bit_of(row) / 8) as usize);
        brackets.clear();
        brackets.extend(queries.iter().map(|&Query { index, word, suffix }| {
            let among = suffix.start..suffix.start + suffix.longer;
            let bracket = Bracket::new(index, word.into(), among, self.last_word.into());
            prefetch(bracket.next.place);
            bracket
        }));
        search_in_rounds(brackets, hits, |bracket| {
            let found = bits_at(file, rows.bit_of(bracket.next.place), rows.word_bits);
            let step = bracket.narrow(found, found.cmp(&bracket.key));
            prefetch(bracket.next.place);
            step
        });
    }

    #[inline(always)]
    fn ngram(&self, file: &[u8], order: u32, row: u64) -> Stored {
        let rows = &self.orders[order as usize - 2];
        let weights = rows.bit_of(row) + u64::from(rows.word_bits);
        let node = self.orders.get(order as usize - 1).map_or(Node::default(), |longer| {
            let pointer = weights + u64::from(rows.weights.bits());
            let [start, end] = rows.pointers.high_bits(file, row);
            longer.node(
                start | bits_at(file, pointer, rows.pointers.bits),
                end | bits_at(file, pointer + rows.row_bits, rows.pointers.bits),
            )
        });
        rows.weights.decode(file, weights, node)
    }
}
