use proptest::prelude::*;
use textgauge_edit::*;

use crate::inputs::{cases, pair};
use crate::twins::ter::check;

/// `len` distinct words, from the one numbered `first`.
fn distinct(first: u32, len: u32) -> String {
    (first..first + len).filter_map(|n| char::from_u32(0x4E00 + n)).collect()
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn sentences((hypothesis, reference) in pair(0..16)) {
        check(&hypothesis, &reference);
    }
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn paragraphs((hypothesis, reference) in pair(25..70)) {
        check(&hypothesis, &reference);
    }

    #[test]
    fn documents((a, b) in pair(4..12), (c, d) in pair(4..12), extra in 0..40u32) {
        let (common, extra) = (distinct(0, 257), distinct(300, extra));
        check(&format!("{a}{extra}{common}{c}"), &format!("{b}{common}{d}"));
        check(&format!("{a}{common}{c}"), &format!("{b}{common}{d}{extra}"));
    }

    #[test]
    fn paths_that_leave_the_beam((a, b) in pair(2..8), extra in 26..50u32, common in 5..40u32) {
        let (common, one, other) = (distinct(0, common), distinct(100, extra), distinct(200, extra));
        check(&format!("{one}{a}{common}"), &format!("{b}{common}{other}"));
        check(&a, &format!("{common}{one}{b}{other}{common}"));
    }
}

#[test]
fn references_of_every_width() {
    for len in [64, 65, 128, 129, 256, 257] {
        let (reference, end) = (distinct(0, len), distinct(len - 3, 3));
        check(&format!("{}{end}{}x", distinct(0, len - 9), distinct(len - 9, 6)), &reference);
    }
}

#[test]
fn only_the_preset_finds_errors_in_a_perfect_translation() {
    let score = |config| {
        TerConfig { normalized: true, ..config }.score(&["it is the dog's."], &["it is the dog's."])
    };
    assert_eq!(score(TerConfig::default()).unwrap()["ter"].score, 0.0);
    assert_eq!(score(TerConfig::preset("sacrebleu").unwrap()).unwrap()["ter"].score, 1.0 / 3.0);
}
