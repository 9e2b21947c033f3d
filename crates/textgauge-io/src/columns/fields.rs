//! Which fields of a file hold the labels, scores, weights and ids.

use crate::{Column, Records, SIDE_HEADINGS, Wanted, is_heading, quoted};
use textgauge_core::message::{choice, option};
use textgauge_core::{Error, Result, message};

use super::Fields;
use super::cells::Spelling;
use super::choices::ChoiceLog;

#[rustfmt::skip]
pub(super) const GOLD: &[&str] = &[
    "gold", "gold_label", "gold_labels", "gold_tags", "y_true", "true", "true_label", "true_labels",
    "true_class", "truth", "ground_truth", "gt", "actual", "expected", "reference", "references",
    "gold_entities", "gold_spans", "true_entities",
    "真实标签", "真实类别", "真实值", "标准答案", "正确答案", "真實標籤",
];

#[rustfmt::skip]
pub(super) const PREDICTED: &[&str] = &[
    "pred", "preds", "prediction", "predictions", "predict", "predicted", "y_pred", "y_hat",
    "pred_label", "pred_labels", "pred_tags", "predicted_label", "predicted_labels", "predicted_class",
    "predicted_tags", "pred_entities", "predicted_entities", "pred_spans", "predicted_spans",
    "预测", "预测标签", "预测类别", "预测值", "预测结果", "預測", "預測標籤",
];

/// A model's whole answer, which is the prediction unless a surer name is there.
const ANSWER: &[&str] = &["output", "model_output", "response", "model_response", "模型输出"];

/// The gold side in a table of both, and either in a file of one.
#[rustfmt::skip]
pub(super) const EITHER: &[&str] = &[
    "label", "labels", "target", "targets", "class", "category", "y", "tags", "ner_tags", "标签", "类别",
    "標籤",
];

/// The same for entities, which often stand beside a label of the whole text.
const ENTITIES: &[&str] = &["entities", "ents", "spans", "实体"];

/// A score to which a threshold is applied, unless the user names another.
const SCORE: &[&str] = &[
    "score",
    "scores",
    "y_score",
    "prob",
    "probs",
    "proba",
    "y_prob",
    "probability",
    "probabilities",
    "概率",
];

/// Which side a file holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Gold,
    Predictions,
    Both,
}

/// What the metrics take of a system.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    /// Its labels, and any scores that are named.
    Labels,
    /// Its answers, and any scores that are named.
    Answers,
    /// Its scores, which then need not be named.
    OnlyScores,
}

/// Whether `text` is a usual name of a column of labels.
pub(super) fn is_column_name(text: &str) -> bool {
    // With a number it is a class, as `LABEL_0` is.
    !text.contains(|c: char| c.is_ascii_digit())
        && (is_heading(text, &[GOLD, PREDICTED, EITHER, &["tag"]])
            || is_heading(text, SIDE_HEADINGS))
}

