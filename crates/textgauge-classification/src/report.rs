//! The per-class figures, as plain structs.

use crate::averages::Ratio;
use crate::view::View;
use crate::{Average, Label};

/// Precision, recall and F1 for each class and under each average.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassificationReport {
    /// One entry for each label, in order.
    pub classes: Vec<ClassReport>,
    /// The macro, micro and weighted averages, and for sets of labels that over rows.
    pub averages: Vec<(Average, Ratios)>,
    /// The average that the headline scores use.
    pub average: Average,
    /// The positive label, if that average is binary.
    pub positive: Option<Label>,
    /// A row for each gold label and a column for each predicted one. There is none for sets,
    /// entities, or more than [`MAX_MATRIX_LABELS`](crate::MAX_MATRIX_LABELS) labels.
    pub confusion_matrix: Option<Vec<Vec<f64>>>,
}

/// How one class fared. With sample weights, each count is a sum of weights.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassReport {
    /// The class.
    pub label: Label,
    /// Its scores.
    pub ratios: Ratios,
    /// How often it was predicted rightly.
    pub true_positives: f64,
    /// How often it was predicted wrongly.
    pub false_positives: f64,
    /// How often it was missed.
    pub false_negatives: f64,
    /// How often it was rightly not predicted. Entities have no such count.
    pub true_negatives: Option<f64>,
}

/// Precision, recall and F1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratios {
    /// The share of predictions that are right.
    pub precision: f64,
    /// The share of gold items that were found.
    pub recall: f64,
    /// Their harmonic mean; for an average, the average of the classes' F1.
    pub f1: f64,
}

impl Ratios {
    fn from_fn(value: impl Fn(Ratio) -> f64) -> Self {
        let [precision, recall, f1] = [Ratio::Precision, Ratio::Recall, Ratio::F(1.0)].map(value);
        Self { precision, recall, f1 }
    }
}

impl ClassificationReport {
    pub(crate) fn new(view: &View, has_negatives: bool) -> Self {
        let classes = view.settled.labels.iter().zip(view.classes.iter());
        let classes = classes.map(|(label, &class)| ClassReport {
            label: label.clone(),
            ratios: Ratios::from_fn(|ratio| view.ratio(ratio, class)),
            true_positives: class.tp,
            false_positives: class.fp,
            false_negatives: class.fn_,
            true_negatives: has_negatives.then(|| view.true_negatives(class)),
        });
        let averaged = |&average| (average, Ratios::from_fn(|ratio| view.average(ratio, average)));
        Self {
            classes: classes.collect(),
            averages: view.averages().iter().map(averaged).collect(),
            average: view.settled.average,
            positive: view.settled.positive.clone(),
            confusion_matrix: view.matrix().filter(|_| has_negatives),
        }
    }
}
