//! The log of fairseq-generate, as texts and as log probabilities.
#![no_main]

use textgauge::Keep;
use textgauge::io::{Format, ReadOptions};
use textgauge::lm::{LogprobConfig, LogprobFiles};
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
    let (paths, text_file) = (systems.to_vec(), others.first().cloned());
    let files = LogprobFiles { paths, text_file, options, ..LogprobFiles::default() };
    let Ok(evaluation) = files.measure(&config, Keep::VALUES, |_| Ok(())) else { return };
    for measured in evaluation.systems.iter().flat_map(|system| &system.measured) {
        check_explained(&measured.scores().unwrap_or_default());
    }
});
