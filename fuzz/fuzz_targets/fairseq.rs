//! The log of fairseq-generate, as texts and as log probabilities.
#![no_main]

use std::sync::Arc;

use textgauge::io::{ColumnFiles, Format, ReadOptions};
use textgauge::lm::LogprobConfig;
use textgauge::{AnyRecordMetric, Keep, RecordEvaluator, Threads};
use textgauge_fuzz::{Input, check_explained, file, read_corpus};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    // Log probabilities also come as JSON Lines.
    let format = input.pick(&[None, Some(Format::Fairseq), Some(Format::Jsonl)]);
    let files = input.files();
    let paths: Vec<_> = ["one", "other"].iter().zip(files).map(|(a, b)| file(a, b)).collect();
    let options = ReadOptions { format, ..input.read_options() };
    let (systems, others) = paths.split_at(input.number(1..=paths.len()));
    let _ = read_corpus(systems, others, &options, |_| ());

    let Some(config) = input.config::<LogprobConfig>() else { return };
    let files = ColumnFiles {
        systems: systems.to_vec(),
        gold: others.first().cloned(),
        options,
        ..ColumnFiles::default()
    };
    let metrics: Vec<Arc<dyn AnyRecordMetric>> = vec![Arc::new(config)];
    let evaluator = RecordEvaluator { metrics, keep: Keep::VALUES };
    let Ok(evaluation) = evaluator.measure_files(&files, Threads::ONE, &|_, _| ()) else { return };
    for measured in evaluation.systems.iter().flat_map(|system| &system.measured) {
        check_explained(&measured.scores().unwrap_or_default());
    }
});
