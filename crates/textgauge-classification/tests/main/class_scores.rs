use proptest::prelude::*;
use textgauge_classification::*;
use textgauge_core::{Result, Stats};

use crate::*;

/// Whether a row is positive, its score and its weight.
type Row = (bool, f64, f64);

fn score() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![(-3..4).prop_map(f64::from), Just(-0.0), Just(f64::MIN), -2.0..2.0]
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let of = |weight: BoxedStrategy<f64>| {
        prop::collection::vec((any::<bool>(), score(), weight), 1..120)
    };
    prop_oneof![of(Just(1.0).boxed()), of((0.01..3.0).boxed())]
}

fn naive_auc(rows: &[Row]) -> f64 {
    let (mut won, mut pairs) = (0.0, 0.0);
    for (a, b) in
        rows.iter().flat_map(|a| rows.iter().map(move |b| (a, b))).filter(|(a, b)| a.0 && !b.0)
    {
        won += a.2 * b.2 * if a.1 == b.1 { 0.5 } else { f64::from(a.1 > b.1) };
        pairs += a.2 * b.2;
    }
    won / pairs
}

/// The weight of the positive or the negative rows at or above a threshold.
fn above(rows: &[Row], positive: bool, threshold: f64) -> f64 {
    rows.iter().filter(|row| row.0 == positive && row.1 >= threshold).map(|row| row.2).sum()
}

fn measure(config: &ClassScoresConfig, rows: &[Row]) -> Evaluated<ClassScores> {
    let (gold, scores, weights): (Vec<_>, Vec<_>, Vec<_>) = rows.iter().copied().collect();
    let weights = weights.iter().any(|&weight| weight != 1.0).then_some(&weights[..]);
    let run = Run { weights, keep: KEEP_STATS, ..Default::default() };
    config.measure(&gold[..].into(), &scores[..].into(), &run).unwrap()
}

fn matrix<const N: usize>(
    config: &ClassScoresConfig,
    gold: &[impl LabelValue],
    scores: &[[f64; N]],
) -> Result<textgauge_core::Scores> {
    let table = ScoreTable::new(scores.as_flattened().into(), N)?;
    config.measure(&gold.into(), &table, &Run::default())?.scores()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn curves_follow_their_definitions(rows in rows()) {
        let measured = measure(&Default::default(), &rows);
        let scores = measured.scores().unwrap();
        assert_close(scores["roc_auc"].score, naive_auc(&rows));

        let positives = above(&rows, true, f64::MIN);
        let (mut precision, mut best) = (0.0, 0.0f64);
        for &(_, score, weight) in rows.iter().filter(|row| row.0) {
            let (tp, fp) = (above(&rows, true, score), above(&rows, false, score));
            precision += weight / positives * tp / (tp + fp);
            best = best.max(2.0 * tp / (positives + tp + fp));
        }
        assert_close(scores["average_precision"].score, precision);
        assert_close(scores["best_f1"].score, best);

        let curve = measured.curves().unwrap().remove(0);
        prop_assert!(curve.thresholds.is_sorted_by(|a, b| a > b));
        prop_assert!(rows.iter().all(|row| curve.thresholds.contains(&row.1)));
        for (at, &threshold) in curve.thresholds.iter().enumerate() {
            assert_close(curve.true_positives[at], above(&rows, true, threshold));
            assert_close(curve.false_positives[at], above(&rows, false, threshold));
        }
    }

    #[test]
    fn a_partial_area_is_that_under_the_curve(rows in rows(), limit in 0.05..1.0) {
        prop_assume!(!naive_auc(&rows).is_nan());
        let measured = measure(&ClassScoresConfig { max_fpr: Some(limit), ..Default::default() }, &rows);
        let curve = measured.curves().unwrap().remove(0);
        let (mut area, mut from) = (0.0, (0.0, 0.0));
        for to in curve.false_positive_rate().into_iter().zip(curve.recall()) {
            let width = to.0.min(limit) - from.0;
            if width > 0.0 {
                area += width * (from.1 + 0.5 * (to.1 - from.1) * width / (to.0 - from.0));
            }
            from = to;
        }
        let chance = limit * limit / 2.0;
        assert_close(measured.scores().unwrap()["roc_auc"].score, 0.5 + 0.5 * (area - chance) / (limit - chance));
    }

    #[test]
    fn rows_add_up_and_resample_by_weight(rows in rows(), times in prop::collection::vec(0..3u64, 120)) {
        let Evaluated { metric, measurements } = measure(&Default::default(), &rows);
        let (whole, kept) = (&measurements.tally.stats, measurements.segment_stats.unwrap());
        prop_assert_eq!(bits(&metric, &sum_of_saved(kept.iter().rev())), bits(&metric, whole));
        prop_assert_eq!(bits(&metric, &sum_of_saved([whole])), bits(&metric, whole));

        let mut resample = ScoreStats::default();
        for (row, &times) in kept.iter().zip(&times) {
            resample.add(row, times);
            // Reading a sum must not stop it from growing.
            bits(&metric, &resample);
        }
        let drawn: Vec<_> = rows.iter().zip(&times).map(|(row, &times)| (row.0, row.1, row.2 * times as f64)).collect();
        assert_close(f64::from_bits(bits(&metric, &resample)[0]), naive_auc(&drawn));
    }

    #[test]
    fn many_classes_are_means_of_two_class_areas(rows in prop::collection::vec((0..3usize, [score(), score(), score()]), 1..40)) {
        let (gold, scores): (Vec<_>, Vec<_>) = rows.iter().copied().unzip();
        let contest = |class: usize, rivals: &[usize]| -> Vec<Row> {
            let rows = rows.iter().filter(|row| row.0 == class || rivals.contains(&row.0));
            rows.map(|(gold, scores)| (*gold == class, scores[class], 1.0)).collect()
        };
        let area = |average, multi_class| {
            let labels = Some((0..3).map(Label::Int).collect());
            let config = ClassScoresConfig { labels, average, multi_class, ..Default::default() };
            matrix(&config, &gold, &scores).unwrap()["roc_auc"].score
        };
        let against_all = [0, 1, 2].map(|class| contest(class, &[0, 1, 2]));
        assert_close(area(Average::Macro, MultiClass::Ovr), against_all.iter().map(|rows| naive_auc(rows) / 3.0).sum());
        assert_close(area(Average::Micro, MultiClass::Ovr), naive_auc(&against_all.concat()));
        let pairs = [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)].map(|(a, b)| naive_auc(&contest(a, &[b])));
        let pairs: Vec<_> = pairs.into_iter().filter(|area| !area.is_nan()).collect();
        assert_close(area(Average::Macro, MultiClass::Ovo), pairs.iter().sum::<f64>() / pairs.len() as f64);
    }
}

