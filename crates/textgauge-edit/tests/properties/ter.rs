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

#[test]
fn a_long_passage_that_is_added_or_missing_costs_only_its_words() {
    let edits = |hypothesis: &str, reference: &str| {
        ter(&[hypothesis], &[reference]).unwrap().details["edits"].clone()
    };
    for len in [100, 256, 257, 900] {
        let text = distinct(0, len);
        let passage = distinct(1000, 80);
        let with_passage_inside = format!("{}{passage}{}", distinct(0, 9), distinct(9, len - 9));
        for longer in [format!("{passage}{text}"), format!("{text}{passage}"), with_passage_inside]
        {
            assert_eq!(edits(&longer, &text), 80);
            assert_eq!(edits(&text, &longer), 80);
        }
        let shifted =
            format!("{}{}{}{passage}", distinct(5, 5), distinct(0, 5), distinct(10, len - 10));
        assert_eq!(edits(&shifted, &text), 81);
        assert_eq!(edits("", &text), len);
    }
}

#[test]
fn only_the_preset_joins_words_and_digits_at_punctuation() {
    let edits = |config, hypothesis: &str, reference: &str| {
        let scores = TerConfig { no_punct: true, ..config }.score(&[hypothesis], &[reference]);
        scores.unwrap()["ter"].details["edits"].clone()
    };
    let preset = || TerConfig::preset("sacrebleu").unwrap();
    assert_eq!(edits(TerConfig::default(), "yes no 好 ok", "Yes,no—好，OK。"), 0);
    assert_eq!(edits(TerConfig::default(), "35", "3.5."), 1);
    assert_eq!(edits(preset(), "yesno 35", "Yes,no 3.5."), 0);
}
