//! Seeded simulations: the tests reject about 5% of true nulls, and the intervals cover about 95%.

use std::borrow::Cow;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use textgauge::{
    Analysis, AnalysisOptions, Details, Inference, Keep, Measurements, Metric, ScoreKind, Segments,
    Signature, System, Test, Threads, impl_stats, measured,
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

const TRUE_RATE: f64 = 0.5;

/// Two equally good systems on segments of varied length and difficulty.
fn infer(trial: u64, segments: usize, options: &AnalysisOptions) -> Inference {
    let mut random = ChaCha8Rng::seed_from_u64(trial);
    let mut measurements = [(); 2].map(|()| Measurements::new(options.needs()));
    for _ in 0..segments {
        let (words, ease) = (random.random_range(2..10), random.random_range(0.1..0.9));
        for system in &mut measurements {
            let hits = (0..words).filter(|_| random.random_bool(ease)).count() as u64;
            system.push(&HitRate, Hits { hits, words });
        }
    }
    let systems = measurements
        .map(|it| System { name: String::new(), measured: vec![measured(Arc::new(HitRate), it)] });
    let mut analysis = Analysis::new(AnalysisOptions { seed: !trial, ..options.clone() }).unwrap();
    analysis.observe(&systems, Segments::default()).unwrap();
    analysis.finish(&systems, Threads::ONE).unwrap()[1]["hit_rate"].findings.inference
}

const TRIALS: u64 = 400;

/// The shares of trials that reject at 5%, and whose interval holds the true rate.
fn simulate(segments: usize, test: Option<Test>) -> (f64, f64) {
    let options = AnalysisOptions {
        intervals: true,
        compare: true,
        test,
        resamples: Some(200),
        ..Default::default()
    };
    let (mut rejected, mut covered) = (0, 0);
    for trial in 0..TRIALS {
        let Inference { ci: Some([low, high]), comparison: Some(comparison), .. } =
            infer(trial, segments, &options)
        else {
            panic!("both were asked for");
        };
        rejected += u32::from(comparison.p_value < 0.05);
        covered += u32::from((low..=high).contains(&TRUE_RATE));
    }
    let shares = [rejected, covered].map(|count| f64::from(count) / TRIALS as f64);
    println!("{segments} segments, {test:?}: rejected and covered {shares:?}");
    shares.into()
}

/// Three standard errors of a share of 5% in so many trials.
const MARGIN: f64 = 0.033;

#[test]
fn the_bootstrap_keeps_its_level_and_its_coverage() {
    let (rejected, covered) = simulate(80, Some(Test::Bootstrap));
    assert!((rejected - 0.05).abs() < MARGIN && (covered - 0.95).abs() < MARGIN);
}

#[test]
fn randomization_keeps_its_level() {
    assert!((simulate(40, Some(Test::Randomization)).0 - 0.05).abs() < MARGIN);
}

#[test]
fn the_default_test_keeps_its_level_on_few_segments_where_the_bootstrap_does_not() {
    assert!(simulate(4, None).0 < 0.05 && simulate(4, Some(Test::Bootstrap)).0 > 0.1);
}

#[test]
fn segments_that_share_units_give_the_interval_of_the_formula() {
    const SEGMENTS: usize = 40_000;
    // The variance of hits less half the words: E[n] E[p(1-p)] + E[n²] Var(p).
    let (mean_words, mean_square_words, ease_variance) = (5.5, 35.5, 0.8 * 0.8 / 12.0);
    let variance: f64 = mean_words * (0.25 - ease_variance) + mean_square_words * ease_variance;
    let expected = 2.0 * 1.96 * (variance / SEGMENTS as f64).sqrt() / mean_words;

    let options = AnalysisOptions { intervals: true, resamples: Some(400), ..Default::default() };
    assert_eq!(options.needs(), Keep { values: false, stats: true });
    let [low, high] = infer(1, SEGMENTS, &options).ci.unwrap();
    assert!(((high - low) / expected - 1.0).abs() < 0.15, "{} against {expected}", high - low);
}
