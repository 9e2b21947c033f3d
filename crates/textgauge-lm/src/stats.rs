//! What perplexity keeps of a text.

use serde::{Deserialize, Serialize};
use textgauge_core::{Fixed, Stats, Summand, impl_stats};

/// How likely a model found some texts. N-gram models and given log probabilities both yield it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Likelihood {
    /// The tokens in the model's vocabulary, which for given log probabilities is all of them.
    pub(crate) known: TokenSum,
    pub(crate) unknown: TokenSum,
    /// Words, as lm-evaluation-harness counts them. N-gram models leave this at 0.
    pub(crate) words: u64,
    pub(crate) bytes: u64,
    /// The bytes of texts in which nobody has put spaces between the words.
    pub(crate) unsegmented_bytes: u64,
    /// How many lists of log probabilities came without their text.
    pub(crate) without_text: u64,
    pub(crate) first_zero: FirstZero,
}

impl_stats!(Likelihood {
    known,
    unknown,
    words,
    bytes,
    unsegmented_bytes,
    without_text,
    first_zero
});

impl Likelihood {
    /// The number of tokens, unknown words included.
    pub fn tokens(&self) -> u64 {
        self.known.tokens.saturating_add(self.unknown.tokens)
    }

    /// The number of unknown words.
    pub fn oovs(&self) -> u64 {
        self.unknown.tokens
    }

    /// The natural logarithm of the texts' probability.
    pub fn log_probability(&self) -> f64 {
        self.all().log_probability()
    }

    /// The perplexity of all tokens, which is undefined if there are none.
    pub fn perplexity(&self) -> f64 {
        self.all().surprise_per(self.tokens()).exp()
    }

    pub(crate) fn all(&self) -> TokenSum {
        let mut all = self.known;
        all.add(&self.unknown, 1);
        all
    }
}

/// The log probabilities of some tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TokenSum {
    /// The sum of the natural logarithms, unless a probability was zero.
    nats: Fixed,
    pub(crate) tokens: u64,
    /// How many of the tokens had probability zero.
    pub(crate) zeros: u64,
}

impl_stats!(TokenSum { nats, tokens, zeros });

impl TokenSum {
    #[inline]
    pub(crate) fn new(nats: f64, tokens: usize, zeros: usize) -> Self {
        let nats = if zeros > 0 { Fixed::default() } else { nats.into() };
        Self { nats, tokens: tokens as u64, zeros: zeros as u64 }
    }

    pub(crate) fn log_probability(&self) -> f64 {
        // A sum that has outgrown its fixed point reads as NaN.
        let nats = self.nats.to_f64();
        if self.zeros > 0 || nats.is_nan() { f64::NEG_INFINITY } else { nats }
    }

    /// The nats of surprise for each of `count` tokens, words or bytes; NaN if there is none.
    pub(crate) fn surprise_per(&self, count: u64) -> f64 {
        // Subtracting from zero never gives -0.
        if count == 0 { f64::NAN } else { (0.0 - self.log_probability()) / count as f64 }
    }
}

/// Names the first token that had probability zero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FirstZero(pub(crate) Option<Box<str>>);

impl Stats for FirstZero {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        if other.0.is_some() && self.0.is_none() && times > 0 {
            self.clone_from(other);
        }
    }

    /// No score depends on the name.
    fn visit_numbers(&mut self, _: &mut impl FnMut(&mut dyn Summand)) -> bool {
        true
    }
}
