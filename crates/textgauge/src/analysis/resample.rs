//! The bootstrap and approximate randomization, over any metrics' pools.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::pool::Pool;
use super::statistics::{holm, interval, p_value};
use super::{AnalysisOptions, Test};
use crate::{Comparison, Control, Direction, Inference, Result, parallel};

/// One pool per metric, for each system.
pub(super) type Pools = Vec<Vec<Box<dyn Pool>>>;

/// Resamples one set of segments.
pub(super) struct Resampler<'a> {
    pub(super) options: &'a AnalysisOptions,
    pub(super) pools: &'a Pools,
    pub(super) segments: u64,
    pub(super) control: Control<'a>,
}

impl Resampler<'_> {
    /// The scores of all the segments: every score of the first system, then of the second.
    pub(super) fn observed(&self) -> Vec<f64> {
        let (mut values, everything) = (Vec::new(), [(0..self.units()).collect()]);
        self.pools.iter().flatten().for_each(|pool| pool.values(&everything, &mut values));
        values
    }

    /// What the options ask to be inferred, for each of the `observed` scores.
    pub(super) fn infer(&self, observed: &[f64]) -> Result<Vec<Inference>> {
        let AnalysisOptions { intervals, compare, .. } = *self.options;
        let mut inferences = vec![Inference::default(); observed.len()];
        if !self.options.resamples_any() {
            return Ok(inferences);
        }
        let test = self.options.test_for(self.segments);
        // One segment has no spread to estimate.
        let resampled = if self.segments < 2 { Vec::new() } else { self.bootstrap()? };
        let shuffled =
            if compare && test == Test::Randomization { self.randomize()? } else { Vec::new() };
        let scores = observed.len() / self.pools.len();
        let difference = |candidate, baseline| Direction::HigherIsBetter.gain(candidate, baseline);

        for (column, inference) in inferences.iter_mut().enumerate() {
            let rows = resampled.chunks(observed.len());
            inference.ci = intervals.then(|| interval(rows.clone().map(|row| row[column])));
            if self.options.leaderboard {
                let is_better = |&other: &usize| {
                    let delta = difference(observed[other], observed[column]);
                    let drawn = rows.clone().map(|row| row[other] - row[column] - delta);
                    delta > 0.0 && p_value(delta, drawn) < AnalysisOptions::USUAL_LEVEL
                };
                let others = (column % scores..observed.len()).step_by(scores);
                inference.rank = Some(1 + others.filter(is_better).count());
            }
            if !compare || column < scores {
                continue;
            }
            let delta = difference(observed[column], observed[column % scores]);
            let deltas = rows.map(|row| difference(row[column], row[column % scores]));
            let p_value = match test {
                Test::Bootstrap => p_value(delta, deltas.clone().map(|drawn| drawn - delta)),
                Test::Randomization => {
                    let rows = shuffled.chunks(observed.len() - scores);
                    p_value(delta, rows.map(|row| row[column - scores]))
                }
            };
            let is_at_floor = p_value * (self.options.resamples_for(test) + 1) as f64 <= 1.5;
            let delta_ci = interval(deltas);
            inference.comparison =
                Some(Comparison { delta, delta_ci, p_value, p_holm: p_value, is_at_floor });
        }
        for score in 0..scores {
            let candidates = inferences.iter_mut().skip(score).step_by(scores);
            holm(
                &mut candidates
                    .filter_map(|it| Some(&mut it.comparison.as_mut()?.p_holm))
                    .collect::<Vec<_>>(),
            );
        }
        Ok(inferences)
    }

    fn units(&self) -> u32 {
        self.pools.iter().flatten().next().map_or(0, |pool| pool.units() as u32)
    }

    /// For each resample, a row laid out as [`observed`](Self::observed) is.
    fn bootstrap(&self) -> Result<Vec<f64>> {
        let (units, pools) = (self.units(), self.pools);
        self.repeat(Test::Bootstrap, |random, drawn, row| {
            let mut counts = vec![0u32; units as usize];
            (0..units).for_each(|_| counts[random.random_range(0..units) as usize] += 1);
            drawn.resize(
                drawn.len().max(counts.iter().max().map_or(0, |&most| most as usize + 1)),
                Vec::new(),
            );
            (0..).zip(counts).for_each(|(unit, count)| drawn[count as usize].push(unit));
            pools.iter().flatten().for_each(|pool| pool.values(&drawn[1..], row));
        })
    }

    /// For each trial, a row of the differences of each candidate's scores from the baseline's.
    fn randomize(&self) -> Result<Vec<f64>> {
        let (units, pools) = (self.units(), self.pools);
        self.repeat(Test::Randomization, |random, sides, row| {
            sides.resize(2, Vec::new());
            (0..units).for_each(|unit| sides[usize::from(random.random::<bool>())].push(unit));
            let (kept, swapped, mut others) = (&sides[0], &sides[1], Vec::new());
            let start = row.len();
            for (candidate, baseline) in
                pools[1..].iter().flat_map(|system| system.iter().zip(&pools[0]))
            {
                candidate.mixed_values(kept, &**baseline, swapped, row);
                baseline.mixed_values(kept, &**candidate, swapped, &mut others);
            }
            for (value, other) in row[start..].iter_mut().zip(others) {
                *value = Direction::HigherIsBetter.gain(*value, other);
            }
        })
    }

    /// Joins the rows that `draw` appends, given empty lists of units to fill. Each resample has
    /// a random stream of its own, so the threads change nothing.
    fn repeat(
        &self,
        test: Test,
        draw: impl Fn(&mut ChaCha8Rng, &mut Vec<Vec<u32>>, &mut Vec<f64>) + Sync,
    ) -> Result<Vec<f64>> {
        const UNITS_PER_CHUNK: usize = 1 << 15;
        let (count, seed) = (self.options.resamples_for(test), self.options.seed);
        let step = UNITS_PER_CHUNK.div_ceil(self.units().max(1) as usize);
        let mut rows = Vec::new();
        parallel::run(
            self.control,
            (0..count).step_by(step).map(|start| Ok(start..count.min(start + step))),
            Vec::new,
            |lists: &mut Vec<Vec<u32>>, resamples| {
                let mut rows = Vec::new();
                for resample in resamples {
                    let mut random = ChaCha8Rng::seed_from_u64(seed);
                    random.set_stream(resample as u64);
                    lists.iter_mut().for_each(Vec::clear);
                    draw(&mut random, lists, &mut rows);
                }
                Ok(rows)
            },
            |more| {
                rows.extend(more);
                Ok(())
            },
        )?;
        Ok(rows)
    }
}
