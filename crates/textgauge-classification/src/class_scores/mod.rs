//! Scores of a classifier's scores: curves, log loss, calibration and top-k accuracy.

mod calibration;
mod column_names;
mod config;
mod curve;
mod pairs;
mod presorted;
mod ranked;
mod rows;
mod sort;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use textgauge_core::message::counted;
use textgauge_core::{
    Details, Direction, Error, Fixed, Message, Metric, Result, Scale, ScoreKind, Signature, Tally,
    Warning, WarningKind, WeightedSum, details, impl_stats, warning,
};

use calibration::Bins;
pub use column_names::labels_of_columns;
pub use config::{ClassScoresConfig, ClassScoresMeasure, MultiClass, Ties};
pub use curve::Curve;
use curve::{Best, Contest};
use presorted::Presorted;
use ranked::Ranked;

use crate::label::some_of;
use crate::view::count;
use crate::{Average, Label};

/// The most classes that have a column of scores.
const MAX_COLUMNS: usize = 1_000_000;

/// The metric that a [`ClassScoresConfig`] describes.
#[derive(Clone, Debug)]
pub struct ClassScores {
    /// With nothing left open.
    config: ClassScoresConfig,
    kinds: Vec<ScoreKind>,
    layout: Layout,
    /// Whether a log loss that cannot be computed is an error, and not just undefined.
    measures_were_chosen: bool,
    /// Whether a row that does not add up to 1 is an error.
    checks_sums: bool,
    /// The classes that have a gold row in the whole input, by position; empty if that is unknown.
    /// A group or a resample that lacks one leaves it out of the mean over classes.
    in_whole: Vec<bool>,
    /// How the columns were matched with the labels, if the options did not say.
    pub(crate) note_on_columns: Option<Message>,
}

/// Which list each score goes to. Negative rows have the even lists, and positive ones the odd.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// Two lists, for one column.
    Column(usize),
    /// Two lists, for all columns together.
    Pooled,
    /// Two lists for each column.
    PerClass,
    /// For each column, a list for each gold class instead.
    PerPair,
}

/// What [`ClassScores`] keeps: every score if it draws curves, and a few sums.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScoreStats {
    ranked: Ranked,
    sums: Sums,
    #[serde(default, skip_serializing_if = "Bins::is_empty")]
    bins: Bins,
}

impl_stats!(ScoreStats { ranked, sums, bins });

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sums {
    weight: Fixed,
    loss: Fixed,
    hits: Fixed,
    #[serde(default, skip_serializing_if = "crate::is_zero")]
    squared_error: Fixed,
    /// Rows with a score outside 0..=1.
    improbable: u64,
    /// Rows whose probabilities do not add up to 1.
    unnormalized: u64,
    /// Rows whose gold class has a probability below epsilon.
    clipped: u64,
}

impl_stats!(Sums { weight, loss, hits, squared_error, improbable, unnormalized, clipped });

impl ClassScores {
    fn new(config: ClassScoresConfig, measures_were_chosen: bool) -> Self {
        let layout = match (&config.positive, &config.labels) {
            (Some(positive), labels) => Layout::Column(
                labels.iter().flatten().position(|label| label == positive).unwrap_or(0),
            ),
            _ if config.one_vs_one() => Layout::PerPair,
            _ if config.average == Average::Micro => Layout::Pooled,
            _ => Layout::PerClass,
        };
        let measures = config.measures.as_deref().unwrap_or_default();
        let kind = |measure: &ClassScoresMeasure| match measure {
            ClassScoresMeasure::LogLoss => ScoreKind {
                name: measure.name().into(),
                direction: Direction::LowerIsBetter,
                range: (0.0, f64::INFINITY),
                scale: Scale::Plain,
            },
            ClassScoresMeasure::BrierScore => ScoreKind {
                name: measure.name().into(),
                direction: Direction::LowerIsBetter,
                range: (0.0, if config.labels.iter().flatten().count() > 2 { 2.0 } else { 1.0 }),
                scale: Scale::Plain,
            },
            ClassScoresMeasure::CalibrationError => ScoreKind {
                direction: Direction::LowerIsBetter,
                ..ScoreKind::fraction(measure.name().into())
            },
            _ => ScoreKind::fraction(measure.name().into()),
        };
        let kinds = measures.iter().map(kind).collect();
        let checks_sums = config.require_probabilities
            && !config.multilabel
            && measures.contains(&ClassScoresMeasure::RocAuc);
        let checks_sums = checks_sums && config.labels.is_some();
        Self {
            config,
            kinds,
            layout,
            measures_were_chosen,
            checks_sums,
            in_whole: Vec::new(),
            note_on_columns: None,
        }
    }

