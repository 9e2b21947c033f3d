//! The information in the n-grams that a hypothesis shares with its references.

use std::f64::consts::LN_2;

use textgauge_text::{Id, Tokens, UNKNOWN};

use super::table::{Entry, Index};
use crate::ngrams::Texts;
use crate::numbering::{NgramNumbers, zero};

/// Weighs matches, with buffers that it reuses.
#[derive(Default)]
pub(super) struct InformationMatcher {
    numbers: NgramNumbers,
    /// By position in the hypothesis: its word, and the n-gram of this order that starts there.
    words: Vec<Entry>,
    entries: Vec<Entry>,
    /// By n-gram number.
    uses: Vec<Uses>,
    /// The hypothesis's distinct n-grams that some reference has, as they first appear.
    shared: Vec<(Id, f64)>,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    in_hypothesis: u32,
    in_reference: u32,
    /// The largest count in any one reference.
    most: u32,
}

impl InformationMatcher {
    /// Calls `visit` with each order, from 0, and the bits that match: those in any reference if
    /// `pooled`, or else once for each reference. Its length, or the first one's, comes last.
    pub(super) fn weigh(
        &mut self,
        index: &Index,
        (texts, tokens): (Texts, &Tokens),
        orders: usize,
        pooled: bool,
        mut visit: impl FnMut(usize, f64, usize),
    ) {
        let Self { numbers, words, entries, uses, shared } = self;
        let look_up = |(word, &id)| if id == UNKNOWN { Entry::RARE } else { index.word(word) };
        words.clear();
        words.extend(tokens.iter().zip(texts.hypothesis).map(look_up));
        entries.clear();
        entries.resize(words.len(), index.root);
        let is_pooled = pooled || texts.references.iter().len() == 1;

        let all = std::iter::once(texts.hypothesis).chain(texts.references.iter());
        numbers.for_each_order(all, 1, texts.id_limit, orders, |order, grams, limit| {
            let mut references = grams.iter();
            let hypothesis = references.next().unwrap_or_default();
            zero(uses, limit);
            for reference in references.clone() {
                raise_most(reference, uses);
            }
            uses[UNKNOWN as usize].most = 0;

            shared.clear();
            for (start, &gram) in hypothesis.iter().enumerate() {
                let uses = &mut uses[gram as usize];
                if uses.most == 0 {
                    continue;
                }
                let (prefix, word) = (entries[start], words[start + order]);
                let entry = if order == 0 { word } else { index.extend(prefix, word) };
                entries[start] = entry;
                if uses.in_hypothesis == 0 && prefix.count > entry.count {
                    // NLTK's arithmetic, in its order, since ties between references depend on it.
                    let bits = (f64::from(prefix.count) / f64::from(entry.count)).ln() / LN_2;
                    shared.push((gram, bits));
                }
                uses.in_hypothesis += 1;
            }

            let sum = |uses: &[Uses], limit: fn(&Uses) -> u32| {
                shared.iter().fold(0.0, |sum, &(gram, bits)| {
                    let uses = &uses[gram as usize];
                    sum + bits * f64::from(uses.in_hypothesis.min(limit(uses)))
                })
            };
            for (reference, ids) in references.zip(texts.references.iter()) {
                if is_pooled {
                    return visit(order, sum(uses, |uses| uses.most), ids.len());
                }
                reference.iter().for_each(|&gram| uses[gram as usize].in_reference += 1);
                visit(order, sum(uses, |uses| uses.in_reference), ids.len());
                reference.iter().for_each(|&gram| uses[gram as usize].in_reference = 0);
            }
        });
    }
}

#[inline]
fn raise_most(grams: &[Id], uses: &mut [Uses]) {
    for &gram in grams {
        let uses = &mut uses[gram as usize];
        uses.in_reference += 1;
        uses.most = uses.most.max(uses.in_reference);
    }
    grams.iter().for_each(|&gram| uses[gram as usize].in_reference = 0);
}
