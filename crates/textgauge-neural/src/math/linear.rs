//! Dense layers.

use rten_gemm::{GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

use super::{GEMM, add, gemm, matrix};

/// A dense layer, with its weights in the order in which the kernel reads them.
pub(crate) struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
}

impl Linear {
    /// `weights` has a row per input and a column per output.
    pub(crate) fn new(weights: Matrix, bias: Option<Vec<f32>>) -> Self {
        Self { weights: GEMM.with(|gemm| gemm.prepack_b(weights)), bias }
    }

    pub(crate) fn outputs(&self) -> usize {
        self.weights.cols()
    }

    /// Writes the layer's output to `output`.
    pub(crate) fn apply(&self, input: &[f32], output: &mut [f32]) {
        // The product's own bias option adds one number at a time.
        if let Some(bias) = &self.bias {
            output.chunks_mut(bias.len()).for_each(|row| row.copy_from_slice(bias));
        }
        self.product(input, self.bias.is_some(), output);
    }

    /// Adds the layer's output to `sums`.
    pub(crate) fn add_to(&self, input: &[f32], sums: &mut [f32]) {
        if let Some(bias) = &self.bias {
            sums.chunks_mut(bias.len()).for_each(|row| add(row, bias));
        }
        self.product(input, true, sums);
    }

    fn product(&self, input: &[f32], adds: bool, output: &mut [f32]) {
        let inputs = self.weights.rows();
        let input = matrix(input, [input.len() / inputs, inputs], [inputs, 1]);
        let options = GemmOptions { beta: adds.into(), ..GemmOptions::default() };
        gemm(input, GemmInputB::Packed(&self.weights), options, output);
    }
}
