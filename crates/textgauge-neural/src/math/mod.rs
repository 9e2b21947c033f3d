//! The arithmetic that networks are made of, and the only module that knows the matrix library.
//! Matrices lie row by row, a row to a token.

mod linear;

use std::ops::Range;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{
    ApproxGelu, Exp, Gelu, MaxNum, Normalize, NormalizeOptions, Sigmoid, Silu, Softmax, Sum,
    SumSquare, SumSquareSub, Tanh,
};

pub(crate) use self::linear::Linear;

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

pub(crate) fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

pub(crate) fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}

pub(crate) fn sum(values: &[f32]) -> f32 {
    Sum::new(values).dispatch()
}

pub(crate) fn largest(values: &[f32]) -> f32 {
    MaxNum::new(values).dispatch()
}

/// The mean of the squared distances from `centre`.
pub(crate) fn variance(values: &[f32], centre: f32) -> f32 {
    SumSquareSub::new(values, centre).dispatch() / values.len() as f32
}

/// Gives `vector` the length 1. If it has no length, its values become NaN.
pub(crate) fn normalize(vector: &mut [f32]) {
    let scale = 1.0 / SumSquare::new(vector).dispatch().sqrt();
    vector.iter_mut().for_each(|value| *value *= scale);
}

pub(crate) fn exponentiate(values: &mut [f32]) {
    Exp {}.map_mut(values);
}

pub(crate) fn softmax(values: &mut [f32]) {
    Softmax::new_mut(values).dispatch();
}

/// The number that half precision writes with these `bits`.
pub(crate) fn from_half(bits: u16) -> f32 {
    rten_simd::f16::from_bits(bits).to_f32()
}

/// Layer normalisation; without a shift, Llama's, which does not subtract the mean either.
pub(crate) struct Norm {
    pub(crate) scale: Vec<f32>,
    pub(crate) shift: Option<Vec<f32>>,
    pub(crate) epsilon: f32,
}

impl Norm {
    pub(crate) fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len() as f32;
        for row in rows.chunks_mut(self.scale.len()) {
            let mean = if self.shift.is_some() { sum(row) / width } else { 0.0 };
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance(row, mean) + self.epsilon).sqrt(),
                element_scale: Some(&self.scale),
                element_bias: self.shift.as_deref(),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activation {
    Identity,
    Gelu,
    TanhGelu,
    Relu,
    Sigmoid,
    Silu,
    Tanh,
}

impl Activation {
    /// The one that transformers or PyTorch calls `name`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_lowercase() {
            "identity" => Self::Identity,
            "gelu" => Self::Gelu,
            "gelu_new" | "gelu_pytorch_tanh" => Self::TanhGelu,
            "relu" => Self::Relu,
            "sigmoid" => Self::Sigmoid,
            "silu" | "swish" => Self::Silu,
            "tanh" => Self::Tanh,
            _ => return None,
        })
    }

    pub(crate) fn apply(self, values: &mut [f32]) {
        match self {
            Self::Identity => {}
            Self::Gelu => Gelu {}.map_mut(values),
            Self::TanhGelu => ApproxGelu {}.map_mut(values),
            Self::Relu => {
                values.iter_mut().for_each(|value| *value = value.clamp(0.0, f32::INFINITY))
            }
            Self::Sigmoid => Sigmoid {}.map_mut(values),
            Self::Silu => Silu {}.map_mut(values),
            Self::Tanh => Tanh {}.map_mut(values),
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
