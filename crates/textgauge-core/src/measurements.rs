//! Sums of statistics, and the scores that follow from them.

use serde::{Deserialize, Serialize};

use crate::{
    Aggregate, Counts, Error, Findings, Fixed, Metric, ReferenceCount, Result, Score, Scores,
    SegmentStats, Signature, Stats, Summand, Warning, warning,
};

/// The sum of some segments' statistics: all that a corpus score needs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally<S> {
    /// The metric's own statistics.
    pub stats: S,
    /// How many segments they cover.
    pub segments: u64,
    /// How many references those had, if the metric takes any.
    pub references: Option<ReferenceCount>,
    /// How many segments had only blank references.
    pub blank_references: u64,
    /// Under [`Aggregate::Mean`], the sum of the segments' values for each score.
    value_sums: Counts<Fixed, 1>,
}

impl<S: Stats> Tally<S> {
    /// The tally of `segments` segments whose statistics are already pooled.
    pub fn pooled(stats: S, segments: u64) -> Self {
        Self { stats, segments, ..Self::default() }
    }

    /// Adds one segment.
    #[inline]
    pub fn add_segment<M: Metric<Stats = S>>(&mut self, metric: &M, stats: &S) {
        self.stats.add(stats, 1);
        self.segments += 1;
        if metric.aggregate() == Aggregate::Mean {
            let scores = 0..metric.kinds().len();
            let values = scores.map(|score| metric.segment_value(stats, score).into()).collect();
            self.value_sums.add(&values, 1);
        }
    }

    /// The corpus value of a score.
    pub fn value<M: Metric<Stats = S>>(&self, metric: &M, score: usize) -> f64 {
        match metric.aggregate() {
            Aggregate::Pooled => metric.value(&self.stats, score),
            Aggregate::Mean => {
                let counted = self.segments.saturating_sub(metric.left_out(&self.stats));
                self.value_sums.at(score).to_f64() / counted.max(1) as f64
            }
        }
    }

    /// The metric's signature, with the number of references.
    pub fn signature<M: Metric<Stats = S>>(&self, metric: &M) -> Signature {
        Signature { references: self.references, ..metric.signature() }
    }

    /// Reasons to doubt the scores.
    pub fn warnings<M: Metric<Stats = S>>(&self, metric: &M) -> Vec<Warning> {
        let mut warnings = metric.warnings(&self.stats);
        let segments = self.segments;
        let left_out = metric.left_out(&self.stats);
        if left_out > 0 {
            warnings.push(warning!(
                Input,
                "{left_out} of {segments} segments have only empty references, and were left out"
            ));
        }
        let blank_references = self.blank_references.saturating_sub(left_out);
        if blank_references > 0 {
            warnings.push(warning!(
                Input,
                "{blank_references} of {segments} segments have only blank references, and were \
                 scored against empty text"
            ));
        }
        warnings
    }

    #[inline]
    pub(crate) fn count_references(&mut self, count: ReferenceCount) {
        self.references = Some(self.references.map_or(count, |known| known.union(count)));
    }
}

impl<S: Stats> Stats for Tally<S> {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        self.stats.add(&other.stats, times);
        self.segments.add(&other.segments, times);
        self.blank_references.add(&other.blank_references, times);
        self.value_sums.add(&other.value_sums, times);
        if let Some(count) = other.references {
            self.count_references(count);
        }
    }

    /// The number of references is no count, and no score depends on it.
    #[inline]
    fn visit_numbers(&mut self, visit: &mut impl FnMut(&mut dyn Summand)) -> bool {
        visit(&mut self.segments);
        visit(&mut self.blank_references);
        self.stats.visit_numbers(visit) && self.value_sums.visit_numbers(visit)
    }
}

/// What to keep of each segment. With nothing kept, memory does not grow with the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keep {
    /// Its scores.
    pub values: bool,
    /// Its statistics, from which groups and resamples are summed.
    pub stats: bool,
}

impl Keep {
    /// Only the sum.
    pub const NOTHING: Self = Self { values: false, stats: false };
    /// Each segment's scores.
    pub const VALUES: Self = Self { values: true, stats: false };
}

