//! Training and scoring ordinary text, and text that trips other tools.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use textgauge_lm::{
    Control, Error, Keep, Markers, NgramModel, Padding, PerplexityConfig, Scorer, Smoothing,
    Threads, TrainConfig,
};

use crate::{long_text, to_arpa, tokens, train, words};

const CAT_AND_DOG: [&str; 2] = ["the cat sat", "the dog sat"];

fn mle(order: usize) -> TrainConfig {
    TrainConfig { order, smoothing: Smoothing::Mle, ..TrainConfig::default() }
}

#[test]
fn a_zero_probability_is_infinite_and_named() {
    let scores =
        train(&CAT_AND_DOG, &mle(2)).perplexity(&["the cat sat", "the sat", "cat"]).unwrap();
    let perplexity = &scores["perplexity"];
    assert_eq!(perplexity.score, f64::INFINITY);
    assert_eq!(
        perplexity.warnings,
        [textgauge_core::warning!(
            Infinite,
            "the perplexity is infinite, as 3 of 9 tokens have probability zero; the first is \"the sat\""
        )]
    );
}

#[test]
fn an_unknown_word_of_probability_zero_leaves_the_other_perplexity_finite() {
    let scores = train(&CAT_AND_DOG, &mle(1)).perplexity(&["the bird"]).unwrap();
    assert_eq!(scores["perplexity"].score, f64::INFINITY);
    assert!((scores["perplexity_excluding_oov"].score - 4.0).abs() < 1e-6);
}

#[test]
fn an_infinite_score_and_an_undefined_one_are_both_explained() {
    let model = train(&CAT_AND_DOG, &mle(1));
    let config = PerplexityConfig { markers: Markers::None, ..PerplexityConfig::default() };
    let scorer = Scorer::new(&model, &config).unwrap();
    let measured = scorer.measure(&["bird"], Keep::NOTHING, Threads::ONE).unwrap();
    let warnings = measured.tally.warnings(&scorer.metric());
    assert!(warnings[0].to_string().starts_with("the perplexity is infinite"), "{warnings:?}");
    assert!(
        warnings[1].to_string().starts_with("perplexity_excluding_oov is undefined"),
        "{warnings:?}"
    );
}

#[test]
fn a_tiny_text_falls_back_and_says_so() {
    let (_, summary) = TrainConfig::default().train(&CAT_AND_DOG, Threads::ONE).unwrap();
    assert!(summary.discounts.iter().all(|discounts| discounts.fallback));
    assert!(summary.warnings[0].to_string().contains("1-grams, 2-grams, 3-grams"), "{summary:?}");
    let strict = TrainConfig { discount_fallback: false, ..TrainConfig::default() };
    let error = strict.train(&CAT_AND_DOG, Threads::ONE).unwrap_err().to_string();
    assert!(error.contains("no n-gram has an adjusted count of 3"), "{error}");
}

#[test]
fn a_discount_of_zero_stands_only_where_unseen_words_stay_possible() {
    let config = TrainConfig { order: 6, ..TrainConfig::default() };
    let (_, summary) = config.train(&["", "a b", "c d e", "c d e"], Threads::ONE).unwrap();
    assert_eq!(summary.discounts[0].amounts[1..], [0.0, 3.0]);

    // Twelve bigrams occur once, three twice and three thrice, so a count of 2 loses nothing, and
    // nothing would be left for another word after a.
    let config = TrainConfig { order: 2, ..TrainConfig::default() };
    let text = ["a b", "a b", "c d", "c d", "c d", "e f g h i j k l m n o"];
    let (model, summary) = config.train(&text, Threads::ONE).unwrap();
    assert!(summary.discounts[1].fallback, "{summary:?}");
    assert!(model.perplexity(&["a c"]).unwrap()["perplexity"].score.is_finite());
}

#[test]
fn a_literal_unk_is_the_unknown_word_unless_it_is_skipped() {
    let default = PerplexityConfig::default();
    for text in ["a <unk> b", "a <UNK> b"] {
        assert_eq!(tokens(&train(&[text], &mle(2)), &default, "a new b")[1].1, 1.0);
        let skipping = TrainConfig { skip_symbols: true, ..mle(2) };
        assert_eq!(train(&[text], &skipping).hash(), train(&["a b"], &mle(2)).hash());
    }
    let rare = TrainConfig { min_count: 2, ..mle(2) };
    assert_eq!(train(&CAT_AND_DOG, &rare).hash(), train(&["the <unk> sat"; 2], &mle(2)).hash());
}

