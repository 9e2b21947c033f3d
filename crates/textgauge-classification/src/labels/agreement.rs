//! The scores that look at all classes at once.

use super::KappaWeights;
use crate::averages::{Outcomes, Ratio, mean};
use crate::counts::Table;

/// The mean recall of the gold classes.
pub(super) fn balanced_accuracy(table: &Table) -> f64 {
    mean(table.classes.iter().map(|&class| (Ratio::Recall.of(class, f64::NAN), 1.0)))
}

/// Matthews' correlation; `None` if one side never varies.
pub(super) fn mcc(table: &Table) -> Option<f64> {
    let spread = |side| unlike_pairs(table, side, side);
    let spreads = spread(Outcomes::gold) * spread(Outcomes::predicted);
    let covariance =
        unlike_pairs(table, Outcomes::gold, Outcomes::predicted) - wrong(table) * table.total;
    (spreads > 0.0).then(|| (covariance / spreads.sqrt()).clamp(-1.0, 1.0))
}

/// Cohen's kappa over all labels, which needs no matrix.
pub(super) fn kappa(table: &Table) -> f64 {
    1.0 - wrong(table) * table.total / unlike_pairs(table, Outcomes::gold, Outcomes::predicted)
}

/// Cohen's kappa of a confusion matrix, whose labels have these `grades` on a scale.
pub(super) fn kappa_of_cells(
    cells: impl Iterator<Item = (usize, usize, f64)>,
    grades: &[f64],
    weights: KappaWeights,
) -> f64 {
    let labels = grades.len();
    let cost = |a: usize, b: usize| match weights {
        KappaWeights::Equal => f64::from(a != b),
        KappaWeights::Linear => (grades[a] - grades[b]).abs(),
        KappaWeights::Quadratic => (grades[a] - grades[b]).powi(2),
    };
    let (mut gold, mut predicted, mut observed) = (vec![0.0; labels], vec![0.0; labels], 0.0);
    for (row, column, count) in cells {
        gold[row] += count;
        predicted[column] += count;
        observed += cost(row, column) * count;
    }
    let by_chance =
        |row| (0..labels).map(|column| cost(row, column) * predicted[column]).sum::<f64>();
    let expected: f64 = (0..labels).map(|row| gold[row] * by_chance(row)).sum();
    1.0 - observed * gold.iter().sum::<f64>() / expected
}

fn wrong(table: &Table) -> f64 {
    table.classes.iter().map(|class| class.fn_).sum()
}

/// How many pairs of rows have one label on side `a` and another on side `b`. Written this way, a
/// single class gives exactly 0 under any weights.
fn unlike_pairs(table: &Table, a: fn(&Outcomes) -> f64, b: fn(&Outcomes) -> f64) -> f64 {
    // Unclear answers count here as one more class, which is never the gold one.
    let unclear = Outcomes { fp: table.unclear(), ..Outcomes::default() };
    let classes = || table.classes.iter().chain([&unclear]);
    let total: f64 = classes().map(b).sum();
    classes().map(|class| a(class) * (total - b(class))).sum()
}
