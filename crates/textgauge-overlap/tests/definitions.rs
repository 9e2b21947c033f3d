//! The metrics that number n-grams, against their definitions written out with hash maps.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textgauge_overlap::{
    Batch, BleuConfig, DistinctConfig, Keep, Metric, Nist, NistConfig, NistTable, Rouge,
    RougeConfig, RougeType, SelfBleuConfig, TextConfig, Threads, score_batch,
};

fn texts(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<String>> {
    let words = prop::collection::vec(prop::sample::select(&["a", "b", "c", "d", "e"]), 0..9);
    prop::collection::vec(words.prop_map(|words| words.join(" ")), count)
}

fn ngrams(text: &str, order: usize) -> Vec<Vec<&str>> {
    text.split_whitespace().collect::<Vec<_>>().windows(order).map(<[_]>::to_vec).collect()
}

fn counts(texts: &[String], order: usize) -> HashMap<Vec<&str>, f64> {
    let mut counts = HashMap::new();
    for gram in texts.iter().flat_map(|text| ngrams(text, order)) {
        *counts.entry(gram).or_default() += 1.0;
    }
    counts
}

/// Bits per n-gram of one order, where every hypothesis has the same `references`.
fn naive_nist(hypotheses: &[String], references: &[String], order: usize) -> f64 {
    let (grams, prefixes) = (counts(references, order), counts(references, 1.max(order - 1)));
    let mut bits = 0.0;
    for (gram, count) in hypotheses.chunks(1).flat_map(|text| counts(text, order)) {
        let in_each =
            references.chunks(1).filter_map(|text| counts(text, order).get(&gram).copied());
        if let Some(most) = in_each.reduce(f64::max) {
            let before =
                if order == 1 { prefixes.values().sum() } else { prefixes[&gram[..order - 1]] };
            bits += count.min(most) * (before / grams[&gram]).log2();
        }
    }
    bits / counts(hypotheses, order).values().sum::<f64>().max(1.0)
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
        let others = |at: usize| [&hypotheses[..at], &hypotheses[at + 1..]].concat();
        let references: Vec<_> = (0..hypotheses.len()).map(others).collect();
        let batch = Batch::pair(&hypotheses, &references)?;
        let among = score_batch(&SelfBleuConfig::default().build()?, &batch, Keep::VALUES, Threads::ONE)?;
        let each = score_batch(&BleuConfig::default().build()?, &batch, Keep::VALUES, Threads::ONE)?;
        prop_assert_eq!(&among[0]["self_bleu"].per_segment, &each[0]["bleu"].per_segment);
    }

    #[test]
    fn distinct_counts_a_set(hypotheses in texts(1..6)) {
        let scores = DistinctConfig { max_order: 4, ..Default::default() }.score_alone(&hypotheses)?;
        for (score, order) in scores.iter().zip(1..) {
            let counts = counts(&hypotheses, order);
            prop_assert_eq!(score.score, counts.len() as f64 / counts.values().sum::<f64>().max(1.0));
        }
    }

    #[test]
    fn rouge_can_count_sets(pair in texts(2..3), order in 1..4usize) {
        let config = RougeConfig { types: vec![RougeType::N(order)], count_once: true, ..Default::default() };
        let score = config.score(&pair[..1], &pair[1..])?.into_first();
        let [ours, theirs] = [0, 1].map(|at| HashSet::<_>::from_iter(ngrams(&pair[at], order)));
        let shared = ours.intersection(&theirs).count() as f64;
        prop_assert_eq!(&score.details["precision"], shared / ours.len().max(1) as f64);
        prop_assert_eq!(&score.details["recall"], shared / theirs.len().max(1) as f64);
    }

    #[test]
    fn nist_weighs_each_match(hypotheses in texts(1..4), references in texts(1..5)) {
        let config = NistConfig::default();
        let table = config.fit_table(&Batch::of_references(&references))?;
        let each = vec![&references; hypotheses.len()];
        let batch = Batch::pair(&hypotheses, &each)?;
        let scores = score_batch(&config.build_with(&table)?, &batch, Keep::NOTHING, Threads::ONE)?;
        for order in 1..=5 {
            let found = scores[0]["nist"].details["by_order"][order - 1].as_f64().unwrap();
            prop_assert!((found - naive_nist(&hypotheses, &references, order)).abs() < 1e-12);
        }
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
