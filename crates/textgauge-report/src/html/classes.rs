//! A classifier's confusion matrix and curves.

use serde_json::{Value, json};

use super::{percent, short};
use crate::SystemScore;
use crate::classification::label_text;

const MOST_LABELS: usize = 40;
/// As many as there are colours to tell them by.
const MOST_CURVES: usize = 8;

/// The rates of one class at each threshold, from the highest down.
#[derive(Clone, Debug)]
pub struct PlottedCurve {
    /// What the legend calls it.
    pub name: String,
    /// The true positive rate.
    pub recall: Vec<f64>,
    /// The false positive rate.
    pub false_positive_rate: Vec<f64>,
    /// The precision.
    pub precision: Vec<f64>,
}

/// The matrix in a result's details, if it has one, for the labels with the most gold rows.
pub(super) fn heat_map(row: &SystemScore) -> Option<Value> {
    let matrix = row.score.details.get("confusion_matrix")?.as_array()?;
    let labels = row.score.details.get("labels")?.as_array()?;
    let count =
        |gold: usize, predicted: usize| matrix[gold][predicted].as_f64().unwrap_or_default();
    let totals: Vec<f64> =
        (0..matrix.len()).map(|gold| (0..matrix.len()).map(|at| count(gold, at)).sum()).collect();
    let mut chosen: Vec<usize> = (0..matrix.len()).collect();
    chosen.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
    chosen.truncate(MOST_LABELS);
    chosen.sort_unstable();

    let name = |&at: &usize| short(&label_text(&labels[at]));
    let line = |&gold: &usize| {
        let cell = |&predicted: &usize| {
            // The root keeps rare confusions visible beside a full diagonal.
            let shade = percent((count(gold, predicted) / totals[gold]).sqrt());
            json!({ "count": format!("{}", (count(gold, predicted) * 100.0).round() / 100.0), "shade": shade })
        };
        json!({ "label": name(&gold), "cells": chosen.iter().map(cell).collect::<Vec<_>>() })
    };
    Some(json!({
        "system": short(&row.system),
        "rows": chosen.iter().map(line).collect::<Vec<_>>(),
        "left_out": matrix.len() - chosen.len(),
    }))
}

pub(super) fn plots(curves: &[PlottedCurve]) -> Value {
    let shown = &curves[..curves.len().min(MOST_CURVES)];
    let line = |curve: &PlottedCurve| {
        let roc = curve.false_positive_rate.iter().zip(&curve.recall).map(|(&x, &y)| (x, y));
        // Precision holds from the recall before, as average precision takes it.
        let before = [0.0].into_iter().chain(curve.recall.iter().copied());
        let steps = before
            .zip(&curve.recall)
            .zip(&curve.precision)
            .flat_map(|((from, &to), &y)| [(from, y), (to, y)]);
        json!({ "name": short(&curve.name), "roc": points([(0.0, 0.0)].into_iter().chain(roc)), "precision_recall": points(steps) })
    };
    json!({ "lines": shown.iter().map(line).collect::<Vec<_>>(), "left_out": curves.len() - shown.len() })
}

/// SVG points in a square of 100. Of a run within half a unit across, only the ends stay.
fn points(shares: impl Iterator<Item = (f64, f64)>) -> String {
    let all: Vec<_> = shares.filter(|(x, y)| !(x + y).is_nan()).collect();
    let runs = all.chunk_by(|a, b| (a.0 * 200.0).floor() == (b.0 * 200.0).floor());
    let ends = runs.flat_map(|run| [run[0], run[run.len() - 1]]);
    ends.map(|(x, y)| format!("{},{}", percent(x), percent(1.0 - y))).collect::<Vec<_>>().join(" ")
}
