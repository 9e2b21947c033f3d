//! Many hypotheses against many references, with each text read once and no n-gram work per pair.
//!
//! A clipped match is the k-th occurrence of an n-gram on both sides. Each such occurrence gets a
//! mask of the hypotheses that have it, so adding up a reference's masks matches it with them all.

use textgauge_text::{Id, Sequences, Tokenizer};

use crate::numbering::{NgramNumbers, zero};

const WORDS: usize = 4;
/// How many hypotheses a mask covers.
const LANES: usize = 64 * WORDS;

/// A part of the grid, whose texts are all cut alike.
pub(crate) struct Block<'a> {
    pub(crate) tokenizer: Tokenizer,
    /// The hypotheses, and then the references.
    pub(crate) texts: Vec<&'a str>,
    /// The number of hypotheses.
    pub(crate) rows: usize,
}

impl Block<'_> {
    /// What `score` gives for each row and column, column by column.
    pub(crate) fn scores(&self, mut score: impl FnMut(usize, usize) -> f64) -> Vec<f64> {
        let columns = self.texts.len() - self.rows;
        let mut scores = Vec::with_capacity(self.rows * columns);
        for column in 0..columns {
            scores.extend((0..self.rows).map(|row| score(row, column)));
        }
        scores
    }

    /// The matches of so many `orders`, given the `ids` of its texts, which are below `id_limit`.
    pub(crate) fn match_orders(
        &self,
        ids: &Sequences,
        id_limit: usize,
        orders: usize,
    ) -> Vec<Order> {
        let mut index = Occurrences::default();
        let mut found = Vec::new();
        let visit = |_, grams: &Sequences, limit| {
            index.fill(grams.iter().take(self.rows), limit);
            found.push(Order {
                totals: grams.iter().map(|grams| grams.len() as u64).collect(),
                matches: grams.iter().skip(self.rows).map(|grams| index.matches(grams)).collect(),
            });
        };
        NgramNumbers::default().for_each_order(ids.iter(), self.rows, id_limit, orders, visit);
        found
    }
}

/// Each hypothesis's score against the first reference, then against the second, if `score` gives
/// those of every block. A reference decides how both sides are cut, by `tokenizer_for`.
pub(crate) fn by_blocks(
    hypotheses: &[&str],
    references: &[&str],
    tokenizer_for: &dyn Fn(&str) -> Tokenizer,
    score: &dyn Fn(&Block) -> Option<Vec<f64>>,
) -> Option<Vec<f64>> {
    let mut scores = vec![0.0; hypotheses.len() * references.len()];
    let mut left: Vec<_> = references.iter().map(|text| tokenizer_for(text)).enumerate().collect();
    while let Some(&(_, tokenizer)) = left.first() {
        let alike = left.extract_if(.., |(_, other)| *other == tokenizer);
        let columns: Vec<_> = alike.map(|(column, _)| column).collect();
        for (rows, first) in hypotheses.chunks(LANES).zip((0..).step_by(LANES)) {
            let texts = rows.iter().copied().chain(columns.iter().map(|&at| references[at]));
            let found = score(&Block { tokenizer, texts: texts.collect(), rows: rows.len() })?;
            for (column, found) in columns.iter().zip(found.chunks(rows.len())) {
                scores[column * hypotheses.len() + first..][..rows.len()].copy_from_slice(found);
            }
        }
    }
    Some(scores)
}

/// The n-grams of one length.
pub(crate) struct Order {
    /// How many each text has.
    pub(crate) totals: Vec<u64>,
    /// For each reference, how many of them each hypothesis matches.
    pub(crate) matches: Vec<[u32; LANES]>,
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
