//! METEOR, CIDEr and TF-IDF on one thread, over the public corpora in `TEXTGAUGE_CORPORA`.

use std::collections::HashMap;
use std::path::PathBuf;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use serde::Deserialize;
use textgauge_semantic::{
    Batch, CiderConfig, Config, Keep, MeteorConfig, SemanticTokenizer, TextConfig, TextMetric,
    TfidfConfig, Threads, score_batch,
};

type Corpus = (Vec<String>, Vec<Vec<String>>);

fn read(file: &str) -> String {
    let folder = std::env::var_os("TEXTGAUGE_CORPORA").expect("set TEXTGAUGE_CORPORA");
    std::fs::read_to_string(PathBuf::from(folder).join(file)).expect(file)
}

fn captions() -> Corpus {
    #[derive(Deserialize)]
    struct Caption {
        image_id: u64,
        caption: String,
    }
    #[derive(Deserialize)]
    struct Annotations {
        annotations: Vec<Caption>,
    }
    let all: Annotations = serde_json::from_str(&read("captions/flickr5k_refs4.json")).unwrap();
    let mut references = HashMap::<_, Vec<_>>::new();
    for Caption { image_id, caption } in all.annotations {
        references.entry(image_id).or_default().push(caption);
    }
    let results: Vec<Caption> =
        serde_json::from_str(&read("captions/flickr5k_human.json")).unwrap();
    results.into_iter().map(|one| (one.caption, references[&one.image_id].clone())).unzip()
}

fn translations(set: &str, system: &str) -> Corpus {
    let references = read(&format!("mt/{set}.refA.txt"));
    let hypotheses = read(&format!("mt/{set}.{system}.txt"));
    hypotheses.lines().zip(references.lines()).map(|(h, r)| (h.into(), vec![r.into()])).unzip()
}

fn time(criterion: &mut Criterion, name: &str, metric: &impl TextMetric, corpus: &Corpus) {
    let batch = Batch::pair(&corpus.0, &corpus.1).unwrap();
    let mut group = criterion.benchmark_group("semantic");
    group.throughput(Throughput::Elements(batch.len() as u64));
    group.bench_function(name, |bencher| {
        bencher.iter(|| score_batch(metric, &batch, Keep::NOTHING, Threads::ONE).unwrap());
    });
}

fn semantic(criterion: &mut Criterion) {
    let corpora = [
        ("captions", captions()),
        ("zh-en", translations("wmt22.zh-en", "Online-G")),
        ("en-zh", translations("wmt22.en-zh", "Online-B")),
        ("paragraphs", translations("wmt24.en-de", "ONLINE-B")),
    ];
    let meteor = MeteorConfig::default().build().unwrap();
    let nltk = MeteorConfig::preset("nltk").unwrap().build().unwrap();
    for (name, corpus) in &corpora {
        time(criterion, &format!("meteor/{name}"), &meteor, corpus);
        time(criterion, &format!("meteor-nltk/{name}"), &nltk, corpus);
    }

    let captions = &corpora[0].1;
    let coco = CiderConfig::preset("coco").unwrap();
    let tokenized = CiderConfig { tokenize: SemanticTokenizer::Whitespace, ..coco.clone() };
    time(criterion, "cider/raw", &coco.build().unwrap(), captions);
    time(criterion, "cider/tokenized", &tokenized.build().unwrap(), captions);
    let table = tokenized.fit_table(&Batch::of_references(&captions.1), Threads::ONE).unwrap();
    time(criterion, "cider/table", &tokenized.build_with(&table).unwrap(), captions);
    time(criterion, "tfidf", &TfidfConfig::preset("sklearn").unwrap().build().unwrap(), captions);
}

criterion_group!(benches, semantic);
criterion_main!(benches);
