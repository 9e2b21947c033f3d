//! The cleaning steps: what each promises, and the quick passes against chains of patterns.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use textgauge_text::{Replacements, Step};

use crate::step_twins::*;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "a", "Be", "been", "got", "um", "mm", "Mr", "st", "won", "'t", "n't", "'s", "'d", "'re", "gotta",
    "colour", "averyveryverylongword", " ", " ", " ", " ", "\t", ".", ",", "-", "'", "’", "(", ")",
    "[", ">", "%", "$", "_", "é", "Ж", "ж", "कि", "।", "這", "这", "，", "か", "\u{301}",
];

const NUMBERS: &[&str] =
    &["1", "20", "٣", "one ", "hundred ", "point ", "二", "十", "万", ":", "/"];

fn text(pieces: Vec<&'static str>) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..70).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn english_without_numbers(text in text(WORDS.into())) {
        prop_assert_eq!(Step::WhisperEnglish.apply(&text), english_of_few_words(&text));
    }

    #[test]
    fn any_text(text in text([WORDS, NUMBERS].concat()), shift in 0..64usize) {
        check_steps(&text, shift);
        check_counts(&text);
    }
}

#[track_caller]
fn check(step: Step, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(step.apply(text), *expected, "{text}");
    }
}

#[test]
fn whispers_faults_are_kept() {
    check(
        Step::WhisperEnglish,
        &[
            ("1.50 and -5", "one.50 and 5"),
            ("oh, O my", "00 my"),
            ("eighth ninth", "8th ninth"),
            ("two thousand million", "2000"),
            ("nine hundred decillion", "900000000000000000000000000000000000"),
            ("archaeology", "archeology</span>"),
            ("  ...  ", "."),
        ],
    );
}

#[test]
fn speech_keeps_marks_and_the_value_of_a_number() {
    check(
        Step::Speech,
        &[
            ("[door slams] Well-known<unk>ＡＢＣ!", "well known abc"),
            ("a < b and c > d [12]", "a b and c d 12"),
            ("किताब, कातिब। ที่นี่ น้ำ كَتَبَ", "किताब कातिब ที่นี่ น้ำ كَتَبَ"),
            ("−3.5, 1,000, ５０％, $2, 2½, 10²", "-3.5 1000 50% $2 2½ 10²"),
            ("Straße STRASSE don´t don’t 👩\u{200d}⚕\u{fe0f}", "strasse strasse dont dont"),
            ("你好[噪音]，世界。100，200", "你好世界100 200"),
        ],
    );
}

#[cfg(feature = "chinese")]
#[test]
fn chinese_writes_each_number_and_character_one_way() {
    for alike in [
        &["三十五个", "35个", "３５ 個", "三 十 五 个"][..],
        &["二零二四年", "2024年", "二〇二四年", "两千零二十四年"],
        &["二百一十", "210", "两百一十", "二幺零"],
        &["十万零一十", "100,010", "一十万零十"],
        &["二个", "2个", "兩個"],
        &["百分之三点一四一五", "3.1415%"],
        &["负五度", "-5度"],
        &["三分之二", "2/3"],
        &["十点零五", "10:05"],
        &["一亿", "100000000", "1亿"],
        &["一三八零零一三八零零零", "13800138000", "幺三八零零幺三八零零零"],
        &["看着著名的土著", "看著著名的土著"],
        &["乾隆的干净头发", "乾隆的乾淨頭髮"],
        &["万一十分一样三四个"],
    ] {
        alike.iter().for_each(|text| check(Step::Chinese, &[(text, alike[0])]));
    }
}

#[cfg(feature = "chinese")]
#[test]
fn different_chinese_numbers_stay_apart() {
    let numbers = (0..1200).chain((1200..200_000_000).step_by(199_999));
    let mut seen = std::collections::HashSet::new();
    for number in numbers {
        let spelled = Step::Chinese.apply(&number.to_string()).into_owned();
        assert_eq!(Step::Chinese.apply(&spelled), spelled);
        assert!(seen.insert(spelled), "{number}");
    }
}

#[test]
fn the_small_steps_do_one_thing() {
    check(Step::Nfkc, &[("ﬁ Ａ３，", "fi A3,")]);
    check(Step::Lowercase, &[("ISPARTA, É", "isparta, é")]);
    check(Step::TurkishLowercase, &[("ISPARTA İZMİR I\u{307}Ç", "ısparta izmir iç")]);
    check(Step::Punctuation, &[("It's well-known: -3.5!", "Its well known -3.5")]);
}

#[test]
fn replacements_take_whole_words_once_and_the_longest_first() {
    let pairs = [("a", "b"), ("b", "a"), ("a b c", "abc"), ("don", "x"), ("um", ""), ("妳", "你")];
    let words = Replacements::new(pairs);
    for (text, expected) in [
        ("a b, ab a  b\tc", "b a, ab abc"),
        ("don don't", "x don't"),
        ("um so um um yes um", "so yes"),
        ("妳好a吗", "你好b吗"),
    ] {
        assert_eq!(words.apply(text).as_deref(), Some(expected));
    }
    assert_eq!(words.apply("cab"), None);
}
