//! Scores every system and metric on the same resamples, a block of them at a time.

use std::ops::Range;

use super::matrix::Matrix;
use super::sample::Sample;
use super::summing::{Block, Pair, Rescorer};
use super::weights::{Drawer, LANES, Lanes, Scheme, Weights};
use crate::{Control, Result, parallel};

/// About the most segments that are gone through for one block, so that Ctrl-C is soon noticed.
const WORK_OF_BLOCK: u64 = 1 << 22;

/// A sample that is ready to be scored again and again.
pub(super) struct Resampler<'a> {
    sample: &'a Sample,
    matrix: Matrix,
    /// For each metric, one for each system or pair.
    rescorers: Vec<Vec<Rescorer<'a>>>,
    seed: u64,
    control: Control<'a>,
}

/// The values of a block of resamples: for each score, those of each system or pair.
pub(super) struct Values {
    columns: Vec<Lanes>,
    resamples: usize,
}

impl Values {
    /// The values at `position`, which is that of the score times the number of systems or pairs,
    /// plus that of the system or pair.
    pub(super) fn at(&self, position: usize) -> &[f64] {
        &self.columns[position][..self.resamples]
    }
}

#[derive(Default)]
struct Scratch {
    weights: Weights,
    sums: Vec<Lanes>,
    scores: Vec<f64>,
}

impl<'a> Resampler<'a> {
    /// Gives each system's scores.
    pub(super) fn of_systems(sample: &'a Sample, seed: u64, control: Control<'a>) -> Result<Self> {
        let mut matrix = Matrix::default();
        let rescorers =
            sample.pools.iter().map(|pool| control.check().map(|()| pool.weighed(&mut matrix)));
        Ok(Self { rescorers: rescorers.collect::<Result<_>>()?, sample, matrix, seed, control })
    }

    /// Gives each pair's differences under [`Scheme::Swaps`].
    pub(super) fn of_pairs(
        sample: &'a Sample,
        pairs: &[Pair],
        seed: u64,
        control: Control<'a>,
    ) -> Result<Self> {
        let mut matrix = Matrix::default();
        let rescorers = sample
            .pools
            .iter()
            .map(|pool| control.check().map(|()| pool.swapped(pairs, &sample.copies, &mut matrix)));
        Ok(Self { rescorers: rescorers.collect::<Result<_>>()?, sample, matrix, seed, control })
    }

    /// Shows `observe` the values of these `resamples`, block by block and in order.
    pub(super) fn run(
        &self,
        scheme: Scheme,
        resamples: Range<usize>,
        mut observe: impl FnMut(&Values),
    ) -> Result<()> {
        if resamples.is_empty() {
            return Ok(());
        }
        let Self { matrix, rescorers, .. } = self;
        let drawer = Drawer::new(scheme, self.seed, &self.sample.copies);
        let work: u64 = rescorers.iter().flatten().map(|rescorer| rescorer.work).sum();
        let step = (WORK_OF_BLOCK / work.max(1)).clamp(1, LANES as u64) as usize;
        let end = resamples.end;
        parallel::run(
            self.control,
            resamples.step_by(step).map(|start| Ok(start..end.min(start + step))),
            Scratch::default,
            |scratch, block| {
                drawer.draw(block, &mut scratch.weights);
                matrix.sum(&scratch.weights, &mut scratch.sums);
                Ok(score(rescorers, scratch))
            },
            |values| {
                observe(&values);
                Ok(())
            },
        )
    }
}

fn score(by_metric: &[Vec<Rescorer>], Scratch { weights, sums, scores }: &mut Scratch) -> Values {
    let resamples = weights.resamples().len();
    let mut columns = Vec::new();
    for rescorers in by_metric {
        let start = columns.len();
        for (position, rescorer) in rescorers.iter().enumerate() {
            scores.clear();
            (rescorer.score)(&Block { weights, sums }, scores);
            let width = scores.len() / resamples;
            columns.resize(start + width * rescorers.len(), [0.0; LANES]);
            for (at, column) in
                columns[start + position..].iter_mut().step_by(rescorers.len()).enumerate()
            {
                column
                    .iter_mut()
                    .zip(scores.chunks_exact(width))
                    .for_each(|(lane, row)| *lane = row[at]);
            }
        }
    }
    Values { columns, resamples }
}
