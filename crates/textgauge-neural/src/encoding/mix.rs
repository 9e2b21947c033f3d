//! A weighted sum of the outputs of all layers, as COMET takes it.

use crate::math::{self, add_scaled};
use crate::transformer::Sequence;

#[derive(Clone)]
pub(crate) struct LayerMix {
    /// For the embeddings, and then for each block.
    pub(crate) weights: Vec<f32>,
    /// Whether each output first gets the mean 0 and the variance 1, over all of one sequence.
    pub(crate) standardizes: bool,
}

impl LayerMix {
    /// How many blocks must run.
    pub(crate) fn layers(&self) -> usize {
        self.weights.iter().rposition(|&weight| weight != 0.0).unwrap_or(0)
    }

    /// Adds the `output` of a `layer` for a pack of `sequences` to `sums`.
    pub(super) fn add(
        &self,
        layer: usize,
        mut output: &[f32],
        sequences: &[&Sequence],
        sums: &mut [f32],
    ) {
        let weight = self.weights[layer];
        if !self.standardizes {
            return add_scaled(sums, output, weight);
        }
        for sums in crate::transformer::by_sequence(sums, sequences) {
            let values = output.split_off(..sums.len()).unwrap_or_default();
            let mean = math::sum(values) / values.len() as f32;
            let scale = weight / (math::variance(values, mean) + 1e-12).sqrt();
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * (value - mean));
        }
    }
}
