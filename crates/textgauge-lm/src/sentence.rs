//! The scores of one sentence and of its tokens.

use std::f64::consts::LN_10;
use std::ops::Range;

use serde::Serialize;

use textgauge_text::ScriptCounts;

use crate::backoff::Position;
use crate::index::NONE;
use crate::segmentation::unsegmented;
use crate::stats::{FirstZero, TokenSum};
use crate::vocabulary::{END, START};
use crate::words::Words;
use crate::{Likelihood, NgramModel};

/// A token and its score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Token<'a> {
    /// The word as the text has it, or `</s>`.
    pub token: &'a str,
    /// The logarithm of its probability, in base 10.
    pub log10_probability: f32,
    /// The length of the longest n-gram of the model that ends with it.
    pub ngram_length: u32,
    /// Whether it is out of the vocabulary, and so was scored as the unknown word.
    pub oov: bool,
}

/// A scored line, or the lines of a document together.
pub struct Sentence<'a> {
    pub(crate) model: &'a NgramModel,
    pub(crate) text: &'a str,
    pub(crate) words: &'a Words,
    /// The opening markers, then the tokens.
    pub(crate) positions: &'a [Position],
    pub(crate) opening: usize,
    pub(crate) log10: f64,
}

/// The log probability of a line's `tokens`.
pub(crate) fn sum(tokens: &[Position]) -> f64 {
    // KenLM sums a line in single precision, which can move a perplexity's sixth digit. Doing so in
    // runs gives its numbers for sentences, and stays as close for lines of any length.
    const RUN: usize = 1024;
    let sum = |run: &[Position]| run.iter().fold(0.0, |sum, position| sum + position.log10);
    tokens.chunks(RUN).fold(0.0, |total, run| total + f64::from(sum(run)))
}

impl<'a> Sentence<'a> {
    /// The line as it was given.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The logarithm of its probability, in base 10.
    pub fn log10_probability(&self) -> f64 {
        self.log10
    }

    /// Its perplexity, which is undefined if it has no token.
    pub fn perplexity(&self) -> f64 {
        self.likelihood().perplexity()
    }

    /// Its tokens: the words, and after each line `</s>` if that marker is added.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = Token<'a>> {
        self.scored().iter().map(|position| Token {
            token: self.spelling(position),
            log10_probability: position.log10,
            ngram_length: position.ngram_length,
            oov: position.word == self.model.symbols.unknown,
        })
    }

    /// Its statistics.
    pub fn likelihood(&self) -> Likelihood {
        let (total, mut unknown, mut oovs) = (self.log10_probability(), 0.0, 0);
        for position in self.scored() {
            let oov = position.word == self.model.symbols.unknown;
            // A mask, as a branch on unknown words would often be mispredicted.
            let bits = position.log10.to_bits() & u32::from(oov).wrapping_neg();
            unknown += f64::from(f32::from_bits(bits));
            oovs += usize::from(oov);
        }
        let (mut known, mut zeros, mut first_zero) = (total - unknown, [0; 2], None);
        if total == f64::NEG_INFINITY {
            let known_tokens = self.tokens().filter(|token| !token.oov);
            known = known_tokens.map(|token| f64::from(token.log10_probability)).sum();
            for (at, token) in self.tokens().enumerate() {
                if token.log10_probability == f32::NEG_INFINITY {
                    zeros[usize::from(token.oov)] += 1;
                    first_zero.get_or_insert(self.opening + at);
                }
            }
        }
        let bytes = self.text.len() as u64;
        Likelihood {
            known: TokenSum::new(known * LN_10, self.scored().len() - oovs, zeros[0]),
            unknown: TokenSum::new(unknown * LN_10, oovs, zeros[1]),
            bytes,
            unsegmented_bytes: if oovs > 0 && self.has_phrases_for_words() { bytes } else { 0 },
            first_zero: FirstZero(
                first_zero
                    .map(|at| self.quote((at + 1).saturating_sub(self.model.order())..at + 1)),
            ),
            ..Likelihood::default()
        }
    }

    fn scored(&self) -> &'a [Position] {
        &self.positions[self.opening..]
    }

    fn has_phrases_for_words(&self) -> bool {
        // Segmented text seldom has words this long, and is spared a look at its characters.
        const BYTES_PER_PHRASE: usize = 14;
        match self.scored().iter().rposition(|position| position.origin != NONE) {
            None => false,
            // A short phrase is no longer than a word, and shows only by being unknown and alone.
            Some(0) => ScriptCounts::if_mostly_unspaced(&[self.text])
                .is_some_and(|counts| counts.unspaced() > 1),
            Some(last) => {
                self.text.len() > BYTES_PER_PHRASE * (last + 1)
                    && unsegmented(&[self.text]).is_some()
            }
        }
    }

    fn spelling(&self, position: &Position) -> &'a str {
        match position.origin {
            NONE if position.word == self.model.symbols.start => START,
            NONE => END,
            origin => self.words.get(origin as usize),
        }
    }

    fn quote(&self, ngram: Range<usize>) -> Box<str> {
        let words: Vec<_> = self.positions[ngram].iter().map(|at| self.spelling(at)).collect();
        crate::words::quote(&words.join(" ")).into()
    }
}
