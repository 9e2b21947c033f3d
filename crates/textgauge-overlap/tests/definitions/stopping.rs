//! Work on one long input ends when its control fails.

use textgauge_overlap::{
    Control, Error, Result, RougeConfig, Segment, SelfBleuConfig, TextConfig, TextMetric,
};

fn is_stopped<T>(work: impl FnOnce() -> Result<T>) -> bool {
    let control = Control { poll: &|| Err(Error::Interrupted), ..Control::default() };
    matches!(control.watch(work), Err(Error::Interrupted))
}

#[test]
fn each_quadratic_type_of_rouge_stops_within_a_pair() {
    let text: String = (0..3000).map(|number| format!("w{number} ")).collect();
    let sentences = text.replace("0 ", "0\n");
    for (name, text) in [("L", &text), ("Lsum", &sentences), ("W", &text), ("S", &text)] {
        let config = RougeConfig { types: vec![name.parse().unwrap()], ..Default::default() };
        let rouge = config.build().unwrap();
        let mut prepared = Default::default();
        rouge.prepare(Segment::of_references(&[text]), &mut prepared).unwrap();
        assert!(is_stopped(|| rouge.measure(text, &mut prepared)), "{name}");
    }
}

#[test]
fn self_bleu_stops() {
    let metric = SelfBleuConfig::default().build().unwrap();
    assert!(is_stopped(|| metric.measure_together(&["a few short words"; 5000])));
    assert!(!is_stopped(|| metric.measure_together(&["a few short words"; 2])));
}
