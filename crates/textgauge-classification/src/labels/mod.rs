//! Scores of predicted labels.

mod agreement;
mod answers;
mod coded_rows;
mod config;
mod dense;
mod kappa;
mod rows;
mod sets;
mod threshold;

use serde_json::Value;
use textgauge_core::message::{option, set_to};
use textgauge_core::{
    Details, Direction, Error, FlatForm, Keep, Measurements, Message, Metric, Result, ScoreKind,
    Signature, Tally, Warning, details, message, warning,
};

pub(crate) use config::unknown_positive;
pub use config::{ClassifyConfig, KappaWeights};

use crate::averages::{Outcomes, Ratio};
use crate::counts::{FlatCounts, Table};
use crate::label::some_of;
use crate::view::{Settled, View, count};
use crate::{
    Average, Case, ClassificationReport, LabelCounts, Labels, Run, ScoreTable, ZeroDivision, case,
};

/// The metric that a [`ClassifyConfig`] describes.
///
/// Until [`settle`](Self::settle) is called, it takes labels and averaging from whichever counts it
/// scores, which suits the sum of all shards. Groups and resamples need it settled.
#[derive(Clone, Debug)]
pub struct Classification {
    config: ClassifyConfig,
    scores: Vec<Formula>,
    kinds: Vec<ScoreKind>,
    settled: Option<Settled>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Formula {
    Accuracy,
    BalancedAccuracy,
    Ratio(Ratio),
    Mcc,
    Kappa,
    HammingLoss,
}

impl Classification {
    fn new(config: ClassifyConfig) -> Self {
        let mut named = Vec::with_capacity(8);
        named.extend([
            ("accuracy", Formula::Accuracy),
            ("precision", Formula::Ratio(Ratio::Precision)),
            ("recall", Formula::Ratio(Ratio::Recall)),
            ("f1", Formula::Ratio(Ratio::F(1.0))),
        ]);
        named.extend(config.beta.map(|beta| ("fbeta", Formula::Ratio(Ratio::F(beta)))));
        named.extend_from_slice(match config.multilabel {
            true => &[
                ("jaccard", Formula::Ratio(Ratio::Jaccard)),
                ("hamming_loss", Formula::HammingLoss),
            ],
            false => &[
                ("balanced_accuracy", Formula::BalancedAccuracy),
                ("mcc", Formula::Mcc),
                ("kappa", Formula::Kappa),
            ],
        });
        let kind = |&(name, formula): &(&'static str, Formula)| {
            let kind = ScoreKind::fraction(name.into());
            match formula {
                Formula::Mcc | Formula::Kappa => ScoreKind { range: (-1.0, 1.0), ..kind },
                Formula::HammingLoss => ScoreKind { direction: Direction::LowerIsBetter, ..kind },
                _ => kind,
            }
        };
        let scores = named.iter().map(|&(_, formula)| formula).collect();
        Self { config, scores, kinds: named.iter().map(kind).collect(), settled: None }
    }

    /// Counts some rows. The counts of any rows add up, whichever labels each saw.
    ///
    /// # Errors
    /// If the lengths differ, or a label or a weight is faulty.
    pub fn measure(
        &self,
        gold: &Labels,
        predicted: &Labels,
        run: &Run,
    ) -> Result<Measurements<LabelCounts>> {
        match (self.config.threshold, predicted) {
            (None, _) => self.measure_labels(gold, predicted, run),
            (Some(_), Labels::Numbers(scores)) => {
                self.measure_scores(gold, &ScoreTable::new(*scores, 1)?, &[], run)
            }
            (Some(_), _) => Err(Error::option("threshold", "needs scores, and not labels")),
        }
    }

    /// Counts the predictions that `threshold` makes of `scores`. Several columns are matched with
    /// the labels by `labels`, or else by their `names`, or else in sorted order.
    ///
    /// # Errors
    /// If there is no threshold, a score is not finite, or it is unclear what a column stands for.
    pub fn measure_scores(
        &self,
        gold: &Labels,
        scores: &ScoreTable,
        names: &[String],
        run: &Run,
    ) -> Result<Measurements<LabelCounts>> {
        let config = &self.config;
        let at =
            config.threshold.ok_or_else(|| Error::option("threshold", "is needed for scores"))?;
        run.check(gold.rows(), scores.rows(), "score")?;
        if gold.rows() == 0 {
            return Ok(Measurements::new(run.keep));
        }
        let folded = (config.case == Case::Ignore).then(|| gold.respelled(case::folded));
        let gold = folded.as_ref().unwrap_or(gold);
        self.count(gold, &threshold::predictions(config, at, gold, scores, names)?, run)
    }

