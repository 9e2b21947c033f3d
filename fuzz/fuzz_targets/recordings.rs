//! Subtitles, CTM, STM and other files, joined into recordings and cut anew.
#![no_main]

use textgauge::io::{Format, ReadOptions};
use textgauge_fuzz::{Input, file, read_corpus};

const ENDINGS: [&str; 6] = ["srt", "vtt", "ctm", "stm", "jsonl", "txt"];
const FIELDS: [&str; 4] = ["talk", "file", "speaker", "id:^([^-]*)-"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 3);
    let names = ["hyp", "ref", "more"].map(|name| format!("{name}.{}", input.pick(&ENDINGS)));
    let resegment = input.flag();
    let join_field = input.flag().then(|| input.pick(&FIELDS).into());
    let format = input.pick(&[None, None, Some(Format::Kaldi)]);
    let paths: Vec<_> = names.iter().zip(input.files()).map(|(a, b)| file(a, b)).collect();
    let options = ReadOptions { format, join_field, resegment, ..input.read_options() };
    let (systems, references) = paths.split_at(input.number(1..=paths.len()));
    let _ = read_corpus(systems, references, &options, |_| ());
});
