//! The labels, scores and weights in one file.

use std::borrow::Cow;
use std::path::Path;

use clap::Args;
use textgauge::classification::{LabelLists, Labels};
use textgauge::io::{Cell, Column, Format, ReadOptions, Records, Wanted, quoted};
use textgauge::{Error, Result};

use super::cells::{LabelReader, Spelling, number, push_scores};
use crate::progress::Progress;

#[rustfmt::skip]
pub(super) const GOLD: &[&str] = &[
    "gold", "gold_label", "gold_labels", "gold_tags", "y_true", "true", "true_label", "true_labels",
    "true_class", "truth", "ground_truth", "gt", "actual", "expected", "reference", "references",
    "真实标签", "真实类别", "真实值", "标准答案", "正确答案", "真實標籤",
];

#[rustfmt::skip]
pub(super) const PREDICTED: &[&str] = &[
    "pred", "preds", "prediction", "predictions", "predict", "predicted", "y_pred", "y_hat",
    "pred_label", "pred_labels", "pred_tags", "predicted_label", "predicted_labels", "predicted_class",
    "predicted_tags", "预测", "预测标签", "预测类别", "预测值", "预测结果", "預測", "預測標籤",
];

/// The gold side in a table of both, and either in a file of one.
#[rustfmt::skip]
pub(super) const EITHER: &[&str] = &[
    "label", "labels", "target", "targets", "class", "category", "y", "tags", "ner_tags", "标签", "类别",
    "標籤",
];

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Input")]
pub(super) struct FieldArgs {
    /// The field that holds the predicted label
    #[arg(long, value_name = "FIELD")]
    pred_field: Option<String>,
    /// The field that holds the gold label
    #[arg(long, value_name = "FIELD")]
    gold_field: Option<String>,
    /// A field that holds a score or a list of them; give one, or one for each class, or a start as in 'p*'
    #[arg(long = "score-field", value_name = "FIELD", value_delimiter = ',')]
    pub(super) score_fields: Vec<String>,
    /// The field that holds each row's weight, beside its gold label
    #[arg(long, value_name = "FIELD")]
    weight_field: Option<String>,
    /// The field by which the rows of two files pair up [default: id, if both have it]
    #[arg(long, value_name = "FIELD")]
    id_field: Option<String>,
    /// Pair two files by position even if they have ids
    #[arg(long, conflicts_with = "id_field")]
    by_position: bool,
    /// What separates the labels of a set [default: a comma, semicolon or bar; for numbers, a space]
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label_separator: Option<String>,
    /// Take labels as text, so that 1.5 is one, and 1 differs from 01
    #[arg(long)]
    text_labels: bool,
}

/// Which side a file holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Gold,
    Predictions,
    Both,
}

/// What was read from one file, row by row.
#[derive(Default)]
pub(super) struct Table {
    pub(super) name: String,
    pub(super) gold: Option<Labels<'static>>,
    pub(super) predicted: Option<Labels<'static>>,
    /// The same number of scores for each row.
    pub(super) scores: Vec<f64>,
    pub(super) score_names: Vec<String>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) ids: Option<Vec<String>>,
    pub(super) lines: Vec<u64>,
    /// Which fields were taken, for the footnotes.
    pub(super) notes: Vec<String>,
}

