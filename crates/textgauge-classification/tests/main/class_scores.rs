use proptest::prelude::*;
use textgauge_classification::*;
use textgauge_core::Stats;

use crate::twins::*;
use crate::*;

fn score() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![(-3..4).prop_map(f64::from), Just(-0.0), Just(f64::MIN), -2.0..2.0]
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let of = |weight: BoxedStrategy<f64>| {
        prop::collection::vec((any::<bool>(), score(), weight), 1..120)
    };
    prop_oneof![of(Just(1.0).boxed()), of((0.01..3.0).boxed())]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn curves_follow_their_definitions(rows in rows()) {
        check_curves(&rows);
    }

    #[test]
    fn a_partial_area_is_that_under_the_curve(rows in rows(), limit in 0.05..1.0) {
        prop_assume!(!naive_auc(&rows).is_nan());
        check_partial_area(&rows, limit);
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
        check_many_classes(&rows);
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
fn extreme_weights_give_a_score_or_a_reason() {
    let rows = [(true, 0.9, 5e-324), (false, 0.1, 0.1)];
    assert_eq!(measure(&Default::default(), &rows).scores().unwrap()["roc_auc"].score, 1.0);
    let config = ClassScoresConfig { epsilon: Some(1e-300), ..Default::default() };
    let scores = measure(&config, &[(true, 0.0, 9e11), (false, 0.1, 1.0)]).scores().unwrap();
    assert_warns(&scores, "its sum is too large");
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
