//! Loops and foreign scripts: known cases, and the fast searches against their twins.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use textgauge_text::has_loop;

use crate::fault_twins::{check_loops, check_scripts};

/// Text in one script, with some of what real text mixes in.
fn sentence() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a-zA-Zéạ ,1]{0,90}",
        "[一-龥かカ。a]{0,40}",
        "[а-я “a]{0,60}",
        "[ा-ौক ก]{0,40}",
        "[가-힣 α]{0,40}",
        "[a-z一жب]{0,30}",
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn loops(head in "[ab 一]{0,80}", unit in "[ab 一.]{1,14}", times in 0..9usize, tail in "[ab ]{0,60}") {
        check_loops(&[head, unit.repeat(times), tail].concat());
    }

    #[test]
    fn scripts(text in sentence(), one in sentence(), other in sentence()) {
        check_scripts(&text, &[&one]);
        check_scripts(&text, &[&one, &other]);
    }
}

#[test]
fn loops_are_told_from_text_that_repeats_for_good_reason() {
    let paragraph: String = (0..200).map(|step| format!("Step {step} follows. ")).collect();
    let looping = [
        "Thank you. ".repeat(4),
        format!("他笑了：{}", "哈".repeat(12)),
        format!("{paragraph}{}and so on", "Wait, let me check. ".repeat(60)),
        paragraph.repeat(3),
        "!".repeat(300),
    ];
    let sound = ["No, no, no, no!".into(), "|---".repeat(20), paragraph.repeat(2), paragraph];
    looping.iter().for_each(|text| assert!(has_loop(text), "{text}"));
    sound.iter().for_each(|text| assert!(!has_loop(text), "{text}"));
}
