//! Counts the n-grams of each order from those of the order below.

use textgauge_core::{Pace, paced};

use super::corpus::{END, START};
use crate::index::{BATCH, Id, Index, Keyed, NONE};
use crate::listed::ngram_key;

/// An n-gram of the training text.
#[derive(Clone, Copy)]
pub(super) struct Counted {
    /// Its id without the last word, in the order below.
    pub(super) context: Id,
    pub(super) word: Id,
    pub(super) count: u32,
    /// Its id without the first word, in the order below.
    pub(super) suffix: Id,
}

impl Keyed for Counted {
    type Key = u64;

    #[inline(always)]
    fn key(&self) -> u64 {
        ngram_key(self.context, self.word)
    }
}

/// The n-grams of one order.
pub(super) struct Counts {
    pub(super) ngrams: Vec<Counted>,
    /// The one that lmplz meets last, or [`NONE`]. It has a part in the discounts.
    pub(super) sorted_last: Id,
}

pub(super) struct Counter {
    tokens: Vec<Id>,
    /// The n-gram of the latest order that ends at each token, or [`NONE`] if none fits there.
    ids: Vec<Id>,
    /// Where the n-gram ends that sorts last when word ids are compared from the right.
    sorted_last: usize,
}

impl Counter {
    pub(super) fn unigrams(tokens: Vec<Id>, words: usize, order: usize) -> (Self, Counts) {
        let unseen = |word| Counted { context: 0, word, count: 0, suffix: 0 };
        let mut ngrams: Vec<_> = (0..words as Id).map(unseen).collect();
        for &word in paced(tokens.iter()).filter(|&&word| word != NONE) {
            ngrams[word as usize].count += 1;
        }

        let newest = words as Id - 1;
        let backwards =
            |&end: &usize| tokens[..=end].iter().rev().take(order).scan(false, until_start);
        let ends = paced(0..tokens.len()).filter(|&end| tokens[end] == newest);
        let sorted_last = ends.max_by(|a, b| backwards(a).cmp(backwards(b))).unwrap_or(0);
        (Self { ids: tokens.clone(), tokens, sorted_last }, Counts { ngrams, sorted_last: newest })
    }

    /// Counts the n-grams that are one word longer than those of `shorter`.
    pub(super) fn extend(&mut self, shorter: &Counts) -> Counts {
        let mut pace = Pace::default();
        let mut table = Table::new(&shorter.ngrams, self.tokens.len());
        let (mut context, mut previous) = (NONE, END);
        let batches = self.tokens.chunks(BATCH).zip(self.ids.chunks_mut(BATCH));
        for (tokens, ids) in batches {
            pace.advance(BATCH);
            let mut ngrams = [Counted { context: 0, word: 0, count: 1, suffix: 0 }; BATCH];
            for ((ngram, &word), &suffix) in ngrams.iter_mut().zip(tokens).zip(&*ids) {
                let fits = (suffix != NONE) & !((previous == END) & (word == START));
                *ngram =
                    Counted { context: if fits { context } else { NONE }, word, suffix, ..*ngram };
                (context, previous) = (suffix, word);
            }
            table.count(&ngrams[..ids.len()], ids);
        }
        let mut ngrams = table.ngrams;
        ngrams.shrink_to_fit();
        Counts { ngrams, sorted_last: self.ids[self.sorted_last] }
    }
}

/// Passes words on up to and including the first `<s>`.
fn until_start(passed: &mut bool, &word: &Id) -> Option<Id> {
    (!std::mem::replace(passed, word == START)).then_some(word)
}

/// The n-grams of one order, while they are counted.
struct Table {
    ngrams: Vec<Counted>,
    /// Only n-grams that can occur twice, which in higher orders are few.
    index: Index,
    /// A bit for each n-gram of the order below that occurs more than once.
    repeated: Vec<u64>,
    tokens: usize,
    found: Vec<Id>,
}

impl Table {
    fn new(shorter: &[Counted], tokens: usize) -> Self {
        let bits = |group: &[Counted]| {
            group.iter().rev().fold(0, |bits, ngram| bits << 1 | u64::from(ngram.count > 1))
        };
        Self {
            ngrams: Vec::new(),
            index: Index::new(shorter.len().min(tokens / 4), tokens),
            repeated: shorter.chunks(64).map(bits).collect(),
            tokens,
            found: Vec::new(),
        }
    }

    /// An n-gram occurs no more often than its context or its suffix.
    #[inline(always)]
    fn can_repeat(&self, ngram: &Counted) -> bool {
        let bit = |id: Id| self.repeated.get(id as usize / 64).map_or(0, |bits| bits >> (id % 64));
        bit(ngram.context) & bit(ngram.suffix) & 1 == 1
    }

    /// Counts each of `ngrams` that has a context, and gives the ids of all.
    fn count(&mut self, ngrams: &[Counted], ids: &mut [Id]) {
        let (mut keys, mut places, mut len) = ([0; BATCH], [0; BATCH], 0);
        let mut indexed = [false; BATCH];
        for (place, ngram) in ngrams.iter().enumerate() {
            (keys[len], places[len]) = (ngram.key(), place);
            indexed[place] = self.can_repeat(ngram);
            len += usize::from(indexed[place]);
        }
        if self.index.len() + len > self.index.room() {
            self.grow();
        }
        self.found.clear();
        self.index.find_all(&self.ngrams, &keys[..len], &mut self.found);
        ids.fill(NONE);
        for (&place, &id) in places.iter().zip(&self.found) {
            ids[place] = id;
        }
        for ((ngram, id), indexed) in ngrams.iter().zip(ids).zip(indexed) {
            if *id == NONE {
                if ngram.context == NONE {
                    continue;
                }
                let next = self.ngrams.len() as Id;
                *id = next;
                if indexed {
                    *id = self.index.find_or_insert(&self.ngrams, ngram.key(), next);
                }
                if *id == next {
                    self.ngrams.push(*ngram);
                    continue;
                }
            }
            self.ngrams[*id as usize].count += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let room = (self.index.len() * 3).min(self.tokens) + BATCH;
        self.index = Index::new(0, 0);
        let mut index = Index::new(room, self.tokens);
        let ids =
            (0..self.ngrams.len() as Id).filter(|&id| self.can_repeat(&self.ngrams[id as usize]));
        index.extend(&self.ngrams, ids).expect("no n-gram is listed twice");
        self.index = index;
    }
}
