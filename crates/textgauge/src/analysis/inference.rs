//! The intervals, tests and ranks of every score on one set of segments.

use super::options::{AnalysisOptions, Test};
use super::plan::Plan;
use super::resample::{Resampler, Values};
use super::sample::Sample;
use super::statistics::{Estimate, Extremeness, holm};
use super::summing::{Pair, difference};
use super::weights::Scheme;
use crate::{Comparison, Control, Inference, PairedTest, Result, ScoreKind, System};

/// What is known of one score of one system.
#[derive(Clone, Default)]
pub(super) struct Inferred {
    pub(super) score: f64,
    pub(super) inference: Inference,
    pub(super) pairs: Vec<PairedTest>,
}

/// One set of segments, and what to find out about it.
pub(super) struct Study<'a> {
    pub(super) options: &'a AnalysisOptions,
    pub(super) systems: &'a [System],
    /// It must be closed.
    pub(super) sample: &'a Sample,
    pub(super) plan: &'a Plan,
    pub(super) control: Control<'a>,
}

impl Study<'_> {
    /// For each system, each of its scores.
    pub(super) fn infer(&self) -> Result<Vec<Vec<Inferred>>> {
        let mut by_system: Vec<_> = (0..self.systems.len()).map(|at| self.observed(at)).collect();
        if !self.options.resamples_any() {
            return Ok(by_system);
        }
        let resampler = Resampler::of_systems(self.sample, self.options.seed, self.control)?;
        let estimates = self.estimate(&resampler, &by_system)?;
        let tests = self.test(&resampler, &estimates)?;

        let kinds = self.systems[0].measured.iter().flat_map(|metric| metric.kinds());
        let pairs = self.plan.pairs.len();
        for (score, (kind, estimates)) in
            kinds.zip(estimates.chunks(self.systems.len())).enumerate()
        {
            let mut column: Vec<_> =
                by_system.iter_mut().map(|scores| &mut scores[score]).collect();
            for (inferred, estimate) in column.iter_mut().zip(estimates) {
                let interval = || estimate.interval_of_score(kind, self.sample.units());
                inferred.inference.ci = self.options.intervals.then(interval);
                inferred.inference.rank = self.options.leaderboard.then_some(1);
            }
            self.compare(kind, estimates, &tests[score * pairs..][..pairs], &mut column);
        }
        Ok(by_system)
    }

    fn observed(&self, system: usize) -> Vec<Inferred> {
        let scores = self.sample.pools.iter().flat_map(|pool| pool.observed(system));
        scores.map(|score| Inferred { score, ..Inferred::default() }).collect()
    }

    /// The first score of each system, then the second, with their resampled values.
    fn estimate(
        &self,
        resampler: &Resampler,
        by_system: &[Vec<Inferred>],
    ) -> Result<Vec<Estimate>> {
        let effective_units = self.sample.effective_units() as f64;
        let mut estimates = Vec::new();
        for score in 0..by_system[0].len() {
            estimates.extend(by_system.iter().map(|scores| Estimate {
                observed: scores[score].score,
                resampled: Vec::new(),
                left_out: Vec::new(),
                effective_units,
                size: scores[score].score.abs(),
            }));
        }
        // One unit has no spread to estimate.
        let units = self.sample.units() as usize;
        if units < 2 {
            return Ok(estimates);
        }
        resampler.run(Scheme::Bootstrap, 0..self.plan.resamples_of_intervals, |values| {
            for (position, estimate) in estimates.iter_mut().enumerate() {
                estimate.resampled.extend(values.at(position));
            }
        })?;
        if self.plan.uses_jackknife {
            resampler.run(Scheme::LeaveOneOut, 0..units, |values| {
                for (position, estimate) in estimates.iter_mut().enumerate() {
                    estimate.left_out.extend(values.at(position));
                }
            })?;
        }
        Ok(estimates)
    }

    /// The first score's test of each pair, then the second's. Their resamples are counted as they
    /// come, so that memory does not grow with their number.
    fn test(&self, resampler: &Resampler, estimates: &[Estimate]) -> Result<Vec<Extremeness>> {
        // Where each test finds its two systems, among the estimates and among the values.
        let shifted = |start: usize| {
            let pairs = self.plan.pairs.iter();
            pairs.map(move |pair| Pair { earlier: start + pair.earlier, later: start + pair.later })
        };
        let positions: Vec<_> =
            (0..estimates.len()).step_by(self.systems.len()).flat_map(shifted).collect();
        let start = match self.plan.test {
            Test::Bootstrap => Estimate::test_by_bootstrap,
            Test::Randomization => Estimate::test_by_swaps,
        };
        let mut tests = Vec::new();
        for pair in &positions {
            self.control.check()?;
            tests.push(start(&estimates[pair.later].less(&estimates[pair.earlier])));
        }
        if tests.is_empty() {
            return Ok(tests);
        }
        if self.plan.test == Test::Randomization {
            let swapper = Resampler::of_pairs(
                self.sample,
                &self.plan.pairs,
                self.options.seed,
                self.control,
            )?;
            self.count(&swapper, Scheme::Swaps, 0, &mut tests, |test, position, values| {
                values.at(position).iter().for_each(|&drawn| test.count(drawn));
            })?;
        } else if self.sample.units() > 1 {
            let done = self.plan.resamples_of_intervals;
            self.count(
                resampler,
                Scheme::Bootstrap,
                done,
                &mut tests,
                |test, position, values| {
                    let Pair { earlier, later } = positions[position];
                    for (&own, &other) in values.at(later).iter().zip(values.at(earlier)) {
                        test.count(difference(own, other));
                    }
                },
            )?;
        }
        Ok(tests)
    }

    /// Draws the resamples that follow those which are `done`, and lets each test `count` them.
    fn count(
        &self,
        resampler: &Resampler,
        scheme: Scheme,
        mut done: usize,
        tests: &mut [Extremeness],
        count: impl Fn(&mut Extremeness, usize, &Values),
    ) -> Result<()> {
        let Plan { test, resamples_of_tests, stops_early, .. } = *self.plan;
        let usual = test.usual_resamples();
        while done < resamples_of_tests {
            if stops_early && done >= usual && tests.iter().all(Extremeness::is_settled) {
                break;
            }
            let next = resamples_of_tests.min(usual.max(4 * done));
            resampler.run(scheme, done..next, |values| {
                tests
                    .iter_mut()
                    .enumerate()
                    .for_each(|(position, test)| count(test, position, values));
            })?;
            done = next;
        }
        Ok(())
    }

    /// Corrects the `tests` of one score, and enters them in each system's result.
    fn compare(
        &self,
        kind: &ScoreKind,
        estimates: &[Estimate],
        tests: &[Extremeness],
        by_system: &mut [&mut Inferred],
    ) {
        let mut corrected: Vec<_> = tests.iter().map(Extremeness::p_value).collect();
        holm(&mut Vec::from_iter(&mut corrected));
        for ((&Pair { earlier, later }, test), p_holm) in
            self.plan.pairs.iter().zip(tests).zip(corrected)
        {
            let p_value = test.p_value();
            if self.options.compare && earlier == 0 {
                let gap = estimates[later].less(&estimates[earlier]);
                by_system[later].inference.comparison = Some(Comparison {
                    delta: gap.observed,
                    delta_ci: gap.interval(),
                    p_value,
                    p_holm,
                    is_at_floor: test.is_at_floor(),
                });
            }
            for (own, other) in [(earlier, later), (later, earlier)] {
                let others_score = by_system[other].score;
                let Inferred { score, inference, pairs } = &mut *by_system[own];
                let Some(rank) = &mut inference.rank else { continue };
                // Without a p-value, as for an infinite perplexity, being worse is enough.
                let is_significant = p_holm.is_nan() || p_holm < self.options.level_or_usual();
                let is_undefined_alone = score.is_nan() && !others_score.is_nan();
                let is_worse =
                    kind.direction.gain(*score, others_score) < 0.0 || is_undefined_alone;
                *rank += usize::from(is_worse && is_significant);
                let system = self.systems[other].name.clone();
                pairs.push(PairedTest {
                    system,
                    delta: difference(*score, others_score),
                    p_value,
                    p_holm,
                });
            }
        }
    }
}
