//! The trait of anything that is scored from statistics, and how a score describes itself.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Details, Figure, Message, Signature, Stats, Tally, Warning};

/// Gives the sum of some units of resampling, from how many times each one counts.
pub type WeightedSum<S> = Box<dyn Fn(&[u32]) -> Tally<S> + Send + Sync>;

/// Statistics as a row of numbers that add up column by column. Resampling sums such rows as a
/// product of matrices, which is many times faster than adding the statistics.
pub trait FlatForm<S>: Send + Sync {
    /// How many numbers a row has; at least one.
    fn width(&self) -> usize;

    /// Calls `put` with each column of the row of `unit` and its number. It may leave out zeros,
    /// and give a column in several parts.
    fn spread(&mut self, unit: &Tally<S>, put: &mut dyn FnMut(usize, f64));

    /// Appends all the metric's scores for the first of some `rows` of sums, then for the second.
    fn score(&self, rows: &[f64], scores: &mut Vec<f64>);
}

/// Anything scored from statistics that add up: text metrics, label counts, log probabilities.
///
/// A metric gives one or more named scores. Methods take the position of a score in
/// [`kinds`](Self::kinds).
pub trait Metric: Send + Sync + 'static {
    /// What the metric keeps of a segment.
    type Stats: Stats;

    /// The scores that it gives.
    fn kinds(&self) -> &[ScoreKind];

    /// Everything that affects those scores.
    fn signature(&self) -> Signature;

    /// A score from summed statistics; NaN if it is undefined. Resampling calls this in a loop.
    fn value(&self, stats: &Self::Stats, score: usize) -> f64;

    /// A score from the statistics of one segment, where that follows another rule.
    fn segment_value(&self, stats: &Self::Stats, score: usize) -> f64 {
        self.value(stats, score)
    }

    /// The figures behind a score.
    fn details(&self, _stats: &Self::Stats, _score: usize) -> Details {
        Details::new()
    }

    /// The few of those figures that a table shows beside the score, on one short line.
    fn summary(&self, _stats: &Self::Stats, _score: usize) -> String {
        String::new()
    }

    /// The names of the [`figures`](Self::figures).
    fn figure_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// The few figures that each group and each saved segment carries beside its scores.
    fn figures(&self, _stats: &Self::Stats) -> Vec<Figure> {
        Vec::new()
    }

    /// For a metric of matching words: those of a cleaned `text` in a segment with these
    /// `references`, as it compares them. Reports mark texts by them.
    fn compared_tokens(&self, _text: &str, _references: &[&str]) -> Option<Vec<ComparedToken>> {
        None
    }

    /// Reasons to doubt the scores. One of them must [explain](Warning::explains) any score that
    /// is not finite.
    fn warnings(&self, _stats: &Self::Stats) -> Vec<Warning> {
        Vec::new()
    }

    /// What the metric made of its input, where it had a choice.
    fn notes(&self, _stats: &Self::Stats) -> Vec<Message> {
        Vec::new()
    }

    /// How segments make a corpus score.
    fn aggregate(&self) -> Aggregate {
        Aggregate::Pooled
    }

    /// How many of the segments behind `stats` have no part in the corpus score, as some tools have
    /// it for those with an empty reference. Their own value must be 0.
    fn left_out(&self, _stats: &Self::Stats) -> u64 {
        0
    }

    /// For a metric that itself skips the segments for which a system has no output: how many of
    /// those behind `stats` it has skipped. Gates on coverage go by this.
    fn skipped(&self, _stats: &Self::Stats) -> Option<u64> {
        None
    }

    /// Whether a segment's statistics are the same whatever is measured with it. If not, as for
    /// the variety of a set of texts, only their sum over the whole input means anything: there
    /// are no intervals, tests, groups or merging.
    fn is_additive(&self) -> bool {
        true
    }

    /// Whether each score finds a fault of its own. Then every score has examples, and not just
    /// the first, and only segments with that fault are among them.
    fn finds_faults(&self) -> bool {
        false
    }

    /// A flat form for parts of `whole`, whose columns depend on nothing but `whole`. Statistics
    /// that [list their numbers](Stats::visit_numbers) need none; those that go by a key do.
    fn flat_form(&self, _whole: &Self::Stats) -> Option<Box<dyn FlatForm<Self::Stats>>> {
        None
    }

    /// A faster way than adding to sum the same `units` again and again, as the bootstrap does.
    /// Curves have one: they sort all scores once.
    fn weighted_sum(&self, _units: &[Tally<Self::Stats>]) -> Option<WeightedSum<Self::Stats>> {
        None
    }
}

/// A token after a metric's own normalisation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComparedToken {
    /// Its text.
    pub text: String,
    /// What is compared in place of the text, if the metric stems.
    pub stem: Option<String>,
}

impl From<&str> for ComparedToken {
    fn from(text: &str) -> Self {
        Self { text: text.into(), stem: None }
    }
}

/// How segments make a corpus score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Aggregate {
    /// One score from the summed counts.
    #[default]
    Pooled,
    /// The mean of the segments' scores.
    Mean,
}

/// Which way a score improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// As for BLEU or accuracy.
    HigherIsBetter,
    /// As for an error rate or perplexity.
    LowerIsBetter,
    /// As for a ratio of lengths, which is best at 1.
    NearOne,
}

impl Direction {
    /// How much better `score` is than `other`; negative if it is worse.
    pub fn gain(self, score: f64, other: f64) -> f64 {
        match self {
            // Equal infinities do not differ.
            _ if score == other => 0.0,
            Self::HigherIsBetter => score - other,
            Self::LowerIsBetter => other - score,
            Self::NearOne => (other - 1.0).abs() - (score - 1.0).abs(),
        }
    }
}

/// How tables show a score. Rust, Python and JSON always give it unscaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Multiplied by 100, as papers do.
    Percent,
    /// As it is.
    Plain,
}

/// A score's name, and how to read its value.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreKind {
    /// The name in results, such as `bleu` or `rougeL`.
    pub name: Cow<'static, str>,
    /// Which way it improves.
    pub direction: Direction,
    /// Its usual lowest and highest value.
    pub range: (f64, f64),
    /// How tables show it.
    pub scale: Scale,
}

impl ScoreKind {
    /// A score from 0 to 1, where more is better and tables show a percentage.
    pub const fn fraction(name: Cow<'static, str>) -> Self {
        Self {
            name,
            direction: Direction::HigherIsBetter,
            range: (0.0, 1.0),
            scale: Scale::Percent,
        }
    }
}