    fn measure_labels(
        &self,
        gold: &Labels,
        predicted: &Labels,
        run: &Run,
    ) -> Result<Measurements<LabelCounts>> {
        match self.config.case {
            // Folding keeps an answer that is all reasoning, in which no label may be sought.
            Case::Ignore if self.config.extract => {
                self.count(&gold.respelled(case::folded), predicted, run)
            }
            Case::Ignore => self.count(
                &gold.respelled(crate::case::folded),
                &predicted.respelled(crate::case::folded),
                run,
            ),
            Case::Check | Case::Keep => self.count(gold, predicted, run),
        }
    }

    fn count(
        &self,
        gold: &Labels,
        predicted: &Labels,
        run: &Run,
    ) -> Result<Measurements<LabelCounts>> {
        run.check(gold.rows(), predicted.rows(), "prediction")?;
        let multilabel = self.config.multilabel;
        if gold.rows() > 0
            && [gold, predicted].iter().any(|side| side.is_multilabel() != multilabel)
        {
            let problem = "either every row holds a set of labels on both sides, or none does";
            return Err(Error::input(problem));
        }
        if self.config.extract {
            return self.count_answers(gold, predicted, run);
        }
        if run.keep.stats
            && run.weights.is_none()
            && !multilabel
            && let Some(measurements) = coded_rows::measure(self, gold, predicted, run.keep)?
        {
            return Ok(measurements);
        }
        let mut kept = Measurements::new(run.keep);
        let mut keep = |row: LabelCounts| crate::keep_row(self, &mut kept, row);
        let keep = (run.keep != Keep::NOTHING).then_some(&mut keep as &mut dyn FnMut(_));
        let counts = match (gold, predicted) {
            _ if gold.rows() == 0 => LabelCounts::default(),
            (Labels::Sets(_), _) => sets::count(&self.config, gold, predicted, run, keep)?,
            _ => {
                let plain = keep.is_none() && run.weights.is_none();
                match plain.then(|| dense::count(gold, predicted, self.config.nfc, run.threads)) {
                    Some(Some(counts)) => counts,
                    _ => rows::count(gold, predicted, self.config.nfc, run, keep)?,
                }
            }
        };
        Ok(Measurements { tally: Tally::pooled(counts, gold.rows() as u64), ..kept })
    }

    /// Fixes labels and averaging to those of the `whole` input. To compare systems, give the sum of
    /// their counts. Labels whose meaning is unclear are refused here.
    ///
    /// # Errors
    /// If two labels may be spellings of one class, or the options do not suit the labels.
    pub fn settle(&mut self, whole: &LabelCounts) -> Result<()> {
        let config = &self.config;
        let listed = config.labels.as_deref().unwrap_or_default();
        if config.case == Case::Check
            && let Some(problem) = case::respelled(self.table(whole), listed, "label")
        {
            return Err(Error::input(message!(
                "{problem}; set {} if they are one class, or {} if they are two",
                set_to("case", "ignore"),
                set_to("case", "keep")
            )));
        }
        self.settled = Some(config.settle(self.table(whole))?);
        if config.kappa_weights != KappaWeights::Equal && !config.multilabel {
            kappa::grades(config, &self.view(whole)?)?;
        }
        Ok(())
    }

    /// The per-class figures and the confusion matrix.
    ///
    /// # Errors
    /// If the labels are not settled, and the options do not suit those that were counted.
    pub fn report(&self, counts: &LabelCounts) -> Result<ClassificationReport> {
        Ok(ClassificationReport::new(&self.view(counts)?, true))
    }

    fn table<'a>(&self, counts: &'a LabelCounts) -> &'a Table {
        counts.table_with(|| self.finder(counts))
    }

    fn view<'a>(&'a self, counts: &'a LabelCounts) -> Result<View<'a>> {
        self.view_of(self.table(counts))
    }

    fn view_of<'a>(&'a self, table: &'a Table) -> Result<View<'a>> {
        let settle = |table: &_| self.config.settle(table);
        View::new(table, self.settled.as_ref(), settle, self.config.zero_division)
    }

    fn value_in(&self, view: &View, score: usize) -> f64 {
        let table = view.table;
        match self.scores[score] {
            Formula::Accuracy => table.correct / table.total,
            Formula::BalancedAccuracy => agreement::balanced_accuracy(table),
            Formula::Ratio(ratio) => view.headline(ratio),
            Formula::Mcc => agreement::mcc(table).unwrap_or(0.0),
            Formula::Kappa => kappa::kappa(&self.config, view).unwrap_or(f64::NAN),
            Formula::HammingLoss => {
                let pooled = Outcomes::pooled(&view.classes);
                (pooled.fp + pooled.fn_) / (table.total * view.classes.len().max(1) as f64)
            }
        }
    }

    /// Points out labels that enter the mean over classes although no gold row has them.
    fn stray_labels(&self, view: &View) -> Option<Warning> {
        if view.settled.average != Average::Macro || self.config.labels.is_some() {
            return None;
        }
        let (_, strays) = view.table.sides();
        (!strays.is_empty()).then(|| {
            warning!(
                Input,
                "the mean over classes counts an F1 of 0 for {}, which no gold row has; if that is \
                 no class, set {} to the real ones",
                some_of(strays),
                option("labels")
            )
        })
    }
}

