//! The options of class scores, and how the input settles those that were left open.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::message::option;
use textgauge_core::{Config, Dependency, Error, Preset, Result, message};

use super::MAX_COLUMNS;
use crate::input::{Coded, joint_ids};
use crate::label::{as_seen, columns_unlike_labels, some_of, usual_positive};
use crate::labels::unknown_positive;
use crate::{
    Average, ClassScores, Evaluated, Label, Labels, MAX_MATRIX_LABELS, Numbers, Run, ScoreTable,
};

/// ROC-AUC, average precision, the best F1, log loss, calibration and more of a classifier's scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClassScoresConfig {
    /// The scores to give. By default all that suit the input, but for brier_score and
    /// calibration_error.
    pub measures: Option<Vec<ClassScoresMeasure>>,
    /// How the classes make one ROC-AUC, average precision and best F1.
    pub average: Average,
    /// The label of the positive class.
    pub positive: Option<Label>,
    /// The class of each column of scores. By default, the gold labels, sorted.
    pub labels: Option<Vec<Label>>,
    /// Whom each class is ranked against in ROC-AUC.
    pub multi_class: MultiClass,
    /// End the ROC curve at this false positive rate, and rescale its area so that chance is 0.5.
    pub max_fpr: Option<f64>,
    /// How many of the highest scores count in top-k accuracy.
    pub top_k: usize,
    /// Who wins a tie for the last place in top-k accuracy.
    #[schemars(extend("for_presets" = true))]
    pub ties: Ties,
    /// Log loss keeps probabilities this far from 0 and 1. If unset, the precision of their type.
    pub epsilon: Option<f64>,
    /// Into how many ranges of equal width calibration_error sorts the confidences.
    pub bins: u32,
    /// With two labels other than 0 and 1 and no positive label, take the greater one.
    #[schemars(extend("for_presets" = true))]
    pub assume_positive: bool,
    /// Refuse a ROC-AUC over several columns unless each row adds up to 1.
    #[schemars(extend("for_presets" = true))]
    pub require_probabilities: bool,
    /// Each row holds a set of gold labels.
    pub multilabel: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// A score of a classifier's scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClassScoresMeasure {
    /// The area under the ROC curve.
    RocAuc,
    /// The precision at each threshold, weighted by the gain in recall.
    AveragePrecision,
    /// The highest F1 of any threshold, which its details give.
    BestF1,
    /// The mean negative natural logarithm of the gold class's probability.
    LogLoss,
    /// The share of rows whose gold class is among the k highest scores.
    TopKAccuracy,
    /// The mean squared error of the probabilities.
    #[serde(alias = "brier")]
    BrierScore,
    /// The mean gap between confidence and accuracy (ECE). Its details hold the table of bins.
    #[serde(alias = "ece")]
    CalibrationError,
}

/// Whom each class is ranked against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MultiClass {
    /// All other classes together: one-vs-rest.
    #[default]
    Ovr,
    /// Each other class in turn: one-vs-one.
    Ovo,
}

/// Who wins a tie for the last of the k places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ties {
    /// The tied classes share the places, so the order of the columns does not matter.
    #[default]
    Share,
    /// The later column.
    Last,
}

impl ClassScoresMeasure {
    /// The name that options and results use.
    pub fn name(self) -> &'static str {
        match self {
            Self::RocAuc => "roc_auc",
            Self::AveragePrecision => "average_precision",
            Self::BestF1 => "best_f1",
            Self::LogLoss => "log_loss",
            Self::TopKAccuracy => "top_k_accuracy",
            Self::BrierScore => "brier_score",
            Self::CalibrationError => "calibration_error",
        }
    }

    /// Whether it takes only scores from 0 to 1.
    pub(super) fn needs_probabilities(self) -> bool {
        matches!(self, Self::LogLoss | Self::BrierScore | Self::CalibrationError)
    }

    /// Whether it depends on the order of all scores, and so keeps them.
    pub(super) fn ranks(self) -> bool {
        matches!(self, Self::RocAuc | Self::AveragePrecision | Self::BestF1)
    }
}

impl Default for ClassScoresConfig {
    fn default() -> Self {
        Self {
            measures: None,
            average: Average::Auto,
            positive: None,
            labels: None,
            multi_class: MultiClass::Ovr,
            max_fpr: None,
            top_k: 2,
            ties: Ties::Share,
            epsilon: Some(f64::EPSILON),
            bins: 15,
            assume_positive: false,
            require_probabilities: false,
            multilabel: false,
            _extensible: Default::default(),
        }
    }
}

