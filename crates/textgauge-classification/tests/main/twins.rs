//! The scores by their definitions, and the comparisons with them. A fuzz target includes this too.

use std::collections::BTreeSet;

use textgauge_classification::*;

pub(crate) const KEEP_STATS: Keep = Keep { values: false, stats: true };

/// Whether a row is positive, its score and its weight.
pub(crate) type Row = (bool, f64, f64);

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    let close = (found - expected).abs() < 1e-12 || (found.is_nan() && expected.is_nan());
    assert!(close, "found {found}, expected {expected}");
}

pub(crate) fn naive_auc(rows: &[Row]) -> f64 {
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

pub(crate) fn measure(config: &ClassScoresConfig, rows: &[Row]) -> Evaluated<ClassScores> {
    let (gold, scores, weights): (Vec<_>, Vec<_>, Vec<_>) = rows.iter().copied().collect();
    let weights = weights.iter().any(|&weight| weight != 1.0).then_some(&weights[..]);
    let run = Run { weights, keep: KEEP_STATS, ..Default::default() };
    config.measure(&gold[..].into(), &scores[..].into(), &run).unwrap()
}

pub(crate) fn matrix<const N: usize>(
    config: &ClassScoresConfig,
    gold: &[impl LabelValue],
    scores: &[[f64; N]],
) -> Result<Scores> {
    let table = ScoreTable::new(scores.as_flattened().into(), N)?;
    config.measure(&gold.into(), &table, &Run::default())?.scores()
}

/// The thresholds are the distinct scores, from the highest down.
pub(crate) fn check_thresholds(rows: &[Row], curve: &Curve) {
    let mut scores: Vec<_> = rows.iter().map(|row| row.1).collect();
    scores.sort_unstable_by(|a, b| b.total_cmp(a));
    scores.dedup();
    assert_eq!(curve.thresholds, scores);
}

pub(crate) fn check_curves(rows: &[Row]) {
    let measured = measure(&Default::default(), rows);
    let scores = measured.scores().unwrap();
    assert_close(scores["roc_auc"].score, naive_auc(rows));

    let positives = above(rows, true, f64::MIN);
    let (mut precision, mut best) = (0.0, 0.0f64);
    for &(_, score, weight) in rows.iter().filter(|row| row.0) {
        let (tp, fp) = (above(rows, true, score), above(rows, false, score));
        precision += weight / positives * tp / (tp + fp);
        best = best.max(2.0 * tp / (positives + tp + fp));
    }
    assert_close(scores["average_precision"].score, precision);
    assert_close(scores["best_f1"].score, best);

    let curve = measured.curves().unwrap().remove(0);
    check_thresholds(rows, &curve);
    for (at, &threshold) in curve.thresholds.iter().enumerate() {
        assert_close(curve.true_positives[at], above(rows, true, threshold));
        assert_close(curve.false_positives[at], above(rows, false, threshold));
    }
}

/// The rows must have both classes.
pub(crate) fn check_partial_area(rows: &[Row], limit: f64) {
    let measured = measure(&ClassScoresConfig { max_fpr: Some(limit), ..Default::default() }, rows);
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
    assert_close(
        measured.scores().unwrap()["roc_auc"].score,
        0.5 + 0.5 * (area - chance) / (limit - chance),
    );
}

/// Each row is a gold class and a score for each class.
pub(crate) fn check_many_classes(rows: &[(usize, [f64; 3])]) {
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
    assert_close(
        area(Average::Macro, MultiClass::Ovr),
        against_all.iter().map(|rows| naive_auc(rows) / 3.0).sum(),
    );
    assert_close(area(Average::Micro, MultiClass::Ovr), naive_auc(&against_all.concat()));
    let pairs =
        [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)].map(|(a, b)| naive_auc(&contest(a, &[b])));
    let pairs: Vec<_> = pairs.into_iter().filter(|area| !area.is_nan()).collect();
    assert_close(
        area(Average::Macro, MultiClass::Ovo),
        pairs.iter().sum::<f64>() / pairs.len() as f64,
    );
}

pub(crate) fn columns(rows: &[(i64, i64, f64)]) -> (Vec<i64>, Vec<i64>, Vec<f64>) {
    rows.iter().copied().collect()
}

/// Each row is a gold label, a predicted one and a weight, which is 1 unless `weighted`.
pub(crate) fn check_labels(rows: &[(i64, i64, f64)], weighted: bool) {
    let (gold, predicted, weights) = columns(rows);
    let config = ClassifyConfig { average: Average::Macro, ..Default::default() };
    let run = Run { weights: weighted.then_some(&weights), ..Default::default() };
    let measured = config.measure(&gold[..].into(), &predicted[..].into(), &run).unwrap();
    let (scores, report) = (measured.scores().unwrap(), measured.report().unwrap());

    let sum = |keep: &dyn Fn(i64, i64) -> bool| {
        rows.iter().filter(|row| keep(row.0, row.1)).map(|row| row.2).sum::<f64>()
    };
    let labels: BTreeSet<_> = gold.iter().chain(&predicted).copied().collect();
    let (total, right) = (sum(&|_, _| true), sum(&|g, p| g == p));
    let (mut f1, mut both, mut golds, mut predictions) = (0.0, 0.0, 0.0, 0.0);
    for (at, &label) in labels.iter().enumerate() {
        let (g, p) = (sum(&|g, _| g == label), sum(&|_, p| p == label));
        f1 += 2.0 * sum(&|g, p| g == label && p == label) / (g + p) / labels.len() as f64;
        (both, golds, predictions) = (both + g * p, golds + g * g, predictions + p * p);
        assert_eq!(&report.classes[at].label, &Label::Int(label));
        let negatives = sum(&|g, p| g != label && p != label);
        assert_close(report.classes[at].true_negatives.unwrap() / total, negatives / total);
        for (&other, cell) in labels.iter().zip(&report.confusion_matrix.as_ref().unwrap()[at]) {
            assert_close(cell / total, sum(&|g, p| g == label && p == other) / total);
        }
    }
    assert_close(scores["accuracy"].score, right / total);
    assert_close(scores["f1"].score, f1);
    let spreads = (total * total - golds) * (total * total - predictions);
    if spreads > 1e-6 {
        assert_close(scores["mcc"].score, (right * total - both) / spreads.sqrt());
        assert_close(scores["kappa"].score, (right * total - both) / (total * total - both));
    }
}

pub(crate) fn check_sets(rows: &[[Vec<i64>; 2]]) -> Evaluated<Classification> {
    let (gold, predicted): (Vec<_>, Vec<_>) = rows.iter().cloned().map(|[g, p]| (g, p)).unzip();
    let config = ClassifyConfig { average: Average::Samples, ..Default::default() };
    let run = Run { keep: Keep { values: true, stats: true }, ..Default::default() };
    let measured = config.measure(&gold[..].into(), &predicted[..].into(), &run).unwrap();
    let scores = measured.scores().unwrap();
    let sets: Vec<_> = rows.iter().map(|row| row.each_ref().map(BTreeSet::from_iter)).collect();
    let jaccard: Vec<_> =
        sets.iter().map(|[g, p]| (g & p).len() as f64 / (g | p).len().max(1) as f64).collect();
    let exact = sets.iter().filter(|[g, p]| g == p).count();
    assert_close(scores["jaccard"].score, jaccard.iter().sum::<f64>() / rows.len() as f64);
    assert_close(scores["accuracy"].score, exact as f64 / rows.len() as f64);
    assert_eq!(scores["jaccard"].per_segment.as_ref(), Some(&jaccard));
    measured
}
