//! The options of label scores, and how they settle labels and averaging.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::message::{option, set_to};
use textgauge_core::{Config, Dependency, Error, Preset, Result, message};

use crate::case::folded;
use crate::counts::{MAX_MATRIX_LABELS, Table};
use crate::label::{as_seen, some_of, usual_positive};
use crate::view::{Settled, nothing_shared};
use crate::{Average, Case, Classification, Evaluated, Label, Labels, Run, ZeroDivision};

/// Accuracy, precision, recall, F1, MCC and kappa of predicted labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClassifyConfig {
    /// How the classes make one precision, recall and F1.
    pub average: Average,
    /// The label of the positive class.
    pub positive: Option<Label>,
    /// The classes to report and average, in order. By default, those on either side, sorted.
    pub labels: Option<Vec<Label>>,
    /// Also give `fbeta`, in which recall counts this many times as much as precision.
    pub beta: Option<f64>,
    /// What 0/0 counts as: 0, 1, or nan to leave it out of averages. By default 0, with a warning.
    pub zero_division: Option<ZeroDivision>,
    /// How kappa weighs a mistake by the distance between its two labels: that of their positions
    /// in labels, or else that of the numbers.
    pub kappa_weights: KappaWeights,
    /// Take kappa from the confusion matrix alone. Rows with a label that is not listed then drop
    /// out, and the distance of any two labels is that of their positions.
    #[schemars(extend("for_presets" = true))]
    pub kappa_from_matrix: bool,
    /// Each row holds a set of labels.
    pub multilabel: bool,
    /// Compose labels to Unicode normal form C before comparing them.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// What it means that two labels differ only in case, or in the spaces or model's marks around them.
    pub case: Case,
    /// Each prediction is a model's answer, and stands for the one gold label that it names. An
    /// answer that names none or several is wrong.
    pub extract: bool,
    /// The predictions are scores, and those of at least this much stand for the positive class,
    /// or for their column's label in a set.
    pub threshold: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// How kappa weighs a mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum KappaWeights {
    /// All mistakes alike.
    #[default]
    Equal,
    /// By the distance.
    Linear,
    /// By the square of the distance.
    Quadratic,
}

impl Default for ClassifyConfig {
    fn default() -> Self {
        Self {
            average: Average::Auto,
            positive: None,
            labels: None,
            beta: None,
            zero_division: None,
            kappa_weights: KappaWeights::Equal,
            kappa_from_matrix: false,
            multilabel: false,
            nfc: true,
            case: Case::Check,
            extract: false,
            threshold: None,
            _extensible: Default::default(),
        }
    }
}

impl Config for ClassifyConfig {
    const NAME: &'static str = "classify";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "sklearn",
        matches: "scikit-learn 1.9.1",
        by_default: true,
        config: || Self {
            average: Average::Binary,
            kappa_from_matrix: true,
            nfc: false,
            case: Case::Keep,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("positive", "average to be auto or binary", |config| {
            matches!(config.average, Average::Auto | Average::Binary) || config.threshold.is_some()
        }),
        Dependency::new("kappa_weights", "multilabel to be off", |config| !config.multilabel),
        Dependency::new("kappa_from_matrix", "multilabel to be off", |config| !config.multilabel),
        Dependency::new("kappa_from_matrix", "labels or kappa_weights to be set", |config| {
            config.labels.is_some() || config.kappa_weights != KappaWeights::Equal
        }),
    ];
}

