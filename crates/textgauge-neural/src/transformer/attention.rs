//! Attention within one sequence.

use rayon::prelude::*;

use super::shape::Shape;
use crate::math::{add, even_blocks, matrix, multiply, room, softmax};

/// How many tokens' attention weights are held at once.
const QUERY_BLOCK: usize = 66;

/// Below so many tokens, a head is not worth handing to another thread.
const TOKENS_PER_TASK: usize = 256;

/// The cosines and sines of rotary position embeddings.
pub(super) struct Rotations {
    pairs: usize,
    /// For each position, its cosines and then its sines.
    table: Vec<f32>,
}

impl Rotations {
    pub(super) fn new(angles: &[f32], positions: usize) -> Self {
        let row = |position: usize| {
            let angles = angles.iter().map(move |angle| angle * position as f32);
            angles.clone().map(f32::cos).chain(angles.map(f32::sin))
        };
        Self { pairs: angles.len(), table: (0..positions).flat_map(row).collect() }
    }

    /// Turns one token's `heads`, in which each value pairs with the one half a head further on.
    pub(super) fn apply(&self, position: usize, heads: &mut [f32]) {
        if self.pairs == 0 {
            return;
        }
        let (cosines, sines) = self.table[position * 2 * self.pairs..].split_at(self.pairs);
        for head in heads.chunks_mut(2 * self.pairs) {
            let (xs, ys) = head.split_at_mut(self.pairs);
            for ((x, y), (cos, sin)) in xs.iter_mut().zip(ys).zip(cosines.iter().zip(sines)) {
                (*x, *y) = (*x * cos - *y * sin, *y * cos + *x * sin);
            }
        }
    }
}

/// Fills `attended` from a sequence's queries, keys and values. `by_head` is scratch of its size.
pub(super) fn attend(
    shape: &Shape,
    distance_biases: &[Vec<f32>],
    projected: &[f32],
    by_head: &mut [f32],
    attended: &mut [f32],
) {
    let (tokens, width) = (attended.len() / shape.query_width(), shape.head_width);
    let heads = by_head.par_chunks_mut(tokens * width).enumerate();
    heads.with_min_len(TOKENS_PER_TASK.div_ceil(tokens)).for_each_init(
        Scratch::default,
        |scratch, (head, output)| {
            attend_head(shape, distance_biases.get(head), projected, head, scratch, output)
        },
    );
    for (token, row) in attended.chunks_mut(shape.query_width()).enumerate() {
        for (head, values) in row.chunks_mut(width).enumerate() {
            values.copy_from_slice(&by_head[(head * tokens + token) * width..][..width]);
        }
    }
}

#[derive(Default)]
struct Scratch {
    keys: Vec<f32>,
    values: Vec<f32>,
    weights: Vec<f32>,
}

fn attend_head(
    shape: &Shape,
    distance_biases: Option<&Vec<f32>>,
    projected: &[f32],
    head: usize,
    scratch: &mut Scratch,
    output: &mut [f32],
) {
    let (width, step) = (shape.head_width, shape.projected_width());
    let (tokens, is_causal) = (output.len() / width, shape.is_causal);
    let first_key = shape.query_width() + head / (shape.heads / shape.key_heads) * width;

    // Every block of queries reads these again, so they are gathered once, the keys transposed.
    // The odd number of cache lines between their rows keeps those from evicting each other.
    let key_step = (tokens.div_ceil(16) | 1) * 16;
    let keys = room(&mut scratch.keys, width * key_step);
    let values = room(&mut scratch.values, tokens * width);
    for (token, row) in projected.chunks(step).enumerate() {
        let column = keys[token..].iter_mut().step_by(key_step);
        column.zip(&row[first_key..][..width]).for_each(|(to, key)| *to = *key);
        let value = &row[first_key + shape.key_width()..][..width];
        values[token * width..][..width].copy_from_slice(value);
    }

    let weights = room(&mut scratch.weights, tokens.min(QUERY_BLOCK) * tokens);
    for block in even_blocks(tokens, QUERY_BLOCK) {
        let seen = if is_causal { block.end } else { tokens };
        let weights = &mut weights[..block.len() * seen];
        let queries = &projected[block.start * step + head * width..];
        multiply(
            matrix(queries, [block.len(), width], [step, 1]),
            matrix(keys, [width, seen], [key_step, 1]),
            1.0 / (width as f32).sqrt(),
            weights,
        );
        for (token, row) in block.clone().zip(weights.chunks_mut(seen)) {
            let (visible, hidden) = row.split_at_mut(if is_causal { token + 1 } else { seen });
            if let Some(biases) = distance_biases {
                add(visible, &biases[shape.context - token..]);
            }
            softmax(visible);
            hidden.fill(0.0);
        }
        multiply(
            matrix(weights, [block.len(), seen], [seen, 1]),
            matrix(values, [seen, width], [width, 1]),
            1.0,
            &mut output[block.start * width..block.end * width],
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Activation;

    fn naive(shape: &Shape, rows: &[&[f32]], token: usize, column: usize) -> f64 {
        let (width, head) = (shape.head_width, column / shape.head_width);
        let key = shape.query_width() + head * shape.key_heads / shape.heads * width;
        let seen = if shape.is_causal { &rows[..=token] } else { rows };
        let weight = |row: &&[f32]| {
            let terms =
                (0..width).map(|at| f64::from(rows[token][head * width + at] * row[key + at]));
            (terms.sum::<f64>() / (width as f64).sqrt()).exp()
        };
        let term =
            |row: &&[f32]| weight(row) * f64::from(row[key + shape.key_width() + column % width]);
        seen.iter().map(term).sum::<f64>() / seen.iter().map(weight).sum::<f64>()
    }

    #[test]
    fn blocks_agree_with_the_definition() {
        for (is_causal, key_heads) in [(false, 4), (true, 2)] {
            let shape = Shape {
                is_causal,
                vocabulary: 1,
                layers: 1,
                width: 24,
                inner_width: 1,
                heads: 4,
                key_heads,
                head_width: 6,
                context: 300,
                padding: None,
                epsilon: 0.0,
                activation: Activation::Gelu,
                rotary: Vec::new(),
            };
            for tokens in [1, 2, 16, 17, 66, 67, 133, 257] {
                let values =
                    (0..tokens * shape.projected_width()).map(|at| (at as f32).powi(2).sin());
                let projected: Vec<_> = values.collect();
                let [mut by_head, mut attended] = [(); 2].map(|()| vec![f32::NAN; tokens * 24]);
                let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
                pool.install(|| attend(&shape, &[], &projected, &mut by_head, &mut attended));
                let rows: Vec<_> = projected.chunks(shape.projected_width()).collect();
                for (at, &found) in attended.iter().enumerate().step_by(7) {
                    assert!(
                        (f64::from(found) - naive(&shape, &rows, at / 24, at % 24)).abs() < 1e-5
                    );
                }
            }
        }
    }
}
