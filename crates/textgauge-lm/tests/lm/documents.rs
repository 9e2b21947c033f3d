//! Texts of several lines, and filtering them.

use textgauge_lm::{
    Filter, NgramModel, Padding, PerplexityConfig, Scorer, Smoothing, Threads, Tokenize,
    TrainConfig,
};

use crate::{from_arpa, to_arpa, tokens, train};

const TEXT: [&str; 4] = ["the cat sat", "", "the dog sat down", "a cat ran"];

#[test]
fn a_document_is_its_lines_in_training_and_in_scoring() {
    let lines = ["the cat ran", "", "a bird sat"];
    for tokenize in [Tokenize::Whitespace, Tokenize::Char] {
        let config = TrainConfig { tokenize, ..TrainConfig::default() };
        let model = train(&TEXT, &config);
        assert_eq!(train(&[TEXT.join("\n")], &config).hash(), model.hash());

        let score = |texts: &[&str]| model.perplexity(texts).unwrap()["perplexity"].score;
        let apart = score(&[&["a"], &lines[..], &["dog"]].concat());
        for document in [lines.join("\n"), lines.join("\r\n") + "\r\n"] {
            assert!((score(&["a", &document, "dog\n"]) / apart - 1.0).abs() < 1e-9);
            let of = |text| tokens(&model, &PerplexityConfig::default(), text);
            assert_eq!(of(&document), lines.map(of).concat());
        }
    }
}

#[test]
fn a_filter_does_not_reward_unknown_words() {
    let text = ["<unk> <unk> <unk>", "the cat sat <unk>", "<unk> <unk> dog ran", "<unk>"];
    for smoothing in [Smoothing::KneserNey, Smoothing::AddK] {
        let model = train(&text, &TrainConfig { smoothing, ..TrainConfig::default() });
        let prefers_junk = |scorer: &Scorer| {
            let texts = ["xq zz vv", "the cat sat"];
            let found = scorer.map(&texts, Threads::ONE, |text| text.perplexity()).unwrap();
            found[0] < found[1]
        };
        let scorer = Scorer::new(&model, &PerplexityConfig::default()).unwrap();
        assert!(prefers_junk(&scorer));
        let (scorer, warning) = scorer.for_filtering();
        assert!(warning.is_some() && !prefers_junk(&scorer));
    }
    let sound = NgramModel::train(&TEXT, 3).unwrap();
    assert!(Scorer::new(&sound, &PerplexityConfig::default()).unwrap().for_filtering().1.is_none());
}

#[test]
fn percentiles_that_meet_share_out_all_texts() {
    let perplexities = [5.0, f64::INFINITY, 2.0, 5.0, -f64::NAN, 5.0, 1.0];
    let between = |lowest, highest| {
        let filter = Filter {
            min_percentile: Some(lowest),
            max_percentile: Some(highest),
            ..Filter::default()
        };
        let kept = filter.select(&perplexities);
        Vec::from_iter((0..kept.len()).filter(|&at| kept[at]))
    };
    assert_eq!(between(0.0, 40.0), [0, 2, 6]);
    assert_eq!(between(40.0, 80.0), [1, 3, 5]);
    assert_eq!(between(80.0, 100.0), [4]);
}

#[test]
fn a_model_of_pieces_refuses_text_that_is_not_cut() {
    let arpa = to_arpa(&NgramModel::train(&["▁the ▁cat s ▁ 猫"], 2).unwrap());
    let (_header, from_elsewhere) = arpa.split_once('\n').unwrap();
    let model = from_arpa(from_elsewhere).unwrap();
    assert!(model.perplexity(&["the cats"]).unwrap_err().to_string().contains("sentencepiece"));
    assert!(model.perplexity(&["▁the ▁cat s"]).is_ok());
}

#[test]
fn without_markers_the_textbook_bigram_starts_from_a_unigram() {
    let probabilities = |order, min_count| {
        let (smoothing, padding) = (Smoothing::Mle, Padding::None);
        let config = TrainConfig { order, smoothing, padding, min_count, ..TrainConfig::default() };
        let model = from_arpa(to_arpa(&train(&["the cat sat", "the dog sat"], &config))).unwrap();
        let found = tokens(&model, &PerplexityConfig::default(), "the cat sat");
        Vec::from_iter(found.into_iter().map(|(_, share)| (share * 600.0).round()))
    };
    assert_eq!(probabilities(1, 1), [200.0, 100.0, 200.0]);
    assert_eq!(probabilities(2, 1), [200.0, 300.0, 600.0]);
    assert_eq!(probabilities(2, 2), [200.0, 600.0, 600.0]);

    let model = train(&TEXT, &TrainConfig { padding: Padding::None, ..TrainConfig::default() });
    for context in ["", "sat ", "the cat "] {
        let last = |word| tokens(&model, &Default::default(), &format!("{context}{word}")).pop();
        let words = ["the", "cat", "sat", "dog", "down", "a", "ran", "<unk>"];
        let total: f64 = words.into_iter().filter_map(last).map(|(_, share)| share).sum();
        assert!((total - 1.0).abs() < 1e-5, "{context}: {total}");
    }
}
