//! What an analysis is to find out, and how.

use std::str::FromStr;

use crate::{Error, Keep, Result, unknown_name};

/// Below this many effective units, the default test is randomization.
pub(super) const FEWEST_FOR_BOOTSTRAP: u64 = 50;

const RESAMPLES: std::ops::RangeInclusive<usize> = 100..=1_000_000;
const MAX_EXAMPLES: usize = 10_000;

/// A paired test of significance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Test {
    /// Draws segments with replacement (Koehn, 2004).
    Bootstrap,
    /// Swaps the two systems' outputs at random (Riezler and Maxwell, 2005).
    Randomization,
}

impl Test {
    /// The names that [`from_str`](Self::from_str) takes.
    pub const NAMES: [&str; 2] = ["bootstrap", "randomization"];

    pub(super) fn usual_resamples(self) -> usize {
        if self == Self::Bootstrap { 1_000 } else { 10_000 }
    }
}

impl FromStr for Test {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::NAMES.into_iter().zip([Self::Bootstrap, Self::Randomization]);
        let mut found = known.filter_map(|(known, test)| (known == name).then_some(test));
        found.next().ok_or_else(|| unknown_name("test", name, Self::NAMES))
    }
}

/// When the clusters that segments come with, such as documents or speakers, are resampled whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clustering {
    /// However few they are: for clusters that the user named.
    #[default]
    Always,
    /// If there are at least 20: for a field that was found by its usual name.
    IfEnough,
    /// Never, with a note that they could be: for such a field under a preset.
    Suggest,
    /// Never.
    Never,
}

/// What to find out beyond the scores.
#[derive(Clone, Debug)]
pub struct AnalysisOptions {
    /// Give each score a 95% bootstrap interval.
    pub intervals: bool,
    /// Test each later system against the first.
    pub compare: bool,
    /// Test every pair of systems, and rank them.
    pub leaderboard: bool,
    /// The level of significance that a gate or a rank will hold the p-values to. Unless `resamples`
    /// is set, there are then enough to reach a tenth of it after correction. For ranks it is 0.05
    /// if not set.
    pub level: Option<f64>,
    /// The test. If not set: the bootstrap, or randomization on fewer than 50 segments or clusters.
    pub test: Option<Test>,
    /// When to resample whole clusters, if the segments have any.
    pub clustering: Clustering,
    /// If not set: 1,000 for the bootstrap and 10,000 for randomization, or more for many tests.
    pub resamples: Option<usize>,
    /// The same seed gives the same figures, on any number of threads.
    pub seed: u64,
    /// Score each group of segments.
    pub by_group: bool,
    /// Score each range of reference lengths.
    pub by_length: bool,
    /// Count how the segments' own scores are spread.
    pub distribution: bool,
    /// Work out the segments' own scores and figures for whoever observes the chunks as they pass.
    pub segment_values: bool,
    /// For the first score of each metric, keep so many of the segments that lost and that gained
    /// most or, without a comparison, that score worst.
    pub examples: usize,
    #[doc(hidden)]
    pub _extensible: crate::Extensible,
}

impl Default for AnalysisOptions {
    fn default() -> Self {
        Self {
            intervals: false,
            compare: false,
            leaderboard: false,
            level: None,
            test: None,
            clustering: Clustering::Always,
            resamples: None,
            seed: 12345,
            by_group: false,
            by_length: false,
            distribution: false,
            segment_values: false,
            examples: 0,
            _extensible: Default::default(),
        }
    }
}

impl AnalysisOptions {
    /// How many [`examples`](Self::examples) suit a terminal.
    pub const USUAL_EXAMPLES: usize = 3;

    /// The level of significance where none is given.
    pub const USUAL_LEVEL: f64 = 0.05;

    /// The fewest resamples with which the lowest p-value, corrected for so many `tests`, is under a
    /// tenth of `level`; but at most a million.
    pub fn resamples_to_reach(level: f64, tests: usize) -> usize {
        ((10.0 * tests as f64 / level).round() as usize).min(*RESAMPLES.end())
    }

    /// What the measurements must keep of each segment.
    pub fn needs(&self) -> Keep {
        Keep {
            values: self.segment_values || self.distribution || self.examples > 0,
            stats: self.resamples_any() || self.by_group || self.by_length,
        }
    }

    /// The lowest p-value that so many segments or clusters can give, corrected for so many `tests`.
    pub(crate) fn lowest_p_value(&self, units: u64, tests: usize) -> f64 {
        let test = self.test_for(units);
        let of_resamples = 1.0 / (self.resamples_for(test, tests) + 1) as f64;
        // Swapping no unit, or all, gives the observed difference again.
        let of_swaps = if test == Test::Randomization { (1.0 - units as f64).exp2() } else { 0.0 };
        of_resamples.max(of_swaps) * tests as f64
    }

    /// Whether anything is resampled: for intervals, tests or ranks.
    pub fn resamples_any(&self) -> bool {
        self.intervals || self.compare || self.leaderboard
    }

    /// Whether a gate will judge the comparison.
    pub(super) fn has_gate(&self) -> bool {
        self.compare && self.level.is_some()
    }

    pub(super) fn level_or_usual(&self) -> f64 {
        self.level.unwrap_or(Self::USUAL_LEVEL)
    }

    /// The test for so many units. On few, only randomization is sure to keep its level.
    pub(super) fn test_for(&self, units: u64) -> Test {
        let usual =
            if units < FEWEST_FOR_BOOTSTRAP { Test::Randomization } else { Test::Bootstrap };
        self.test.unwrap_or(usual)
    }

    /// The resamples of a `test` whose p-value will be corrected for so many `tests`.
    pub(super) fn resamples_for(&self, test: Test, tests: usize) -> usize {
        let needed = Self::resamples_to_reach(self.level_or_usual(), tests);
        self.resamples.unwrap_or(needed.max(test.usual_resamples()))
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.level.is_some_and(|level| !(level > 0.0 && level < 1.0)) {
            return Err(Error::option("significance", "must lie between 0 and 1, as 0.05 does"));
        }
        self.resamples.map_or(Ok(()), |count| Error::check_range("resamples", count, RESAMPLES))?;
        Error::check_limit("the number of examples", self.examples, MAX_EXAMPLES)
    }
}
