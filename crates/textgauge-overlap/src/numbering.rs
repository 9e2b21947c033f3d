//! Numbers n-grams order by order, in time linear in the text.

use textgauge_core::Pace;
use textgauge_text::{Id, Interner, Sequences};

/// Gives equal n-grams, and only them, equal numbers: each is numbered from the pair of its
/// prefix's number and its last token. Its buffers are reused.
#[derive(Default)]
pub(crate) struct NgramNumbers {
    numbers: Interner<u64>,
    /// The n-grams of each text, for this order and the last.
    grams: Sequences,
    prefixes: Sequences,
}

impl NgramNumbers {
    /// Calls `visit` for each of `orders` orders, from 0, with the numbers of each text's n-grams
    /// and a limit that they are all below. An n-gram that is in none of the first `known` texts
    /// may be `UNKNOWN`.
    #[inline]
    pub(crate) fn for_each_order<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a [Id]> + Clone,
        known: usize,
        id_limit: usize,
        orders: usize,
        mut visit: impl FnMut(usize, &Sequences, usize),
    ) {
        let Self { numbers, grams, prefixes } = self;
        let mut pace = Pace::default();
        for order in 0..orders {
            std::mem::swap(grams, prefixes);
            grams.clear();
            if order == 0 {
                texts.clone().for_each(|ids| grams.push(|grams| grams.extend(ids)));
                // Ids from a far larger vocabulary are numbered anew, to keep callers' tables small.
                if id_limit <= 16 * grams.joined().len() {
                    visit(order, grams, id_limit);
                    continue;
                }
                std::mem::swap(grams, prefixes);
                grams.clear();
            }
            numbers.clear();
            for (index, (prefixes, ids)) in prefixes.iter().zip(texts.clone()).enumerate() {
                pace.advance(ids.len());
                let pairs = prefixes.iter().zip(ids.get(order..).unwrap_or_default());
                let pairs = pairs.map(|(&prefix, &last)| pair_key(prefix, last));
                grams.push(|grams| {
                    if index < known {
                        numbers.intern(pairs, grams);
                    } else {
                        numbers.look_up(pairs, grams);
                    }
                });
            }
            visit(order, grams, numbers.len() + 1);
        }
    }
}

/// What identifies an n-gram: the number of all its tokens but the last, and that token.
#[inline(always)]
pub(crate) fn pair_key(prefix: Id, last: Id) -> u64 {
    u64::from(prefix) << 32 | u64::from(last)
}

/// Makes `table` hold `len` zeros.
#[inline]
pub(crate) fn zero<T: Clone + Default>(table: &mut Vec<T>, len: usize) {
    table.clear();
    table.resize(len, T::default());
}
