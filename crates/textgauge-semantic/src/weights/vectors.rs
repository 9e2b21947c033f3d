//! A segment's texts as sparse vectors of weighted n-grams.

use std::ops::Range;

use textgauge_text::{Id, Interner, UNKNOWN};

use super::index::Entry;
use super::{Term, Weights, key};
use crate::tokenize::{Doubts, Split};
use crate::words::Words;

/// The n-grams of one order in one text.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    span: Range<usize>,
    /// The sum of their squared weights.
    pub(crate) squares: f64,
}

impl Part {
    /// The number of n-grams, repeats included.
    pub(crate) fn len(&self) -> usize {
        self.span.len()
    }
}

/// A segment's references, and the hypothesis last measured against them.
///
/// A text has one [`Part`] per order, with an id and a weight for each position. An n-gram's whole
/// weight stands at its first position and 0 at the others, which spares a list of distinct ones.
#[derive(Default)]
pub struct Vectors {
    split: Split,
    words: Words,
    /// What the index has for each word, by id from 1.
    word_entries: Vec<Entry>,
    /// Ids for this segment's n-grams, of all orders.
    ngrams: Interner<u64>,
    ids: Vec<Id>,
    weights: Vec<f64>,
    parts: Vec<Part>,
    orders: usize,
    reference_parts: usize,
    /// By n-gram id: all zeros between uses.
    counts: Vec<u32>,
    /// By n-gram id: its weight in the hypothesis.
    hypothesis_weights: Vec<f64>,
    /// For each position of the text in hand: its word, and the n-gram that starts there.
    text: Vec<Id>,
    starting: Vec<Id>,
    prefixes: Vec<Id>,
    entries: Vec<Entry>,
    pub(crate) doubts: Doubts,
}

impl Vectors {
    /// Starts a segment. `tf` weighs an n-gram's count, and gives 0 for 0.
    #[inline]
    pub(crate) fn set_references(
        &mut self,
        weights: &Weights,
        references: &[&str],
        tf: impl Fn(u32) -> f64 + Copy,
    ) {
        if self.words.renew(weights.owner) {
            self.word_entries.clear();
        }
        self.drop_hypothesis();
        self.parts.clear();
        self.ids.clear();
        self.weights.clear();
        self.ngrams.clear();
        self.orders = weights.max_order;
        references.iter().for_each(|text| self.push(weights, text, tf, |_, _, _, _| {}));
        self.reference_parts = self.parts.len();
        self.doubts = Doubts::of(weights.splitter, references, !self.ids.is_empty());
    }

    #[inline]
    pub(crate) fn set_hypothesis(
        &mut self,
        weights: &Weights,
        text: &str,
        tf: impl Fn(u32) -> f64,
    ) {
        self.drop_hypothesis();
        let start = self.ids.len();
        self.push(weights, text, tf, |_, _, _, _| {});
        for (&id, weight) in self.ids[start..].iter().zip(&self.weights[start..]) {
            self.hypothesis_weights[id as usize] += weight;
        }
    }

    fn drop_hypothesis(&mut self) {
        self.parts.truncate(self.reference_parts);
        let end = self.parts.last().map_or(0, |part| part.span.end);
        self.ids.drain(end..).for_each(|id| self.hypothesis_weights[id as usize] = 0.0);
        self.weights.truncate(end);
    }

    /// The parts of each reference, by order.
    pub(crate) fn references(&self) -> impl ExactSizeIterator<Item = &[Part]> + Clone {
        self.parts[..self.reference_parts].chunks_exact(self.orders)
    }

    pub(crate) fn hypothesis(&self) -> &[Part] {
        &self.parts[self.reference_parts..]
    }

    /// Whether the references have n-grams from `min_order` on, but none with any weight.
    pub(crate) fn is_weightless(&self, min_order: usize) -> bool {
        let mut parts = self.references().flat_map(|parts| &parts[min_order - 1..]);
        parts.clone().all(|part| part.squares == 0.0) && parts.any(|part| part.len() > 0)
    }

