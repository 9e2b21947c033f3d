//! A seeded simulation: equally good systems fail a gate no more often than its level says.

#![cfg(all(feature = "overlap", feature = "edit"))]

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use textgauge::{Analysis, AnalysisOptions, Batch, Evaluator, Gates, Settings, Threads};

const SEGMENTS: usize = 60;
const GROUPS: usize = 3;
const TRIALS: u64 = 100;
/// A high level shows an excess in few trials, and takes few resamples.
const LEVEL: f64 = 0.2;
const REFERENCE: &str = "the ferry left at noon";

/// Faults and wrong words come at the same rates, whichever system this is.
fn output(random: &mut ChaCha8Rng) -> String {
    match random.random_range(0..10) {
        0 => String::new(),
        1 => "渡轮已经离港".into(),
        2 => "<think>Well".into(),
        _ => {
            let word = |right| if random.random_bool(0.8) { right } else { "um" };
            REFERENCE.split(' ').map(word).collect::<Vec<_>>().join(" ")
        }
    }
}

fn fails(trial: u64, evaluator: &Evaluator, options: &AnalysisOptions) -> textgauge::Result<bool> {
    let mut random = ChaCha8Rng::seed_from_u64(trial);
    let outputs: Vec<_> = (0..2 * SEGMENTS).map(|_| output(&mut random)).collect();
    let mut batch = Batch::new(2, SEGMENTS);
    outputs.chunks(2).for_each(|pair| batch.push(pair.iter().map(String::as_str), [REFERENCE]));
    let groups: Vec<_> = (0..SEGMENTS).map(|at| (at % GROUPS).to_string()).collect();

    let systems = evaluator.measure_batch(&batch, Threads::Auto)?;
    let mut analysis = Analysis::new(options.clone())?;
    analysis.observe_all(&systems, None, &[], &groups)?;
    let scores = analysis.finish(&systems, Threads::Auto)?;
    let gates = Gates { worse_at_level: Some(LEVEL), ..Gates::default() };
    Ok(!gates.failures(&systems, &scores, options)?.is_empty())
}

#[test]
fn scores_groups_and_health_together_keep_the_level() {
    let metrics = ["exact_match", "wer"].map(String::from).into();
    let metrics = Settings { metrics, ..Settings::default() }.build().unwrap();
    let options = AnalysisOptions {
        compare: true,
        by_group: true,
        resamples: Some(100),
        ..AnalysisOptions::default()
    };
    let evaluator = Evaluator { metrics, keep: options.needs() };
    let failed = (0..TRIALS).filter(|&trial| fails(trial, &evaluator, &options).unwrap()).count();
    println!("{failed} of {TRIALS} failed at the level {LEVEL}");
    assert!(failed > 0 && failed as f64 <= LEVEL * TRIALS as f64, "{failed}");
}
