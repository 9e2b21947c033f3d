//! Dense layers.

use rten_gemm::{GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

use super::quantized::Quantized;
use super::{GEMM, add, gemm, matrix};

/// The numbers in which a dense layer multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Int8,
}

impl Precision {
    /// What the option `quantize` asks for.
    pub(crate) fn of(quantize: bool) -> Self {
        if quantize { Self::Int8 } else { Self::Single }
    }
}

/// A dense layer, with its weights in the order in which the kernel reads them.
pub(crate) struct Linear {
    weights: Weights,
    bias: Option<Vec<f32>>,
    outputs: usize,
}

enum Weights {
    Single(PackedBMatrix<f32>),
    Int8(Quantized),
}

impl Linear {
    /// `weights` has a row per input and a column per output.
    pub(crate) fn new(weights: Matrix, bias: Option<Vec<f32>>, precision: Precision) -> Self {
        let outputs = rten_tensor::MatrixLayout::cols(&weights);
        let weights = match precision {
            Precision::Single => Weights::Single(GEMM.with(|gemm| gemm.prepack_b(weights))),
            Precision::Int8 => Weights::Int8(Quantized::new(weights)),
        };
        Self { weights, bias, outputs }
    }

    pub(crate) fn outputs(&self) -> usize {
        self.outputs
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
        match &self.weights {
            Weights::Single(weights) => {
                let inputs = weights.rows();
                let input = matrix(input, [input.len() / inputs, inputs], [inputs, 1]);
                let options = GemmOptions { beta: adds.into(), ..GemmOptions::default() };
                gemm(input, GemmInputB::Packed(weights), options, output);
            }
            Weights::Int8(weights) => {
                if !adds {
                    output.fill(0.0);
                }
                weights.add_product(input, output);
            }
        }
    }
}