#[test]
fn written_markers_and_line_ends_change_nothing() {
    let config = TrainConfig::default();
    let plain = train(&CAT_AND_DOG, &config);
    let (marked, summary) =
        config.train(&["<s> the cat sat </s>\r\n", "the\rdog </s>\tsat"], Threads::ONE).unwrap();
    assert_eq!(marked.hash(), plain.hash());
    assert!(summary.warnings[1].to_string().starts_with("1 markers"), "{summary:?}");

    let whole = tokens(&plain, &PerplexityConfig::default(), "the cat");
    for markers in [Markers::Both, Markers::None] {
        let config = PerplexityConfig { markers, ..PerplexityConfig::default() };
        assert_eq!(tokens(&plain, &config, "<s> the cat </s>\n"), whole);
    }
    let beginning = PerplexityConfig { markers: Markers::Start, ..PerplexityConfig::default() };
    assert_eq!(tokens(&plain, &beginning, "the cat"), whole[..2]);
}

#[test]
fn full_padding_scores_every_closing_marker() {
    let model = train(&CAT_AND_DOG, &TrainConfig { padding: Padding::Full, ..mle(3) });
    let loaded = crate::from_arpa(to_arpa(&model)).unwrap();
    assert_eq!(words(&loaded, &PerplexityConfig::default(), "the"), ["the", "</s>", "</s>"]);
}

#[test]
fn a_long_text_has_its_distinct_ngrams_on_any_number_of_threads() {
    let (text, config) = (long_text(), TrainConfig { order: 4, ..TrainConfig::default() });
    let model = train(&text, &config);
    let padded: Vec<_> = text.iter().map(|line| format!("<s> {line} </s>")).collect();
    let padded: Vec<Vec<_>> = padded.iter().map(|line| line.split_whitespace().collect()).collect();
    let distinct = |n| padded.iter().flat_map(|line| line.windows(n)).collect::<HashSet<_>>().len();
    assert_eq!(model.ngram_counts(), [distinct(1) + 1, distinct(2), distinct(3), distinct(4)]);

    let four = Threads::AtMost(NonZeroUsize::new(4).unwrap());
    assert_eq!(config.train(&text, four).unwrap().0.hash(), model.hash());
    let scorer = Scorer::new(&model, &PerplexityConfig::default()).unwrap();
    let whole = scorer.measure(&text, Keep::VALUES, four).unwrap();
    let mut parts = scorer.measure(&text[..77], Keep::VALUES, Threads::ONE).unwrap();
    parts.append(&scorer.measure(&text[77..], Keep::VALUES, Threads::ONE).unwrap());
    assert_eq!(whole.scores(&scorer.metric()).unwrap(), parts.scores(&scorer.metric()).unwrap());
}

#[test]
fn rounding_does_not_pile_up_in_a_very_long_line() {
    let scores = train(&["a b"], &mle(1)).perplexity(&["a ".repeat(200_000)]).unwrap();
    assert!((scores["perplexity"].score - 3.0).abs() < 1e-4, "{scores:?}");
}

#[test]
fn training_stops_when_asked() {
    let control = Control { threads: Threads::ONE, poll: &|| Err(Error::Interrupted) };
    assert!(matches!(TrainConfig::default().train(&CAT_AND_DOG, control), Err(Error::Interrupted)));
}

#[test]
fn senseless_options_and_empty_text_are_refused() {
    let default = TrainConfig::default;
    for (config, expected) in [
        (TrainConfig { order: 0, ..default() }, "at least 1"),
        (TrainConfig { order: 33, ..default() }, "limit of 32"),
        (TrainConfig { k: 0.5, ..default() }, "needs the smoothing add-k"),
        (TrainConfig { k: f64::NAN, smoothing: Smoothing::AddK, ..default() }, "positive"),
        (TrainConfig { prune: vec![0, 2, 1], ..default() }, "must not fall"),
        (TrainConfig { prune: vec![0; 4], ..default() }, "more numbers"),
        (TrainConfig { prune: vec![0, 1], ..mle(3) }, "needs the smoothing"),
        (TrainConfig { padding: Padding::Full, ..default() }, "must be single"),
    ] {
        let error = config.train(&CAT_AND_DOG, Threads::ONE).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert!(NgramModel::train(&["", " "], 3).unwrap_err().to_string().contains("no words"));
    assert!(train(&CAT_AND_DOG, &default()).perplexity(&[""; 0]).is_err());
}
