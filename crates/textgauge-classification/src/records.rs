//! The columns that each metric of this family takes.

use textgauge_core::columns::{ColumnKind, ColumnSpec, Columns, Side, Values};
use textgauge_core::message::{option, quoted};
use textgauge_core::{
    Error, Keep, MeasuredRows, Metric, RecordConfig, Result, Stats, Threads, message,
};

use crate::{
    ClassScores, ClassScoresConfig, Classification, ClassifyConfig, Entities, EntityConfig,
    EntityForm, Evaluated, Label, Run, labels_of_columns,
};

const GOLD_LABELS: ColumnSpec = ColumnSpec::required(
    "gold",
    Side::Gold,
    ColumnKind::Labels,
    "Each row's label: a whole number, a boolean or a string. Rows that are lists or sets, and a \
     matrix of 0 and 1, are multilabel.",
);

const WEIGHTS: ColumnSpec =
    ColumnSpec::optional("weights", Side::Gold, ColumnKind::Weights, "How much each row counts.");

fn weights<'a>(columns: &Columns<'a>) -> Result<Option<&'a [f64]>> {
    columns.get(WEIGHTS.name).map(|_| columns.weights(WEIGHTS.name)).transpose()
}

const fn classify_columns(predictions: ColumnKind) -> [ColumnSpec; 3] {
    let help =
        "The predicted labels; with `extract` a model's answers, and with `threshold` scores.";
    [GOLD_LABELS, ColumnSpec::required("pred", Side::System, predictions, help), WEIGHTS]
}

const fn entity_columns(kind: ColumnKind) -> [ColumnSpec; 2] {
    let gold = "For each sentence its tags, such as B-PER; or its entities, as spans or as strings by \
                type; or its words with spaces between. A flat list of tags is one sentence.";
    [
        ColumnSpec::required("gold", Side::Gold, kind, gold),
        ColumnSpec::required("pred", Side::System, kind, "The predictions, in the same form."),
    ]
}

/// The answers in the column `name`, where one that is not known is empty.
fn answers<'a>(columns: &Columns<'a>, name: &str) -> Result<Vec<&'a str>> {
    Ok(columns.texts(name)?.iter().map(|text| text.unwrap_or_default()).collect())
}

impl RecordConfig for ClassifyConfig {
    type Metric = Classification;

    const COLUMNS: &'static [ColumnSpec] = &classify_columns(ColumnKind::Labels);

    fn columns(&self) -> &'static [ColumnSpec] {
        match self.threshold {
            Some(_) => const { &classify_columns(ColumnKind::Scores) },
            None if self.extract => const { &classify_columns(ColumnKind::Answers) },
            None => Self::COLUMNS,
        }
    }

    fn check(&self) -> Result<()> {
        // Whether the rows hold sets may only show in the input.
        let with_sets = Self { multilabel: true, ..self.clone() };
        self.build().or_else(|error| with_sets.build().map_err(|_| error)).map(drop)
    }

    fn measure_columns(
        &self,
        columns: &Columns,
        keep: Keep,
        threads: Threads,
    ) -> Result<MeasuredRows<Classification>> {
        let gold = columns.labels("gold")?;
        let run = Run { weights: weights(columns)?, keep, threads, ..Default::default() };
        let multilabel = self.multilabel || gold.is_multilabel();
        let metric = Self { multilabel, ..self.clone() }.build()?;
        let measurements = match columns.get("pred") {
            Some(Values::Scores(scores, names)) => metric.measure_scores(gold, scores, names, &run),
            Some(Values::Texts(_)) => {
                metric.measure(gold, &answers(columns, "pred")?[..].into(), &run)
            }
            _ => metric.measure(gold, columns.labels("pred")?, &run),
        }?;
        Ok(MeasuredRows { metric, measurements })
    }

    fn conclude(systems: &mut [(&str, MeasuredRows<Classification>)]) -> Result<()> {
        let alone: Vec<_> = systems.iter().map(|(_, system)| system.metric.clone()).collect();
        settle_together(systems, Classification::settle)?;
        for (_, system) in systems.iter_mut() {
            system.metric.read_answers(&mut system.measurements);
        }
        for ((name, shared), mut alone) in systems.iter().zip(alone).filter(|_| systems.len() > 1) {
            let counts = &shared.measurements.tally.stats;
            alone.settle(counts)?;
            // The second score, precision, has the average and the labels among its details.
            let own = alone.details(counts, 1);
            let shared = shared.metric.details(counts, 1);
            if own.get("average") != shared.get("average") {
                let described = |details: &textgauge_core::Details| {
                    format!(
                        "the labels {} and the average {}",
                        details["labels"], details["average"]
                    )
                };
                return Err(Error::input(message!(
                    "alone, {name} has {}, but another system's predictions make those {}; mend \
                     them, or choose with {}",
                    described(&own),
                    described(&shared),
                    option("average")
                )));
            }
        }
        Ok(())
    }

    fn has_label_sets(&self) -> bool {
        self.multilabel
    }
}

