//! A decoder's output layer. The logits of all tokens are never held at once: for one window of
//! GPT-2 they would take 206 MB.

use rayon::prelude::*;
use textgauge_core::Result;

use super::spare::Spare;
use super::{Sequence, Shape, Transformer, Workspace, block_rows};
use crate::math::{self, Linear, matrix, room};
use crate::runner::Runner;
use crate::weights::Tensor;

/// So many logits of a block of rows stay in the processor's cache.
const VOCABULARY_SLICE: usize = 512;

/// A layer for each slice of the vocabulary.
pub(crate) struct OutputLayer(Vec<Linear>);

impl OutputLayer {
    /// Reads `weights`, which have a row per token. Call it inside a thread pool.
    pub(crate) fn load(weights: &Tensor, shape: &Shape) -> Result<Self> {
        let Shape { vocabulary, width, .. } = *shape;
        let spare = Spare::default();
        let slice = |first: usize| {
            let ids = first..vocabulary.min(first + VOCABULARY_SLICE);
            spare.lend(|[buffer, ..]| {
                let rows = room(buffer, ids.len() * width);
                weights.read(ids.clone(), rows)?;
                Ok(Linear::new(matrix(rows, [width, ids.len()], [1, width]), None))
            })
        };
        (0..vocabulary)
            .into_par_iter()
            .step_by(VOCABULARY_SLICE)
            .map(slice)
            .collect::<Result<_>>()
            .map(Self)
    }
}

/// The logarithm of a sum of exponentials that grows a slice at a time.
#[derive(Clone, Copy)]
struct LogSum {
    largest: f32,
    /// The sum, divided by the exponential of `largest`.
    scaled: f64,
}

impl LogSum {
    fn add(&mut self, logits: &mut [f32]) {
        let largest = math::largest(logits).max(self.largest);
        logits.iter_mut().for_each(|logit| *logit -= largest);
        math::exponentiate(logits);
        self.scaled *= f64::from(self.largest - largest).exp();
        self.scaled += f64::from(math::sum(logits));
        self.largest = largest;
    }
}

impl OutputLayer {
    /// For each of `windows`, given as its ids and how many of them are only context (at least
    /// one), the log probability of each later id.
    pub(crate) fn log_probabilities(
        &self,
        network: &Transformer,
        windows: &[(&[u32], usize)],
        space: &mut Workspace,
        runner: &Runner,
    ) -> Result<Vec<f32>> {
        let width = network.shape.width;
        let input = |(ids, _): &(&[u32], usize)| Sequence::from(ids[..ids.len() - 1].to_vec());
        let inputs: Vec<_> = windows.iter().map(input).collect();
        network.encode(&Vec::from_iter(&inputs), space, runner, |_| ())?;

        // Only the rows that predict a scored token go on.
        let (mut targets, mut start) = (Vec::new(), 0);
        for &(ids, context) in windows {
            let rows = (start + context - 1) * width..(start + ids.len() - 1) * width;
            space.hidden.copy_within(rows, targets.len() * width);
            targets.extend(&ids[context..]);
            start += ids.len() - 1;
        }
        let rows = block_rows(targets.len(), runner.threads());
        let mut scores = vec![0.0; targets.len()];
        // In each step, every thread takes one block of rows.
        let step = rows * runner.threads();
        let hidden = space.hidden[..targets.len() * width].chunks_mut(step * width);
        let steps = hidden.zip(targets.chunks(step)).zip(scores.chunks_mut(step));
        runner.steps(steps, |((hidden, targets), scores)| {
            let blocks = (
                hidden.par_chunks_mut(rows * width),
                targets.par_chunks(rows),
                scores.par_chunks_mut(rows),
            );
            blocks.into_par_iter().for_each(|(hidden, targets, scores)| {
                network.frame.norm.apply(hidden);
                space.spare.lend(|[_, logits, _]| self.score_rows(hidden, targets, logits, scores));
            });
            Ok(())
        })?;
        Ok(scores)
    }

    fn score_rows(
        &self,
        hidden: &[f32],
        targets: &[u32],
        logits: &mut Vec<f32>,
        scores: &mut [f32],
    ) {
        let mut sums = vec![LogSum { largest: f32::MIN, scaled: 0.0 }; targets.len()];
        let mut first_id = 0;
        for slice in &self.0 {
            let logits = room(logits, targets.len() * slice.outputs());
            slice.apply(hidden, logits);
            for (row, logits) in logits.chunks_mut(slice.outputs()).enumerate() {
                let target = (targets[row] as usize).checked_sub(first_id);
                if let Some(logit) = target.and_then(|target| logits.get(target)) {
                    scores[row] = *logit;
                }
                sums[row].add(logits);
            }
            first_id += slice.outputs();
        }
        for (score, sum) in scores.iter_mut().zip(sums) {
            *score = (f64::from(*score) - f64::from(sum.largest) - sum.scaled.ln()) as f32;
        }
    }
}
