//! trn and Kaldi files, with sclite's alternatives, through WER and CER.
#![no_main]

use textgauge::edit::{CerConfig, WerConfig};
use textgauge::io::{Format, ReadOptions};
use textgauge::{Keep, TextConfig, Threads, score_batch};
use textgauge_fuzz::{Input, check_explained, file, read_corpus};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 3);
    let format = input.pick(&[Some(Format::Trn), Some(Format::Kaldi), None]);
    let files = input.files();
    let paths: Vec<_> = ["hyp", "ref", "more"].iter().zip(files).map(|(a, b)| file(a, b)).collect();
    let alternatives = !input.flag();
    let metric = match input.flag() {
        false => input.config().map(|config| WerConfig { alternatives, ..config }.build()),
        true => input.config().map(|config| CerConfig { alternatives, ..config }.build()),
    };
    let Some(Ok(metric)) = metric else { return };
    let options = ReadOptions { format, ..input.read_options() };
    let references = if paths.len() > 1 { &paths[1..] } else { &paths };

    let _ = read_corpus(&paths[..1], references, &options, |batch| {
        // An alignment takes time in the product of the lengths.
        if (0..batch.len()).flat_map(|at| batch.texts(at)).any(|text| text.len() > 2000) {
            return;
        }
        let Ok(scores) = score_batch(&metric, batch, Keep::VALUES, Threads::ONE) else { return };
        check_explained(&scores[0]);
        for (at, &rate) in scores[0].0[0].per_segment.iter().flatten().enumerate() {
            let aligned = metric.align(batch.hypotheses(at)[0], batch.references(at)).unwrap();
            let errors = aligned.alignment.counts().errors();
            assert_eq!(rate, errors as f64 / aligned.reference.len().max(1) as f64);
        }
    });
});
