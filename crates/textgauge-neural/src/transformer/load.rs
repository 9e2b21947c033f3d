//! Turns tensors into layers.

use textgauge_core::Result;

use super::spare::Spare;
use crate::math::{Linear, Norm, matrix, room};
use crate::weights::Tensors;

/// Reads the layers whose names start alike.
#[derive(Clone)]
pub(crate) struct Loader<'a> {
    pub(crate) tensors: &'a Tensors,
    prefix: String,
    epsilon: f32,
    /// Holds weights between the file and the kernel's order.
    spare: Spare,
}

impl<'a> Loader<'a> {
    /// For layers outside a network, which have no normalisation.
    pub(crate) fn new(tensors: &'a Tensors) -> Self {
        Self::of_network(tensors, 0.0)
    }

    pub(crate) fn of_network(tensors: &'a Tensors, epsilon: f32) -> Self {
        Self { tensors, prefix: String::new(), epsilon, spare: Spare::default() }
    }

    pub(crate) fn under(&self, prefix: String) -> Self {
        Self { prefix, ..self.clone() }
    }

    /// A layer with a bias.
    pub(crate) fn dense(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        self.joined(inputs, &[(name, outputs)], true)
    }

    /// One layer that gives the outputs of all `parts`, each a name and a number of outputs.
    pub(crate) fn joined(
        &self,
        inputs: usize,
        parts: &[(&str, usize)],
        has_bias: bool,
    ) -> Result<Linear> {
        let mut stored = Vec::new();
        let mut bias = Vec::new();
        for &(name, outputs) in parts {
            stored
                .push((self.tensors.get(&self.name(name, "weight"), &[outputs, inputs])?, outputs));
            if has_bias {
                bias.extend(self.tensors.values(&self.name(name, "bias"), &[outputs])?);
            }
        }
        let outputs = parts.iter().map(|(_, outputs)| outputs).sum();
        self.spare.lend(|[buffer, ..]| {
            let weights = room(buffer, inputs * outputs);
            let mut start = 0;
            for (tensor, rows) in stored {
                tensor.read(0..rows, &mut weights[start..][..rows * inputs])?;
                start += rows * inputs;
            }
            let weights = matrix(weights, [inputs, outputs], [1, inputs]);
            Ok(Linear::new(weights, has_bias.then_some(bias)))
        })
    }

    /// A layer with a bias, stored with a row per input.
    pub(crate) fn transposed(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let tensor = self.tensors.get(&self.name(name, "weight"), &[inputs, outputs])?;
        let bias = self.tensors.values(&self.name(name, "bias"), &[outputs])?;
        self.spare.lend(|[buffer, ..]| {
            let weights = room(buffer, inputs * outputs);
            tensor.read(0..inputs, weights)?;
            Ok(Linear::new(matrix(weights, [inputs, outputs], [outputs, 1]), Some(bias)))
        })
    }

    pub(crate) fn layer_norm(&self, name: &str, width: usize) -> Result<Norm> {
        let norm = self.rms_norm(name, width)?;
        Ok(Norm { shift: Some(self.tensors.values(&self.name(name, "bias"), &[width])?), ..norm })
    }

    pub(crate) fn rms_norm(&self, name: &str, width: usize) -> Result<Norm> {
        let scale = self.tensors.values(&self.name(name, "weight"), &[width])?;
        Ok(Norm { scale, shift: None, epsilon: self.epsilon })
    }

    fn name(&self, layer: &str, part: &str) -> String {
        format!("{}{layer}.{part}", self.prefix)
    }
}
