use textgauge_core::TextMetric;
use textgauge_semantic::{
    Config, MeteorConfig, MeteorSearch, MeteorStemmer, Stage, TextConfig, meteor,
};

use crate::twins::meteor::check_alignment;
use crate::{assert_close, assert_refused, random_texts, score_on};

fn matches(config: &MeteorConfig, hypothesis: &str, reference: &str) -> bool {
    config.score(&[hypothesis], &[reference]).unwrap()["meteor"].score > 0.0
}

#[test]
fn synonyms_are_looked_up_on_both_words() {
    let config = MeteorConfig::default();
    let synonyms = "big large, cars automobile, children kid, geese goose, went go, USA America";
    for (a, b) in synonyms.split(", ").filter_map(|pair| pair.split_once(' ')) {
        assert!(matches(&config, a, b) && matches(&config, b, a), "{a} {b}");
    }
    for (a, b) in [("big", "small"), ("as", "a"), ("is", "i"), ("boss", "bos"), ("cat", "dog")] {
        assert!(!matches(&config, a, b), "{a} {b}");
    }
}

#[test]
fn nltk_looks_up_phrases_but_offers_only_lower_case_words() {
    let nltk = MeteorConfig::preset("nltk").unwrap();
    assert!(matches(&nltk, "hot_dog", "frank"));
    assert!(!matches(&nltk, "frank", "hot_dog"));
    assert!(!matches(&nltk, "usa", "america"));
}

#[test]
fn another_languages_stemmer_turns_wordnet_off() {
    let german = MeteorConfig { stemmer: MeteorStemmer::German, ..Default::default() };
    assert!(matches(&german, "Häuser", "Haus"));
    assert!(matches(&MeteorConfig::default(), "die", "go") && !matches(&german, "die", "go"));
    let signature = german.score(&["a"], &["a"]).unwrap()["meteor"].signature.to_string();
    assert!(signature.contains(r#"|stages:["exact","stem"]|stemmer:german|"#), "{signature}");
}

#[test]
fn the_alignment_is_that_of_the_best_reference() {
    let metric = MeteorConfig::default().build().unwrap();
    let alignment =
        metric.align("Big cats sleep.", &["a dog", " ", "the large cat, sleep"]).unwrap();
    assert_eq!(alignment.reference, ["the", "large", "cat", "sleep"]);
    let links: Vec<_> =
        alignment.links.iter().map(|l| (l.hypothesis, l.reference, l.stage)).collect();
    assert_eq!(links, [(0, 1, Stage::Synonym), (1, 2, Stage::Stem), (2, 3, Stage::Exact)]);
    assert_close(alignment.score, 0.75 / (0.9 + 0.1 * 0.75) * (1.0 - 0.5 / 27.0));
    assert_refused(metric.align("a", &[]), "no reference");
}

#[test]
fn the_corpus_score_pools_the_counts() {
    let score = meteor(&["a red bus", "x", ""], &["a red bus", "y z", "w"]).unwrap();
    assert_close(score.score, 0.75 * 0.5 / (0.9 * 0.75 + 0.1 * 0.5) * (1.0 - 0.5 / 27.0));
}

#[test]
fn the_order_of_references_changes_nothing() {
    let score = |references: [&str; 2]| meteor(&["x", "a"], &[&references[..], &["a"]]).unwrap();
    assert_eq!(score(["p q r", "s"]), score(["s", "p q r"]));
}

#[test]
fn a_segments_score_does_not_depend_on_what_came_before() {
    let words = "big large great heavy bad cat cats runs run go goes the a on";
    let (hypotheses, references) =
        (random_texts(1, 1500, 14, words), random_texts(2, 1500, 14, words));
    let config = MeteorConfig::default();
    let together = score_on(1, &config, &hypotheses, &references);
    assert_eq!(together, score_on(3, &config, &hypotheses, &references));
    for (index, value) in together.per_segment.unwrap().into_iter().enumerate().take(400) {
        assert_eq!(
            meteor(&hypotheses[index..=index], &references[index..=index]).unwrap().score,
            value
        );
    }
}

#[test]
fn a_matrix_equals_its_pairs_scored_alone() {
    let words = "big large great heavy bad cat cats runs run go goes die hot_dog frank the a";
    let texts = random_texts(4, 40, 10, words);
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let (hypotheses, references) = texts.split_at(25);
    let only_synonyms = MeteorConfig { stages: vec![Stage::Synonym], ..Default::default() };
    for config in [MeteorConfig::default(), MeteorConfig::preset("nltk").unwrap(), only_synonyms] {
        let metric = config.build().unwrap();
        let matrix = metric.score_grid(hypotheses, references, 0).unwrap();
        for (reference, column) in references.iter().zip(matrix.chunks(hypotheses.len())) {
            let alone = |hypothesis| metric.align(hypothesis, &[reference]).unwrap().score;
            assert_eq!(column, hypotheses.iter().copied().map(alone).collect::<Vec<_>>());
        }
    }
}

#[test]
fn one_word_repeated_makes_one_chunk() {
    let score = meteor(&["a ".repeat(5000)], &["a ".repeat(4900)]).unwrap();
    assert_eq!((&score.details["matches"], &score.details["chunks"]), (&4900.into(), &1.into()));
}

#[test]
fn a_long_text_finds_its_copy_past_the_work_bound() {
    let words = (0..60).map(|word| format!("w{word}")).collect::<Vec<_>>().join(" ");
    let reference = random_texts(3, 100, 40, &words).join(" ");
    let score = meteor(&[format!("{words} {reference} {words}")], &[reference]).unwrap();
    assert_eq!(score.details["recall"], 1.0);
    assert_eq!(score.details["chunks"], 1);
}

#[test]
fn bad_options_and_overlong_texts_are_refused() {
    let usual = MeteorConfig::default;
    assert_refused(MeteorConfig { alpha: f64::NAN, ..usual() }.build(), "alpha");
    assert_refused(MeteorConfig { gamma: 1.5, ..usual() }.build(), "gamma");
    assert_refused(MeteorConfig { stages: vec![], ..usual() }.build(), "stages");
    assert_refused(MeteorConfig { stages: vec![Stage::Stem; 2], ..usual() }.build(), "stages");
    let long = "a ".repeat(100_001);
    assert_refused(meteor(&[&long], &["a"]), "past the limit of 100000");
    assert!(matches(&MeteorConfig { search: MeteorSearch::Greedy, ..usual() }, &long, "a"));
}

#[test]
fn unsegmented_chinese_under_a_preset_is_warned_of() {
    let warnings = |config: MeteorConfig| {
        score_on(1, &config, &["渡轮已经离港了"], &["渡轮已经离开港口"]).warnings
    };
    assert!(warnings(MeteorConfig::default()).is_empty());
    assert!(
        warnings(MeteorConfig::preset("nltk").unwrap())[0].to_string().contains("means little")
    );
}

#[test]
fn each_stage_links_what_trying_every_alignment_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("synonyms.txt");
    std::fs::write(&path, "big large\nlarge wide\n").unwrap();
    let texts = crate::random_texts(3, 200, 9, "a cat cats big large wide");
    for (pair, search) in
        texts.chunks(2).zip([MeteorSearch::Best, MeteorSearch::Greedy].into_iter().cycle())
    {
        let config = MeteorConfig { search, synonyms: Some(path.clone()), ..Default::default() };
        check_alignment(&config, &[&["big", "large"], &["large", "wide"]], &pair[0], &pair[1]);
    }
}
