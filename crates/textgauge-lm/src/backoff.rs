//! The back-off rule, for a model that is stored in any way.
//!
//! Thousands of tokens are scored together, one order at a time. The look-ups of one order do not
//! depend on each other, so their cache misses overlap.

use std::hint::select_unpredictable;

use crate::index::{BATCH, Id, NONE};

/// A place in a sentence: a word or a marker.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// Its id in the model, or [`NONE`] between two sentences.
    pub(crate) word: Id,
    /// Which of the text's words it is, or [`NONE`] for a marker.
    pub(crate) origin: u32,
    pub(crate) log10: f32,
    pub(crate) ngram_length: u32,
}

/// A position whose preceding words are an n-gram of the model.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidate {
    pub(crate) at: u32,
    /// The [`Entry::id`] of those words.
    pub(crate) context: Id,
    backoff: f32,
}

/// What a model says of an n-gram. The default is one that it lacks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    /// If not, the numbers below mean nothing.
    pub(crate) exists: bool,
    /// Whether it exists, and may matter to the score of the next word.
    pub(crate) is_context: bool,
    /// Whatever helps the model to find the n-grams that start with this one.
    pub(crate) id: Id,
    pub(crate) log10: f32,
    pub(crate) backoff: f32,
}

/// Finds n-grams for one call of [`score`]: first every unigram, then each order in turn.
pub(crate) trait Lookup {
    /// The entry of the `word` at position `at`. For [`NONE`] any entry will do.
    fn unigram(&mut self, at: usize, word: Id) -> Entry;

    /// The entry of the n-gram of this `order` that ends at each of at most [`BATCH`] `candidates`.
    fn ngrams<'a>(
        &'a mut self,
        order: u32,
        candidates: &[Candidate],
        positions: &[Position],
    ) -> impl Iterator<Item = Entry> + use<'a, Self>;
}

/// Gives each of `positions` its probability and the length of its n-gram, under a model of this
/// `order`. The last position must be a gap. `candidates` is only a buffer.
pub(crate) fn score(
    mut lookup: impl Lookup,
    order: usize,
    positions: &mut [Position],
    candidates: &mut Vec<Candidate>,
) {
    score_unigrams(&mut lookup, positions, candidates);
    for order in 2..=order as u32 {
        score_order(&mut lookup, order, positions, candidates);
    }
}

fn score_unigrams(
    lookup: &mut impl Lookup,
    positions: &mut [Position],
    candidates: &mut Vec<Candidate>,
) {
    candidates.resize(positions.len(), Candidate::default());
    let mut kept = 0;
    for at in 1..positions.len() {
        let previous = positions[at - 1].word;
        let entry = lookup.unigram(at - 1, previous);
        positions[at - 1].log10 = entry.log10;
        candidates[kept] = Candidate { at: at as u32, context: entry.id, backoff: entry.backoff };
        kept += usize::from(entry.is_context & (previous != NONE) & (positions[at].word != NONE));
    }
    candidates.truncate(kept);
}

/// A candidate whose n-gram exists takes its probability, and makes the next position a candidate
/// for the next order. Any other pays its context's back-off.
fn score_order(
    lookup: &mut impl Lookup,
    order: u32,
    positions: &mut [Position],
    candidates: &mut Vec<Candidate>,
) {
    let mut kept = 0;
    for start in (0..candidates.len()).step_by(BATCH) {
        let end = candidates.len().min(start + BATCH);
        let entries = lookup.ngrams(order, &candidates[start..end], positions);
        for (next, entry) in (start..).zip(entries) {
            let Candidate { at, backoff, .. } = candidates[next];
            let position = &mut positions[at as usize];
            // As bits, since a choice between floats would be compiled to a branch.
            let direct = entry.log10.to_bits();
            let backed_off = (position.log10 + backoff).to_bits();
            position.log10 = f32::from_bits(select_unpredictable(entry.exists, direct, backed_off));
            position.ngram_length =
                select_unpredictable(entry.exists, order, position.ngram_length);
            candidates[kept] = Candidate { at: at + 1, context: entry.id, backoff: entry.backoff };
            kept += usize::from(entry.is_context & (positions[at as usize + 1].word != NONE));
        }
    }
    candidates.truncate(kept);
}
