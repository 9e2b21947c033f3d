//! A decoder's output layer. The logits of all tokens are never held at once: for one window of
//! GPT-2 they would take 206 MB.

use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Exp, MaxNum, Sum};
use textgauge_core::Result;

use super::{Transformer, Workspace, block_rows, room};

/// The logarithm of a sum of exponentials that grows a slice at a time.
#[derive(Clone, Copy)]
struct LogSum {
    largest: f32,
    /// The sum, divided by the exponential of `largest`.
    scaled: f64,
}

impl LogSum {
    fn add(&mut self, logits: &mut [f32]) {
        let largest = MaxNum::new(logits).dispatch().max(self.largest);
        logits.iter_mut().for_each(|logit| *logit -= largest);
        Exp {}.map_mut(logits);
        self.scaled *= f64::from(self.largest - largest).exp();
        self.scaled += f64::from(Sum::new(logits).dispatch());
        self.largest = largest;
    }
}

impl Transformer {
    /// For each of `windows`, given as its ids and how many of them are only context (at least
    /// one), the log probability of each later id.
    pub(crate) fn log_probabilities(
        &self,
        windows: &[(&[u32], usize)],
        space: &mut Workspace,
    ) -> Result<Vec<f32>> {
        let width = self.shape.width;
        let inputs: Vec<_> = windows.iter().map(|(ids, _)| &ids[..ids.len() - 1]).collect();
        self.encode(&inputs, space)?;

        // Only the rows that predict a scored token go on.
        let (mut targets, mut start) = (Vec::new(), 0);
        for &(ids, context) in windows {
            let rows = (start + context - 1) * width..(start + ids.len() - 1) * width;
            space.hidden.copy_within(rows, targets.len() * width);
            targets.extend(&ids[context..]);
            start += ids.len() - 1;
        }
        let rows = block_rows(targets.len());
        let mut scores = vec![0.0; targets.len()];
        let hidden = space.hidden[..targets.len() * width].par_chunks_mut(rows * width);
        (hidden, targets.par_chunks(rows), scores.par_chunks_mut(rows)).into_par_iter().for_each(
            |(hidden, targets, scores)| {
                self.outer_norm.apply(hidden);
                space.spare.lend(|[_, logits, _]| self.score_rows(hidden, targets, logits, scores));
            },
        );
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
        for slice in &self.output {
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
