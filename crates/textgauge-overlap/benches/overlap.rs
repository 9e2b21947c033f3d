//! The overlap metrics on one thread, over the public corpora in `TEXTGAUGE_CORPORA`.

use std::path::PathBuf;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use textgauge_overlap::{
    Batch, BleuConfig, ChrfConfig, Config, DistinctConfig, GleuConfig, Keep, NistConfig,
    RougeConfig, RougeType, SariConfig, SelfBleuConfig, TextConfig, Threads, TokenF1Config,
    score_batch,
};

type Corpus = (Vec<String>, Vec<Vec<String>>);

fn lines(file: &str) -> Vec<String> {
    let folder = std::env::var_os("TEXTGAUGE_CORPORA").expect("set TEXTGAUGE_CORPORA");
    let text = std::fs::read_to_string(PathBuf::from(folder).join(file)).expect(file);
    text.lines().map(str::to_owned).collect()
}

fn translations(set: &str, system: &str) -> Corpus {
    let references = lines(&format!("mt/{set}.refA.txt")).into_iter().map(|line| vec![line]);
    (lines(&format!("mt/{set}.{system}.txt")), references.collect())
}

fn summaries(name: &str) -> Corpus {
    #[derive(serde::Deserialize)]
    struct Item {
        hyp: String,
        refs: Vec<String>,
    }
    let items = lines(&format!("summarization/{name}.jsonl")).into_iter();
    items
        .map(|line| serde_json::from_str(&line).expect(name))
        .map(|Item { hyp, refs }| (hyp, refs))
        .unzip()
}

fn time(
    criterion: &mut Criterion,
    metric: &str,
    config: &impl TextConfig,
    corpora: &[(&str, Corpus)],
) {
    let mut group = criterion.benchmark_group(metric);
    let metric = config.build().unwrap();
    for (name, (hypotheses, references)) in corpora {
        let batch = Batch::pair(hypotheses, references).unwrap();
        group.throughput(Throughput::Elements(batch.len() as u64));
        group.bench_function(*name, |bencher| {
            bencher.iter(|| score_batch(&metric, &batch, Keep::NOTHING, Threads::ONE).unwrap());
        });
    }
}

fn overlap(criterion: &mut Criterion) {
    let corpora = [
        ("en-de", translations("wmt22.en-de", "Online-W")),
        ("en-zh", translations("wmt22.en-zh", "Online-B")),
        ("paragraphs", translations("wmt24.en-de", "ONLINE-B")),
    ];
    time(criterion, "bleu", &BleuConfig::default(), &corpora);
    time(criterion, "chrf", &ChrfConfig::default(), &corpora);
    time(criterion, "chrf++", &ChrfConfig { word_order: 2, ..Default::default() }, &corpora);
    time(criterion, "nist", &NistConfig::default(), &corpora);
    time(criterion, "gleu", &GleuConfig::default(), &corpora[..1]);
    time(criterion, "token_f1", &TokenF1Config::default(), &corpora[..2]);
    time(criterion, "distinct", &DistinctConfig::default(), &corpora[..1]);
    time(criterion, "self_bleu", &SelfBleuConfig::default(), &corpora[..1]);

    let names = ["xsum-simcls", "cnndm-simcls-3000", "csds-pgn-zh", "summeval-11refs"];
    let corpora = names.map(|name| (name, summaries(name)));
    let with_types =
        |types: &[RougeType]| RougeConfig { types: types.to_vec(), ..Default::default() };
    time(
        criterion,
        "rouge-1-2-L",
        &with_types(&[RougeType::N(1), RougeType::N(2), RougeType::L]),
        &corpora,
    );
    time(criterion, "rouge-stemmed", &RougeConfig { stem: true, ..Default::default() }, &corpora);
    time(criterion, "rouge-W-SU", &with_types(&[RougeType::W, RougeType::Su]), &corpora[1..2]);
    let perl = RougeConfig { stem: true, ..RougeConfig::preset("rouge-perl").unwrap() };
    time(criterion, "rouge-perl", &perl, &corpora[1..2]);
}

/// The second reference stands in for a source that the system rewrites.
fn sari(criterion: &mut Criterion) {
    let (hypotheses, references) = translations("wmt22.en-de", "Online-W");
    let sources = lines("mt/wmt22.en-de.refB.txt");
    let batch = Batch::pair(&hypotheses, &references).unwrap().with_sources(&sources).unwrap();
    let metric = SariConfig::default().build().unwrap();
    criterion.bench_function("sari/en-de", |bencher| {
        bencher.iter(|| score_batch(&metric, &batch, Keep::NOTHING, Threads::ONE).unwrap());
    });
}

criterion_group!(benches, overlap, sari);
criterion_main!(benches);