    fn settle(&mut self, whole: &ScoreStats) {
        if self.layout == Layout::PerClass {
            self.in_whole =
                self.contests(whole).map(|(_, one)| one.positives.total() > 0.0).collect();
        }
    }

    /// The contests that enter the mean: not those of classes that only other rows have.
    fn averaged<'a>(&'a self, stats: &'a ScoreStats) -> impl Iterator<Item = Contest<'a>> {
        let contests = self.contests(stats).map(|(_, contest)| contest).enumerate();
        let is_elsewhere = |at: usize, one: &Contest| {
            self.in_whole.get(at) == Some(&true) && one.positives.total() == 0.0
        };
        contests.filter(move |(at, one)| !is_elsewhere(*at, one)).map(|(_, one)| one)
    }

    /// The curve of the positive class, of each class, or under a micro average of all together.
    ///
    /// # Errors
    /// If no measure ranks the scores, or `multi_class` is `ovo`.
    pub fn curves(&self, stats: &ScoreStats) -> Result<Vec<Curve>> {
        if self.layout == Layout::PerPair || !self.measures().iter().any(|measure| measure.ranks())
        {
            let problem = "curves need roc_auc, average_precision or best_f1, and multi_class ovr";
            return Err(Error::usage(problem));
        }
        Ok(self.contests(stats).map(|(label, contest)| contest.curve(label.cloned())).collect())
    }

    fn measures(&self) -> &[ClassScoresMeasure] {
        self.config.measures.as_deref().unwrap_or_default()
    }

    /// The class of each column.
    fn classes(&self) -> &[Label] {
        self.config.labels.as_deref().unwrap_or(self.config.positive.as_slice())
    }

