//! The ranker against a naive twin, threads against one, and bad input.

mod twins;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textgauge_ranking::{
    Gain, Keep, Result, RetrievalConfig, ScoredIds, Scores, Threads, retrieval, retrieval_of_lists,
};

/// Few, so that they tie; two of them only in 32 bits.
const SCORES: [f64; 8] =
    [f64::NEG_INFINITY, -1.0, -0.0, 0.0, 1.000_000_01, 1.000_000_02, 7.0, f64::INFINITY];

fn run() -> impl Strategy<Value = Vec<(String, f64)>> {
    let score = prop_oneof![prop::sample::select(&SCORES[..]), -2.0..9.0];
    let run = btree_map("[0-5]{1,2}", score, 0..30).prop_map(Vec::from_iter).prop_shuffle();
    (run, any::<bool>()).prop_map(|(mut run, is_in_order)| {
        if is_in_order {
            run.sort_by(|left, right| right.1.total_cmp(&left.1));
        }
        run
    })
}

fn config() -> impl Strategy<Value = RetrievalConfig> {
    (1..4u32, any::<[bool; 3]>()).prop_map(|(level, [exponential, judged_only, single])| {
        let mut config = RetrievalConfig::of(&[]);
        config.relevance_level = level;
        config.gain = if exponential { Gain::Exponential } else { Gain::Linear };
        config.judged_only = judged_only;
        config.single_precision = single;
        config
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_measure_equals_its_definition(
        mut config in config(),
        cutoff in prop::option::of(1..35usize),
        queries in vec((btree_map("[0-5]{1,2}", -1..4, 1..25), run()), 1..4),
    ) {
        let suffix = cutoff.map(|cutoff| format!("@{cutoff}")).unwrap_or_default();
        config.measures = twins::FORMULAS.map(|formula| format!("{formula}{suffix}")).into();
        let named = || queries.iter().enumerate().map(|(at, query)| (at.to_string(), query));
        let qrels = named().map(|(name, (judged, _))| (name, judged));
        let run = named().rev().map(|(name, (_, run))| (name, run.clone()));
        let scores = config.score(qrels, run).unwrap();
        for (formula, found) in twins::FORMULAS.iter().zip(scores) {
            let (values, ties): (Vec<_>, Vec<_>) = queries
                .iter()
                .map(|(judged, run)| twins::naive(&config, formula, cutoff, judged, run))
                .unzip();
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            prop_assert!((found.score - mean).abs() < 1e-12, "{formula}: {} {mean}", found.score);
            let ties = ties.into_iter().filter(|&is_tied| is_tied).count();
            prop_assert_eq!(&found.details["ties_at_cutoff"], ties, "{}", formula);
        }
    }
}

#[test]
fn threads_change_no_bit() {
    let mut qrels = ScoredIds::default();
    let mut run = ScoredIds::default();
    for query in 0..150 {
        qrels.push(&query.to_string(), 1.0);
        qrels.end_row(None);
        (0..1000).for_each(|id| run.push(&id.to_string(), f64::from(id * 37 % 101)));
        run.end_row(None);
    }
    let metric = RetrievalConfig::default().build().unwrap();
    let scores = |threads| metric.measure(&qrels, &run, Keep::VALUES, threads)?.scores(&metric);
    let four = std::num::NonZeroUsize::new(4).into();
    assert_eq!(scores(four).unwrap(), scores(Threads::ONE).unwrap());
}

#[test]
fn a_score_is_named_as_its_measure_was_spelled() {
    let names = ["nDCG@1", "ndcg_cut_2", "P_2", "precision@4", "recip_rank", "R-precision"];
    let scores = retrieval_of_lists(&[["a"]], &[["b", "a"]], &names).unwrap();
    assert_eq!(names.map(|name| scores[name].score), [0.0, 1.0 / 3f64.log2(), 0.5, 0.25, 0.5, 0.0]);
}

#[track_caller]
fn assert_refused(result: Result<Scores>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn bad_measures_are_refused() {
    let with = |measures| retrieval_of_lists(&[["a"]], &[["a"]], measures);
    assert_refused(with(&[]), "at least one");
    assert_refused(with(&["ndgc@10"]), "none of ndcg, map");
    assert_refused(with(&["p@0"]), "no whole number from 1");
    assert_refused(with(&["p@k"]), "no whole number from 1");
    assert_refused(with(&["p@5", "P_5"]), "P_5 twice");
}

#[test]
fn bad_input_is_refused() {
    let qrels = [("q", [("a", 1)])];
    let of_run = |run: &[(&str, [(&str, f64); 2])]| retrieval(qrels, run.to_vec(), &["map"]);
    let good = [("a", 1.0), ("b", 2.0)];
    assert_refused(of_run(&[("q", [("b", 1.0), ("b", 2.0)])]), r#""q": "b" is retrieved twice"#);
    assert_refused(of_run(&[("q", [("a", 1.0), ("a", 2.0)])]), r#""a" is retrieved twice"#);
    assert_refused(of_run(&[("q", [("a", 1.0), ("b", f64::NAN)])]), r#""b" is NaN"#);
    assert_refused(of_run(&[("q", good), ("q", good)]), r#"query "q" is there twice"#);
    assert_refused(of_run(&[("p", good)]), "no query of the run");
    assert_refused(retrieval_of_lists(&[["a", "a"]], &[["a"]], &["map"]), "judged twice");
    assert_refused(retrieval_of_lists(&[["a"]], &[["a"], ["b"]], &["map"]), "2 rankings for 1");
    assert_refused(retrieval_of_lists(&[[""; 0]], &[["a"]], &["map"]), "no query has both");

    let mut config = RetrievalConfig::of(&["ndcg"]);
    config.gain = Gain::Exponential;
    assert_refused(config.score([("q", [("a", 2000)])], [("q", good)]), "past the limit of 100");
}
