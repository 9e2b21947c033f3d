//! What an analysis is to find out, and how.

use std::str::FromStr;

use crate::{Error, Keep, Result, unknown_name};

/// Below this many segments the bootstrap understates the spread.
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

    fn usual_resamples(self) -> usize {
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
    /// The test. If not set: the bootstrap, or randomization on fewer than 50 segments.
    pub test: Option<Test>,
    /// If not set: 1,000 for the bootstrap and 10,000 for randomization.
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

    /// The lowest Holm-adjusted p-value that the test can give so many `candidates`.
    pub(crate) fn lowest_p_value(&self, segments: u64, candidates: usize) -> f64 {
        let test = self.test_for(segments);
        let of_resamples = 1.0 / (self.resamples_for(test) + 1) as f64;
        // Swapping no segment, or all, gives the observed difference again.
        let of_swaps =
            if test == Test::Randomization { (1.0 - segments as f64).exp2() } else { 0.0 };
        of_resamples.max(of_swaps) * candidates as f64
    }

    pub(super) fn resamples_any(&self) -> bool {
        self.intervals || self.compare || self.leaderboard
    }

    /// The test for so many segments. On few, the bootstrap finds differences that are not there.
    pub(super) fn test_for(&self, segments: u64) -> Test {
        self.test.unwrap_or(if segments < FEWEST_FOR_BOOTSTRAP {
            Test::Randomization
        } else {
            Test::Bootstrap
        })
    }

    pub(super) fn resamples_for(&self, test: Test) -> usize {
        self.resamples.unwrap_or(test.usual_resamples())
    }

    /// How the figures of so many `segments` are resampled, in a line for a report.
    pub fn method(&self, segments: u64) -> Option<String> {
        let AnalysisOptions { intervals, compare, seed, .. } = *self;
        let test = self.test_for(segments);
        let bootstrap = format!(
            "95% bootstrap intervals from {} resamples",
            self.resamples_for(Test::Bootstrap)
        );
        let tested = format!(
            "two-sided paired {} test with {} resamples",
            Test::NAMES[test as usize],
            self.resamples_for(test)
        );
        let methods: Vec<_> = [intervals.then_some(bootstrap), compare.then_some(tested)]
            .into_iter()
            .flatten()
            .collect();
        (!methods.is_empty()).then(|| format!("Method: {}; seed {seed}.", methods.join("; ")))
    }

    pub(super) fn check(&self) -> Result<()> {
        self.resamples.map_or(Ok(()), |count| Error::check_range("resamples", count, RESAMPLES))?;
        Error::check_limit("the number of examples", self.examples, MAX_EXAMPLES)
    }
}