    /// The contests whose mean is the score, each with its positive class. Not for one-vs-one.
    fn contests<'a>(
        &'a self,
        stats: &'a ScoreStats,
    ) -> impl Iterator<Item = (Option<&'a Label>, Contest<'a>)> {
        let per_class = self.layout == Layout::PerClass;
        (0..if per_class { self.classes().len() } else { 1 }).map(move |at| {
            let label =
                if per_class { self.classes().get(at) } else { self.config.positive.as_ref() };
            let (negatives, positives) = (stats.ranked.list(2 * at), stats.ranked.list(2 * at + 1));
            (label, Contest { positives, negatives })
        })
    }

    fn contest_value(&self, measure: ClassScoresMeasure, contest: Contest) -> f64 {
        match measure {
            ClassScoresMeasure::AveragePrecision => contest.average_precision(),
            ClassScoresMeasure::BestF1 => contest.best_f1().f1,
            _ => contest.roc_auc(self.config.max_fpr.unwrap_or(1.0)),
        }
    }

    /// The mean over pairs of gold classes, each ranked both ways (Hand and Till).
    fn one_vs_one(&self, stats: &ScoreStats) -> f64 {
        let classes = self.classes().len();
        let list = |column, class| stats.ranked.list(column * classes + class);
        let area = |a, b| {
            self.contest_value(
                ClassScoresMeasure::RocAuc,
                Contest { positives: list(a, a), negatives: list(a, b) },
            )
        };
        let support: Vec<_> = (0..classes).map(|class| list(class, class).total()).collect();
        let pairs = (0..classes).flat_map(|a| (0..a).map(move |b| (a, b)));
        let pairs = pairs.filter(|&(a, b)| support[a] > 0.0 && support[b] > 0.0);
        self.mean(pairs.map(|(a, b)| (0.5 * (area(a, b) + area(b, a)), support[a] + support[b])))
    }

    /// The mean of values with their support. An undefined value spoils it, unless it weighs nothing.
    fn mean(&self, values: impl Iterator<Item = (f64, f64)>) -> f64 {
        let (mut sum, mut total) = (0.0, 0.0);
        for (value, support) in values {
            let weight = if self.config.average == Average::Weighted { support } else { 1.0 };
            if weight > 0.0 {
                (sum, total) = (sum + weight * value, total + weight);
            }
        }
        sum / total
    }

    fn curve_details(&self, stats: &ScoreStats, measure: ClassScoresMeasure) -> Details {
        let mut details = details! { "average": self.config.average.name() };
        if self.layout == Layout::PerPair {
            details.insert("multi_class".into(), "ovo".into());
            return details;
        }
        let contests: Vec<_> = self.contests(stats).map(|(_, contest)| contest).collect();
        // One value for a single contest, and a list in label order for several.
        let per_class = self.layout == Layout::PerClass;
        let mut put = |name: &str, mut values: Vec<Value>| {
            details.insert(name.into(), if per_class { values.into() } else { values.remove(0) });
        };
        if let Some(positive) = &self.config.positive {
            put("positive", vec![positive.into()]);
        }
        if per_class {
            put("labels", self.classes().iter().map(Value::from).collect());
            put(
                "per_class",
                contests.iter().map(|&one| self.contest_value(measure, one).into()).collect(),
            );
        }
        put("positives", contests.iter().map(|one| count(one.positives.total())).collect());
        put("negatives", contests.iter().map(|one| count(one.negatives.total())).collect());
        if measure == ClassScoresMeasure::BestF1 {
            let best: Vec<_> = contests.iter().map(|one| one.best_f1()).collect();
            let column = |of: fn(&Best) -> f64| best.iter().map(of).map(Value::from).collect();
            put("threshold", column(|best| best.threshold));
            put("precision", column(|best| best.precision));
            put("recall", column(|best| best.recall));
        }
        details
    }

    fn curve_warnings(&self, stats: &ScoreStats) -> Vec<Warning> {
        if self.layout == Layout::PerPair {
            let classes = self.classes().len();
            let present =
                (0..classes).filter(|class| stats.ranked.list(class * (classes + 1)).total() > 0.0);
            let warning = warning!(
                Undefined,
                "roc_auc is undefined, as the gold labels are all of one class"
            );
            return Vec::from_iter((present.count() < 2).then_some(warning));
        }
        let effects = |positives: bool| {
            let effect = |measure: &ClassScoresMeasure| match measure {
                ClassScoresMeasure::RocAuc => Some("roc_auc is undefined".to_owned()),
                _ => (positives && measure.ranks())
                    .then(|| format!("{} counts as 0", measure.name())),
            };
            self.measures().iter().filter_map(effect).collect::<Vec<_>>().join(" and ")
        };
        let warning = |(positives, which): (bool, &str)| {
            let lacks = |one: &Contest| {
                if positives { one.positives } else { one.negatives }.total() == 0.0
            };
            let lacking: Vec<_> = self.contests(stats).filter(|(_, one)| lacks(one)).collect();
            let effects =
                (!lacking.is_empty()).then(|| effects(positives)).filter(|all| !all.is_empty())?;
            let labels = match self.layout {
                Layout::Pooled => "any label".into(),
                _ => some_of(lacking.iter().filter_map(|(label, _)| *label)),
            };
            let kind = match self.measures().contains(&ClassScoresMeasure::RocAuc) {
                true => WarningKind::Undefined,
                false => WarningKind::Degenerate,
            };
            Some(Warning::new(kind, format!("{which} gold row has {labels}, for which {effects}")))
        };
        [(true, "no"), (false, "every")].into_iter().filter_map(warning).collect()
    }
}

impl Metric for ClassScores {
    type Stats = ScoreStats;

