//! The information in the n-grams that a hypothesis shares with its references.

use textgauge_text::UNKNOWN;

use super::index::{Gram, Index};
use crate::ngrams::{Clip, NgramMatcher, Texts};

/// Weighs matches, with buffers that it reuses.
#[derive(Default)]
pub(super) struct InformationMatcher {
    matcher: NgramMatcher,
    /// By position in the hypothesis: the longest n-gram from there that was needed, and its length.
    grams: Vec<(Gram, usize)>,
}

impl InformationMatcher {
    /// Fills `best` with the bits that match for each order. Under [`Clip::ByEach`] they are those
    /// of the best reference, the longer on a tie, and its length comes with them.
    pub(super) fn weigh(
        &mut self,
        index: &Index,
        texts: Texts,
        clip: Clip,
        best: &mut [(f64, usize)],
    ) {
        let (Self { matcher, grams }, hypothesis, orders) = (self, texts.hypothesis, best.len());
        if hypothesis.is_empty() {
            return best.fill((0.0, texts.references.iter().map(<[_]>::len).max().unwrap_or(0)));
        }
        grams.clear();
        grams.extend(hypothesis.iter().map(|&word| (index.word(word), 1)));
        let width = hypothesis.len().div_ceil(64);
        let rows = matcher.places(texts, orders, clip).chunks_exact(orders * width);
        for (order, best) in best.iter_mut().enumerate() {
            let mut best_ends: &[u64] = &[];
            for (row, reference) in rows.clone().zip(texts.references.iter()) {
                let (ends, mut bits) = (&row[order * width..][..width], 0.0);
                for_each_bit(ends, |end| {
                    let (gram, len) = &mut grams[end - order];
                    for &word in &hypothesis[end - order + *len..end + 1] {
                        *gram = index.extend(*gram, word);
                    }
                    *len = order + 1;
                    bits += gram.bits;
                });
                let (mut ours, mut theirs) = (bits, best.0);
                if (bits - best.0).abs() < 1e-9 * bits && ends != best_ends {
                    [ours, theirs] = [ends, best_ends].map(|ends| sum_as_nltk(grams, order, ends));
                }
                if best_ends.is_empty() || (ours, reference.len()) > (theirs, best.1) {
                    (*best, best_ends) = ((bits, reference.len()), ends);
                }
            }
        }
    }
}

#[inline(always)]
fn for_each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            visit(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// NLTK adds all copies of an n-gram at once, where the first one stands. Its rounding then decides
/// between references that are equally good.
#[cold]
fn sum_as_nltk(grams: &[(Gram, usize)], order: usize, ends: &[u64]) -> f64 {
    let mut found = Vec::new();
    for_each_bit(ends, |end| found.push((grams[end - order].0, end)));
    found.sort_by_key(|(gram, _)| gram.id);
    let copies = found.chunk_by(|(a, _), (b, _)| a.id == b.id && a.id != UNKNOWN);
    let mut terms: Vec<_> =
        copies.map(|all| (all[0].1, all[0].0.bits * all.len() as f64)).collect();
    terms.sort_by_key(|(end, _)| *end);
    terms.iter().map(|(_, bits)| bits).sum()
}
