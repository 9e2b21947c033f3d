//! The arithmetic that networks are made of. Matrices lie row by row, a row to a token.

use std::ops::Range;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{ApproxGelu, Gelu, Normalize, NormalizeOptions, Silu, Sum, SumSquareSub};

use crate::model::Activation;

thread_local! {
    /// The fastest kernel of this processor.
    static GEMM: GemmExecutor = GemmExecutor::new();
}

/// A view of `values` with this shape, and these steps from row to row and column to column.
pub(crate) fn matrix(values: &[f32], shape: [usize; 2], steps: [usize; 2]) -> Matrix<'_> {
    Matrix::from_slice_with_strides(shape, values, steps).expect("the view lies within the values")
}

/// Writes `scale` times the product of `left` and `right` to `product`.
pub(crate) fn multiply(left: Matrix, right: Matrix, scale: f32, product: &mut [f32]) {
    let options = GemmOptions { alpha: scale, ..GemmOptions::default() };
    gemm(left, GemmInputB::Unpacked(right), options, product);
}

fn gemm(
    left: Matrix,
    right: GemmInputB<f32>,
    options: GemmOptions<f32, f32, f32>,
    out: &mut [f32],
) {
    GEMM.with(|gemm| gemm.gemm(out, GemmInputA::Unpacked(left), right, options))
        .expect("the shapes were checked on loading");
}

/// Cuts `rows` into even blocks of at most `most`. None is left with a single row, for which
/// [`multiply`] takes another path, whose rounding depends on the number of threads.
pub(crate) fn even_blocks(rows: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let blocks = rows.div_ceil(most);
    (0..blocks).map(move |block| block * rows / blocks..(block + 1) * rows / blocks)
}

pub(super) fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// A dense layer, with its weights in the order in which the kernel reads them.
pub(super) struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
}

impl Linear {
    /// `weights` has a row per input and a column per output.
    pub(super) fn new(weights: Matrix, bias: Option<Vec<f32>>) -> Self {
        Self { weights: GEMM.with(|gemm| gemm.prepack_b(weights)), bias }
    }

    pub(super) fn outputs(&self) -> usize {
        self.weights.cols()
    }

    /// Writes the layer's output to `output`.
    pub(super) fn apply(&self, input: &[f32], output: &mut [f32]) {
        // The product's own bias option adds one number at a time.
        if let Some(bias) = &self.bias {
            output.chunks_mut(bias.len()).for_each(|row| row.copy_from_slice(bias));
        }
        self.product(input, self.bias.is_some(), output);
    }

    /// Adds the layer's output to `sums`.
    pub(super) fn add_to(&self, input: &[f32], sums: &mut [f32]) {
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

/// Layer normalisation; without a shift, Llama's, which does not subtract the mean either.
pub(super) struct Norm {
    pub(super) scale: Vec<f32>,
    pub(super) shift: Option<Vec<f32>>,
    pub(super) epsilon: f32,
}

impl Norm {
    pub(super) fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len() as f32;
        for row in rows.chunks_mut(self.scale.len()) {
            let mean = if self.shift.is_some() { Sum::new(row).dispatch() / width } else { 0.0 };
            let variance = SumSquareSub::new(row, mean).dispatch() / width;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + self.epsilon).sqrt(),
                element_scale: Some(&self.scale),
                element_bias: self.shift.as_deref(),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

impl Activation {
    pub(super) fn apply(self, values: &mut [f32]) {
        match self {
            Self::Gelu => Gelu {}.map_mut(values),
            Self::TanhGelu => ApproxGelu {}.map_mut(values),
            Self::Silu => Silu {}.map_mut(values),
        }
    }
}

/// The first `len` values of a `buffer` that only ever grows.
pub(crate) fn room(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    if buffer.len() < len {
        *buffer = vec![0.0; len];
    }
    &mut buffer[..len]
}
