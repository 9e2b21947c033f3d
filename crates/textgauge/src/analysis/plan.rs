//! Which tests a set of segments gets, on how many resamples, and how a report says so.

use super::options::{AnalysisOptions, Test};
use super::sample::Sample;
use super::summing::Pair;
use crate::System;

/// Below this many effective units, the jackknife widens intervals and corrects the bootstrap test.
const FEWEST_WITHOUT_JACKKNIFE: u64 = 250;

pub(super) struct Plan {
    pub(super) pairs: Vec<Pair>,
    pub(super) test: Test,
    pub(super) uses_jackknife: bool,
    pub(super) resamples_of_intervals: usize,
    pub(super) resamples_of_tests: usize,
    /// Whether the tests stop short of that number once no p-value is near its floor.
    pub(super) stops_early: bool,
}

impl Plan {
    /// For the `sample` of all segments.
    pub(super) fn of_whole(options: &AnalysisOptions, systems: &[System], sample: &Sample) -> Self {
        let against_earlier = |later| {
            let others = if options.leaderboard { later } else { options.compare.into() };
            (0..others).map(move |earlier| Pair { earlier, later })
        };
        let pairs: Vec<_> = (1..systems.len()).flat_map(against_earlier).collect();
        let units = sample.effective_units();
        let test = options.test_for(units);
        // A gate corrects for the number of scores too.
        let tests = pairs.len() * if options.has_gate() { scores(systems) } else { 1 };
        Self {
            pairs,
            test,
            uses_jackknife: units < FEWEST_WITHOUT_JACKKNIFE,
            resamples_of_intervals: options.resamples_for(Test::Bootstrap, 0),
            resamples_of_tests: options.resamples_for(test, tests),
            stops_early: false,
        }
    }

    /// For the `sample` of a part, such as one of so many `groups`.
    pub(super) fn of_part(
        options: &AnalysisOptions,
        systems: &[System],
        sample: &Sample,
        groups: usize,
    ) -> Self {
        let plan = Self::of_whole(options, systems, sample);
        // A gate gives the groups half its level, and corrects for all their tests.
        let per_pair = if options.has_gate() { 2 * groups * systems[0].measured.len() } else { 1 };
        let resamples_of_tests =
            options.resamples_for(plan.test, plan.pairs.len() * per_pair.max(1));
        Self { resamples_of_tests, stops_early: options.resamples.is_none(), ..plan }
    }

    /// A line for a report. `clusters` names what was drawn, unless that was single segments.
    pub(super) fn describe(&self, options: &AnalysisOptions, clusters: Option<String>) -> String {
        let mut steps = Vec::new();
        if options.intervals {
            let widened = if self.uses_jackknife { ", widened by the jackknife" } else { "" };
            let resamples = self.resamples_of_intervals;
            steps.push(format!("95% bootstrap intervals from {resamples} resamples{widened}"));
        }
        if !self.pairs.is_empty() {
            let name = Test::NAMES[self.test as usize];
            let resamples = self.resamples_of_tests;
            steps.push(format!("two-sided paired {name} test with {resamples} resamples"));
        }
        if options.leaderboard {
            steps.push(format!(
                "a rank is 1 + the systems that are better at p < {} after Holm's correction for {}",
                options.level_or_usual(),
                crate::message::counted(self.pairs.len(), "pair")
            ));
        }
        steps.extend(clusters.map(|clusters| format!("resampling {clusters}")));
        format!("Method: {}; seed {}.", steps.join("; "), options.seed)
    }
}

fn scores(systems: &[System]) -> usize {
    systems[0].measured.iter().map(|metric| metric.kinds().len()).sum()
}