impl FieldArgs {
    pub(super) fn read(
        &self,
        path: &Path,
        options: &ReadOptions,
        holds: Holds,
        multilabel: bool,
    ) -> Result<Table> {
        let mut records = Records::open(path, options, &self.wanted(holds))?;
        let columns = self.choose(&mut records, holds, options)?;
        let spelling = Spelling {
            multilabel,
            separator: self.label_separator.as_deref(),
            verbatim: self.text_labels,
        };
        let reader = |column: &Option<Column>, is_gold| {
            Some((column.clone()?, LabelReader::new(spelling, is_gold)))
        };
        let mut sides = [reader(&columns.gold, true), reader(&columns.predicted, false)];
        let mut table = Table {
            name: records.name().into(),
            score_names: columns.scores.iter().map(|column| column.name().into()).collect(),
            weights: columns.weight.as_ref().map(|_| Vec::new()),
            ids: columns.id.as_ref().map(|_| Vec::new()),
            ..Table::default()
        };
        let is_lines = records.format() == Format::Lines;
        let mut progress = Progress::new(records.size_hint_bytes());
        // Blank lines are no rows at the end of a file, and missing labels anywhere else.
        let mut blank_line = None;
        while let Some(row) = records.next_row()? {
            let blame = |column: &Column, line, error| match is_lines {
                true => Error::file(&table.name, line, error),
                false => Error::file(
                    &table.name,
                    line,
                    format!("field {}: {error}", quoted(column.name())),
                ),
            };
            let line = blank_line.unwrap_or(row.line);
            let cell = |column| if blank_line.is_some() { &Cell::Null } else { row.get(column) };
            if is_lines
                && !multilabel
                && columns.first().is_some_and(|column| is_blank(row.get(column)))
            {
                blank_line = Some(line);
                continue;
            }
            for (column, labels) in sides.iter_mut().flatten() {
                labels.push(cell(column)).map_err(|error| blame(column, line, error))?;
            }
            let before = table.scores.len();
            for column in &columns.scores {
                push_scores(cell(column), &mut table.scores)
                    .map_err(|error| blame(column, line, error))?;
            }
            let (found, rows) = (table.scores.len() - before, table.lines.len());
            if found * rows != before || (found == 0 && !columns.scores.is_empty()) {
                let problem = format!(
                    "this row has {found} scores; every row needs the same number, and at least one"
                );
                return Err(Error::file(&table.name, line, problem));
            }
            if let (Some(column), Some(weights)) = (&columns.weight, &mut table.weights) {
                weights.push(
                    number(cell(column), "weight").map_err(|error| blame(column, line, error))?,
                );
            }
            if let (Some(column), Some(ids)) = (&columns.id, &mut table.ids) {
                ids.push(id(cell(column)));
            }
            table.lines.push(line);
            if rows % 4096 == 0 {
                progress.advance_to(records.bytes_read());
            }
        }
        if table.lines.is_empty() {
            return Err(records.error(None, "the file has no rows to score"));
        }

        let finish = |side: Option<(Column, LabelReader)>, what: &str| {
            let Some((column, mut reader)) = side else { return Ok(None) };
            if is_lines && let Some(header) = reader.drop_header(&[GOLD, PREDICTED, EITHER]) {
                table.lines.remove(0);
                table.notes.push(format!(
                    "{}: took the first line, {}, as a header.",
                    table.name,
                    quoted(&header)
                ));
            } else if records.fields().len() > 1 {
                table.notes.push(format!("{}: {what} from {}.", table.name, quoted(column.name())));
            }
            if let Some((row, error)) = reader.fault() {
                return Err(records.error(table.lines[row], error));
            }
            Ok(Some(labels(reader.lists, multilabel)))
        };
        let ([gold, predicted], mut finish) = (sides, finish);
        (table.gold, table.predicted) =
            (finish(gold, "gold labels")?, finish(predicted, "predictions")?);
        Ok(table)
    }

