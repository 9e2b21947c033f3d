//! What a fit learns of the references on the way, so that scoring need not read them again.
//!
//! A cosine takes only two things from a reference: the n-grams that it shares with the hypothesis,
//! which its words show, and the sum of all its squared weights.

use std::ops::Range;

use foldhash::HashMap;
use textgauge_core::paced_blocks;
use textgauge_text::{Id, UNKNOWN};

use super::corpus::{Corpus, fingerprint};
use super::{Counting, TermFrequency};

/// The sums of each text's squared weights, while they are added order by order.
pub(super) struct Squares {
    tf: TermFrequency,
    orders: usize,
    /// By document frequency.
    idf: Vec<f64>,
    /// By n-gram id: all zeros between texts.
    counts: Vec<u32>,
    /// By text, and then by order.
    sums: Vec<f64>,
}

impl Squares {
    /// `idf` has an item for each document frequency, from 0.
    pub(super) fn new(
        counting: &Counting,
        corpus: &Corpus,
        idf: impl Iterator<Item = f64>,
    ) -> Self {
        let mut idf: Vec<f64> = idf.collect();
        // The index will not have the rarest n-grams.
        let unseen = idf[0];
        idf.iter_mut().take(counting.least as usize).for_each(|idf| *idf = unseen);
        let sums = vec![0.0; corpus.texts() * counting.max_order];
        Self { tf: counting.tf, orders: counting.max_order, idf, counts: Vec::new(), sums }
    }

    /// Adds the n-grams of one `order`, as [`count`](super::count::count) shows them.
    ///
    /// The terms are summed as they first appear, as `WeighedText` does, which gives the same bits.
    pub(super) fn add(
        &mut self,
        corpus: &Corpus,
        order: usize,
        ending: &[Id],
        frequencies: &[u32],
    ) {
        self.counts.resize(frequencies.len(), 0);
        let counts = &mut self.counts[..];
        for text in paced_blocks(corpus.texts()).flatten() {
            let start = corpus.text_starts[text] as usize + order;
            let ids = ending.get(start..corpus.text_starts[text + 1] as usize).unwrap_or_default();
            ids.iter().for_each(|&id| counts[id as usize] += 1);
            let mut sum = 0.0;
            for &id in ids {
                let count = std::mem::take(&mut counts[id as usize]);
                // An n-gram without an id does not repeat.
                let count = std::hint::select_unpredictable(id == UNKNOWN, 1, count);
                let weight = self.tf.of(count) * self.idf[frequencies[id as usize] as usize];
                sum += weight * weight;
            }
            self.sums[text * self.orders + order - 1] = sum;
        }
    }
}

/// The references that a metric was fitted on.
#[derive(Debug)]
pub(super) struct KnownReferences {
    /// Which texts are the references with a fingerprint.
    segments: HashMap<u128, Range<u32>>,
    /// These two are as in [`Corpus`].
    ids: Vec<Id>,
    text_starts: Vec<u32>,
    orders: usize,
    squares: Vec<f64>,
}

/// The references of one segment.
pub(super) struct Known<'a> {
    /// For each one [`UNKNOWN`], and then the ids of its words.
    pub(super) ids: &'a [Id],
    /// Where each starts in the corpus, and where the last one ends.
    pub(super) starts: &'a [u32],
    /// By reference, and then by order.
    pub(super) squares: &'a [f64],
}

impl KnownReferences {
    pub(super) fn new(corpus: Corpus, squares: Squares) -> Self {
        let segments = corpus.segments.into_iter();
        Self {
            segments: segments.map(|segment| (segment.fingerprint, segment.references)).collect(),
            ids: corpus.ids,
            text_starts: corpus.text_starts,
            orders: squares.orders,
            squares: squares.sums,
        }
    }

    /// What is known of `references`, if they are those of a segment of the fit.
    pub(super) fn find(&self, references: &[&str]) -> Option<Known<'_>> {
        let texts = self.segments.get(&fingerprint(references))?;
        let texts = texts.start as usize..texts.end as usize;
        let starts = &self.text_starts[texts.start..=texts.end];
        Some(Known {
            ids: &self.ids[starts[0] as usize..starts[texts.len()] as usize],
            starts,
            squares: &self.squares[texts.start * self.orders..texts.end * self.orders],
        })
    }
}
