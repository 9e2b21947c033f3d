//! The forward pass on generated models of a realistic width, so that no download is needed.

#![allow(missing_docs, reason = "criterion's macros make a public function")]

#[path = "../tests/neural/tiny.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod tiny;

use criterion::{Criterion, criterion_group, criterion_main};
use textgauge_neural::{BertScoreConfig, TextConfig, Threads, TransformerConfig};

fn models(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let write = |kind: &str| tiny::of_width(kind, 384).write(&folder.path().join(kind));
    let lines: Vec<_> = (0..64).map(|at| format!("Ferry {at} left twenty minutes late.")).collect();
    let (hypotheses, references) = lines.split_at(32);
    let mut group = criterion.benchmark_group("neural");
    group.sample_size(10);

    let config = BertScoreConfig { model: Some(write("roberta")), ..Default::default() };
    group.bench_function("bertscore, 32 pairs", |bencher| {
        bencher.iter(|| config.score(hypotheses, references).expect("a score"));
    });
    let document = lines.join("\n");
    for kind in ["gpt2", "llama"] {
        let model = TransformerConfig { model: write(kind), ..Default::default() }.load();
        let model = model.expect("a model");
        group.bench_function(format!("{kind}, a document"), |bencher| {
            let score = || model.log_probabilities(&[&document], Threads::Auto, &mut |_| ());
            bencher.iter(|| score().expect("log probabilities"));
        });
    }
}

criterion_group!(benches, models);
criterion_main!(benches);