impl Config for ClassScoresConfig {
    const NAME: &'static str = "class_scores";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "sklearn",
        matches: "scikit-learn 1.9.1",
        by_default: false,
        config: || Self {
            ties: Ties::Last,
            epsilon: None,
            assume_positive: true,
            require_probabilities: true,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new(
            "average",
            "roc_auc, average_precision, best_f1 or calibration_error among the measures",
            |config| config.may_give(|it| it.ranks() || it == ClassScoresMeasure::CalibrationError),
        ),
        Dependency::new("multi_class", "roc_auc among the measures", |config| {
            config.may_give(ClassScoresMeasure::ranks)
        }),
        Dependency::new("max_fpr", "roc_auc among the measures", |config| {
            config.may_give(|it| it == ClassScoresMeasure::RocAuc)
        }),
        Dependency::new("require_probabilities", "roc_auc among the measures", |config| {
            config.may_give(|it| it == ClassScoresMeasure::RocAuc)
        }),
        Dependency::new("top_k", "top_k_accuracy among the measures", |config| {
            config.may_give(|it| it == ClassScoresMeasure::TopKAccuracy)
        }),
        Dependency::new("ties", "top_k_accuracy among the measures", |config| {
            config.may_give(|it| it == ClassScoresMeasure::TopKAccuracy)
        }),
        Dependency::new("bins", "calibration_error among the measures", |config| {
            config.measures.iter().flatten().any(|it| *it == ClassScoresMeasure::CalibrationError)
        }),
        Dependency::new("epsilon", "log_loss among the measures", |config| {
            config.may_give(|it| it == ClassScoresMeasure::LogLoss)
        }),
    ];
}

impl ClassScoresConfig {
    /// Builds the metric from options that say what the scores are: `labels` names their columns,
    /// or else `positive` names the class of the only one. A signature always says that much.
    ///
    /// # Errors
    /// If an option is out of range, or the options do not say which class each column is of.
    pub fn build(&self) -> Result<ClassScores> {
        let mut config = self.clone();
        if config.max_fpr.is_some_and(|rate| !(rate > 0.0 && rate <= 1.0)) {
            return Err(Error::option("max_fpr", "must be above 0 and at most 1"));
        }
        if !(f64::MIN_POSITIVE..0.5).contains(config.epsilon.get_or_insert(f64::EPSILON)) {
            return Err(Error::option("epsilon", "must be above 0 and below 0.5"));
        }
        if config.top_k == 0 {
            return Err(Error::option("top_k", "must be at least 1"));
        }
        Error::check_range("bins", config.bins, 1..=1000)?;
        config.settle_average()?;
        let measures = config.measures.take().unwrap_or_else(|| config.usual_measures());
        if measures.is_empty()
            || (1..measures.len()).any(|at| measures[..at].contains(&measures[at]))
        {
            return Err(Error::option("measures", "must name at least one score, and each once"));
        }
        if let Some((measure, need)) =
            measures.iter().find_map(|&m| Some((m, config.unmet_need(m)?)))
        {
            return Err(Error::usage(format!("{} needs {need}", measure.name())));
        }
        config.measures = Some(measures);
        Ok(ClassScores::new(config, self.measures.is_some()))
    }

    /// Settles what the columns of `scores` stand for, and measures the rows.
    ///
    /// # Errors
    /// If there is no row, the lengths differ, a score or a weight is faulty, or the columns do not
    /// fit the labels.
    pub fn measure(
        &self,
        gold: &Labels,
        scores: &ScoreTable,
        run: &Run,
    ) -> Result<Evaluated<ClassScores>> {
        run.check(gold.rows(), scores.rows(), "score")?;
        if gold.rows() == 0 {
            return Err(Error::no_segments());
        }
        let coded = Coded::new(gold, "gold", true)?;
        let (seen, _) = joint_ids([&coded]);
        let mut config =
            Self { multilabel: self.multilabel || gold.is_multilabel(), ..self.clone() };
        if matches!(scores.values(), Numbers::F32(_)) {
            config.epsilon.get_or_insert(f32::EPSILON.into());
        }
        config.labels = self.labels.as_ref().map(|listed| as_seen(listed, &seen)).transpose()?;
        config.positive = as_seen(self.positive.as_slice(), &seen)?.pop();
        if scores.columns() == 1 {
            if self.top_k != Self::default().top_k {
                return Err(Error::option("top_k", "needs a column of scores for each class"));
            }
            // scikit-learn takes it there, and ignores it.
            if self.multi_class == MultiClass::Ovo && !self.assume_positive {
                return Err(Error::option(
                    "multi_class",
                    "needs a column of scores for each class",
                ));
            }
            config.positive = Some(config.positive_of_one_column(&seen)?);
            config.labels = None;
        } else if config.labels.get_or_insert(seen).len() != scores.columns() {
            let labels = config.labels.unwrap_or_default();
            return Err(columns_unlike_labels(scores.columns(), &labels));
        }
        let mut metric = config.build()?;
        let measurements = metric.measure_coded(gold, &coded, scores, run)?;
        metric.settle(&measurements.tally.stats);
        Ok(Evaluated { metric, measurements })
    }

