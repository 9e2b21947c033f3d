//! The flags for intervals, comparisons, breakdowns and gates.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use textgauge::report::Request;
use textgauge::{AnalysisOptions, Error, Gates, Result, Test};

const USUAL_SIGNIFICANCE: f64 = 0.05;

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct AnalysisArgs {
    /// Give each score a 95% confidence interval
    #[arg(long, help_heading = "Analysis")]
    ci: bool,
    /// Test each later system against the first
    #[arg(long, help_heading = "Analysis")]
    compare: bool,
    /// Test every pair of systems, sort them by the first score, and rank them
    #[arg(long, conflicts_with = "compare", help_heading = "Analysis")]
    leaderboard: bool,
    /// The paired test [default: bootstrap, or randomization on fewer than 50 segments or clusters]
    #[arg(long, value_name = "NAME", help_heading = "Analysis", hide_short_help = true)]
    #[arg(value_parser = PossibleValuesParser::new(Test::NAMES).try_map(|name| name.parse::<Test>()))]
    test: Option<Test>,
    /// How often to resample [default: 1000, or 10000 for randomization, or more for many tests]
    #[arg(long, value_name = "N", help_heading = "Analysis", hide_short_help = true)]
    resamples: Option<usize>,
    /// The seed of the resampling [default: 12345]
    #[arg(long, value_name = "N", help_heading = "Analysis", hide_short_help = true)]
    seed: Option<u64>,
    /// Also score each group of segments that share a value of this field; id:PATTERN takes the
    /// first group of a regular expression in the id
    #[arg(long, value_name = "FIELD", help_heading = "Analysis")]
    pub(crate) group_by: Option<String>,
    /// Resample whole documents, speakers or problems: a field, id:PATTERN, or none [default: a
    /// field with a usual name for those, if it gives at least 20]
    #[arg(long, value_name = "FIELD", help_heading = "Analysis")]
    pub(crate) cluster_by: Option<String>,
    /// Also score each range of reference lengths
    #[arg(long, help_heading = "Analysis", hide_short_help = true)]
    by_length: bool,
    /// Show so many of the segments that lost and gained most or, without a baseline, that score
    /// worst [default: none, but 3 in the JSON of a comparison]
    #[arg(long, value_name = "N", help_heading = "Analysis")]
    examples: Option<usize>,
    /// Exit with 1 if a candidate is significantly worse than the baseline in a score, in a group or
    /// in health
    #[arg(long, help_heading = "Analysis")]
    fail_if_worse: bool,
    /// The level of significance for --fail-if-worse and for ranks [default: 0.05]
    #[arg(long, value_name = "P", help_heading = "Analysis", hide_short_help = true)]
    significance: Option<f64>,
    /// Exit with 1 unless a score keeps to a bound, as in bleu.min=0.3, wer.max=10%,
    /// chrf.max_loss=0.5% or coverage.min=99%
    #[arg(long = "gate", value_name = "SCORE.BOUND=N", help_heading = "Analysis")]
    gates: Vec<String>,
}

impl AnalysisArgs {
    pub(crate) fn request(&self) -> Result<Request> {
        if self.significance.is_some() && !self.fail_if_worse && !self.leaderboard {
            return Err(Error::usage("--significance needs --fail-if-worse or a leaderboard"));
        }
        let usual = AnalysisOptions::default();
        let usual_examples = if self.compare { AnalysisOptions::USUAL_EXAMPLES } else { 0 };
        let analysis = AnalysisOptions {
            intervals: self.ci || self.leaderboard,
            compare: self.compare || self.test.is_some() && !self.leaderboard,
            leaderboard: self.leaderboard,
            level: self.significance,
            test: self.test,
            resamples: self.resamples,
            seed: self.seed.unwrap_or(usual.seed),
            by_group: self.group_by.is_some(),
            by_length: self.by_length,
            examples: self.examples.unwrap_or(usual_examples),
            ..usual
        };
        let worse_at_level =
            self.fail_if_worse.then(|| self.significance.unwrap_or(USUAL_SIGNIFICANCE));
        let mut gates = Gates { worse_at_level, ..Gates::default() };
        self.gates.iter().try_for_each(|assignment| gates.assign(assignment))?;
        let prints_examples = self.examples.is_some();
        Ok(Request { analysis, gates, prints_examples, ..Request::default() })
    }
}
