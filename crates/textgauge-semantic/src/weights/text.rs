//! One text as a sparse vector of weighted n-grams.

use textgauge_core::Pace;
use textgauge_text::{Id, Interner, Tokens, UNKNOWN, Vocabulary};

use super::index::Entry;
use super::{Term, Weights, key};
use crate::tokenize::Split;

/// The n-grams of one order in one text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Part {
    /// Their number, repeats included.
    pub(crate) len: usize,
    /// The sum of their squared weights.
    pub(crate) squares: f64,
    /// For a reference, the product with the same part of the hypothesis.
    pub(crate) dot: f64,
}

/// A distinct n-gram of the text.
#[derive(Clone, Copy, Default)]
pub(super) struct Ngram {
    count: u32,
    /// Where it last starts.
    start: u32,
    pub(super) idf: f64,
    pub(super) weight: f64,
}

#[derive(Default)]
pub(super) struct WeighedText {
    split: Split,
    /// The words of this segment that the index lacks. Their ids follow those of the index.
    other_words: Vocabulary,
    other_tokens: Tokens,
    other_ids: Vec<Id>,
    /// The id of each word.
    pub(super) words: Vec<Id>,
    /// Numbers the n-grams by order, and then as they first appear. The key of a word holds its id,
    /// and that of a longer n-gram the numbers of the two shorter ones inside it.
    numbers: Interner<u64>,
    /// By number.
    pub(super) ngrams: Vec<Ngram>,
    /// By order.
    pub(super) parts: Vec<Part>,
    /// For each position, the number of the n-gram that starts there, and what the index has for it.
    starting: Vec<Id>,
    shorter: Vec<Id>,
    entries: Vec<Entry>,
    pace: Pace,
}

impl WeighedText {
    /// From now on, words that the index lacks may get the ids of earlier ones.
    pub(super) fn start_segment(&mut self) {
        self.other_words.clear();
    }

    /// Replaces the text.
    pub(super) fn set(&mut self, weights: &Weights, text: &str) {
        self.read(weights, text);
        self.numbers.clear();
        self.ngrams.clear();
        self.ngrams.push(Ngram::default());
        self.parts.clear();
        for order in 1..=weights.max_order {
            self.pace.advance(self.words.len());
            self.lengthen(weights, order);
            let first = self.ngrams.len();
            self.ngrams.resize(self.numbers.len() + 1, Ngram::default());
            for (start, (&number, entry)) in (0..).zip(self.starting.iter().zip(&self.entries)) {
                let ngram = &mut self.ngrams[number as usize];
                ngram.count += 1;
                ngram.start = start;
                ngram.idf = weights.idf[entry.class as usize];
            }
            let mut squares = 0.0;
            for ngram in &mut self.ngrams[first..] {
                ngram.weight = weights.tf.of(ngram.count) * ngram.idf;
                squares += ngram.weight * ngram.weight;
            }
            self.parts.push(Part { len: self.starting.len(), squares, dot: 0.0 });
        }
    }

    /// The number of a word, or [`UNKNOWN`] if the text lacks it.
    #[inline(always)]
    pub(super) fn find_word(&self, word: Id) -> Id {
        self.numbers.find(key(UNKNOWN, word))
    }

    /// The same for the n-gram that starts with `prefix` and ends with `suffix`, each a word shorter.
    #[inline(always)]
    pub(super) fn find_longer(&self, prefix: Id, suffix: Id) -> Id {
        self.numbers.find(key(prefix, suffix))
    }

    /// The distinct n-grams, spelled out.
    pub(super) fn terms(&self) -> Vec<Term> {
        let mut ngrams = self.ngrams[1..].iter();
        let mut terms = Vec::with_capacity(ngrams.len());
        for (order, part) in (1..).zip(&self.parts) {
            let mut positions = part.len;
            while positions > 0
                && let Some(&Ngram { count, start, idf, weight }) = ngrams.next()
            {
                let (start, count) = (start as usize, count as usize);
                let words: Vec<_> =
                    (start..start + order).map(|at| self.split.tokens.get(at)).collect();
                terms.push(Term { term: words.join(" "), order, count, idf, weight });
                positions -= count;
            }
        }
        terms
    }

    fn read(&mut self, weights: &Weights, text: &str) {
        let tokens = weights.splitter.split(text, &mut self.split);
        let vocabulary = &weights.index.vocabulary;
        self.words.clear();
        vocabulary.find(tokens, &mut self.words);
        if !self.words.contains(&UNKNOWN) {
            return;
        }
        self.other_tokens.reset(tokens.text());
        let others = tokens.spans().zip(&self.words).filter(|&(_, &id)| id == UNKNOWN);
        others.for_each(|(span, _)| self.other_tokens.push(span));
        self.other_words.intern(&self.other_tokens, &mut self.other_ids);
        let others = self.words.iter_mut().filter(|id| **id == UNKNOWN);
        for (id, other) in others.zip(self.other_ids.drain(..)) {
            *id = vocabulary.id_limit() as Id + other;
        }
    }

    /// Moves `starting` and `entries` on to the n-grams of `order`, from those one shorter.
    fn lengthen(&mut self, weights: &Weights, order: usize) {
        let index = &*weights.index;
        std::mem::swap(&mut self.starting, &mut self.shorter);
        self.starting.clear();
        if order == 1 {
            let keys = self.words.iter().map(|&word| key(UNKNOWN, word));
            self.numbers.intern(keys, &mut self.starting);
            self.entries.clear();
            self.entries.extend(self.words.iter().map(|&word| index.word(word)));
            return;
        }
        let keys = self.shorter.windows(2).map(|pair| key(pair[0], pair[1]));
        self.numbers.intern(keys, &mut self.starting);
        let entries = &mut self.entries[..];
        for (at, &word) in self.words.iter().skip(order - 1).enumerate() {
            entries[at] = index.longer(entries[at], entries[at + 1], index.word(word));
        }
    }
}
