//! A network's sizes.

use textgauge_core::{Error, Result};

use crate::math::Activation;

/// What `config.json` says about a network, in the same words for every architecture.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    /// Whether a token sees only those before it. Such networks also normalise what goes into each
    /// step, where the others normalise what comes out.
    pub(crate) is_causal: bool,
    pub(crate) vocabulary: usize,
    pub(crate) layers: usize,
    pub(crate) width: usize,
    pub(crate) inner_width: usize,
    pub(crate) heads: usize,
    /// Fewer than `heads` if several of those share their keys and values.
    pub(crate) key_heads: usize,
    pub(crate) head_width: usize,
    /// The most tokens in a sequence.
    pub(crate) context: usize,
    /// RoBERTa gives its padding token a position of its own, even where a text spells it out, and
    /// counts the others from there.
    pub(crate) padding: Option<u32>,
    pub(crate) epsilon: f32,
    pub(crate) activation: Activation,
    /// The angle per position of each pair of a head's dimensions; empty if positions are learnt.
    pub(crate) rotary: Vec<f32>,
}

impl Shape {
    /// The row of the position embeddings that the first token takes.
    pub(crate) fn first_position(&self) -> usize {
        self.padding.map_or(0, |padding| padding as usize + 1)
    }

    /// The width of one token's queries.
    pub(crate) fn query_width(&self) -> usize {
        self.heads * self.head_width
    }

    /// The width of one token's keys, and of its values.
    pub(crate) fn key_width(&self) -> usize {
        self.key_heads * self.head_width
    }

    /// The width of its queries, keys and values, side by side.
    pub(crate) fn projected_width(&self) -> usize {
        self.query_width() + 2 * self.key_width()
    }

    /// The option `max_tokens`, if the network can take so many, and they leave room for text.
    pub(crate) fn check_max_tokens(&self, tokens: usize) -> Result<usize> {
        const FEWEST: usize = 8;
        if (FEWEST..=self.context).contains(&tokens) {
            return Ok(tokens);
        }
        Err(Error::option(
            "max_tokens",
            format!("must be from {FEWEST} to {}, the model's limit", self.context),
        ))
    }

    pub(crate) fn fits_together(&self) -> bool {
        const MAX_LAYERS: usize = 1024;
        const MAX_HEAD_WIDTH: usize = 1024;
        let heads_fit = if self.rotary.is_empty() {
            self.query_width() == self.width
        } else {
            self.head_width.is_multiple_of(2) && self.heads.is_multiple_of(self.key_heads)
        };
        heads_fit
            && self.layers <= MAX_LAYERS
            && self.head_width <= MAX_HEAD_WIDTH
            && self.context >= 3
    }
}
