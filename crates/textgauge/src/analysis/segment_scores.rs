//! What is kept of the segments' own scores: their spread, and the extreme ones.

use std::collections::BTreeMap;

use super::Segments;
use crate::message::shortened;
use crate::{Batch, Bin, Example, ScoreKind};

/// The most characters of a text that an example keeps.
const LONGEST_EXAMPLE: usize = 1_000;

/// How many samples of a problem an example shows.
const SHOWN_SAMPLES: usize = 8;

const BINS_IN_RANGE: f64 = 20.0;
/// For scores with no upper end, such as perplexity.
const BINS_PER_DOUBLING: f64 = 2.0;

/// That bin reaches down to 0.
const LOWEST_BIN: f64 = -8.0;

/// Where the range is unknown, bins start this narrow and widen until a few hold all values.
const NARROWEST_BIN: f64 = 1.0 / 1024.0;
const MOST_WIDENED_BINS: i64 = 32;

/// Counts by bin. Values outside the usual range count in the bin at its end.
#[derive(Clone, Default)]
pub(super) struct Histogram {
    counts: BTreeMap<i64, u64>,
    /// For a score of unknown range, how often the width of the bins has been doubled.
    doublings: i32,
}

impl Histogram {
    pub(super) fn add(&mut self, kind: &ScoreKind, value: f64) {
        let (low, high) = kind.range;
        let bin = if (high - low).is_finite() {
            ((value - low) / (high - low) * BINS_IN_RANGE).clamp(0.0, BINS_IN_RANGE - 1.0)
        } else if low.is_infinite() {
            return self.add_widening(value);
        } else {
            (value.max(0.0).log2() * BINS_PER_DOUBLING).clamp(LOWEST_BIN, 63.0)
        };
        if !value.is_nan() {
            *self.counts.entry(bin.floor() as i64).or_default() += 1;
        }
    }

    fn add_widening(&mut self, value: f64) {
        if value.is_finite() {
            *self.counts.entry((value / self.width()).floor() as i64).or_default() += 1;
        }
        while self
            .ends()
            .is_some_and(|(first, last)| last.saturating_sub(first) >= MOST_WIDENED_BINS)
        {
            for (bin, count) in std::mem::take(&mut self.counts) {
                *self.counts.entry(bin.div_euclid(2)).or_default() += count;
            }
            self.doublings += 1;
        }
    }

    fn width(&self) -> f64 {
        NARROWEST_BIN * f64::from(self.doublings).exp2()
    }

    /// The first and the last bin in use.
    fn ends(&self) -> Option<(i64, i64)> {
        Some((*self.counts.keys().next()?, *self.counts.keys().next_back()?))
    }

    pub(super) fn bins(&self, kind: &ScoreKind) -> Vec<Bin> {
        let (low, high) = kind.range;
        let is_bounded = (high - low).is_finite();
        let edge = |bin: i64| match bin as f64 {
            bin if is_bounded => low + (high - low) * bin / BINS_IN_RANGE,
            bin if low.is_infinite() => bin * self.width(),
            LOWEST_BIN => 0.0,
            bin => (bin / BINS_PER_DOUBLING).exp2(),
        };
        let Some((first, last)) = self.ends() else {
            return Vec::new();
        };
        let bins = if is_bounded { 0..=BINS_IN_RANGE as i64 - 1 } else { first..=last };
        bins.map(|bin| Bin {
            from: edge(bin),
            to: edge(bin + 1),
            segments: self.counts.get(&bin).copied().unwrap_or(0),
        })
        .collect()
    }
}

/// The examples with the lowest keys so far, in order. The earlier segment wins a tie.
#[derive(Clone, Default)]
pub(super) struct Extremes(Vec<(f64, Example)>);

impl Extremes {
    pub(super) fn offer(&mut self, most: usize, key: f64, example: impl FnOnce() -> Example) {
        let rank = self.0.partition_point(|(kept, _)| *kept <= key);
        if rank < most && !key.is_nan() {
            self.0.insert(rank, (key, example()));
            self.0.truncate(most);
        }
    }

    pub(super) fn into_examples(self) -> Vec<Example> {
        self.0.into_iter().map(|(_, example)| example).collect()
    }
}

/// The reference that shares the most pairs of characters with a system's hypothesis.
fn closest_reference<'a>(texts: &Batch<'a>, at: usize, system: usize) -> Option<&'a str> {
    let hypothesis = texts.samples(at, system)[0];
    let references = texts.references(at).iter().filter(|text| !text.trim().is_empty());
    let rated = references.map(|&text| (text, strsim::sorensen_dice(hypothesis, text)));
    rated.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(text, _)| text)
}

/// What an example shows of a hypothesis, or of several samples. Those share the room, and each
/// keeps its end, where an answer stands.
fn excerpt(samples: &[&str]) -> String {
    if let [only] = samples {
        return shortened(only, LONGEST_EXAMPLE);
    }
    let room = LONGEST_EXAMPLE / SHOWN_SAMPLES;
    let labelled = |(at, sample): (usize, &&str)| {
        let label = format!("[{} of {}]", at + 1, samples.len());
        match sample.char_indices().rev().nth(room) {
            Some((cut, last_cut)) => format!("{label} …{}", &sample[cut + last_cut.len_utf8()..]),
            None => format!("{label} {sample}"),
        }
    };
    samples.iter().enumerate().take(SHOWN_SAMPLES).map(labelled).collect::<Vec<_>>().join("\n")
}

pub(super) fn example(
    segments: &Segments,
    at: usize,
    system: usize,
    score: f64,
    baseline_score: Option<f64>,
) -> Example {
    let cut = |text: &str| shortened(text, LONGEST_EXAMPLE);
    let hypothesis = |system: usize| segments.texts.map(|texts| excerpt(texts.samples(at, system)));
    Example {
        id: (segments.id)(at),
        score,
        baseline_score,
        source: segments.texts.and_then(|texts| texts.segment(at).source).map(cut),
        prompt: (segments.prompt)(at, system).map(cut),
        reference: segments.texts.and_then(|texts| closest_reference(texts, at, system)).map(cut),
        baseline: baseline_score.and_then(|_| hypothesis(0)),
        hypothesis: hypothesis(system),
    }
}