    /// The sum of `product` over the n-grams of a reference's `part`. It takes an n-gram's weight in
    /// the hypothesis and in the reference, and gives 0 if the second is 0.
    #[inline]
    pub(crate) fn dot(&self, part: &Part, product: impl Fn(f64, f64) -> f64) -> f64 {
        let terms = self.ids[part.span.clone()].iter().zip(&self.weights[part.span.clone()]);
        let product = |(&id, &weight)| product(self.hypothesis_weights[id as usize], weight);
        terms.map(product).fold(0.0, |sum, term| sum + term)
    }

    /// The distinct n-grams of a text, spelled out.
    pub(crate) fn terms(
        &mut self,
        weights: &Weights,
        text: &str,
        tf: impl Fn(u32) -> f64,
    ) -> Vec<Term> {
        self.set_references(weights, &[], &tf);
        let mut found = Vec::new();
        self.push(weights, text, &tf, |order, start, count, idf| {
            found.extend((count > 0).then_some((order, start, count, idf)));
        });
        let spell = |(order, start, count, idf): (usize, usize, u32, f64)| {
            let words: Vec<_> =
                (start..start + order).map(|at| self.split.tokens.get(at)).collect();
            Term {
                term: words.join(" "),
                order,
                count: count as usize,
                idf,
                weight: tf(count) * idf,
            }
        };
        found.into_iter().map(spell).collect()
    }

    /// Adds a text. `observe` sees the order, position, count and idf of each n-gram.
    #[inline]
    fn push(
        &mut self,
        weights: &Weights,
        text: &str,
        tf: impl Fn(u32) -> f64,
        mut observe: impl FnMut(usize, usize, u32, f64),
    ) {
        self.read(weights, text);
        for order in 1..=weights.max_order {
            self.lengthen(weights, order);
            let (counts, mut squares) = (&mut self.counts[..], 0.0);
            self.starting.iter().for_each(|&id| counts[id as usize] += 1);
            let start = self.ids.len();
            self.ids.extend_from_slice(&self.starting);
            let ngrams = self.starting.iter().zip(&self.entries).enumerate();
            self.weights.extend(ngrams.map(|(at, (&id, entry))| {
                let count = std::mem::take(&mut counts[id as usize]);
                let idf = weights.idf[entry.class as usize];
                observe(order, at, count, idf);
                let weight = tf(count) * idf;
                squares += weight * weight;
                weight
            }));
            self.parts.push(Part { span: start..self.ids.len(), squares });
        }
    }

    fn read(&mut self, weights: &Weights, text: &str) {
        let tokens = weights.splitter.split(text, &mut self.split);
        self.text.clear();
        let meet = |word: &str| self.word_entries.push(weights.index.word(word));
        self.words.intern(tokens, &mut self.text, meet);
    }

    /// Moves `starting` and `entries` on to the n-grams of `order`, from those one shorter.
    fn lengthen(&mut self, weights: &Weights, order: usize) {
        let last_words = self.text.get(order - 1..).unwrap_or_default();
        let entry = |&word: &Id| self.word_entries[word as usize - 1];
        std::mem::swap(&mut self.starting, &mut self.prefixes);
        self.starting.clear();
        if order == 1 {
            self.ngrams
                .intern(last_words.iter().map(|&word| key(UNKNOWN, word)), &mut self.starting);
            self.entries.clear();
            self.entries.extend(last_words.iter().map(entry));
        } else {
            let keys =
                self.prefixes.iter().zip(last_words).map(|(&prefix, &word)| key(prefix, word));
            self.ngrams.intern(keys, &mut self.starting);
            let entries = &mut self.entries[..];
            for (at, word) in last_words.iter().enumerate() {
                entries[at] = weights.index.longer(entries[at], entries[at + 1], entry(word));
            }
        }
        if self.counts.len() <= self.ngrams.len() {
            self.counts.resize(2 * self.ngrams.len() + 1, 0);
            self.hypothesis_weights.resize(self.counts.len(), 0.0);
        }
    }
}