impl Metric for Classification {
    type Stats = LabelCounts;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config).without_unset(&["extract"])
    }

    fn value(&self, counts: &LabelCounts, score: usize) -> f64 {
        let Ok(view) = self.view(counts) else { return f64::NAN };
        self.value_in(&view, score)
    }

    fn flat_form(&self, whole: &LabelCounts) -> Option<Box<dyn FlatForm<LabelCounts>>> {
        let settled = self.settled.as_ref().and(self.view(whole).ok())?.settled.into_owned();
        let counts = FlatCounts::new(self.table(whole), &settled);
        Some(Box::new(FlatLabels {
            metric: Self { settled: Some(settled), ..self.clone() },
            counts,
        }))
    }

    /// A row with one label scores 1 if it is right and 0 if not. A set has its own precision,
    /// recall and so on, and for Hamming loss the number of labels on which it errs.
    fn segment_value(&self, counts: &LabelCounts, score: usize) -> f64 {
        if counts.has_unread_answers() {
            return f64::NAN;
        }
        let (row, right) = counts.row();
        match self.scores[score] {
            Formula::Ratio(ratio) => ratio.of(row, ZeroDivision::value(self.config.zero_division)),
            Formula::HammingLoss => row.fp + row.fn_,
            _ => right.into(),
        }
    }

    fn details(&self, counts: &LabelCounts, score: usize) -> Details {
        let Ok(view) = self.view(counts) else { return Details::new() };
        match self.scores[score] {
            Formula::Ratio(ratio) => view.details(ratio, true),
            Formula::Accuracy => {
                let table = view.table;
                let mut details =
                    details! { "correct": count(table.correct), "total": count(table.total) };
                if self.config.extract {
                    details.insert("no_label".into(), count(table.no_label));
                    details.insert("several_labels".into(), count(table.several_labels));
                }
                if let Some(matrix) = view.matrix().filter(|_| !self.config.multilabel) {
                    let row = |row: Vec<f64>| row.into_iter().map(count).collect::<Value>();
                    details.insert("labels".into(), view.settled.labels.iter().collect());
                    details
                        .insert("confusion_matrix".into(), matrix.into_iter().map(row).collect());
                }
                details
            }
            _ => Details::new(),
        }
    }

    fn summary(&self, counts: &LabelCounts, score: usize) -> String {
        let Ok(view) = self.view(counts) else { return String::new() };
        match self.scores[score] {
            Formula::Ratio(_) => view.summary("label"),
            Formula::Accuracy if self.config.multilabel => "whole sets".into(),
            _ => String::new(),
        }
    }

    fn notes(&self, _: &LabelCounts) -> Vec<Message> {
        let note = |threshold| message!("a score of at least {threshold} predicts its class.");
        Vec::from_iter(self.config.threshold.map(note))
    }

    fn warnings(&self, counts: &LabelCounts) -> Vec<Warning> {
        let view = match self.view(counts) {
            Ok(view) => view,
            Err(error) => return vec![warning!(Undefined, "the scores are undefined: {}", error)],
        };
        if view.table.total == 0.0 {
            return vec![warning!(
                Undefined,
                "the scores are undefined, as every row has weight 0"
            )];
        }
        let mut warnings = view.warnings("label");
        if self.config.multilabel {
            return warnings;
        }
        warnings.extend(answers::unclear_answers(view.table));
        warnings.extend(self.stray_labels(&view));
        if agreement::mcc(view.table).is_none() {
            warnings.push(warning!(
                Degenerate,
                "one side has a single label throughout, so mcc counts as 0"
            ));
        }
        match kappa::kappa(&self.config, &view) {
            Ok(kappa) if !kappa.is_nan() => {}
            Ok(_) => warnings
                .push(warning!(Undefined, "kappa is undefined, as only one label is in use")),
            Err(error) => warnings.push(warning!(Undefined, "kappa is undefined: {}", error)),
        }
        warnings
    }
}

struct FlatLabels {
    metric: Classification,
    counts: FlatCounts,
}

impl FlatForm<LabelCounts> for FlatLabels {
    fn width(&self) -> usize {
        self.counts.width()
    }

    fn spread(&mut self, unit: &Tally<LabelCounts>, put: &mut dyn FnMut(usize, f64)) {
        self.counts.spread(&unit.stats, put);
    }

    fn score(&self, rows: &[f64], scores: &mut Vec<f64>) {
        let mut table = self.counts.table();
        for row in rows.chunks_exact(self.width()) {
            self.counts.fill(&mut table, row);
            let view = self.metric.view_of(&table).ok().filter(|_| table.total > 0.0);
            let value =
                |score| view.as_ref().map_or(f64::NAN, |view| self.metric.value_in(view, score));
            scores.extend((0..self.metric.kinds.len()).map(value));
        }
    }
}
