//! Runs and judgments as TREC lines, tables and JSON, in one file or two.
#![no_main]

use std::sync::Arc;

use textgauge::io::ColumnFiles;
use textgauge::ranking::RetrievalConfig;
use textgauge::{Keep, RecordEvaluator, Threads};
use textgauge_fuzz::{Input, file};

const ENDINGS: [&str; 5] = ["txt", "tsv", "csv", "json", "jsonl"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    let names = ["run", "qrels"].map(|name| format!("{name}.{}", input.pick(&ENDINGS)));
    let mut paths = names.iter().zip(input.files()).map(|(name, content)| file(name, content));
    let Some(config) = input.config::<RetrievalConfig>() else { return };
    let files = ColumnFiles {
        systems: paths.next().into_iter().collect(),
        gold: paths.next(),
        options: input.read_options(),
        ..ColumnFiles::default()
    };
    let metrics = vec![Arc::new(config) as _];
    let evaluator = RecordEvaluator { metrics, keep: Keep::VALUES };
    let Ok(evaluation) = evaluator.measure_files(&files, Threads::ONE, &|_, _| ()) else { return };
    for score in evaluation.systems[0].scores().unwrap() {
        assert!((0.0..=1.0 + 1e-9).contains(&score.score), "{score:?}");
        assert_eq!(score.per_segment.unwrap().len(), evaluation.ids.len());
    }
});