#[test]
fn tied_classes_share_the_last_place() {
    let top = |ties, top_k| {
        let labels = Some((0..3).map(Label::Int).collect());
        let config = ClassScoresConfig { labels, ties, top_k, ..Default::default() };
        matrix(&config, &[1], &[[0.4, 0.3, 0.3]]).unwrap()["top_k_accuracy"].score
    };
    assert_eq!([top(Ties::Share, 1), top(Ties::Share, 2), top(Ties::Last, 2)], [0.0, 0.5, 0.0]);
}

#[test]
fn two_columns_score_the_positive_one() {
    let scores =
        matrix(&Default::default(), &[0, 1, 0], &[[0.9, 0.1], [0.6, 0.4], [0.5, 0.5]]).unwrap();
    assert_eq!(scores["average_precision"].score, 0.5);
    assert_close(scores["log_loss"].score, log_loss(&[0, 1, 0], &[0.1, 0.4, 0.5]).unwrap().score);
}

#[test]
fn column_names_say_whose_scores_they_are() {
    let of = |names: &[&str], gold: Labels| {
        Some(serde_json::json!(labels_of_columns(names, &gold)?).to_string())
    };
    assert_eq!(of(&["P(Pos)", "P(Neg)"], ["neg", "pos"][..].into()).unwrap(), r#"["pos","neg"]"#);
    assert_eq!(of(&["p_cat", "p_cow"], ["cow"][..].into()).unwrap(), r#"["cat","cow"]"#);
    assert_eq!(of(&["p10", "p2", "p1"], [1, 10][..].into()).unwrap(), "[10,2,1]");
    assert_eq!(of(&["p1", "p2"], [0, 1][..].into()), None);
}

#[test]
fn sets_of_gold_labels_are_ranked_per_class() {
    let gold = [vec!["a", "b"], vec![], vec!["b"]];
    let scores = matrix(&Default::default(), &gold, &[[0.9, 0.8], [0.1, 0.7], [0.2, 0.6]]).unwrap();
    assert_eq!(scores["roc_auc"].details["per_class"], serde_json::json!([1.0, 0.5]));
}

#[test]
fn log_loss_of_other_scores_is_undefined_unless_asked_for() {
    let scores =
        measure(&Default::default(), &[(true, 2.0, 1.0), (false, 0.5, 1.0)]).scores().unwrap();
    assert!(scores["log_loss"].score.is_nan());
    assert_warns(&scores, "log_loss is undefined");
    assert_refused(log_loss(&[0, 1], &[0.5, 2.0]), "index 1: log loss needs probabilities");
}

#[test]
fn bad_input_names_its_row() {
    assert_refused(roc_auc(&[0, 1], &[0.1, f64::NAN]), "index 1: the score is NaN");
    assert_refused(roc_auc(&[0, 1], &[0.1]), "index 1: it has no score");
    assert_refused(roc_auc(&[0.1, 0.9], &[0, 1]), "index 0: gold: 0.1 is a score");
    assert_refused(roc_auc(&["ham", "spam"], &[0.1, 0.9]), "set positive");
    assert_refused(
        matrix(&Default::default(), &[0, 1], &[[0.0; 3]; 2]),
        "3 columns of scores for 2 labels",
    );
    let config = ClassScoresConfig { labels: Some(vec![0.into(), 1.into()]), ..Default::default() };
    assert_refused(
        matrix(&config, &[0, 5], &[[0.5; 2]; 2]),
        "index 1: the gold label 5 has no column",
    );
}
