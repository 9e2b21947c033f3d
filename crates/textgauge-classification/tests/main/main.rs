//! Each fast path against a naive twin, sums against whole runs, and bad input.

mod class_scores;
mod entities;
mod flat;
mod labels;
mod twins;

use proptest::test_runner::{Config, RngSeed};
use textgauge_core::{Metric, Scores, Stats};
use twins::{KEEP_STATS, assert_close};

fn seeded() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The bits of every score of some statistics.
fn bits<M: Metric>(metric: &M, stats: &M::Stats) -> Vec<u64> {
    let value = |score| Some(metric.value(stats, score)).filter(|value| !value.is_nan());
    (0..metric.kinds().len()).map(|score| value(score).map_or(u64::MAX, f64::to_bits)).collect()
}

/// The sum of statistics, each of which was saved and loaded first.
fn sum_of_saved<'a, S: Stats>(parts: impl IntoIterator<Item = &'a S>) -> S {
    let mut sum = S::default();
    for part in parts {
        sum.add(&serde_json::from_str(&serde_json::to_string(part).unwrap()).unwrap(), 1);
    }
    sum
}

#[track_caller]
fn assert_refused<T>(result: textgauge_core::Result<T>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message}");
}

#[track_caller]
fn assert_warns(scores: &Scores, words: &str) {
    let warnings = &scores.0[0].warnings;
    assert!(warnings.iter().any(|warning| warning.to_string().contains(words)), "{warnings:?}");
}