impl RecordConfig for ClassScoresConfig {
    type Metric = ClassScores;

    const COLUMNS: &'static [ColumnSpec] = &[
        GOLD_LABELS,
        ColumnSpec::required(
            "scores",
            Side::System,
            ColumnKind::Scores,
            "For each row the score of the positive class, or one for each class. Columns follow \
             the sorted gold labels, unless `labels` or the names of a table's columns say otherwise.",
        ),
        WEIGHTS,
    ];

    fn measure_columns(
        &self,
        columns: &Columns,
        keep: Keep,
        threads: Threads,
    ) -> Result<MeasuredRows<ClassScores>> {
        let gold = columns.labels("gold")?;
        let (scores, names) = columns.scores("scores")?;
        let run = Run { weights: weights(columns)?, keep, threads, ..Default::default() };
        let measure = |config: &Self| {
            let Evaluated { metric, measurements } = config.measure(gold, scores, &run)?;
            Ok(MeasuredRows { metric, measurements })
        };
        if scores.columns() == 1 || self.labels.is_some() {
            return measure(self);
        }
        let labels = labels_of_columns(names, gold).filter(|all| all.len() == scores.columns());
        let note = match labels.as_ref().and_then(|labels| labels.first()) {
            Some(first) => message!(
                "the names of the score columns give their labels; {} is for {first}.",
                quoted(&names[0])
            ),
            None => message!(
                "the scores are taken in sorted label order; {} sets another.",
                option("labels")
            ),
        };
        let mut measured: MeasuredRows<_> = measure(&Self { labels, ..self.clone() })?;
        measured.metric.note_on_columns = Some(note);
        Ok(measured)
    }

    fn has_label_sets(&self) -> bool {
        self.multilabel
    }
}

impl RecordConfig for EntityConfig {
    type Metric = Entities;

    const COLUMNS: &'static [ColumnSpec] = &entity_columns(ColumnKind::TagsOrAnswers);

    fn columns(&self) -> &'static [ColumnSpec] {
        match self.form {
            EntityForm::Auto if !self.has_options_of_tags() => Self::COLUMNS,
            EntityForm::Auto | EntityForm::Tags => const { &entity_columns(ColumnKind::Tags) },
            EntityForm::Lists | EntityForm::Words => const { &entity_columns(ColumnKind::Answers) },
        }
    }

    fn check(&self) -> Result<()> {
        self.build().map(drop)
    }

    fn measure_columns(
        &self,
        columns: &Columns,
        keep: Keep,
        _: Threads,
    ) -> Result<MeasuredRows<Entities>> {
        if let Ok(gold) = answers(columns, "gold") {
            let metric = self.for_texts(&gold).build()?;
            let measurements = metric.measure_texts(&gold, &answers(columns, "pred")?, keep)?;
            return Ok(MeasuredRows { metric, measurements });
        }
        let metric = self.build()?;
        let measurements = metric.measure(columns.tags("gold")?, columns.tags("pred")?, keep)?;
        Ok(MeasuredRows { metric, measurements })
    }

    fn conclude(systems: &mut [(&str, MeasuredRows<Entities>)]) -> Result<()> {
        settle_together(systems, Entities::settle)
    }

    fn check_tag(&self, tag: &Label) -> Result<()> {
        Self::check_tag(self, tag)
    }
}

/// Gives all `systems` the labels and the average that `settle` finds for the sum of their counts.
fn settle_together<M: Metric + Clone>(
    systems: &mut [(&str, MeasuredRows<M>)],
    settle: fn(&mut M, &M::Stats) -> Result<()>,
) -> Result<()> {
    if let [(_, only)] = systems {
        return settle(&mut only.metric, &only.measurements.tally.stats);
    }
    let mut whole = M::Stats::default();
    systems.iter().for_each(|(_, system)| whole.add(&system.measurements.tally.stats, 1));
    systems.iter_mut().try_for_each(|(_, system)| settle(&mut system.metric, &whole))
}
