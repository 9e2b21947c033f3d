//! Enters what was inferred on each set of segments in the systems' scores.

use super::clusters::FEWEST_CLUSTERS;
use super::inference::{Inferred, Study};
use super::options::{AnalysisOptions, FEWEST_FOR_BOOTSTRAP, Test};
use super::parts::{Part, Partition};
use super::plan::Plan;
use super::sample::Sample;
use crate::message::counted;
use crate::{
    Control, Findings, Inference, PartScore, Result, Score, Scores, System, Warning, warning,
};

/// What is settled once the last segment has been seen.
pub(super) struct Conclusion<'a> {
    pub(super) options: &'a AnalysisOptions,
    pub(super) systems: &'a [System],
    pub(super) uses_clusters: bool,
    pub(super) control: Control<'a>,
}

impl Conclusion<'_> {
    /// The parts come first, as a warning tells of them.
    pub(super) fn enter_whole(&self, whole: Part, by_system: &mut [Scores]) -> Result<()> {
        let mut sample = whole.clustered.filter(|_| self.uses_clusters).unwrap_or(whole.singly);
        let plan = Plan::of_whole(self.options, self.systems, &sample);
        let inferred = self.infer(&mut sample, &plan)?;
        let scores = by_system.iter_mut().flat_map(|scores| &mut scores.0);
        for (score, Inferred { inference, pairs, .. }) in scores.zip(inferred.into_iter().flatten())
        {
            score.findings.inference =
                Inference { clusters: self.uses_clusters.then(|| sample.units()), ..inference };
            score.findings.pairs = pairs;
            score.warnings.extend(self.few_units(score));
            score.warnings.extend(self.ranks_out_of_reach(&sample, &plan));
        }
        Ok(())
    }

    pub(super) fn enter_groups(&self, groups: Partition, by_system: &mut [Scores]) -> Result<()> {
        let parts = groups.into_parts();
        let count = parts.len();
        self.enter_parts(parts, count, by_system, |findings| &mut findings.groups)
    }

    pub(super) fn enter_lengths(&self, lengths: Partition, by_system: &mut [Scores]) -> Result<()> {
        self.enter_parts(lengths.into_parts(), 0, by_system, |findings| &mut findings.by_length)
    }

    /// Adds each of the `parts` to a `list` of findings. A gate would correct for so many `groups`.
    fn enter_parts(
        &self,
        parts: impl Iterator<Item = Part>,
        groups: usize,
        by_system: &mut [Scores],
        list: fn(&mut Findings) -> &mut Vec<PartScore>,
    ) -> Result<()> {
        for Part { name, singly, clustered } in parts {
            // A part within one cluster, as a speaker's own group is, speaks only for that cluster.
            let clustered = clustered.filter(|sample| self.uses_clusters && sample.units() > 1);
            let clusters = clustered.as_ref().map(Sample::units);
            let mut sample = clustered.unwrap_or(singly);
            let plan = Plan::of_part(self.options, self.systems, &sample, groups);
            for (system, inferred) in self.infer(&mut sample, &plan)?.into_iter().enumerate() {
                let metrics = sample.pools.iter().zip(&self.systems[system].measured);
                let details = metrics.flat_map(|(pool, metric)| {
                    std::iter::repeat_n(pool.details(system), metric.kinds().len())
                });
                for ((score, inferred), details) in
                    by_system[system].0.iter_mut().zip(inferred).zip(details)
                {
                    list(&mut score.findings).push(PartScore {
                        name: name.clone(),
                        segments: sample.segments,
                        score: inferred.score,
                        details,
                        inference: Inference { clusters, ..inferred.inference },
                    });
                }
            }
        }
        Ok(())
    }

    fn infer(&self, sample: &mut Sample, plan: &Plan) -> Result<Vec<Vec<Inferred>>> {
        sample.close();
        let Self { options, systems, control, .. } = *self;
        Study { options, systems, sample, plan, control }.infer()
    }

    fn few_units(&self, score: &Score) -> Option<Warning> {
        let Findings { inference, groups, by_length, .. } = &score.findings;
        let (units, fewest, noun) = match inference.clusters {
            Some(clusters) => (clusters, FEWEST_CLUSTERS, "cluster"),
            None => (score.segments, FEWEST_FOR_BOOTSTRAP, "segment"),
        };
        let trusts_bootstrap = self.options.intervals || self.options.test == Some(Test::Bootstrap);
        let has_single =
            units == 1 || groups.iter().chain(by_length).any(|part| part.segments == 1);
        let single = if has_single {
            format!(", and a single {noun} has no interval")
        } else {
            String::new()
        };
        (trusts_bootstrap && units < fewest).then(|| {
            warning!(
                SmallSample,
                "on fewer than {fewest} {noun}s the bootstrap is rough, and may understate the \
                 uncertainty{single}"
            )
        })
    }

    fn ranks_out_of_reach(&self, sample: &Sample, plan: &Plan) -> Option<Warning> {
        let lowest = self.options.lowest_p_value(sample.units(), plan.pairs.len());
        (self.options.leaderboard && lowest >= self.options.level_or_usual()).then(|| {
            warning!(
                SmallSample,
                "the ranks say little: {} and {} resamples are too few for a difference to be \
                 significant among {}",
                counted(sample.units(), if self.uses_clusters { "cluster" } else { "segment" }),
                plan.resamples_of_tests.to_string(),
                counted(plan.pairs.len(), "pair")
            )
        })
    }
}

/// The positions of some systems, from the best on the first score to the worst. Those that tie
/// keep their order, and any whose score is undefined come last.
pub fn leaderboard_order(by_system: &[Scores]) -> Vec<usize> {
    let merit = |system: usize| {
        let first = by_system[system].iter().next().filter(|first| !first.score.is_nan());
        first.map_or(f64::NEG_INFINITY, |first| first.kind.direction.gain(first.score, 0.0))
    };
    let mut order: Vec<_> = (0..by_system.len()).collect();
    order.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
    order
}
