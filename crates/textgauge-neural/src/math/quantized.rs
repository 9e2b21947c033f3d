//! Products in 8-bit integers. Each output's weights have a scale of their own, and so does each
//! token's input, so that no token's rounding depends on the others.

use std::cell::Cell;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{Isa, SimdOp};
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, MatrixLayout};
use rten_vecmath::MinMax;

use super::{matrix, room};

/// The sum of this and a small number has that number, rounded, in its lowest bits.
const ROUNDER: f32 = 12_582_912.0;

thread_local! {
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
    /// The rounded inputs and their products. It is taken while in use, since a thread that waits
    /// for a product may start on another.
    static SCRATCH: Cell<(Vec<u8>, Vec<i32>)> = Cell::default();
}

pub(super) struct Quantized {
    weights: PackedBMatrix<i8>,
    /// What 1 stands for, in each output's weights.
    steps: Vec<f32>,
    /// The sum of each output's weights.
    sums: Vec<f32>,
}

/// How a token's inputs were rounded: each is `lowest` plus so many steps.
struct Rounding {
    lowest: f32,
    step: f32,
}

impl Quantized {
    /// `weights` has a row per input and a column per output.
    pub(super) fn new(weights: Matrix) -> Self {
        let inputs = weights.rows();
        // Without instructions for dot products, the sum of two products must fit 16 bits.
        let most = if GEMM.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        let by_output = weights.transposed().to_contiguous();
        let mut rounded = Vec::with_capacity(by_output.len());
        let mut steps = Vec::new();
        let mut sums = Vec::new();
        for weights in by_output.data().chunks(inputs) {
            let (lowest, highest) = MinMax::new(weights).dispatch();
            let step = (highest.max(-lowest) / most).max(f32::MIN_POSITIVE);
            rounded.extend(weights.iter().map(|weight| (weight / step + ROUNDER).to_bits() as i8));
            let sum: i32 = rounded[rounded.len() - inputs..].iter().map(|&it| i32::from(it)).sum();
            steps.push(step);
            sums.push(sum as f32 * step);
        }
        let rounded = matrix(&rounded, [inputs, steps.len()], [1, inputs]);
        Self { weights: GEMM.with(|gemm| gemm.prepack_b(rounded)), steps, sums }
    }

    /// Adds the product of `input` and the weights to `sums`.
    pub(super) fn add_product(&self, input: &[f32], sums: &mut [f32]) {
        let (mut bytes, mut integers) = SCRATCH.take();
        let inputs = self.weights.rows();
        let rounded = room(&mut bytes, input.len());
        let rows = input.chunks(inputs).zip(rounded.chunks_mut(inputs));
        let roundings: Vec<_> =
            rows.map(|(input, rounded)| Round { input, rounded }.dispatch()).collect();

        let products = room(&mut integers, sums.len());
        let left = GemmInputA::Unpacked(matrix(rounded, [roundings.len(), inputs], [inputs, 1]));
        GEMM.with(|gemm| {
            gemm.gemm(products, left, GemmInputB::Packed(&self.weights), GemmOptions::default())
        })
        .expect("the shapes were checked on loading");

        let rows = sums.chunks_mut(self.steps.len()).zip(products.chunks(self.steps.len()));
        for ((sums, products), rounding) in rows.zip(roundings) {
            Restore { layer: self, rounding, products, sums }.dispatch();
        }
        SCRATCH.set((bytes, integers));
    }
}

/// Rounds one token's inputs. As a [`SimdOp`], its loop is compiled for each kind of vector.
struct Round<'a> {
    input: &'a [f32],
    rounded: &'a mut [u8],
}

impl SimdOp for Round<'_> {
    type Output = Rounding;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Rounding {
        let (lowest, highest) = MinMax::new(self.input).eval(isa);
        let step = ((highest - lowest) / 255.0).max(f32::MIN_POSITIVE);
        let steps_per_unit = 1.0 / step;
        for (rounded, value) in self.rounded.iter_mut().zip(self.input) {
            *rounded = ((value - lowest) * steps_per_unit + ROUNDER).to_bits() as u8;
        }
        Rounding { lowest, step }
    }
}

/// Adds one token's products to its sums, as the numbers that they stand for.
struct Restore<'a> {
    layer: &'a Quantized,
    rounding: Rounding,
    products: &'a [i32],
    sums: &'a mut [f32],
}

impl SimdOp for Restore<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let Rounding { lowest, step } = self.rounding;
        let outputs = self.layer.steps.iter().zip(&self.layer.sums);
        for ((sum, &product), (weight_step, weight_sum)) in
            self.sums.iter_mut().zip(self.products).zip(outputs)
        {
            *sum += product as f32 * step * weight_step + lowest * weight_sum;
        }
    }
}
