//! chrF of many hypotheses against many references, with no work per pair but the F-score.
//!
//! A clipped match is the k-th occurrence of an n-gram on both sides. Each such occurrence gets a
//! mask of the hypotheses that have it, so adding up a reference's masks matches it with them all.

use textgauge_text::{Id, Sequences, Tokenizer, Tokens, Vocabulary, append_characters, id_limit};

use super::{Chrf, ngram_counts};
use crate::numbering::{NgramNumbers, zero};

const WORDS: usize = 4;
/// How many hypotheses a mask covers.
const LANES: usize = 64 * WORDS;

impl Chrf {
    /// Each hypothesis's score against the first reference, then against the second.
    pub(super) fn grid(&self, hypotheses: &[&str], references: &[&str]) -> Vec<f64> {
        let height = hypotheses.len();
        let mut scores = vec![0.0; height * references.len()];
        // A reference decides how both sides are cut into words.
        let tokenizers: Vec<_> =
            references.iter().map(|text| self.word_tokenizer(&[text])).collect();
        for tokenizer in [Tokenizer::ChrfWords, Tokenizer::ChrfMixed] {
            let columns: Vec<_> =
                (0..references.len()).filter(|&at| tokenizers[at] == tokenizer).collect();
            for (block, rows) in
                hypotheses.chunks(LANES).enumerate().filter(|_| !columns.is_empty())
            {
                let texts = rows.iter().copied().chain(columns.iter().map(|&at| references[at]));
                let orders = self.match_orders(texts, rows.len(), tokenizer);
                let mut counts = vec![[0; 3]; orders.len()];
                for (nth, column) in columns.iter().enumerate() {
                    let scores = &mut scores[column * height + block * LANES..][..rows.len()];
                    for (row, score) in scores.iter_mut().enumerate() {
                        for (counts, Order { totals, matches }) in counts.iter_mut().zip(&orders) {
                            let matches = matches[nth][row].into();
                            *counts = ngram_counts(totals[row], totals[rows.len() + nth], matches);
                        }
                        *score = self.f_score(&counts);
                    }
                }
            }
        }
        scores
    }

    /// The character orders and then the word orders of `texts`: `rows` hypotheses, then references.
    fn match_orders<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
        rows: usize,
        tokenizer: Tokenizer,
    ) -> Vec<Order> {
        let config = &self.config;
        let mut vocabulary = Vocabulary::default();
        let (mut chars, mut words) = (Sequences::default(), Sequences::default());
        let (mut buffer, mut tokens) = (String::new(), Tokens::default());
        for text in texts {
            let text = self.normalizer().apply(text, &mut buffer);
            chars.push(|ids| append_characters(text, config.whitespace, ids));
            if config.word_order > 0 {
                tokenizer.split(text, &mut tokens);
                words.push(|ids| vocabulary.intern(&tokens, ids));
            }
        }
        let (mut numbers, mut index) = (NgramNumbers::default(), Occurrences::default());
        let mut orders = Vec::new();
        for (ids, id_limit, count) in [
            (&chars, id_limit(chars.joined()), config.char_order),
            (&words, vocabulary.id_limit(), config.word_order),
        ] {
            numbers.for_each_order(ids.iter(), rows, id_limit, count, |_, grams, limit| {
                index.fill(grams.iter().take(rows), limit);
                orders.push(Order {
                    totals: grams.iter().map(|grams| grams.len() as u64).collect(),
                    matches: grams.iter().skip(rows).map(|grams| index.matches(grams)).collect(),
                });
            });
        }
        orders
    }
}

/// The n-grams of one length.
struct Order {
    /// How many each text has.
    totals: Vec<u64>,
    /// For each reference, how many of them each hypothesis matches.
    matches: Vec<[u32; LANES]>,
}

/// Which hypotheses have each occurrence of each n-gram.
#[derive(Default)]
struct Occurrences {
    /// By n-gram.
    grams: Vec<Gram>,
    /// An n-gram's masks lie side by side, after one that is empty.
    masks: Vec<[u64; WORDS]>,
}

#[derive(Clone, Copy, Default)]
struct Gram {
    first_mask: u32,
    /// Its highest count in a hypothesis.
    most: u32,
    /// Its count so far in the text at hand.
    seen: u32,
}

impl Occurrences {
    fn fill<'a>(&mut self, hypotheses: impl Iterator<Item = &'a [Id]> + Clone, limit: usize) {
        zero(&mut self.grams, limit);
        for text in hypotheses.clone() {
            number_occurrences(&mut self.grams, text, |gram| gram.most = gram.most.max(gram.seen));
        }
        let mut masks = 1;
        for gram in &mut self.grams {
            gram.first_mask = masks;
            masks += gram.most;
        }
        zero(&mut self.masks, masks as usize);
        for (row, text) in hypotheses.enumerate() {
            number_occurrences(&mut self.grams, text, |gram| {
                self.masks[gram.mask()][row / 64] |= 1 << (row % 64);
            });
        }
    }

    /// Each hypothesis's clipped matches with `reference`.
    fn matches(&mut self, reference: &[Id]) -> [u32; LANES] {
        const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
        let mut places = Vec::with_capacity(reference.len());
        number_occurrences(&mut self.grams, reference, |gram| places.push(gram.mask()));
        let mut matches = [0; LANES];
        // Each byte of a sum counts for one hypothesis, so it is emptied before it can overflow.
        for places in places.chunks(u8::MAX.into()) {
            let mut sums = [[0; WORDS]; 8];
            for mask in places.iter().map(|&place| self.masks[place]) {
                for (bit, sums) in sums.iter_mut().enumerate() {
                    (0..WORDS).for_each(|word| sums[word] += mask[word] >> bit & LOW_BITS);
                }
            }
            for (row, count) in matches.iter_mut().enumerate() {
                *count += u32::from(sums[row % 8][row / 64].to_le_bytes()[row / 8 % 8]);
            }
        }
        matches
    }
}

impl Gram {
    /// Where the mask of the occurrence just seen is; the empty one if no hypothesis has it.
    #[inline]
    fn mask(&self) -> usize {
        (u32::from(self.seen <= self.most) * (self.first_mask + self.seen - 1)) as usize
    }
}

/// Visits each n-gram of `text`, with `seen` counting its occurrences from 1.
#[inline]
fn number_occurrences(grams: &mut [Gram], text: &[Id], mut visit: impl FnMut(&mut Gram)) {
    for &id in text {
        let gram = &mut grams[id as usize];
        gram.seen += 1;
        visit(gram);
    }
    text.iter().for_each(|&id| grams[id as usize].seen = 0);
}