impl Fields {
    pub(super) fn spelling(&self, multilabel: bool) -> Spelling<'_> {
        Spelling {
            multilabel,
            separator: self.label_separator.as_deref(),
            verbatim: self.text_labels,
            are_answers: false,
        }
    }

    pub(super) fn wanted(&self, holds: Holds) -> Vec<Wanted<'_>> {
        let mut wanted = Vec::new();
        if holds != Holds::Predictions {
            wanted.extend([self.wanted_gold()].into_iter().chain(self.wanted_weight()));
        }
        if holds != Holds::Gold {
            wanted.push(self.prediction(holds));
            wanted.extend(self.scores.iter().map(|name| score(name)));
        }
        wanted.push(self.wanted_id());
        wanted
    }

    pub(super) fn choose(
        &self,
        records: &mut Records,
        holds: Holds,
        takes: Takes,
    ) -> Result<Chosen> {
        let only_scores = takes == Takes::OnlyScores;
        let mut columns = Chosen::default();
        if let Some(only) = records.bare_column() {
            match holds {
                Holds::Both => {
                    let problem = message!(
                        "it has one value a row; name the file of gold labels with {}, or a \
                         table's format with {}",
                        option("references"),
                        option("format")
                    );
                    return Err(records.error(None, problem));
                }
                Holds::Gold => columns.gold = Some(only),
                Holds::Predictions if self.scores.is_empty() && only_scores => {
                    columns.scores.push(only)
                }
                Holds::Predictions if self.scores.is_empty() => columns.predicted = Some(only),
                Holds::Predictions if self.scores == [only.name()] => columns.scores.push(only),
                Holds::Predictions => {
                    let problem = message!(
                        "it has one value a row; if those are scores, give {}",
                        choice("score_field", only.name())
                    );
                    return Err(records.error(None, problem));
                }
            }
        } else {
            columns.choices = ChoiceLog::of(records);
            if holds != Holds::Predictions {
                columns.gold = Some(records.require(&self.wanted_gold())?);
            }
            if holds != Holds::Gold && only_scores {
                self.choose_only_scores(records, &mut columns)?;
            } else if holds != Holds::Gold {
                columns.predicted = match self.scores.is_empty() || takes == Takes::Answers {
                    _ if self.pred.is_none() && columns.choices.is_some() => {
                        columns.choices.as_ref().map(|log| log.likelihoods().clone())
                    }
                    true => Some(records.require(&self.prediction(holds))?),
                    // Scores can do without predictions, so only a sure name counts.
                    false => {
                        records.find(&Wanted { usual: &[PREDICTED], ..self.prediction(holds) })?
                    }
                };
                self.choose_scores(records, &mut columns)?;
            }
        }
        if let Some(weight) = self.wanted_weight().filter(|_| holds != Holds::Predictions) {
            columns.weight = records.find(&weight)?;
        }
        if let Some(both) = columns.gold.as_ref().filter(|_| columns.gold == columns.predicted) {
            let problem = message!(
                "would be both the gold label and the prediction; name each with {} and {}",
                option("gold_field"),
                option("pred_field")
            );
            return Err(
                records.error(None, message!("the field {} {}", quoted(both.name()), problem))
            );
        }
        columns.predicted.take_if(|column| self.pred.is_none() && columns.scores.contains(column));
        Ok(columns)
    }

    pub(super) fn find_id(&self, records: &mut Records) -> Result<Option<Column>> {
        match records.key_column() {
            _ if self.by_position => Ok(None),
            // lm-evaluation-harness logs a document once for each filter, which must not be pooled.
            None if self.id.is_none()
                && records.fields().iter().any(|it| it == "filtered_resps") =>
            {
                Ok(records.column("doc_id"))
            }
            None => records.find(&self.wanted_id()),
            key => Ok(key),
        }
    }

    fn choose_only_scores(&self, records: &mut Records, columns: &mut Chosen) -> Result<()> {
        if self.scores.is_empty() {
            let given = self.pred.as_deref();
            let option = if given.is_some() { "pred_field" } else { "score_field" };
            let wanted = Wanted { what: "score", option, given, usual: &[SCORE, PREDICTED] };
            columns.scores.push(records.require(&wanted)?);
            return Ok(());
        }
        if self.pred.is_some() {
            return Err(Error::option("pred_field", "would do nothing, as the scores decide"));
        }
        // The predicted labels are not read, but a start such as `p*` must pass over them.
        columns.predicted = PREDICTED.iter().find_map(|name| records.column(name));
        self.choose_scores(records, columns)?;
        columns.predicted = None;
        Ok(())
    }

    fn choose_scores(&self, records: &mut Records, columns: &mut Chosen) -> Result<()> {
        for name in &self.scores {
            let Some(start) = name.strip_suffix('*') else {
                columns.scores.push(records.require(&score(name))?);
                continue;
            };
            let is_label = |field: &str| {
                [&columns.gold, &columns.predicted].into_iter().flatten().any(|c| c.name() == field)
            };
            let fields = records
                .fields()
                .iter()
                .filter(|field| field.trim().starts_with(start) && !is_label(field));
            let fields: Vec<_> = fields.cloned().collect();
            if fields.is_empty() {
                return Err(records.not_found(&score(name)));
            }
            columns.scores.extend(fields.iter().filter_map(|field| records.column(field)));
        }
        Ok(())
    }

    pub(super) fn wanted_gold(&self) -> Wanted<'_> {
        Wanted {
            what: "gold label",
            option: "gold_field",
            given: self.gold.as_deref(),
            usual: &[GOLD, EITHER, ENTITIES],
        }
    }

    fn prediction(&self, holds: Holds) -> Wanted<'_> {
        let usual: &[_] = if holds == Holds::Both {
            &[PREDICTED, ANSWER]
        } else {
            &[PREDICTED, ANSWER, EITHER, ENTITIES]
        };
        Wanted { what: "predicted label", option: "pred_field", given: self.pred.as_deref(), usual }
    }

    fn wanted_weight(&self) -> Option<Wanted<'_>> {
        Some(Wanted {
            what: "weight",
            option: "weight_field",
            given: Some(self.weight.as_ref()?),
            usual: &[],
        })
    }

    fn wanted_id(&self) -> Wanted<'_> {
        let usual: &[&[_]] = &[
            &["id"],
            &["uid", "uuid", "guid", "sample_id", "example_id"],
            &["idx", "index", "编号", "序号"],
        ];
        Wanted { what: "id", option: "id_field", given: self.id.as_deref(), usual }
    }
}

fn score(name: &str) -> Wanted<'_> {
    Wanted { what: "score", option: "score_field", given: Some(name), usual: &[] }
}

/// The fields that were found.
#[derive(Default)]
pub(super) struct Chosen {
    pub(super) gold: Option<Column>,
    pub(super) predicted: Option<Column>,
    pub(super) scores: Vec<Column>,
    pub(super) weight: Option<Column>,
    /// Set if the labels follow from the likelihoods of choices.
    pub(super) choices: Option<ChoiceLog>,
}
