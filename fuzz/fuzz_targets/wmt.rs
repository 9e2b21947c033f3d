//! WMT's XML, alone and beside another file.
#![no_main]

use textgauge::io::{Format, ReadOptions};
use textgauge_fuzz::{Input, file, read_corpus};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 2);
    let format = input.pick(&[Some(Format::Wmt), None]);
    let systems = input.pick(&[&[][..], &["tuned", "baseline"]]).iter().map(|&it| it.into());
    let paths: Vec<_> =
        ["one", "other"].iter().zip(input.files()).map(|(a, b)| file(a, b)).collect();
    let options = ReadOptions { format, systems: systems.collect(), ..input.read_options() };
    let (systems, references) = paths.split_at(input.number(1..=paths.len()));
    let _ = read_corpus(systems, references, &options, |_| ());
});