impl ClassifyConfig {
    /// Checks the options and builds the metric, with labels and averaging still open.
    ///
    /// # Errors
    /// If `beta` is out of range, `labels` is empty, or `average` does not suit `multilabel`.
    pub fn build(&self) -> Result<Classification> {
        self.beta.map_or(Ok(()), |beta| Error::check_range("beta", beta, 0.0..=1e6))?;
        if self.labels.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::option("labels", "must name at least one label"));
        }
        if self.threshold.is_some_and(|threshold| !threshold.is_finite()) {
            return Err(Error::option("threshold", "must be a finite number"));
        }
        if self.extract && (self.multilabel || self.threshold.is_some()) {
            let problem = "finds one label in a text, and so takes neither sets nor a threshold";
            return Err(Error::option("extract", problem));
        }
        match (self.average, self.multilabel) {
            (Average::Samples, false) => {
                Err(Error::option("average", "is samples, which needs sets of labels"))
            }
            (Average::Binary, true) => Err(Error::option(
                "average",
                "must be macro, micro, weighted or samples for sets of labels",
            )),
            _ => Ok(Classification::new(self.spelled_as_compared())),
        }
    }

    /// These options, with the labels that they name folded if those of the rows are.
    fn spelled_as_compared(&self) -> Self {
        let mut config = self.clone();
        if self.case == Case::Ignore {
            let named = config.labels.iter_mut().flatten().chain(&mut config.positive);
            named.for_each(|label| *label = folded(label));
        }
        config
    }

    /// Counts the rows, and settles labels and averaging on them. Sets switch `multilabel` on.
    /// Under `extract` the predictions are the answers, and under `threshold` one score a row.
    ///
    /// # Errors
    /// If the lengths differ, a label or a weight is faulty, or the options do not suit the labels.
    pub fn measure(
        &self,
        gold: &Labels,
        predicted: &Labels,
        run: &Run,
    ) -> Result<Evaluated<Classification>> {
        let multilabel = self.multilabel || gold.is_multilabel();
        let mut metric = Self { multilabel, ..self.clone() }.build()?;
        let mut measurements = metric.measure(gold, predicted, run)?;
        metric.read_answers(&mut measurements);
        metric.settle(&measurements.tally.stats)?;
        Ok(Evaluated { metric, measurements })
    }

    pub(super) fn settle(&self, table: &Table) -> Result<Settled> {
        let seen = &table.labels;
        check_kinds(table)?;
        let labels = match &self.labels {
            Some(listed) => as_seen(listed, seen)?.into(),
            None => seen.clone(),
        };
        let is_seen = |label: &Label| seen.binary_search(label).is_ok();
        if self.labels.is_some() && !seen.is_empty() && !labels.iter().any(is_seen) {
            let problem =
                format!("names no label of the input, which has {}", some_of(seen.iter()));
            return Err(Error::option("labels", problem));
        }
        let needs_matrix = self.kappa_weights != KappaWeights::Equal && !self.multilabel;
        if needs_matrix {
            let what = "the number of labels for a weighted kappa";
            Error::check_limit(what, seen.len().max(labels.len()), MAX_MATRIX_LABELS)?;
        }

        let given = as_seen(self.positive.as_slice(), seen)?.pop();
        let usual =
            || usual_positive(seen.iter().chain(labels.iter())).filter(|_| !self.multilabel);
        let positive = match self.average {
            Average::Auto => given.or_else(usual),
            Average::Binary if seen.len() > 2 => {
                return Err(Error::input(message!(
                    "binary averaging needs two labels, but there are {}: {}; set {} (or micro or \
                     weighted)",
                    seen.len(),
                    some_of(seen.iter()),
                    set_to("average", "macro")
                )));
            }
            Average::Binary => given.or_else(usual).or(Some(Label::Int(1))),
            _ => None,
        };
        // One class alone may well be the negative one.
        if let Some(positive) = positive.as_ref().filter(|_| seen.len() > 1)
            && !is_seen(positive)
            && !labels.contains(positive)
        {
            return Err(unknown_positive(positive, seen));
        }
        let average = match (self.average, &positive) {
            (_, Some(_)) => Average::Binary,
            (Average::Auto, None) => Average::Macro,
            (average, None) => average,
        };
        Ok(Settled::new(table, self.labels.is_some().then_some(labels), average, positive))
    }
}

pub(crate) fn unknown_positive(positive: &Label, labels: &[Label]) -> Error {
    Error::input(message!(
        "the positive label {} is not among the labels {}; set {} to one of them",
        positive.quoted(),
        some_of(labels),
        option("positive")
    ))
}

/// Refuses numbers on one side and names on the other, and a label that is both `1` and `"1"`.
fn check_kinds(table: &Table) -> Result<()> {
    let (numbers, texts) =
        table.labels.split_at(table.labels.partition_point(|label| label.as_text().is_none()));
    if numbers.is_empty() || texts.is_empty() {
        return Ok(());
    }
    let (gold, predicted) = table.sides();
    let all =
        |labels: &[&Label], text| labels.iter().all(|label| label.as_text().is_some() == text);
    if [true, false].into_iter().any(|text| all(&gold, text) && all(&predicted, !text))
        && let Some(problem) = nothing_shared(table, "label")
    {
        return Err(Error::input(format!(
            "{problem}; give each class the same name or number on both"
        )));
    }
    match texts.iter().find(|text| numbers.binary_search(&text.reread()).is_ok()) {
        Some(text) => Err(Error::input(format!(
            "the label {text} comes both as a number and as a string; give all labels as one type"
        ))),
        None => Ok(()),
    }
}
