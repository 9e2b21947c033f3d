//! The information of any n-gram.

use std::collections::HashMap;
use std::f64::consts::LN_2;

use foldhash::fast::RandomState;
use textgauge_core::paced;
use textgauge_text::{Id, UNKNOWN, Vocabulary};

use super::count::Frequencies;
use crate::numbering::pair_key;

/// One n-gram.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gram {
    /// `UNKNOWN` unless it repeats.
    pub(super) id: Id,
    /// Its information.
    pub(super) bits: f64,
}

/// Frequencies, ready for look-up. An n-gram that they lack is taken to occur once.
#[derive(Debug)]
pub(super) struct Index {
    /// The ids of the words. Each thread takes a copy, to which it adds any others.
    pub(super) vocabulary: Vocabulary,
    words: Vec<Gram>,
    /// By the id of its prefix, the information of an n-gram that does not repeat.
    bits_if_rare: Vec<f64>,
    ngrams: HashMap<u64, Gram, RandomState>,
}

/// In NLTK's arithmetic, since ties between references depend on it.
fn information(prefix_count: f64, count: u32) -> f64 {
    (prefix_count / f64::from(count)).ln() / LN_2
}

impl Index {
    pub(super) fn new(frequencies: &Frequencies, vocabulary: Vocabulary) -> Self {
        let Frequencies { words, ngrams } = frequencies;
        let total = words.iter().map(|&count| f64::from(count)).sum::<f64>().max(1.0);
        let rare = Gram { id: UNKNOWN, bits: information(total, 1) };
        let word = |(&count, id): (&u32, Id)| match count {
            0 | 1 => rare,
            _ => Gram { id, bits: information(total, count) },
        };
        let counts: Vec<_> =
            [1].iter().chain(words).copied().chain(ngrams.iter().map(|n| n.2)).collect();
        let ngram = |(&(prefix, last, count), id): (&(Id, Id, u32), Id)| {
            let prefix_count = counts.get(prefix as usize).copied().unwrap_or(count);
            (pair_key(prefix, last), Gram { id, bits: information(prefix_count.into(), count) })
        };
        let if_rare = |&count: &u32| if count > 1 { information(count.into(), 1) } else { 0.0 };
        Self {
            vocabulary,
            words: [rare].into_iter().chain(words.iter().zip(1..).map(word)).collect(),
            bits_if_rare: counts.iter().map(if_rare).collect(),
            ngrams: paced(ngrams.iter()).zip(words.len() as Id + 1..).map(ngram).collect(),
        }
    }

    #[inline]
    pub(super) fn word(&self, word: Id) -> Gram {
        *self.words.get(word as usize).unwrap_or(&self.words[UNKNOWN as usize])
    }

    #[inline]
    pub(super) fn extend(&self, prefix: Gram, word: Id) -> Gram {
        let rare = Gram { id: UNKNOWN, bits: self.bits_if_rare[prefix.id as usize] };
        *self.ngrams.get(&pair_key(prefix.id, word)).unwrap_or(&rare)
    }
}
