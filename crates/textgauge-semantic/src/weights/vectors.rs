//! The products of a hypothesis's vector with those of a segment's references.

use std::hint::select_unpredictable;

use textgauge_text::{Id, UNKNOWN};

use super::text::{Part, WeighedText};
use super::{Term, Weights};
use crate::tokenize::Doubts;

/// A place in the references that has an n-gram of the hypothesis.
#[derive(Clone, Copy, Default)]
struct Match {
    position: u32,
    /// The n-gram's number in the hypothesis.
    ngram: Id,
    /// Which of the references' parts it lies in.
    part: u32,
    /// For the first match of an n-gram in a reference, how many it has there; else 0.
    count: u32,
}

/// A segment's references, and the hypothesis last measured against them.
#[derive(Default)]
pub struct Vectors {
    text: WeighedText,
    /// For each reference [`UNKNOWN`], and then the ids of its words.
    words: Vec<Id>,
    /// By reference, and then by order.
    parts: Vec<Part>,
    orders: usize,
    /// By order, and then by position. Only a first stretch is in use.
    matches: Vec<Match>,
    /// By an n-gram's number, its first match in the last reference that had one.
    firsts: Vec<u32>,
    pub(crate) doubts: Doubts,
}

impl Vectors {
    /// Starts a segment.
    pub(crate) fn set_references(&mut self, weights: &Weights, references: &[&str]) {
        self.text.start_segment();
        self.words.clear();
        self.parts.clear();
        self.orders = weights.max_order;
        if let Some(known) = weights.known.as_ref().and_then(|known| known.find(references)) {
            self.words.extend_from_slice(known.ids);
            for (bounds, squares) in known.starts.windows(2).zip(known.squares.chunks(self.orders))
            {
                let positions = (bounds[1] - bounds[0]) as usize;
                self.parts.extend(squares.iter().enumerate().map(|(shorter, &squares)| Part {
                    len: positions.saturating_sub(shorter + 1),
                    squares,
                    dot: 0.0,
                }));
            }
        } else {
            for reference in references {
                self.text.set(weights, reference);
                self.words.push(UNKNOWN);
                self.words.extend_from_slice(&self.text.words);
                self.parts.extend_from_slice(&self.text.parts);
            }
        }
        self.doubts = Doubts::of(weights.splitter, references, self.words.len() > references.len());
    }

    /// Takes a hypothesis, and sets the `dot` of each part of the references: the sum of `product`
    /// over the shared n-grams. That takes a weight in the hypothesis and one in the reference, and
    /// gives 0 if the second is 0.
    #[inline]
    pub(crate) fn set_hypothesis(
        &mut self,
        weights: &Weights,
        text: &str,
        product: impl Fn(f64, f64) -> f64,
    ) {
        self.text.set(weights, text);
        let len = self.find_matches();
        self.count_matches(len);
        self.parts.iter_mut().for_each(|part| part.dot = 0.0);
        for found in &self.matches[..len] {
            let ngram = &self.text.ngrams[found.ngram as usize];
            let weight = weights.tf.of(found.count) * ngram.idf;
            self.parts[found.part as usize].dot += product(ngram.weight, weight);
        }
    }

    /// Lists the matches, and says how many they are. An n-gram can match only where the two
    /// shorter ones inside it do. Each is written before it is known to be one, to spare a branch.
    fn find_matches(&mut self) -> usize {
        let Self { text, words, matches, .. } = self;
        matches.resize(matches.len().max(words.len()), Match::default());
        let mut len = 0;
        let mut part = 0;
        let list = &mut matches[..];
        for (position, &word) in (0..).zip(words.iter().skip(1)) {
            part += self.orders as u32 * u32::from(word == UNKNOWN);
            let ngram = text.find_word(word);
            list[len] = Match { position, ngram, part, count: 0 };
            len += usize::from(ngram != UNKNOWN);
        }
        let mut start = 0;
        for _ in 1..self.orders {
            let end = len;
            matches.resize(matches.len().max(end + (end - start)), Match::default());
            let (earlier, list) = matches.split_at_mut(end);
            for pair in earlier[start..].windows(2) {
                let ngram = text.find_longer(pair[0].ngram, pair[1].ngram);
                list[len - end] = Match { ngram, part: pair[0].part + 1, ..pair[0] };
                len += usize::from((ngram != UNKNOWN) & (pair[0].position + 1 == pair[1].position));
            }
            start = end;
        }
        len
    }

    fn count_matches(&mut self, len: usize) {
        let matches = &mut self.matches[..len];
        self.firsts.clear();
        self.firsts.resize(self.text.ngrams.len(), 0);
        for at in 0..len {
            let Match { ngram, part, .. } = matches[at];
            let first = &mut self.firsts[ngram as usize];
            let earlier = &matches[*first as usize];
            let is_repeat = (earlier.ngram == ngram) & (earlier.part == part);
            *first = select_unpredictable(is_repeat, *first, at as u32);
            matches[*first as usize].count += 1;
        }
    }

    /// The parts of each reference, by order.
    pub(crate) fn references(&self) -> impl ExactSizeIterator<Item = &[Part]> + Clone {
        self.parts.chunks_exact(self.orders)
    }

    pub(crate) fn hypothesis(&self) -> &[Part] {
        &self.text.parts
    }

    /// Whether the references have n-grams from `min_order` on, but none with any weight.
    pub(crate) fn is_weightless(&self, min_order: usize) -> bool {
        let mut parts = self.references().flat_map(|parts| &parts[min_order - 1..]);
        parts.clone().all(|part| part.squares == 0.0) && parts.any(|part| part.len > 0)
    }

    /// The distinct n-grams of a text, spelled out. It ends the segment.
    pub(crate) fn terms(&mut self, weights: &Weights, text: &str) -> Vec<Term> {
        self.text.start_segment();
        self.text.set(weights, text);
        self.text.terms()
    }
}