    fn wanted(&self, holds: Holds) -> Vec<Wanted<'_>> {
        let mut wanted = Vec::new();
        if holds != Holds::Predictions {
            wanted.extend([self.gold()].into_iter().chain(self.weight()));
        }
        if holds != Holds::Gold {
            wanted.push(self.prediction(holds));
            wanted.extend(self.score_fields.iter().map(|name| score(name)));
        }
        wanted.push(self.id());
        wanted
    }

    fn choose(
        &self,
        records: &mut Records,
        holds: Holds,
        options: &ReadOptions,
    ) -> Result<Columns> {
        let mut columns = Columns::default();
        let only = records.bare_column().or_else(|| {
            let is_only = options.no_header && records.fields().len() == 1;
            is_only.then(|| records.column("1")).flatten()
        });
        if let Some(only) = only {
            match holds {
                Holds::Both => {
                    let problem = "it has one value a row; name the file of gold labels with -r, or a table's format with --format";
                    return Err(records.error(None, problem));
                }
                Holds::Gold => columns.gold = Some(only),
                Holds::Predictions if self.score_fields.is_empty() => {
                    columns.predicted = Some(only)
                }
                Holds::Predictions if self.score_fields == [only.name()] => {
                    columns.scores.push(only)
                }
                Holds::Predictions => {
                    let problem = format!(
                        "it has one value a row; if those are scores, give --score-field {}",
                        only.name()
                    );
                    return Err(records.error(None, problem));
                }
            }
        } else {
            if holds != Holds::Predictions {
                columns.gold = Some(records.require(&self.gold())?);
            }
            if holds != Holds::Gold {
                columns.predicted = match self.score_fields.is_empty() {
                    true => Some(records.require(&self.prediction(holds))?),
                    // Beside scores, a vague name is as likely a copy of the gold labels.
                    false => records.find(&self.prediction(Holds::Both))?,
                };
                self.choose_scores(records, &mut columns)?;
            }
        }
        if let Some(weight) = self.weight().filter(|_| holds != Holds::Predictions) {
            columns.weight = records.find(&weight)?;
        }
        if !self.by_position {
            columns.id =
                records.key_column().map_or_else(|| records.find(&self.id()), |id| Ok(Some(id)))?;
        }
        if let Some(both) = columns.gold.as_ref().filter(|_| columns.gold == columns.predicted) {
            let problem = "would be both the gold label and the prediction; name each with --gold-field and --pred-field";
            return Err(records.error(None, format!("the field {} {problem}", quoted(both.name()))));
        }
        columns
            .predicted
            .take_if(|column| self.pred_field.is_none() && columns.scores.contains(column));
        Ok(columns)
    }

    fn choose_scores(&self, records: &mut Records, columns: &mut Columns) -> Result<()> {
        for name in &self.score_fields {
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

    fn gold(&self) -> Wanted<'_> {
        Wanted {
            what: "gold label",
            flag: "--gold-field",
            given: self.gold_field.as_deref(),
            usual: &[GOLD, EITHER],
        }
    }

    fn prediction(&self, holds: Holds) -> Wanted<'_> {
        let usual: &[_] = if holds == Holds::Both { &[PREDICTED] } else { &[PREDICTED, EITHER] };
        Wanted {
            what: "predicted label",
            flag: "--pred-field",
            given: self.pred_field.as_deref(),
            usual,
        }
    }

    fn weight(&self) -> Option<Wanted<'_>> {
        Some(Wanted {
            what: "weight",
            flag: "--weight-field",
            given: Some(self.weight_field.as_ref()?),
            usual: &[],
        })
    }

    fn id(&self) -> Wanted<'_> {
        let usual: &[&[_]] = &[
            &["id"],
            &["uid", "uuid", "guid", "sample_id", "example_id"],
            &["idx", "index", "编号", "序号"],
        ];
        Wanted { what: "id", flag: "--id-field", given: self.id_field.as_deref(), usual }
    }
}

fn score(name: &str) -> Wanted<'_> {
    Wanted { what: "score", flag: "--score-field", given: Some(name), usual: &[] }
}

#[derive(Default)]
struct Columns {
    gold: Option<Column>,
    predicted: Option<Column>,
    scores: Vec<Column>,
    weight: Option<Column>,
    id: Option<Column>,
}

impl Columns {
    fn first(&self) -> Option<&Column> {
        self.gold.as_ref().or(self.predicted.as_ref()).or(self.scores.first())
    }
}

fn is_blank(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if text.trim_start().is_empty())
}

/// A spreadsheet turns the id 3 into 3.0.
fn id(cell: &Cell) -> String {
    match cell {
        Cell::Float(number) => number.to_string(),
        _ => cell.text().unwrap_or_default().trim().into(),
    }
}

fn labels(lists: LabelLists, multilabel: bool) -> Labels<'static> {
    match multilabel {
        true => Labels::Sets(Cow::Owned(lists.into_sets())),
        false => Labels::Column(Cow::Owned(lists.items)),
    }
}
