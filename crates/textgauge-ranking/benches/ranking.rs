//! The default measures on one thread, over made-up runs with about the shape of a TREC track's.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use textgauge_ranking::{Keep, RetrievalConfig, ScoredIds, Threads};

const QUERIES: u64 = 50;
const DEPTH: u64 = 1000;

/// The score of the document at a position of the run.
type Scoring = fn(u64) -> f64;

fn scrambled(number: u64) -> u64 {
    (number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 20).wrapping_mul(number | 1) % 1_000_003
}

/// For each query, the documents at some `positions` with their `number`.
fn rows(positions: &[u64], number: Scoring) -> ScoredIds {
    let mut rows = ScoredIds::default();
    for query in 0..QUERIES {
        for &position in positions {
            rows.push(&(query * 100_003 + position * 7919).to_string(), number(position));
        }
        rows.end_row(None);
    }
    rows
}

fn retrieval(criterion: &mut Criterion) {
    let metric = RetrievalConfig::default().build().unwrap();
    let judged: Vec<_> = (0..2 * DEPTH).filter(|&at| scrambled(at).is_multiple_of(9)).collect();
    let qrels = rows(&judged, |position| (position % 4) as f64);
    let orders: [(&str, Scoring); 3] = [
        ("in order", |position| -(position as f64)),
        ("shuffled", |position| scrambled(position) as f64),
        ("tied", |position| -((position / 100) as f64)),
    ];
    let mut group = criterion.benchmark_group("retrieval");
    group.throughput(Throughput::Elements(QUERIES * DEPTH));
    for (name, score) in orders {
        let run = rows(&Vec::from_iter(0..DEPTH), score);
        group.bench_function(name, |bencher| {
            bencher.iter(|| metric.measure(&qrels, &run, Keep::NOTHING, Threads::ONE).unwrap());
        });
    }
}

criterion_group!(benches, retrieval);
criterion_main!(benches);
