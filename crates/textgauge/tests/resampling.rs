//! Seeded simulations: the tests reject about 5% of true nulls, and the intervals cover about 95%.

use std::borrow::Cow;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use textgauge::{
    Analysis, AnalysisOptions, Details, Error, Evaluation, Inference, Keep, Measurements, Metric,
    ScoreKind, Scores, Signature, System, Test, Threads, impl_stats, measured,
};

/// A ratio of sums, as BLEU's precisions and the error rates are, whose true value is known.
struct HitRate;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hits {
    hits: u64,
    words: u64,
}
impl_stats!(Hits { hits, words });

impl Metric for HitRate {
    type Stats = Hits;

    fn kinds(&self) -> &[ScoreKind] {
        const { &[ScoreKind::fraction(Cow::Borrowed("hit_rate"))] }
    }

    fn signature(&self) -> Signature {
        Signature {
            metric: "hit_rate".into(),
            revision: 1,
            references: None,
            options: Details::new(),
        }
    }

    fn value(&self, stats: &Hits, _: usize) -> f64 {
        stats.hits as f64 / stats.words as f64
    }
}

/// How some test data is made.
#[derive(Clone, Copy, Debug)]
enum Data {
    /// So many independent segments of varied length and difficulty.
    Segments(usize),
    /// So many speakers, who differ in how much they say. Most are easy and a few are very hard,
    /// and each system has its own luck with each.
    Speakers(usize),
}

impl Data {
    fn true_rate(self) -> f64 {
        match self {
            Self::Segments(_) => 0.5,
            // The mean of a cubed uniform number is a quarter.
            Self::Speakers(_) => 0.9 - 0.6 / 4.0 - 0.2 / 2.0,
        }
    }

    /// Two equally good systems.
    fn draw(self, trial: u64) -> Evaluation {
        let mut random = ChaCha8Rng::seed_from_u64(trial);
        let mut evaluation = Evaluation::default();
        let mut systems = [Vec::new(), Vec::new()];
        let (Self::Segments(count) | Self::Speakers(count)) = self;
        for cluster in 0..count {
            let (segments, chances) = match self {
                Self::Segments(_) => (1, [random.random_range(0.1..0.9); 2]),
                Self::Speakers(_) => {
                    let ease = 0.9 - 0.6 * random.random::<f64>().powi(3);
                    let chances = [(); 2].map(|()| ease - random.random_range(0.0..0.2));
                    ([1, 2, 3, 10][random.random_range(0..4)], chances)
                }
            };
            for _ in 0..segments {
                let words = random.random_range(2..10);
                for (system, chance) in systems.iter_mut().zip(chances) {
                    let hits = (0..words).filter(|_| random.random_bool(chance)).count() as u64;
                    system.push(Hits { hits, words });
                }
                evaluation.clusters.names.push(cluster.to_string());
            }
        }
        Evaluation { systems: systems.map(system).into(), ..evaluation }
    }
}

fn system(segments: Vec<Hits>) -> System {
    let mut measurements = Measurements::new(Keep { values: false, stats: true });
    segments.into_iter().for_each(|hits| measurements.push(&HitRate, hits));
    measured(Arc::new(HitRate), measurements).into()
}

fn analyse(evaluation: &Evaluation, options: AnalysisOptions) -> Vec<Scores> {
    let mut analysis = Analysis::new(options).unwrap();
    analysis.observe_evaluation(evaluation, None).unwrap();
    analysis.finish(&evaluation.systems, Threads::ONE).unwrap()
}

/// Shares of the trials.
#[derive(Debug, Default)]
struct Outcome {
    /// The test rejected at 5%.
    rejected: f64,
    /// The interval held the true score.
    covered: f64,
    /// That of the difference held zero.
    covered_difference: f64,
}

fn simulate(data: Data, options: AnalysisOptions) -> Outcome {
    // With fewer, chance alone would often take a share past its bound.
    let trials: u64 = 1000;
    let options =
        AnalysisOptions { intervals: true, compare: true, resamples: Some(128), ..options };
    let mut outcome = Outcome::default();
    let share = |holds: bool| f64::from(holds) / trials as f64;
    for trial in 0..trials {
        let scores =
            analyse(&data.draw(trial), AnalysisOptions { seed: !trial, ..options.clone() });
        let Inference { ci, comparison, .. } = scores[1]["hit_rate"].findings.inference;
        let comparison = comparison.unwrap();
        let holds = |[low, high]: [f64; 2], value| (low..=high).contains(&value);
        outcome.rejected += share(comparison.p_value < 0.05);
        outcome.covered += share(holds(ci.unwrap(), data.true_rate()));
        outcome.covered_difference += share(holds(comparison.delta_ci, 0.0));
    }
    println!("{data:?}, {:?}, {:?}: {outcome:.3?}", options.test, options.clustering);
    outcome
}