    /// Whether any measure that `fits` is asked for, as all are by default.
    fn may_give(&self, fits: impl Fn(ClassScoresMeasure) -> bool) -> bool {
        self.measures.as_ref().is_none_or(|asked| asked.iter().copied().any(fits))
    }

    fn positive_of_one_column(&self, seen: &[Label]) -> Result<Label> {
        let mut labels = [seen, self.labels.as_deref().unwrap_or_default()].concat();
        labels.sort();
        labels.dedup();
        let asks = |measure| self.may_give(|asked| asked == measure);
        let positive = match (&self.positive, &labels[..]) {
            (Some(given), [_, _, ..]) if !labels.contains(given) => {
                return Err(unknown_positive(given, &labels));
            }
            (Some(given), _) => Some(given.clone()),
            // Where scikit-learn refuses, or its functions would take different labels.
            (None, [_]) if self.assume_positive && asks(ClassScoresMeasure::LogLoss) => None,
            (None, [Label::Int(-1), one @ Label::Int(1)]) => Some(one.clone()),
            (None, [_, greater])
                if self.assume_positive && !asks(ClassScoresMeasure::AveragePrecision) =>
            {
                Some(greater.clone())
            }
            (None, _) => usual_positive(&labels),
        };
        positive.ok_or_else(|| {
            let other = if labels.len() > 2 { ", or give a column for each class" } else { "" };
            Error::input(message!(
                "there is one column of scores for the labels {}; set {} to the label that a high \
                 score stands for{other}",
                some_of(&labels),
                option("positive")
            ))
        })
    }

    /// Decides the average, and keeps `positive` exactly when it is binary.
    fn settle_average(&mut self) -> Result<()> {
        let Some(labels) = &self.labels else {
            self.average = Average::Binary;
            let unknown = || {
                Error::usage(message!(
                    "set {} or {} to say what the scores are",
                    option("labels"),
                    option("positive")
                ))
            };
            return self.positive.as_ref().map(drop).ok_or_else(unknown);
        };
        Error::check_limit("the number of columns of scores", labels.len(), MAX_COLUMNS)?;
        if as_seen(labels, &[])?.len() < 2 {
            return Err(Error::option("labels", "must name at least two columns"));
        }
        let usual = || usual_positive(labels).filter(|_| !self.multilabel);
        let positive = self.positive.take().or_else(usual);
        (self.average, self.positive) = match (self.average, positive) {
            (Average::Auto | Average::Binary, Some(positive)) if labels.contains(&positive) => {
                (Average::Binary, Some(positive))
            }
            (Average::Auto | Average::Binary, Some(positive)) => {
                return Err(unknown_positive(&positive, labels));
            }
            (Average::Binary, None) => {
                return Err(Error::option("positive", "is needed for a binary average"));
            }
            (Average::Samples, _) => {
                return Err(Error::option(
                    "average",
                    "must be macro, micro or weighted for scores",
                ));
            }
            (Average::Auto, None) => (Average::Macro, None),
            (average, _) => (average, None),
        };
        if self.one_vs_one() {
            if self.average == Average::Micro || self.multilabel {
                let problem =
                    "is ovo, which needs one gold label a row and a macro or weighted average";
                return Err(Error::option("multi_class", problem));
            }
            Error::check_limit(
                "the number of classes for one-vs-one",
                labels.len(),
                MAX_MATRIX_LABELS,
            )?;
        }
        Ok(())
    }

    pub(super) fn one_vs_one(&self) -> bool {
        self.multi_class == MultiClass::Ovo && self.average != Average::Binary
    }

    fn usual_measures(&self) -> Vec<ClassScoresMeasure> {
        use ClassScoresMeasure::*;
        let suits = |measure: &ClassScoresMeasure| match measure {
            BestF1 if self.average != Average::Binary && !self.multilabel => false,
            TopKAccuracy if self.labels.as_ref().is_some_and(|all| all.len() <= self.top_k) => {
                false
            }
            _ => self.unmet_need(*measure).is_none(),
        };
        [RocAuc, AveragePrecision, BestF1, LogLoss, TopKAccuracy]
            .into_iter()
            .filter(suits)
            .collect()
    }

    fn unmet_need(&self, measure: ClassScoresMeasure) -> Option<&'static str> {
        use ClassScoresMeasure::*;
        match measure {
            AveragePrecision | BestF1 if self.one_vs_one() => Some("multi_class to be ovr"),
            _ if self.multilabel && !measure.ranks() => Some("one gold label a row"),
            TopKAccuracy if self.labels.is_none() => Some("a column of scores for each class"),
            _ => None,
        }
    }
}
