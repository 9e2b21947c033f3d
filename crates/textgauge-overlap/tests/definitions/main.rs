//! The metrics against their definitions, on seeded random text.

mod answers;
mod scripts;
mod stopping;
mod twins;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textgauge_overlap::{
    Batch, BleuConfig, ChrfConfig, Metric, Nist, NistConfig, NistTable, Rouge, RougeConfig,
    TextConfig,
};
use twins::ngrams::*;
use twins::rewrites::*;
use twins::subsequences::*;

fn texts(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<String>> {
    let words = prop::collection::vec(prop::sample::select(&["a", "b", "c", "d", "e"]), 0..9);
    prop::collection::vec(words.prop_map(|words| words.join(" ")), count)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 100,
        ..Default::default()
    })]

    #[test]
    fn self_bleu_is_bleu_against_the_others(hypotheses in texts(2..8)) {
        check_self_bleu(&hypotheses);
    }

    #[test]
    fn sari_counts_edits(sources in texts(1..3), hypotheses in texts(1..4), references in texts(1..4)) {
        check_sari(&sources, &hypotheses, &references);
    }

    #[test]
    fn distinct_counts_a_set(hypotheses in texts(1..6)) {
        check_distinct(&hypotheses);
    }

    #[test]
    fn rouge_can_count_sets(pair in texts(2..3), order in 1..4usize) {
        check_rouge_sets(&pair[0], &pair[1], order);
    }

    #[test]
    fn matches_are_clipped(hypotheses in texts(1..3), references in texts(1..4), orders in 1..6usize) {
        check_matches(&hypotheses, &references, orders);
    }

    #[test]
    fn the_grid_equals_pair_by_pair(
        hypotheses in prop_oneof![
            prop::collection::vec("[abÄ, 中\0]{0,12}|a{250,300}", 0..6),
            // Around the 256 lanes of the grid.
            prop::collection::vec("[ab 中]{0,5}", 254..259),
        ],
        references in prop::collection::vec("[abcä, 中\0]{0,12}|[中文]{1,4}|a{250,300}", 0..5),
        (char_order, word_order) in (1..7usize, 0..3usize),
        [lowercase, whitespace, eps_smoothing] in any::<[bool; 3]>(),
    ) {
        let config = ChrfConfig { char_order, word_order, lowercase, whitespace, eps_smoothing, ..Default::default() };
        check_grid(&config, &hypotheses, &references);
    }

    #[test]
    fn the_grids_of_bleu_and_rouge_equal_pair_by_pair(
        hypotheses in prop::collection::vec("(a|b|Cats|中|文|\\.|\n| ){0,20}|(a b ){30,40}", 0..5),
        references in prop::collection::vec("(a|b|cat|中|の|\\.|\n| ){0,20}|(b a ){30,40}", 0..5),
        [lowercase, stem, by_sentence] in any::<[bool; 3]>(),
    ) {
        let bleu = BleuConfig { lowercase, each_order: true, ..Default::default() };
        check_grid(&bleu, &hypotheses, &references);
        let types = ["1", "3", "L", "Lsum", "W", "S", "SU"].map(|name| name.parse().unwrap()).into();
        let rouge = RougeConfig { types, lowercase, stem, by_sentence, ..Default::default() };
        check_grid(&rouge, &hypotheses, &references);
    }

    #[test]
    fn rouge_finds_subsequences_and_pairs(
        hypothesis in texts(1..4),
        reference in texts(1..4),
        weight in 1.0..3.0,
        max_skip in prop::option::of(0..5usize),
    ) {
        check_subsequences(&hypothesis, &reference);
        check_runs_and_pairs(&hypothesis.join(" "), &reference.join(" "), weight, max_skip);
    }

    #[test]
    fn nist_weighs_each_match(hypotheses in texts(1..4), references in texts(1..5)) {
        check_nist(&hypotheses, &references);
    }
}

#[test]
fn a_saved_nist_table_gives_the_fitted_score_and_is_checked() {
    let (hypotheses, references) = (["a b c", "a b d"], ["a b c d", "a b a"]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.json");
    let table = NistConfig::default().fit_table(&Batch::of_references(&references)).unwrap();
    table.save(&path).unwrap();

    let config = NistConfig { table: Some(path.clone()), ..Default::default() };
    let saved = config.score(&hypotheses, &references).unwrap().into_first();
    assert_eq!(saved.score, textgauge_overlap::nist(&hypotheses, &references).unwrap().score);
    assert_eq!(saved.signature.options["table"], table.hash());
    let signature = config.build().unwrap().signature();
    assert_eq!(Nist::from_signature(&signature).unwrap().signature(), signature);

    let error = NistConfig { lowercase: true, ..config }.build().unwrap_err().to_string();
    assert!(error.contains("fitted with lowercase = false"), "{error}");
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace(r#""words":[3,"#, r#""words":[4,"#)).unwrap();
    assert!(NistTable::load(&path).unwrap_err().to_string().contains("does not match its hash"));
}

#[test]
fn a_nist_table_of_senseless_counts_is_refused_whatever_its_hash() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.json");
    let table = NistConfig::default().fit_table(&Batch::of_references(&["a b a b"])).unwrap();
    for (good, bad) in
        [("[1,2,2]", "[1,2,0]"), ("[1,2,2]", "[9,2,2]"), ("[2,2]", "[2,0]"), ("[2,2]", "[2]")]
    {
        let content = serde_json::to_string(&table).unwrap().replace(table.hash(), "");
        let content = content.replace(good, bad);
        let hash = format!(r#""xxh3-{:016x}""#, xxhash_rust::xxh3::xxh3_64(content.as_bytes()));
        let envelope = r#"{"format":"textgauge table of NIST weights","version":1,"content":"#;
        std::fs::write(&path, format!("{envelope}{}}}", content.replace(r#""""#, &hash))).unwrap();
        let error = NistTable::load(&path).unwrap_err().to_string();
        assert!(error.contains("its counts make no sense"), "{bad}: {error}");
    }
}

#[test]
fn stop_words_sign_alike_however_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let build = |bytes: &[u8]| {
        let path = folder.path().join("stop.txt");
        std::fs::write(&path, bytes).unwrap();
        RougeConfig { stop_words: Some(path), ..Default::default() }.build()
    };
    let signature = build(b"a\nthe\n").unwrap().signature();
    assert_eq!(build(b"\xEF\xBB\xBFThe\r\n\r\na").unwrap().signature(), signature);
    assert_ne!(build(b"a\n").unwrap().signature(), signature);
    assert_eq!(Rouge::from_signature(&signature).unwrap().signature(), signature);
    assert!(build(b"\n").unwrap_err().to_string().contains("no stop words"));
    assert!(build(b"\xB5\xC4\n").unwrap_err().to_string().contains("not UTF-8"));
}
