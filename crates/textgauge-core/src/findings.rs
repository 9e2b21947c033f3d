//! What resampling and breakdowns find out about a score.

use serde::Serialize;

use crate::Details;

/// All that is known of a score beyond its value. Whatever was not asked for is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Findings {
    /// Its uncertainty, and its difference from the baseline's.
    #[serde(flatten)]
    pub inference: Inference,
    /// On a leaderboard, its test against each other system.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<PairedTest>,
    /// The score of each group of segments, in order of first appearance.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<PartScore>,
    /// The score of the segments in each range of reference lengths.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_length: Vec<PartScore>,
    /// How the segments' own scores are spread.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub distribution: Vec<Bin>,
    /// The segments that lost most against the baseline or, with none, that score worst.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worst: Vec<Example>,
    /// The segments that gained most against the baseline.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub best: Vec<Example>,
    /// For a candidate, how each fault of its outputs compares with the baseline's. Gates test that.
    #[serde(skip)]
    pub faults: Vec<Signs>,
}

/// In how many segments, or clusters if those are resampled, a candidate is worse than the baseline, and in how many better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    /// Where only the candidate has the fault, or has it in more of its samples.
    pub worse: u64,
    /// The same for the baseline.
    pub better: u64,
}

/// What resampling says about a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Inference {
    /// The 95% confidence interval; NaN where there is none, as for a single segment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci: Option<[f64; 2]>,
    /// For a candidate, how it differs from the baseline.
    #[serde(flatten)]
    pub comparison: Option<Comparison>,
    /// On a leaderboard, 1 + the number of systems that are significantly better on this score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    /// How many clusters were resampled, if the segments were not resampled singly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters: Option<u64>,
}

/// A candidate's score against the baseline's, on the same segments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The candidate's score less the baseline's.
    pub delta: f64,
    /// The 95% confidence interval of that difference.
    pub delta_ci: [f64; 2],
    /// The chance of so large a difference, either way, between systems that are equally good.
    pub p_value: f64,
    /// That chance, adjusted by Holm's method for the number of candidates.
    pub p_holm: f64,
    /// Whether no resample differed as much, so that both p-values are only upper bounds.
    #[serde(skip)]
    pub is_at_floor: bool,
}

/// A score on a leaderboard against that of another system.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PairedTest {
    /// The other system's name.
    pub system: String,
    /// This system's score less the other's.
    pub delta: f64,
    /// The chance of so large a difference, either way, between systems that are equally good.
    pub p_value: f64,
    /// That chance, adjusted by Holm's method for the number of pairs of systems.
    pub p_holm: f64,
}

/// The score of some of the segments.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PartScore {
    /// What they have in common: a group's value, or a range of lengths.
    pub name: String,
    /// How many they are.
    pub segments: u64,
    /// Their corpus score.
    pub score: f64,
    /// The metric's [figures](crate::Metric::figures) on them, such as the counts of an error rate.
    #[serde(skip_serializing_if = "Details::is_empty")]
    pub details: Details,
    /// What resampling says about it.
    #[serde(flatten)]
    pub inference: Inference,
}

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bin {
    /// The lowest score in it.
    pub from: f64,
    /// Where the next bar starts.
    pub to: f64,
    /// How many segments score so.
    pub segments: u64,
}

/// One segment, picked out for its score. Long texts are cut.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Example {
    /// Its id, or its position from 1.
    pub id: String,
    /// Its score.
    pub score: f64,
    /// The baseline's score on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_score: Option<f64>,
    /// The text that the hypothesis was made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What the model was asked, if the files say so and there is no source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// The reference that is most like this system's hypothesis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The baseline's hypothesis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// This system's hypothesis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hypothesis: Option<String>,
}
