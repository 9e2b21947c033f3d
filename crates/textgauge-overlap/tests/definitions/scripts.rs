//! By default a text scores as it would with spaces between its tokens.

use textgauge_overlap::{
    BleuConfig, ChrfConfig, Config, GleuConfig, NistConfig, RougeConfig, TextConfig, TokenF1Config,
    rouge,
};

/// A hypothesis and its reference, with a bar between tokens and what stands there in the text.
const TEXTS: [(&str, &str, &str); 4] = [
    ("ང|ཁྲོམ|ལ|འགྲོ|གི|ཡིན།", "ང|ཁྱིམ|ལ|འགྲོ|གི|ཡིན།", "་"),
    ("ዛሬ|ወደ|ቤት|ሄደ።", "ዛሬ|ወደ|ገበያ|ሄደ።", "፡"),
    (
        "it is what we all here call the big 北|京|中|学",
        "it is what we all here call the big 北|京|大|学",
        "",
    ),
    ("it is what we all here call the big|ก|า|ง", "it is what we all here call the big|ก|า|ย", ""),
];

fn check(config: impl TextConfig) {
    for (hypothesis, reference, gap) in TEXTS {
        let score = |gap| {
            let scores =
                config.score(&[hypothesis.replace('|', gap)], &[reference.replace('|', gap)]);
            scores.unwrap().into_first().score
        };
        assert_eq!(score(gap), score(" "), "{hypothesis}");
    }
}

#[test]
fn scripts_without_spaces_are_split_also_among_latin_words() {
    check(BleuConfig::default());
    check(GleuConfig::default());
    check(NistConfig::default());
    check(RougeConfig::default());
    check(TokenF1Config::default());
    check(ChrfConfig { char_order: 0, word_order: 2, ..Default::default() });
}

#[test]
fn a_hypothesis_may_have_dividers_where_its_reference_has_spaces() {
    let scores = BleuConfig::default().score(&["ዛሬ፡ወደ፡ቤት፡ሄደ"], &["ዛሬ ወደ ቤት ሄደ"]).unwrap();
    assert_eq!(scores["bleu"].score, 1.0);
}

#[test]
fn a_preset_warns_of_tibetan() {
    let text = ["ང་ཁྲོམ་ལ་འགྲོ་གི་ཡིན།"];
    let scores = GleuConfig::preset("nltk").unwrap().score(&text, &text).unwrap();
    assert_eq!(scores["gleu"].details["total"], 1);
    assert_eq!(scores["gleu"].warnings.len(), 1);
}

#[test]
fn rouge_compares_symbols_where_there_is_no_word() {
    let score = |one: &str, other: &str| rouge(&[one], &[other]).unwrap()["rougeLsum"].score;
    assert_eq!(score("?! :-)", "?! :-)"), 1.0);
    assert_eq!(score("👍🎉", "👍👎"), 0.5);
    assert_eq!(score("🇩🇪", "🇩🇰"), 0.0);
}

#[test]
fn a_marker_of_sentences_is_no_word() {
    let scores = rouge(&["It rained.<n>We left."], &["It rained. We left."]).unwrap();
    assert_eq!(scores["rouge2"].score, 1.0);
}
