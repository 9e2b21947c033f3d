//! Clipped n-gram matches, the kernel of BLEU, chrF and ROUGE-N.

use fearless_simd::{Level, dispatch};
use textgauge_core::MAX_ORDER;
use textgauge_text::{Id, PositionMasks, Sequences, id_limit};

use crate::numbering::{NgramNumbers, zero};

/// How several references limit the matches of an n-gram.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Clip {
    /// By its largest count in any of them: one row of matches.
    ByAny,
    /// By each on its own: one row of matches per reference.
    ByEach,
}

impl Clip {
    #[inline]
    fn rows(self, texts: Texts) -> usize {
        if self == Self::ByAny { 1 } else { texts.references.iter().len() }
    }
}

/// One hypothesis and its references, as ids.
#[derive(Clone, Copy)]
pub(crate) struct Texts<'a> {
    pub(crate) hypothesis: &'a [Id],
    pub(crate) references: &'a Sequences,
    /// All ids are below this.
    pub(crate) id_limit: usize,
}

impl<'a> Texts<'a> {
    /// Texts whose ids come from no vocabulary.
    #[inline]
    pub(crate) fn of_characters(hypothesis: &'a [Id], references: &'a Sequences) -> Self {
        let id_limit = id_limit(hypothesis).max(id_limit(references.joined()));
        Self { hypothesis, references, id_limit }
    }
}

/// How many n-grams a text of `len` tokens has; `order` counts from 1.
#[inline]
pub(crate) fn ngram_count(len: usize, order: usize) -> u64 {
    (len + 1).saturating_sub(order) as u64
}

/// Counts matches, with buffers that it reuses.
#[derive(Default)]
pub(crate) struct NgramMatcher {
    masks: PositionMasks,
    long: LongMatcher,
    matches: Vec<u64>,
}

impl NgramMatcher {
    /// Rows of `orders` counts: how many of the hypothesis's n-grams match, for n from 1.
    pub(crate) fn count(&mut self, texts: Texts, orders: usize, clip: Clip) -> &[u64] {
        let Self { masks, long, matches } = self;
        zero(matches, clip.rows(texts) * orders);
        match texts.hypothesis.len().div_ceil(64) {
            _ if orders == 0 => {}
            0 => {}
            1 => count_by_masks::<1>(masks, texts, orders, clip, matches),
            2 => count_by_masks::<2>(masks, texts, orders, clip, matches),
            3 => count_by_masks::<3>(masks, texts, orders, clip, matches),
            4 => count_by_masks::<4>(masks, texts, orders, clip, matches),
            5..=6 => count_by_masks::<6>(masks, texts, orders, clip, matches),
            7..=8 => count_by_masks::<8>(masks, texts, orders, clip, matches),
            _ => long.find::<false>(texts, orders, clip, matches),
        }
        matches
    }

    /// Like [`count`](Self::count), but in place of each count one bit per token of the hypothesis,
    /// in whole words, that says whether a match ends there. Of equal n-grams the first ones match.
    pub(crate) fn places(&mut self, texts: Texts, orders: usize, clip: Clip) -> &[u64] {
        let (Self { masks, long, matches }, width) = (self, texts.hypothesis.len().div_ceil(64));
        zero(matches, clip.rows(texts) * orders * width);
        match (width, orders) {
            (0, _) => {}
            (1, ..=5) => claim_all::<1, 5, true>(masks, texts, 5, orders, clip, matches),
            (2, ..=5) => claim_all::<2, 5, true>(masks, texts, 5, orders, clip, matches),
            _ => long.find::<true>(texts, orders, clip, matches),
        }
        matches
    }
}

/// For a hypothesis of up to `64 * W` tokens. No n-gram is hashed.
///
/// The places where an n-gram ends in the hypothesis are those of its prefix, shifted by one and
/// ANDed with those of its last token. Each n-gram of a reference claims the lowest such place
/// that is still free, which clips it. Claims of several references combine by OR.
fn count_by_masks<const W: usize>(
    masks: &mut PositionMasks,
    texts: Texts,
    orders: usize,
    clip: Clip,
    matches: &mut [u64],
) {
    // With the number of orders known, the inner loop unrolls into registers.
    dispatch!(Level::new(), _simd => match orders {
        ..=2 => claim_all::<W, 2, false>(masks, texts, 2, orders, clip, matches),
        3..=4 if W <= 2 => claim_all::<W, 4, false>(masks, texts, 4, orders, clip, matches),
        3..=6 => claim_all::<W, 6, false>(masks, texts, 6, orders, clip, matches),
        _ => claim_all::<W, MAX_ORDER, false>(masks, texts, orders, orders, clip, matches),
    });
}

/// Tracks `tracked` orders, at most `N`, and reports the first `orders` of them: their `PLACES`, or
/// else their counts.
#[inline(always)]
fn claim_all<const W: usize, const N: usize, const PLACES: bool>(
    masks: &mut PositionMasks,
    texts: Texts,
    tracked: usize,
    orders: usize,
    clip: Clip,
    matches: &mut [u64],
) {
    masks.with::<W, _>(
        texts.hypothesis,
        texts.id_limit,
        #[inline(always)]
        |places| {
            let mut free_of_all = [[u64::MAX; W]; N];
            for (index, reference) in texts.references.iter().enumerate() {
                let mut free = [[u64::MAX; W]; N];
                let mut extensible = [[0; W]; N];
                for &id in reference {
                    let token = places[id as usize];
                    let mut ends = token;
                    for order in 0..tracked {
                        claim_lowest(&mut free[order], ends);
                        let longer = and(extensible[order], token);
                        extensible[order] = shift_up(ends);
                        ends = longer;
                    }
                }
                let row = if clip == Clip::ByAny { 0 } else { index };
                if PLACES {
                    let places = &mut matches[row * orders * W..][..orders * W];
                    for (places, free) in places.iter_mut().zip(free.as_flattened()) {
                        *places |= !free;
                    }
                    continue;
                }
                for (order, count) in matches[row * orders..][..orders].iter_mut().enumerate() {
                    if clip == Clip::ByAny {
                        free_of_all[order] = and(free_of_all[order], free[order]);
                        free[order] = free_of_all[order];
                    }
                    *count = free[order].iter().map(|word| u64::from(word.count_zeros())).sum();
                }
            }
        },
    );
}

