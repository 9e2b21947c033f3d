//! ROUGE-N over sets of n-grams, as in rouge-chinese.

use crate::ngrams::Texts;
use crate::numbering::{NgramNumbers, zero};

/// Counts distinct n-grams, with buffers that it reuses.
#[derive(Default)]
pub(in crate::rouge) struct NgramSets {
    numbers: NgramNumbers,
    /// By n-gram number: whether the hypothesis has it, and the last text that had it, from 1.
    seen: Vec<(bool, usize)>,
    /// For each order and text: its distinct n-grams, and how many of them the hypothesis has.
    counts: Vec<(u64, u64)>,
    texts: usize,
}

impl NgramSets {
    /// Counts the n-grams of `texts`, whose hypothesis must have an id for every word.
    pub(in crate::rouge) fn count(&mut self, texts: Texts, orders: usize) {
        let Self { numbers, seen, counts, .. } = self;
        counts.clear();
        let all = std::iter::once(texts.hypothesis).chain(texts.references.iter());
        numbers.for_each_order(all, usize::MAX, texts.id_limit, orders, |_, grams, limit| {
            zero(seen, limit);
            for (grams, text) in grams.iter().zip(1..) {
                let (mut distinct, mut shared) = (0, 0);
                for &gram in grams {
                    let (in_hypothesis, last) = &mut seen[gram as usize];
                    let is_new = std::mem::replace(last, text) != text;
                    *in_hypothesis |= text == 1;
                    distinct += u64::from(is_new);
                    shared += u64::from(is_new & *in_hypothesis);
                }
                counts.push((distinct, shared));
            }
        });
        self.texts = 1 + texts.references.iter().len();
    }

    /// For an `order` from 1: the size of the intersection, and of the hypothesis's and that
    /// reference's sets.
    pub(in crate::rouge) fn overlap(&self, order: usize, reference: usize) -> (u64, [u64; 2]) {
        let row = &self.counts[(order - 1) * self.texts..];
        let (distinct, shared) = row[1 + reference];
        (shared, [row[0].0, distinct])
    }
}
