//! A classifier's or a tagger's table of classes, and its confusion matrix.

use serde_json::{Value, json};
use textgauge_core::Scores;
use textgauge_core::message::shortened;

use super::figures::percent;
use crate::classification::{ClassTable, class_table, label_text, list};
use crate::table::SystemResults;

const MOST_LABELS: usize = 40;
const LONGEST_LABEL: usize = 30;

/// The table and the matrix of each system that has classes.
pub(super) fn of_systems(systems: &[SystemResults]) -> Vec<Value> {
    let of_system = |(system, results): (usize, &SystemResults)| {
        let scores: Scores = results.scores.iter().copied().cloned().collect();
        let table = class_table(&scores, "class")?;
        Some(json!({
            "name": results.name,
            "titles": table.rows[0],
            "rows": table_rows(&table, system, &results.name),
            "notice": table.notice,
            "matrix": Matrix::of(&scores).map(|matrix| matrix.values(system, &results.name)),
        }))
    };
    systems.iter().enumerate().filter_map(of_system).collect()
}

/// Its labels and counts lead to their rows.
fn table_rows(table: &ClassTable, system: usize, name: &str) -> Vec<Value> {
    let row = |(at, cells): (usize, &Vec<String>)| {
        let cell = |(column, (text, title)): (usize, (&String, &String))| {
            let (outcomes, words): (&[_], _) = match &**title {
                _ if column == 0 => (&["right", "missed", "spurious"], "gold or predicted"),
                "support" => (&["right", "missed"], "gold"),
                "TP" => (&["right"], "rightly predicted"),
                "FP" => (&["spurious"], "wrongly predicted"),
                "FN" => (&["missed"], "missed"),
                _ => return json!({ "text": text }),
            };
            let class = table.labels.get(at).filter(|_| column == 0 || text != "0");
            let filter = class.map(|class| {
                let label = format!("{name}: {class}, {words}");
                json!({ "system": system, "label": label, "class": class, "outcomes": outcomes })
                    .to_string()
            });
            json!({ "text": text, "filter": filter })
        };
        let cells = cells.iter().zip(&table.rows[0]).enumerate().map(cell);
        json!({ "cells": Vec::from_iter(cells), "starts_block": at == table.labels.len() })
    };
    table.rows[1..].iter().enumerate().map(row).collect()
}

/// A confusion matrix in which each row and column adds up to the count of its label.
struct Matrix {
    /// The most frequent. All the others share a last row and a last column.
    labels: Vec<String>,
    counts: Vec<Vec<f64>>,
}

impl Matrix {
    fn of(scores: &Scores) -> Option<Self> {
        let accuracy = &scores.get("accuracy")?.details;
        let cells = list(accuracy, "confusion_matrix")?;
        let labels = list(accuracy, "labels")?;
        let number = |value: &Value| value.as_f64().unwrap_or_default();
        // The cells lack the rows with a label that is not scored, but these counts have them.
        let of_class =
            |key| Some(Vec::from_iter(list(&scores.get("f1")?.details, key)?.iter().map(number)));
        let gold = of_class("support")?;
        let wrongly_predicted = of_class("false_positives")?;

        let mut chosen: Vec<_> = (0..labels.len()).collect();
        let rows_with = |label: usize| gold[label] + wrongly_predicted[label];
        chosen.sort_by(|&a, &b| rows_with(b).total_cmp(&rows_with(a)));
        chosen.truncate(MOST_LABELS);
        chosen.sort_unstable();

        let cell = |row: usize, column: usize| number(&cells[row][column]);
        let row = |&row: &usize| {
            let mut counts: Vec<_> = chosen.iter().map(|&column| cell(row, column)).collect();
            counts.push(rest(gold[row], counts.iter().copied()));
            counts
        };
        let mut counts: Vec<_> = chosen.iter().map(row).collect();
        let from_others = |&column: &usize| {
            let wrong_rows = chosen.iter().filter(|&&row| row != column);
            rest(wrongly_predicted[column], wrong_rows.map(|&row| cell(row, column)))
        };
        let mut last_row: Vec<_> = chosen.iter().map(from_others).collect();
        let placed = counts.iter().flatten().chain(&last_row).copied();
        last_row.push(rest(number(accuracy.get("total")?), placed));
        counts.push(last_row);
        Some(Self { labels: chosen.iter().map(|&at| label_text(&labels[at])).collect(), counts })
    }

    fn values(&self, system: usize, name: &str) -> Value {
        let other = self.labels.len();
        let has_others = self.counts.iter().any(|row| row[other] > 0.0)
            || self.counts[other].iter().any(|&count| count > 0.0);
        let size = other + usize::from(has_others);
        let heading = |at: usize| {
            self.labels.get(at).map_or("other".into(), |it| shortened(it, LONGEST_LABEL))
        };
        let row = |gold: usize| {
            let total: f64 = self.counts[gold].iter().sum();
            let cell = |predicted: usize| {
                let count = self.counts[gold][predicted];
                let label =
                    format!("{name}: gold {}, predicted {}", heading(gold), heading(predicted));
                let filter = json!({
                    "system": system,
                    "label": label,
                    "cell": [self.labels.get(gold), self.labels.get(predicted)],
                });
                (count > 0.0).then(|| {
                    json!({
                        "text": ((count * 100.0).round() / 100.0).to_string(),
                        // The root keeps rare confusions visible beside a full diagonal.
                        "shade": percent((count / total).sqrt()),
                        "is_wrong": gold != predicted,
                        "title": label,
                        "filter": filter.to_string(),
                    })
                })
            };
            json!({ "label": heading(gold), "is_other": gold == other, "cells": Vec::from_iter((0..size).map(cell)) })
        };
        json!({
            "rows": Vec::from_iter((0..size).map(row)),
            "labels": json!(self.labels).to_string(),
            "has_others": has_others,
            "turns_headings": (0..size).any(|at| heading(at).chars().count() > 5),
        })
    }
}

/// What `parts` leave of a `total`. With weights, rounding leaves a trace that is no row.
fn rest(total: f64, parts: impl Iterator<Item = f64>) -> f64 {
    let rest = total - parts.sum::<f64>();
    if rest > total * 1e-9 { rest } else { 0.0 }
}
