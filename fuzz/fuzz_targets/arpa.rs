//! An ARPA file is refused, or gives a model that scores text and survives being written.
#![no_main]

use textgauge::lm::{NgramModel, PerplexityConfig, Scorer};
use textgauge::{Keep, Threads};
use textgauge_fuzz::{Input, check_explained};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 1);
    let file = input.files().remove(0);
    let read = |mut file: &[u8]| NgramModel::read_arpa(&mut file, "model", Threads::ONE.into());
    let Ok(model) = read(&file) else { return };

    let mut written = Vec::new();
    let name = input.pick(&["model", "model.gz"]);
    model.write_arpa(&mut written, name, Threads::ONE.into()).unwrap();
    assert_eq!(read(&written).unwrap().hash(), model.hash());

    // The words on the file's own lines are the model's n-grams.
    let text = String::from_utf8_lossy(&file);
    let lines: Vec<_> = text.lines().map(|line| line.split('\t').nth(1).unwrap_or(line)).collect();
    let Some(config) = input.config::<PerplexityConfig>() else { return };
    let Ok(scorer) = Scorer::new(&model, &config) else { return };
    if let Ok(measured) = scorer.measure(&lines, Keep::VALUES, Threads::ONE) {
        check_explained(&measured.scores(&scorer.metric()).unwrap());
        let values = scorer.map(&lines, Threads::ONE, |line| line.log10_probability()).unwrap();
        assert!(!values.iter().any(|value| value.is_nan()));
    }
});