#[inline(always)]
fn and<const W: usize>(mut left: [u64; W], right: [u64; W]) -> [u64; W] {
    for word in 0..W {
        left[word] &= right[word];
    }
    left
}

#[inline(always)]
fn shift_up<const W: usize>(mut mask: [u64; W]) -> [u64; W] {
    let mut carry = 0;
    for word in &mut mask {
        (*word, carry) = (*word << 1 | carry, *word >> 63);
    }
    mask
}

/// Clears from `free` the lowest bit that it shares with `wanted`.
#[inline(always)]
fn claim_lowest<const W: usize>(free: &mut [u64; W], wanted: [u64; W]) {
    let mut borrow = true;
    for word in 0..W {
        let available = free[word] & wanted[word];
        let below;
        (below, borrow) = available.overflowing_sub(u64::from(borrow));
        free[word] ^= available & !below;
    }
}

/// For long hypotheses, where masks would cost quadratic time.
#[derive(Default)]
struct LongMatcher {
    numbers: NgramNumbers,
    /// By n-gram number.
    uses: Vec<Uses>,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    in_hypothesis: u32,
    in_reference: u32,
    matched: u32,
}

impl LongMatcher {
    fn find<const PLACES: bool>(
        &mut self,
        texts: Texts,
        orders: usize,
        clip: Clip,
        matches: &mut [u64],
    ) {
        let Self { numbers, uses } = self;
        let all = std::iter::once(texts.hypothesis).chain(texts.references.iter());
        numbers.for_each_order(all, 1, texts.id_limit, orders, |order, grams, limit| {
            zero(uses, limit);
            let mut grams = grams.iter();
            let hypothesis = grams.next().unwrap_or_default();
            for &gram in hypothesis {
                uses[gram as usize].in_hypothesis += 1;
            }
            for (index, reference) in grams.enumerate() {
                let row = if clip == Clip::ByAny { 0 } else { index };
                let (entry, count) = (row * orders + order, new_matches(uses, reference));
                if PLACES {
                    let width = texts.hypothesis.len().div_ceil(64);
                    mark(uses, hypothesis, order, &mut matches[entry * width..]);
                } else {
                    matches[entry] += count;
                }
                if clip == Clip::ByEach {
                    reference.iter().for_each(|&gram| uses[gram as usize].matched = 0);
                }
            }
        });
    }
}

fn new_matches(uses: &mut [Uses], reference: &[Id]) -> u64 {
    let mut matches = 0;
    for &gram in reference {
        let uses = &mut uses[gram as usize];
        uses.in_reference += 1;
        let is_new = (uses.in_reference <= uses.in_hypothesis) & (uses.in_reference > uses.matched);
        uses.matched += u32::from(is_new);
        matches += u64::from(is_new);
    }
    reference.iter().for_each(|&gram| uses[gram as usize].in_reference = 0);
    matches
}

/// Sets the bit at the end of as many copies of each n-gram as have matched.
fn mark(uses: &mut [Uses], hypothesis: &[Id], order: usize, places: &mut [u64]) {
    for (&gram, end) in hypothesis.iter().zip(order..) {
        let Uses { in_reference: seen, matched, .. } = &mut uses[gram as usize];
        places[end / 64] |= u64::from(seen < matched) << (end % 64);
        *seen += 1;
    }
    hypothesis.iter().for_each(|&gram| uses[gram as usize].in_reference = 0);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::naive;

    const EDGES: &[usize] = &[64, 128, 192, 256, 384, 512, 600];

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn matches_equal_those_of_hash_maps(
            hypothesis in crate::ids_around(EDGES),
            lists in prop::collection::vec(crate::ids_around(EDGES), 1..4),
            orders in 1..9usize,
            id_limit in prop_oneof![Just(8), Just(50_000)],
        ) {
            let mut references = Sequences::default();
            lists.iter().for_each(|list| references.push(|ids| ids.extend(list)));
            let texts = Texts { hypothesis: &hypothesis, references: &references, id_limit };
            let mut matcher = NgramMatcher::default();
            prop_assert_eq!(matcher.count(texts, orders, Clip::ByAny), naive::matches(&hypothesis, &lists, orders));
            let each: Vec<_> = lists.chunks(1).flat_map(|one| naive::matches(&hypothesis, one, orders)).collect();
            prop_assert_eq!(matcher.count(texts, orders, Clip::ByEach), &each);

            // The n-grams that end at the marked places are those that match.
            let width = hypothesis.len().div_ceil(64).max(1);
            for (entry, places) in matcher.places(texts, orders, Clip::ByEach).chunks(width).enumerate() {
                let (order, reference) = (entry % orders, &lists[entry / orders]);
                let mut unused = naive::counts(reference, order + 1);
                for (gram, end) in hypothesis.windows(order + 1).zip(order..) {
                    let left = unused.entry(gram).or_default();
                    prop_assert_eq!(places[end / 64] >> (end % 64) & 1 == 1, *left > 0);
                    *left = left.saturating_sub(1);
                }
            }
        }
    }
}