    fn notes(&self, _: &ScoreStats) -> Vec<Message> {
        Vec::from_iter(self.note_on_columns.clone())
    }

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        let has = |measure| self.measures().contains(&measure);
        let unused = [
            ("multi_class", self.config.average == Average::Binary),
            ("top_k", !has(ClassScoresMeasure::TopKAccuracy)),
            ("ties", !has(ClassScoresMeasure::TopKAccuracy)),
            ("epsilon", !has(ClassScoresMeasure::LogLoss)),
            ("bins", !has(ClassScoresMeasure::CalibrationError)),
            ("assume_positive", true),
            ("require_probabilities", true),
        ];
        let unused = unused.into_iter().filter(|&(_, unused)| unused);
        unused.fold(Signature::of(&self.config), |signature, (name, _)| signature.without(name))
    }

    fn value(&self, stats: &ScoreStats, score: usize) -> f64 {
        let sums = &stats.sums;
        match self.measures()[score] {
            ClassScoresMeasure::LogLoss if sums.improbable > 0 => f64::NAN,
            ClassScoresMeasure::LogLoss => sums.loss.to_f64() / sums.weight.to_f64(),
            ClassScoresMeasure::TopKAccuracy => sums.hits.to_f64() / sums.weight.to_f64(),
            ClassScoresMeasure::BrierScore => sums.squared_error.to_f64() / sums.weight.to_f64(),
            ClassScoresMeasure::CalibrationError => calibration::error(&stats.bins),
            _ if self.layout == Layout::PerPair => self.one_vs_one(stats),
            measure => self.mean(
                self.averaged(stats)
                    .map(|one| (self.contest_value(measure, one), one.positives.total())),
            ),
        }
    }

    /// One row has a loss, a gap and a top-k credit, but no curve.
    fn segment_value(&self, stats: &ScoreStats, score: usize) -> f64 {
        if self.measures()[score].ranks() { f64::NAN } else { self.value(stats, score) }
    }

    fn weighted_sum(&self, units: &[Tally<ScoreStats>]) -> Option<WeightedSum<ScoreStats>> {
        let presorted = Presorted::new(units);
        Some(Box::new(move |times| presorted.sum(times)))
    }

    fn details(&self, stats: &ScoreStats, score: usize) -> Details {
        match self.measures()[score] {
            ClassScoresMeasure::LogLoss => details! { "clipped": stats.sums.clipped },
            ClassScoresMeasure::TopKAccuracy => details! { "k": self.config.top_k },
            ClassScoresMeasure::BrierScore => Details::new(),
            ClassScoresMeasure::CalibrationError => {
                calibration::details(&stats.bins, self.config.bins)
            }
            measure => self.curve_details(stats, measure),
        }
    }

    fn summary(&self, stats: &ScoreStats, score: usize) -> String {
        let (average, classes) = (self.config.average.name(), self.classes().len());
        match (self.measures()[score], &self.config.positive) {
            (ClassScoresMeasure::LogLoss, _) => "nats".into(),
            (ClassScoresMeasure::TopKAccuracy, _) => format!("k = {}", self.config.top_k),
            (ClassScoresMeasure::BrierScore, _) => String::new(),
            (ClassScoresMeasure::CalibrationError, positive) => {
                let class = positive.as_ref().map_or("the likeliest label".into(), |label| {
                    format!("positive label {}", label.quoted())
                });
                format!("{class}, {}", counted(self.config.bins as usize, "bin"))
            }
            (ClassScoresMeasure::BestF1, Some(_)) => {
                let best = self.contests(stats).map(|(_, contest)| contest.best_f1().threshold);
                best.filter(|best| !best.is_nan())
                    .map(|best| format!("at scores from {best:?}"))
                    .collect()
            }
            (_, Some(positive)) => format!("positive label {}", positive.quoted()),
            _ if self.layout == Layout::PerPair => {
                format!("{average} average of {classes} labels, one-vs-one")
            }
            _ => format!("{average} average of {classes} labels, one-vs-rest"),
        }
    }

    fn warnings(&self, stats: &ScoreStats) -> Vec<Warning> {
        let mut warnings = self.curve_warnings(stats);
        let Sums { weight, loss, hits, improbable, unnormalized, clipped, .. } = stats.sums;
        if improbable > 0 {
            warnings.push(warning!(
                Undefined,
                "log_loss is undefined, as {improbable} rows have a score outside 0 to 1"
            ));
        } else if unnormalized > 0 {
            let first = self.measures().iter().find(|measure| measure.needs_probabilities());
            let name = first.map_or("log_loss", |measure| measure.name());
            warnings.push(warning!(
                Input,
                "the probabilities of {unnormalized} rows do not add up to 1; {name} takes them \
                 as they are"
            ));
        }
        if clipped > 0 && improbable == 0 {
            warnings.push(warning!(
                Degenerate,
                "{clipped} rows give the gold class a probability below epsilon, so log_loss \
                 depends on that option"
            ));
        }
        if self.measures().iter().any(|measure| !measure.ranks()) && weight.to_f64() == 0.0 {
            warnings
                .push(warning!(Undefined, "the scores are undefined, as every row has weight 0"));
        }
        if improbable == 0 && [weight, loss, hits].iter().any(|sum| sum.to_f64().is_nan()) {
            warnings.push(warning!(
                Undefined,
                "a score is undefined, as its sum is too large; scale the weights down"
            ));
        }
        if self.measures().contains(&ClassScoresMeasure::TopKAccuracy)
            && self.config.top_k >= self.classes().len()
        {
            warnings.push(warning!(
                Degenerate,
                "top_k covers every class, so top_k_accuracy is always 1"
            ));
        }
        warnings
    }
}
