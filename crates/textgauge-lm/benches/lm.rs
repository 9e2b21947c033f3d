//! Training, ARPA files and scoring on one thread, over the public corpora in `TEXTGAUGE_CORPORA`.

use std::path::PathBuf;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use textgauge_lm::{Keep, NgramModel, PerplexityConfig, Scorer, Threads, TrainConfig};

fn read(file: &str) -> String {
    let folder = std::env::var_os("TEXTGAUGE_CORPORA").expect("set TEXTGAUGE_CORPORA");
    std::fs::read_to_string(PathBuf::from(folder).join("lm").join(file)).expect(file)
}

fn ngram_models(criterion: &mut Criterion) {
    for (name, train, test, order) in [
        ("wikitext2 3-gram", "wikitext2.valid.txt", "wikitext2.test.txt", 3),
        ("wikitext2 5-gram", "wikitext2.valid.txt", "wikitext2.test.txt", 5),
        ("zh 3-gram", "zh_gsdsimp.dev.txt", "zh_gsdsimp.test.txt", 3),
    ] {
        let (train, test) = (read(train), read(test));
        let [lines, test_lines] = [&train, &test].map(|text| text.lines().collect::<Vec<_>>());
        let config = TrainConfig { order, ..TrainConfig::default() };
        let (model, _) = config.train(&lines, Threads::ONE).unwrap();
        let scorer = Scorer::new(&model, &PerplexityConfig::default()).unwrap();
        let write = || {
            let mut arpa = Vec::new();
            model.write_arpa(&mut arpa, name, Threads::ONE.into()).map(|()| arpa).unwrap()
        };
        let arpa = write();

        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(train.len() as u64));
        group.bench_function("train", |b| b.iter(|| config.train(&lines, Threads::ONE).unwrap()));
        group.throughput(Throughput::Bytes(arpa.len() as u64));
        group.bench_function("write", |b| b.iter(write));
        group.bench_function("read", |b| {
            b.iter(|| NgramModel::read_arpa(&mut &arpa[..], name, Threads::ONE.into()).unwrap());
        });
        group.throughput(Throughput::Bytes(test.len() as u64));
        group.bench_function("score", |b| {
            b.iter(|| scorer.measure(&test_lines, Keep::NOTHING, Threads::ONE).unwrap());
        });
    }
}

criterion_group!(benches, ngram_models);
criterion_main!(benches);
