use std::num::NonZeroUsize;

use proptest::prelude::*;
use textgauge_classification::*;
use textgauge_core::{Metric, Stats};

use crate::twins::{check_labels, check_sets, columns};
use crate::*;

fn measure<T: LabelValue>(
    config: &ClassifyConfig,
    gold: &[T],
    predicted: &[T],
    run: Run,
) -> textgauge_core::Result<Evaluated<Classification>> {
    config.measure(&gold.into(), &predicted.into(), &run)
}

/// Gold label, predicted label and weight.
fn rows() -> impl Strategy<Value = Vec<(i64, i64, f64)>> {
    let label = |spread: i64| (-2..6i64).prop_map(move |label| (label + 1) * spread - 1);
    let weight = prop_oneof![Just(1.0), 0.01..5.0];
    prop_oneof![Just(1), Just(-1), Just(150), Just(1 << 40)].prop_flat_map(move |spread| {
        prop::collection::vec((label(spread), label(spread), weight.clone()), 1..300)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn scores_follow_the_textbook(rows in rows(), weighted: bool, small: bool) {
        let shrink = |label: i64| if small { label.rem_euclid(7) - 1 } else { label };
        let rows: Vec<_> = rows.iter().map(|&(g, p, w)| (shrink(g), shrink(p), if weighted { w } else { 1.0 })).collect();
        check_labels(&rows, weighted);
    }

    #[test]
    fn rows_and_shards_add_up_to_the_same_bits(rows in rows(), cut in 0..300usize) {
        let (gold, predicted, weights) = columns(&rows);
        let config = ClassifyConfig { kappa_weights: KappaWeights::Linear, ..Default::default() };
        let run = Run { weights: Some(&weights), keep: KEEP_STATS, ..Default::default() };
        let Evaluated { metric, measurements } = measure(&config, &gold, &predicted, run).unwrap();
        let whole = bits(&metric, &measurements.tally.stats);
        let kept = measurements.segment_stats.unwrap();
        prop_assert_eq!(&bits(&metric, &sum_of_saved(kept.iter().rev())), &whole);

        let open = config.build().unwrap();
        let (first, second) = rows.split_at(cut.min(rows.len()));
        let shards = [second, first].map(columns).map(|(gold, predicted, weights)| {
            let run = Run { weights: Some(&weights), ..Default::default() };
            open.measure(&gold[..].into(), &predicted[..].into(), &run).unwrap().tally.stats
        });
        prop_assert_eq!(bits(&open, &sum_of_saved(&shards)), whole);
    }

    #[test]
    fn sets_follow_the_textbook(rows in prop::collection::vec([prop::collection::vec(0..5i64, 0..5), prop::collection::vec(0..5i64, 0..5)], 1..30)) {
        let Evaluated { metric, measurements } = check_sets(&rows);
        let sum = sum_of_saved(measurements.segment_stats.as_ref().unwrap());
        prop_assert_eq!(bits(&metric, &sum), bits(&metric, &measurements.tally.stats));
    }
}

#[test]
fn every_label_type_gives_the_same_scores() {
    fn f1(gold: &[impl LabelValue], predicted: &[impl LabelValue]) -> f64 {
        classify(gold, predicted).unwrap()["f1"].score
    }
    assert_eq!(f1(&[1u8, 1, 1, 0], &[1i64, 0, 0, 0]), 0.5);
    assert_eq!(f1(&[1.0f32, 1.0, 1.0, -0.0], &[true, false, false, false]), 0.5);
    assert_eq!(f1(&["True", "True", "True", "False"], &["True", "False", "False", "False"]), 0.5);
    assert_eq!(f1(&["caf\u{e9}", "x"], &["cafe\u{301}", "x"]), 1.0);
    assert_refused(classify(&[u64::MAX], &[-1]), "too large");
}

#[test]
fn threads_and_chunks_change_nothing() {
    // The labels outgrow the matrix of the first chunk.
    let gold: Vec<_> =
        (0..1_100_000u32).map(|row| (row % 3 + row / 1_090_000 * 40) as u8).collect();
    let predicted: Vec<_> = (0..gold.len()).map(|row| (row % 2) as u8).collect();
    let run = Run { threads: NonZeroUsize::new(2).into(), ..Default::default() };
    let report = measure(&Default::default(), &gold, &predicted, run).unwrap().report().unwrap();
    let matrix = report.confusion_matrix.unwrap();
    let count = |g, p| gold.iter().zip(&predicted).filter(|pair| pair == &(&g, &p)).count() as f64;
    assert_eq!((matrix[2][1], matrix[5][0]), (count(2, 1), count(42, 0)));
    assert_eq!(matrix.concat().iter().sum::<f64>(), gold.len() as f64);
}

#[test]
fn a_group_keeps_the_average_of_the_whole_and_its_own_classes() {
    let run = Run { keep: KEEP_STATS, ..Default::default() };
    let measured = measure(&Default::default(), &[0, 1, 2], &[0, 1, 2], run).unwrap();
    let group = sum_of_saved(&measured.measurements.segment_stats.unwrap()[..2]);
    let f1 = measured.metric.kinds().iter().position(|kind| kind.name == "f1").unwrap();
    assert_close(measured.metric.value(&group, f1), 1.0);
    assert_eq!(measured.metric.details(&group, f1)["average"], "macro");
}

#[test]
fn a_merge_with_a_new_label_is_settled_anew() {
    let mut first = measure(&Default::default(), &[0, 1], &[0, 1], Run::default()).unwrap();
    let second = measure(&Default::default(), &[2], &[1], Run::default()).unwrap();
    first.measurements.append(&second.measurements);
    assert_eq!(first.scores().unwrap(), classify(&[0, 1, 2], &[0, 1, 1]).unwrap());
}

#[test]
fn a_merge_past_all_bounds_says_why_it_has_no_scores() {
    let mut measured = measure(&Default::default(), &[0, 1], &[0, 1], Run::default()).unwrap();
    let one = measured.measurements.tally.stats.clone();
    measured.measurements.tally.stats.add(&one, 1 << 50);
    assert_warns(&measured.scores().unwrap(), "undefined: a sum of weights is too large");
}

#[test]
fn many_labels_keep_counters_and_no_matrix() {
    let gold: Vec<_> = (0..20_000).collect();
    let predicted: Vec<_> = gold.iter().map(|label| label - label % 2).collect();
    let whole = measure(&Default::default(), &gold, &predicted, Run::default()).unwrap();
    assert_eq!(whole.report().unwrap().confusion_matrix, None);
    assert_close(whole.scores().unwrap()["f1"].score, 1.0 / 3.0);

    // The first shard is small enough to have a matrix of its own.
    let open = ClassifyConfig::default().build().unwrap();
    let mut sum = LabelCounts::default();
    for rows in [0..10, 10..gold.len()] {
        let (gold, predicted) = (gold[rows.clone()].into(), predicted[rows].into());
        sum.add(&open.measure(&gold, &predicted, &Run::default()).unwrap().tally.stats, 1);
    }
    assert_eq!(bits(&open, &sum), bits(&whole.metric, &whole.measurements.tally.stats));
    let config = ClassifyConfig { kappa_weights: KappaWeights::Linear, ..Default::default() };
    assert_refused(measure(&config, &gold, &predicted, Run::default()), "past the limit of 1000");
}

#[test]
fn a_positive_label_is_scored_against_the_rest() {
    let config = |label: Label| ClassifyConfig { positive: Some(label), ..Default::default() };
    let score =
        |label| measure(&config(label), &[1, 2, 3, 2], &[1, 2, 3, 3], Run::default())?.scores();
    assert_eq!(score("2".into()).unwrap()["recall"].score, 0.5);
    assert_refused(score(7.into()), "the positive label 7 is not among the labels 1, 2, 3");
}

#[test]
fn labels_are_read_as_files_spell_them() {
    for one in ["1", " 1 ", "1.0", "1,0", "+1", "01", "1.000000000000000000e+00", "TRUE", "\u{a0}1"]
    {
        assert_eq!(Label::parse(one).unwrap(), Label::Int(1), "{one}");
    }
    for text in ["e", "-", "1.2.3", "inf", "nan", "None", "99999999999999999999"] {
        assert_eq!(Label::parse(text).unwrap().as_text(), Some(text));
    }
    assert_refused(Label::parse("0,73"), "0.73 is a score");
    assert_refused(Label::parse("1,000"), "could be a thousand");
    assert_refused(Label::parse(" "), "missing");
}

#[test]
fn doubtful_labels_are_pointed_out() {
    assert_refused(classify(&["pos", "neg"], &["pos ", "neg"]), "only in case or spaces");
    // The gold labels show that case matters.
    let scores = classify(&["a", "A", "b"], &["a", "A", "B"]).unwrap();
    assert_warns(&scores, r#""B" differs from the gold label "b" only in case"#);
    assert_warns(&scores, r#"counts an F1 of 0 for "B""#);
    let scores = classify(&["POS", "neg", "pos"], &["pos", "neg", "pos"]).unwrap();
    assert_warns(&scores, r#""pos" differs from the gold label "POS" only in case"#);
    assert_warns(&classify(&["a", "b"], &["x", "y"]).unwrap(), "share no label");
    assert_warns(&classify(&[1, 0], &[0, 0]).unwrap(), "nothing is predicted for the label 1");
    assert_eq!(classify(&[1, 0], &[1, 0]).unwrap().0[0].warnings, []);
}

#[test]
fn bad_input_names_its_row() {
    assert_refused(classify(&[0, 1], &[0.0, 0.7]), "index 1: prediction: 0.7 is a score");
    assert_refused(classify(&[f64::NAN], &[0]), "index 0: gold: the label is missing");
    assert_refused(classify(&[0, 1, 1], &[0, 1]), "index 2: it has no prediction");
    assert_refused(classify(&[0; 0], &[0; 0]), "no segments");
    assert_refused(classify(&[0, 1], &["no", "yes"]), "share no label");
    assert_refused(
        classify(&[Label::Int(1), "x".into()], &["1", "x"]),
        "as a number and as a string",
    );
    assert_refused(classify(&[vec![1]], &[1]), "a set of labels on both sides");
    let weigh = |weights| {
        measure(&Default::default(), &[0, 1], &[0, 1], Run { weights, ..Default::default() })
    };
    assert_refused(weigh(Some(&[1.0, -1.0])), "index 1: the weight is -1");
    assert_refused(weigh(Some(&[0.0, 0.0])), "add up to 0");
    assert_refused(weigh(Some(&[1.0])), "index 1: it has no weight");
    assert_refused(
        LabelLists::from_indicators([0.0, 1.0, 0.5, 0.0][..].into(), 2),
        "index 1: column 0",
    );
}

fn kappa<T: LabelValue>(config: &ClassifyConfig, gold: &[T], predicted: &[T]) -> Result<f64> {
    Ok(measure(config, gold, predicted, Run::default())?.scores()?["kappa"].score)
}

#[test]
fn kappa_takes_the_rows_of_unlisted_labels_too() {
    let (gold, predicted) = ([1, 2, 1, 2], [1, 2, 9, 9]);
    let listed = ClassifyConfig { labels: Some(vec![1.into(), 2.into()]), ..Default::default() };
    assert_close(kappa(&listed, &gold, &predicted).unwrap(), 1.0 / 3.0);
    let weighted = ClassifyConfig { kappa_weights: KappaWeights::Linear, ..listed };
    assert_refused(kappa(&weighted, &gold, &predicted), "labels lacks 9");
    let dropping = ClassifyConfig { kappa_from_matrix: true, ..weighted };
    assert_close(kappa(&dropping, &gold, &predicted).unwrap(), 1.0);
}

#[test]
fn a_weighted_kappa_needs_a_scale() {
    let linear = ClassifyConfig { kappa_weights: KappaWeights::Linear, ..Default::default() };
    // The mistakes add up to 3, and those of all nine pairs to 13.
    assert_close(kappa(&linear, &[1, 2, 5], &[1, 2, 2]).unwrap(), 1.0 - 3.0 * 3.0 / 13.0);
    let by_position = ClassifyConfig { kappa_from_matrix: true, ..linear.clone() };
    assert_close(kappa(&by_position, &[1, 2, 5], &[1, 2, 2]).unwrap(), 1.0 - 3.0 / 7.0);
    let grades = ["low", "medium", "high"];
    assert_refused(kappa(&linear, &grades, &grades), "needs the order of the labels");
}
