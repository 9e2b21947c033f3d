//! A binary n-gram model is refused, or scores text with numbers.
#![no_main]

use textgauge::lm::{NgramModel, PerplexityConfig, Scorer};
use textgauge::{Keep, Threads};
use textgauge_fuzz::{Input, check_explained, file};

/// What the samples were trained on, so that searches go on to the highest order.
const TEXT: &str = include_str!("../../tests/samples/lm/shuffled-words.txt");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 1);
    let Ok(model) = NgramModel::load(file("model.bin", input.take_part())) else { return };
    let Ok(mut scorer) = Scorer::new(&model, &PerplexityConfig::default()) else { return };
    if input.flag() {
        scorer = scorer.for_filtering().0;
    }
    let lines: Vec<_> = TEXT.lines().chain(["the unseen 猫", ""]).collect();
    if let Ok(measured) = scorer.measure(&lines, Keep::VALUES, Threads::ONE) {
        check_explained(&measured.scores(&scorer.metric()).unwrap());
        let values = scorer.map(&lines, Threads::ONE, |line| line.log10_probability()).unwrap();
        assert!(!values.iter().any(|value| value.is_nan()));
    }
});