/// What one metric measured on one system: the sum, and what was kept of each segment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound = "S: Stats")]
pub struct Measurements<S> {
    /// The sum.
    pub tally: Tally<S>,
    /// The segments' scores, if kept: all those of the first segment, then of the second.
    #[serde(with = "any_numbers")]
    pub segment_values: Option<Vec<f64>>,
    /// The segments' statistics, if kept.
    pub segment_stats: Option<SegmentStats<S>>,
}

impl<S: Stats> Measurements<S> {
    /// Measurements of no segments yet.
    pub fn new(keep: Keep) -> Self {
        Self {
            tally: Tally::default(),
            segment_values: keep.values.then(Vec::new),
            segment_stats: keep.stats.then(SegmentStats::default),
        }
    }

    /// Adds the next segment.
    #[inline]
    pub fn push<M: Metric<Stats = S>>(&mut self, metric: &M, stats: S) {
        self.tally.add_segment(metric, &stats);
        if let Some(values) = &mut self.segment_values {
            let scores = 0..metric.kinds().len();
            values.extend(scores.map(|score| metric.segment_value(&stats, score)));
        }
        if let Some(kept) = &mut self.segment_stats {
            kept.push(stats);
        }
    }

    /// Adds the segments that follow. What only one side kept is dropped, as it is incomplete.
    pub fn append(&mut self, later: &Self) {
        self.tally.add(&later.tally, 1);
        match (&mut self.segment_values, &later.segment_values) {
            (Some(kept), Some(more)) => kept.extend_from_slice(more),
            _ => self.segment_values = None,
        }
        match (&mut self.segment_stats, &later.segment_stats) {
            (Some(kept), Some(more)) => kept.append(more),
            _ => self.segment_stats = None,
        }
    }

    /// Each segment's value of one score, if kept.
    pub fn per_segment<M: Metric<Stats = S>>(&self, metric: &M, score: usize) -> Option<Vec<f64>> {
        let values = self.segment_values.as_ref()?;
        Some(values.iter().skip(score).step_by(metric.kinds().len()).copied().collect())
    }

    /// The finished scores.
    ///
    /// # Errors
    /// If no segment was measured.
    pub fn scores<M: Metric<Stats = S>>(&self, metric: &M) -> Result<Scores> {
        let tally = &self.tally;
        if tally.segments == 0 {
            return Err(Error::no_segments());
        }
        let (signature, warnings) = (tally.signature(metric), tally.warnings(metric));
        let scores = metric.kinds().iter().enumerate().map(|(score, kind)| Score {
            kind: kind.clone(),
            score: tally.value(metric, score),
            signature: signature.clone(),
            segments: tally.segments,
            details: metric.details(&tally.stats, score),
            summary: metric.summary(&tally.stats, score),
            per_segment: self.per_segment(metric, score),
            findings: Findings::default(),
            warnings: warnings.clone(),
            notes: metric.notes(&tally.stats),
        });
        Ok(scores.collect())
    }
}

impl<S: Stats> From<Tally<S>> for Measurements<S> {
    fn from(tally: Tally<S>) -> Self {
        Self { tally, ..Self::default() }
    }
}

/// JSON has no infinity and no NaN, so those are saved as words.
mod any_numbers {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Saved {
        Finite(f64),
        Word(Option<String>),
    }

    pub(super) fn serialize<S: Serializer>(
        values: &Option<Vec<f64>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let saved = |&value: &f64| match value.is_finite() {
            true => Saved::Finite(value),
            false => Saved::Word(Some(value.to_string())),
        };
        values.as_ref().map(|all| Vec::from_iter(all.iter().map(saved))).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Vec<f64>>, D::Error> {
        let value = |saved| match saved {
            Saved::Finite(value) => value,
            Saved::Word(word) => word.and_then(|word| word.parse().ok()).unwrap_or(f64::NAN),
        };
        let saved = Option::<Vec<Saved>>::deserialize(deserializer)?;
        Ok(saved.map(|all| all.into_iter().map(value).collect()))
    }
}
