#![doc = include_str!("../README.md")]

mod averages;
mod case;
mod class_scores;
mod counts;
mod entities;
mod input;
mod keyed;
mod label;
mod labels;
mod mentions;
mod records;
mod report;
mod view;

pub use averages::{Average, ZeroDivision};
pub use case::Case;
pub use class_scores::{
    ClassScores, ClassScoresConfig, ClassScoresMeasure, Curve, MultiClass, ScoreStats, Ties,
    labels_of_columns,
};
pub use counts::{LabelCounts, MAX_MATRIX_LABELS, RowLabels};
pub use entities::{Entities, EntityAverage, EntityConfig, EntityCounts, EntityForm, Scheme};
pub use input::Run;
pub use labels::{Classification, ClassifyConfig, KappaWeights};
pub use report::{ClassReport, ClassificationReport, Ratios};
pub use textgauge_core::columns::{
    Code, Label, LabelColumn, LabelLists, LabelValue, Labels, Number, Numbers, ScoreTable,
};
pub use textgauge_core::{
    Config, Error, Keep, Measurements, Metric, Result, Score, Scores, Stats, Threads,
};

/// Accuracy, precision, recall, F1, balanced accuracy, MCC and kappa of predicted labels.
///
/// Precision, recall and F1 are those of the positive class if the labels are 0/1 or true/false,
/// and otherwise the mean over classes. [`ClassifyConfig`] has the options.
///
/// # Errors
/// If there is no row, the lengths differ, or a label is missing or its meaning unclear.
pub fn classify(gold: &[impl LabelValue], predicted: &[impl LabelValue]) -> Result<Scores> {
    ClassifyConfig::default().measure(&gold.into(), &predicted.into(), &Run::default())?.scores()
}

/// The area under the ROC curve, for gold labels that are 0/1 or true/false.
/// [`ClassScoresConfig`] has the options, and takes more classes.
///
/// # Errors
/// If there is no row, the lengths differ, a score is not finite, or the labels are not binary.
pub fn roc_auc(gold: &[impl LabelValue], scores: &[impl Number]) -> Result<Score> {
    one_measure(ClassScoresMeasure::RocAuc, &gold.into(), &scores.into())
}

/// The average precision, for gold labels that are 0/1 or true/false.
///
/// # Errors
/// If there is no row, the lengths differ, a score is not finite, or the labels are not binary.
pub fn average_precision(gold: &[impl LabelValue], scores: &[impl Number]) -> Result<Score> {
    one_measure(ClassScoresMeasure::AveragePrecision, &gold.into(), &scores.into())
}

/// The log loss of the probabilities of the positive class, in nats.
///
/// # Errors
/// If there is no row, the lengths differ, a probability is not from 0 to 1, or the labels are not
/// binary.
pub fn log_loss(gold: &[impl LabelValue], probabilities: &[impl Number]) -> Result<Score> {
    one_measure(ClassScoresMeasure::LogLoss, &gold.into(), &probabilities.into())
}

/// Precision, recall and F1 of the entities in sentences of tags, as conlleval counts them.
/// [`EntityConfig`] has the options.
///
/// # Errors
/// If there is no sentence, the lengths differ, or a tag cannot be read.
pub fn entities<Tag: AsRef<str>>(
    gold: &[impl AsRef<[Tag]>],
    predicted: &[impl AsRef<[Tag]>],
) -> Result<Scores> {
    let (gold, predicted) = (LabelLists::from_texts(gold), LabelLists::from_texts(predicted));
    EntityConfig::default().measure(&gold, &predicted, Keep::NOTHING)?.scores()
}

fn one_measure(measure: ClassScoresMeasure, gold: &Labels, scores: &ScoreTable) -> Result<Score> {
    let config = ClassScoresConfig { measures: Some(vec![measure]), ..Default::default() };
    Ok(config.measure(gold, scores, &Run::default())?.scores()?.into_first())
}

/// A metric that is settled on some input, and what it measured there.
#[derive(Clone, Debug)]
pub struct Evaluated<M: Metric> {
    /// The metric, ready to score groups and resamples of the input.
    pub metric: M,
    /// The sum of the rows, and what was kept of each.
    pub measurements: Measurements<M::Stats>,
}

impl<M: Metric> Evaluated<M> {
    /// The finished scores.
    ///
    /// # Errors
    /// If there was no row.
    pub fn scores(&self) -> Result<Scores> {
        self.measurements.scores(&self.metric)
    }
}

impl Evaluated<Classification> {
    /// The per-class figures and the confusion matrix.
    ///
    /// # Errors
    /// If the labels are not settled, and the options do not suit those that were counted.
    pub fn report(&self) -> Result<ClassificationReport> {
        self.metric.report(&self.measurements.tally.stats)
    }
}

impl Evaluated<Entities> {
    /// The figures of each entity type.
    ///
    /// # Errors
    /// If the types are not settled, and the options do not suit those that were counted.
    pub fn report(&self) -> Result<ClassificationReport> {
        self.metric.report(&self.measurements.tally.stats)
    }
}

impl Evaluated<ClassScores> {
    /// The curve of the positive class, of each class, or under a micro average of all together.
    ///
    /// # Errors
    /// If no measure ranks the scores, or `multi_class` is `ovo`.
    pub fn curves(&self) -> Result<Vec<Curve>> {
        self.metric.curves(&self.measurements.tally.stats)
    }
}

/// Keeps what was asked for of one row. The sum is left to the caller, who has a faster way.
fn keep_row<M: Metric>(metric: &M, kept: &mut Measurements<M::Stats>, row: M::Stats) {
    if let Some(values) = &mut kept.segment_values {
        values.extend((0..metric.kinds().len()).map(|score| metric.segment_value(&row, score)));
    }
    if let Some(stats) = &mut kept.segment_stats {
        stats.push(row);
    }
}

/// Keeps a sum that few metrics use out of the statistics that the others save.
fn is_zero<T: Default + PartialEq>(sum: &T) -> bool {
    *sum == T::default()
}
