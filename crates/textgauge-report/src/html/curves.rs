//! ROC and precision-recall curves, with the threshold at each point.

use serde::Serialize;
use serde_json::{Value, json};

use super::figures::percent;

/// As many as there are colours to tell them by.
const MOST_CURVES: usize = 8;
/// A curve of up to so many points keeps all.
const FEW_POINTS: usize = 2_000;
/// A longer one keeps a point once a rate has moved this far.
const SMALLEST_MOVE: f64 = 0.002;

/// The rates of one class at each threshold, from the highest down.
#[derive(Clone, Debug)]
pub struct PlottedCurve {
    /// What the legend calls it.
    pub name: String,
    /// The lowest score that counts as positive.
    pub thresholds: Vec<f64>,
    /// The true positive rate.
    pub recall: Vec<f64>,
    /// The false positive rate.
    pub false_positive_rate: Vec<f64>,
    /// The precision.
    pub precision: Vec<f64>,
}

#[derive(Clone, Copy, Serialize)]
struct Point {
    threshold: f64,
    recall: f64,
    fpr: f64,
    precision: f64,
}

impl PlottedCurve {
    fn points(&self) -> Vec<Point> {
        let rounded = |rate: f64| (rate * 1e4).round() / 1e4;
        let count = self.thresholds.len();
        let mut points = Vec::<Point>::new();
        for (at, &threshold) in self.thresholds.iter().enumerate() {
            let rates = [&self.recall, &self.false_positive_rate, &self.precision];
            let [recall, fpr, precision] = rates.map(|rates| rounded(rates[at]));
            let has_moved =
                |last: &Point| (recall - last.recall).max(fpr - last.fpr) >= SMALLEST_MOVE;
            if count <= FEW_POINTS || at + 1 == count || points.last().is_none_or(has_moved) {
                points.push(Point { threshold, recall, fpr, precision });
            }
        }
        points
    }
}

pub(super) fn plots(curves: &[PlottedCurve]) -> Value {
    let shown = &curves[..curves.len().min(MOST_CURVES)];
    let line = |curve: &PlottedCurve| {
        let points = curve.points();
        let roc = [(0.0, 0.0)].into_iter().chain(points.iter().map(|it| (it.fpr, it.recall)));
        // Precision holds from the recall before, as average precision takes it.
        let before = [0.0].into_iter().chain(points.iter().map(|it| it.recall));
        let steps = before
            .zip(&points)
            .flat_map(|(from, it)| [(from, it.precision), (it.recall, it.precision)]);
        json!({
            "name": curve.name,
            "roc": polyline(roc),
            "precision_recall": polyline(steps),
            "points": json!(points).to_string(),
        })
    };
    json!({ "lines": Vec::from_iter(shown.iter().map(line)), "left_out": curves.len() - shown.len() })
}

/// SVG points in a square of 100.
fn polyline(shares: impl Iterator<Item = (f64, f64)>) -> String {
    let defined = shares.filter(|(x, y)| !(x + y).is_nan());
    Vec::from_iter(defined.map(|(x, y)| format!("{},{}", percent(x), percent(1.0 - y)))).join(" ")
}
