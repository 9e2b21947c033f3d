//! The parts of a network, which each architecture fills from its own tensors.

use crate::math::{Activation, Linear, Norm};
use crate::weights::Tensor;

/// What surrounds the blocks.
pub(crate) struct Frame {
    /// Read a row at a time, as a text needs few of them and they can be half of the model.
    pub(crate) tokens: Tensor,
    /// With the embedding of the first token type added; empty if positions are rotary.
    pub(crate) positions: Vec<f32>,
    /// What the second text of a pair adds to that; empty if nothing.
    pub(crate) second_type: Vec<f32>,
    /// For each head, what attention adds for each distance from query to key, from
    /// `-context` to `context`. It is empty but for MPNet.
    pub(crate) distance_biases: Vec<Vec<f32>>,
    /// An encoder applies it before the blocks, and a decoder after them.
    pub(crate) norm: Norm,
}

impl Frame {
    pub(crate) fn new(tokens: Tensor, positions: Vec<f32>, norm: Norm) -> Self {
        Self { tokens, positions, second_type: Vec::new(), distance_biases: Vec::new(), norm }
    }
}

pub(crate) struct Block {
    pub(crate) attention_norm: Norm,
    /// Gives queries, keys and values, side by side.
    pub(crate) project: Linear,
    /// Qwen3 normalises each head's queries, and its keys.
    pub(crate) head_norms: Option<[Norm; 2]>,
    pub(crate) merge_heads: Linear,
    pub(crate) dense_norm: Norm,
    pub(crate) expand: Linear,
    /// Llama multiplies the activations by the output of this layer.
    pub(crate) gated: Option<Linear>,
    pub(crate) contract: Linear,
}

/// Dense layers that turn a text's vector into a few numbers.
pub(crate) struct Head(pub(crate) Vec<(Linear, Activation)>);

impl Head {
    /// A row of outputs for each of `count` rows of inputs. Call it inside a thread pool.
    pub(crate) fn apply(&self, mut rows: Vec<f32>, count: usize) -> Vec<f32> {
        for (layer, activation) in &self.0 {
            let mut outputs = vec![0.0; count * layer.outputs()];
            layer.apply(&rows, &mut outputs);
            activation.apply(&mut outputs);
            rows = outputs;
        }
        rows
    }
}
