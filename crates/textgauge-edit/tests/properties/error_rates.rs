use proptest::collection::vec;
use proptest::prelude::*;
use textgauge_edit::*;

use crate::inputs::{cases, pair};
use crate::twins::alignments::{check_alternatives, check_splits, counts};

fn tokens(config: &impl TextConfig<Metric = ErrorRate>, text: &str) -> Vec<String> {
    config.build().unwrap().align("", &[text]).unwrap().reference
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn utterances_split_as_each_tool_does((reference, hypothesis) in pair(0..25)) {
        check_splits(&reference, &hypothesis);
    }

    #[test]
    fn the_best_alternatives_are_chosen(
        choices in vec(vec("[abc]{0,3}", 1..4), 0..5),
        hypothesis in "[abc]{0,10}",
        padding in prop::sample::select(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 250][..]),
    ) {
        // The padding puts the choices at the border between two strips.
        check_alternatives(&choices, &hypothesis, padding);
    }
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn transcripts_split_as_each_tool_does((reference, hypothesis) in pair(200..800)) {
        check_splits(&reference, &hypothesis);
    }
}

#[test]
fn each_preset_cuts_words_as_its_tool_does() {
    let text = " a\tb\t\tc\u{A0}d 我用e ";
    let words = |preset| tokens(&WerConfig::preset(preset).unwrap(), text);
    assert_eq!(words("jiwer"), ["a\tb", "c\u{A0}d", "我用e"]);
    assert_eq!(words("kaldi"), ["a", "b", "c\u{A0}d", "我用e"]);
    assert_eq!(tokens(&WerConfig::default(), text), ["a", "b", "c", "d", "我", "用", "e"]);
    let wenet = CerConfig::preset("wenet").unwrap();
    assert_eq!(
        tokens(&wenet, ",a, <x><y>b c<d>e<f 好。ßx\u{B}y"),
        ["A,", "B", "CE", "好", "SSX\u{B}Y"]
    );
    assert_eq!(tokens(&WerConfig::preset("sclite").unwrap(), "ÉCOLE"), ["École"]);
}

#[test]
fn spaces_count_as_asked() {
    let kept = |spaces, text| tokens(&CerConfig { spaces, ..Default::default() }, text).concat();
    assert_eq!(kept(Spaces::BetweenWords, " a  b\tc 我 用 d ， e"), "a b c我用d，e");
    assert_eq!(kept(Spaces::BetweenWords, "a  b"), "a b");
    assert_eq!(kept(Spaces::Keep, " a  b "), "a  b");
    assert_eq!(kept(Spaces::Ignore, "a\u{3000}b c"), "abc");
}

#[test]
fn removing_punctuation_keeps_vowel_signs() {
    let config = WerConfig { lowercase: true, remove_punctuation: true, ..Default::default() };
    assert_eq!(tokens(&config, "किताब। Don't, ÉTÉ — 好！"), ["किताब", "dont", "été", "好"]);
    assert_eq!(
        tokens(&CerConfig { graphemes: true, ..Default::default() }, "किताब"),
        ["कि", "ता", "ब"]
    );
}

#[test]
fn only_the_preset_joins_words_and_digits_at_punctuation() {
    let words = |config| tokens(&WerConfig { remove_punctuation: true, ..config }, "so-so, -3.5.");
    assert_eq!(words(WerConfig::default()), ["so", "so", "-3.5"]);
    assert_eq!(words(WerConfig::preset("jiwer").unwrap()), ["soso", "35"]);
    let characters = CerConfig { remove_punctuation: true, ..Default::default() };
    assert_eq!(tokens(&characters, "a—b, 1:2 好，的。").concat(), "a b 1:2好的");
}

#[test]
fn alternatives_are_read_only_when_asked_for() {
    let (plain, sclite) = (WerConfig::default(), WerConfig::preset("sclite").unwrap());
    assert_eq!(counts(&sclite, "x c d and/or", &["x { a / {b/c} d } @ and/or"]), [4, 0, 0, 0]);
    assert_eq!(counts(&sclite, "x", &["x { a / }"]), [1, 0, 1, 0]);
    assert_eq!(
        counts(&CerConfig::preset("sclite").unwrap(), "colr", &["{ colour / color }"]),
        [4, 0, 1, 0]
    );
    assert!(sclite.score(&["a"], &["{ a / b"]).is_err());
    let score = plain.score(&["a"], &["{ a / b }"]).unwrap().into_first();
    assert!(score.score == 0.8 && score.warnings[0].to_string().contains("alternatives"));
}

#[test]
fn the_nearest_reference_counts() {
    assert_eq!(
        counts(&WerConfig::default(), "a b c", &["x y z", "a b", "a b c d", ""]),
        [3, 0, 1, 0]
    );
    let aligned = WerConfig::default().build().unwrap().align("a b", &["x", "a c"]).unwrap();
    assert_eq!(aligned.reference, ["a", "c"]);
}

#[test]
fn errors_are_ranked_by_count_and_then_text() {
    let (metric, mut tally) = (WerConfig::default().build().unwrap(), ErrorTally::default());
    for (hypothesis, reference) in [("in x b", "and x a"), ("in x", "and x the")] {
        tally.add(&metric.align(hypothesis, &[reference]).unwrap());
    }
    let list = |op| -> Vec<_> {
        tally.most_frequent(op).iter().map(|e| (e.reference, e.hypothesis, e.count)).collect()
    };
    assert_eq!(list(Op::Substitute), [(Some("and"), Some("in"), 2), (Some("a"), Some("b"), 1)]);
    assert_eq!(list(Op::Delete), [(Some("the"), None, 1)]);
}
