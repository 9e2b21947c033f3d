//! Label counts, curves and entities, on one thread.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use textgauge_classification::{
    ClassScoresConfig, ClassScoresMeasure, ClassifyConfig, LabelValue, Run, entities,
};
use textgauge_core::{Keep, Stats, Threads};

fn one_thread() -> Run<'static> {
    Run { threads: Threads::ONE, ..Run::default() }
}

/// Seeded numbers from 0 to 1.
fn uniform(mut state: u64) -> impl FnMut() -> f64 {
    move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// Gold labels, and predictions of which about four in five are right.
fn labels(rows: usize, classes: usize) -> (Vec<i64>, Vec<i64>) {
    let mut next = uniform(1);
    let mut row = |_| {
        let [gold, guess] = [next(), next()].map(|share| (share * classes as f64) as i64);
        (gold, if next() < 0.8 { gold } else { guess })
    };
    (0..rows).map(&mut row).unzip()
}

fn report<T: LabelValue>(c: &mut Criterion, name: &str, gold: &[T], predicted: &[T], run: Run) {
    let mut group = c.benchmark_group("classify");
    group.throughput(Throughput::Elements(gold.len() as u64)).bench_function(name, |b| {
        b.iter(|| {
            let measured = ClassifyConfig::default().measure(&gold.into(), &predicted.into(), &run);
            measured.unwrap().scores().unwrap()
        });
    });
}

fn from_labels(c: &mut Criterion) {
    for (rows, classes) in [(100, 20), (10_000_000, 2), (10_000_000, 20), (1_000_000, 100_000)] {
        let (gold, predicted) = labels(rows, classes);
        report(c, &format!("{rows} rows, {classes} classes"), &gold, &predicted, one_thread());
    }
    let (gold, predicted) = labels(1_000_000, 20);
    let weights: Vec<_> = std::iter::repeat_with(uniform(2)).take(gold.len()).collect();
    report(c, "weighted", &gold, &predicted, Run { weights: Some(&weights), ..one_thread() });
    let names = |ids: &[i64]| ids.iter().map(|id| format!("class-{id}")).collect::<Vec<_>>();
    report(c, "strings", &names(&gold), &names(&predicted), one_thread());

    let run = Run { keep: Keep { values: false, stats: true }, ..one_thread() };
    let (gold, predicted) = (gold[..25_000].into(), predicted[..25_000].into());
    let measured = ClassifyConfig::default().measure(&gold, &predicted, &run).unwrap();
    let rows = measured.measurements.segment_stats.unwrap();
    c.bench_function("classify/sum 25000 kept rows", |b| {
        b.iter(|| {
            let mut sum = rows[0].clone();
            rows.iter().for_each(|row| sum.add(row, black_box(1)));
            sum
        });
    });
}

fn from_scores(c: &mut Criterion) {
    let config = ClassScoresConfig {
        measures: Some(vec![ClassScoresMeasure::RocAuc]),
        ..Default::default()
    };
    let mut group = c.benchmark_group("roc_auc");
    type Shape = fn(f64) -> f64;
    let shapes: [(&str, Shape); 3] = [
        ("logits", |logit| logit),
        ("probabilities", |logit| 1.0 / (1.0 + (-logit).exp())),
        ("ties", |logit| (logit * 10.0).round()),
    ];
    for rows in [100, 25_000, 10_000_000] {
        let (gold, _) = labels(rows, 2);
        for (name, shape) in shapes {
            let mut next = uniform(3);
            let logit = |&class| 2.0 * class as f64 + 6.0 * (next() + next() + next() - 1.5);
            let scores: Vec<_> = gold.iter().map(logit).map(shape).collect();
            group.throughput(Throughput::Elements(rows as u64));
            group.bench_function(format!("{rows} {name}"), |b| {
                b.iter(|| {
                    let measured =
                        config.measure(&gold[..].into(), &scores[..].into(), &one_thread());
                    measured.unwrap().scores().unwrap()
                });
            });
        }
    }
}

fn from_tags(c: &mut Criterion) {
    const TAGS: [&str; 16] = [
        "B-PER", "I-PER", "B-LOC", "I-LOC", "O", "O", "O", "O", "O", "O", "O", "O", "O", "O", "O",
        "O",
    ];
    let (gold, predicted) = labels(1_000_000, TAGS.len());
    let sentences = |ids: &[i64]| -> Vec<Vec<_>> {
        ids.chunks(20).map(|ids| ids.iter().map(|&id| TAGS[id as usize]).collect()).collect()
    };
    let (gold, predicted) = (sentences(&gold), sentences(&predicted));
    let mut group = c.benchmark_group("entities");
    group.throughput(Throughput::Elements(1_000_000));
    group.bench_function("1000000 tags", |b| b.iter(|| entities(&gold, &predicted).unwrap()));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = from_labels, from_scores, from_tags
}
criterion_main!(benches);