fn assert_honest(data: Data) {
    let outcome = simulate(data, AnalysisOptions::default());
    assert!((0.01..=0.06).contains(&outcome.rejected), "{outcome:?}");
    assert!((0.93..0.99).contains(&outcome.covered), "{outcome:?}");
    assert!((0.93..0.995).contains(&outcome.covered_difference), "{outcome:?}");
}

#[test]
fn few_segments_keep_the_level_and_the_coverage() {
    assert_honest(Data::Segments(10));
}

#[test]
fn more_segments_keep_the_level_and_the_coverage() {
    assert_honest(Data::Segments(80));
}

#[test]
fn few_clusters_keep_the_level_and_the_coverage() {
    assert_honest(Data::Speakers(20));
}

#[test]
fn more_clusters_keep_the_level_and_the_coverage() {
    assert_honest(Data::Speakers(100));
}

#[test]
fn the_bootstrap_test_keeps_its_level_on_few_clusters() {
    let options = AnalysisOptions { test: Some(Test::Bootstrap), ..Default::default() };
    assert!(simulate(Data::Speakers(20), options).rejected <= 0.06);
}

#[test]
fn clustered_segments_that_are_drawn_singly_give_too_narrow_an_interval() {
    let options =
        AnalysisOptions { clustering: textgauge::Clustering::Never, ..Default::default() };
    assert!(simulate(Data::Speakers(20), options).covered < 0.85);
}

#[test]
fn segments_that_share_units_give_the_interval_of_the_formula() {
    const SEGMENTS: usize = 40_000;
    // The variance of hits less half the words: E[n] E[p(1-p)] + E[n²] Var(p).
    let (mean_words, mean_square_words, ease_variance) = (5.5, 35.5, 0.8 * 0.8 / 12.0);
    let variance: f64 = mean_words * (0.25 - ease_variance) + mean_square_words * ease_variance;
    let expected = 2.0 * 1.96 * (variance / SEGMENTS as f64).sqrt() / mean_words;

    let mut evaluation = Data::Segments(SEGMENTS).draw(1);
    evaluation.systems.truncate(1);
    let options = AnalysisOptions { intervals: true, resamples: Some(400), ..Default::default() };
    assert_eq!(options.needs(), Keep { values: false, stats: true });
    let [low, high] = analyse(&evaluation, options)[0]["hit_rate"].findings.inference.ci.unwrap();
    assert!(((high - low) / expected - 1.0).abs() < 0.15, "{} against {expected}", high - low);
}

#[test]
fn a_perfect_score_has_the_interval_of_clopper_and_pearson() {
    let systems = vec![system(vec![Hits { hits: 1, words: 1 }; 10])];
    let options = AnalysisOptions { intervals: true, ..Default::default() };
    let scores = analyse(&Evaluation { systems, ..Default::default() }, options);
    let [low, high] = scores[0]["hit_rate"].findings.inference.ci.unwrap();
    assert!((low - 0.6915).abs() < 1e-4 && high == 1.0);
}

#[test]
fn thirteen_clearly_different_systems_get_thirteen_ranks() {
    let of_rank = |rank: u64| {
        system((0..60).map(|at| Hits { hits: 90 - 5 * rank + at * rank % 3, words: 100 }).collect())
    };
    let ranks = [7, 1, 13, 2, 12, 3, 11, 4, 10, 5, 9, 6, 8];
    let evaluation = Evaluation { systems: ranks.map(of_rank).into(), ..Default::default() };
    let scores = analyse(&evaluation, AnalysisOptions { leaderboard: true, ..Default::default() });
    for (scores, rank) in scores.iter().zip(ranks) {
        let findings = &scores["hit_rate"].findings;
        assert_eq!(findings.inference.rank, Some(rank as usize));
        assert_eq!(findings.pairs.len(), 12);
        assert!(findings.pairs.iter().all(|pair| pair.p_holm < 0.005));
    }
    assert_eq!(textgauge::leaderboard_order(&scores)[..3], [1, 3, 5]);
}

#[test]
fn resampling_stops_when_it_is_told_to() {
    let evaluation = Data::Segments(100).draw(1);
    let options =
        AnalysisOptions { compare: true, resamples: Some(1_000_000), ..Default::default() };
    let mut analysis = Analysis::new(options).unwrap();
    analysis.observe_evaluation(&evaluation, None).unwrap();
    let polls = std::cell::Cell::new(0);
    let poll = || if polls.replace(polls.get() + 1) < 5 { Ok(()) } else { Err(Error::Interrupted) };
    assert!(matches!(analysis.finish(&evaluation.systems, poll), Err(Error::Interrupted)));
}
