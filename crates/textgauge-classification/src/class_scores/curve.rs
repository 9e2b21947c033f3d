//! What follows from ranking positive rows against negative ones.

use super::pairs::count_lower;
use super::ranked::{List, score};
use crate::Label;

/// The counts at every threshold, from which the ROC and the precision-recall curve follow.
///
/// The three lists run in step, from the highest score down. A row is predicted positive at a
/// threshold if its score is at least that.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// The positive class; `None` under a micro average, which pools all classes.
    pub label: Option<Label>,
    /// Each distinct score.
    pub thresholds: Vec<f64>,
    /// The weight of the positive rows at or above each threshold.
    pub true_positives: Vec<f64>,
    /// The weight of the negative rows at or above each threshold.
    pub false_positives: Vec<f64>,
}

impl Curve {
    /// The recall, or true positive rate, at each threshold. It is NaN if no row is positive.
    pub fn recall(&self) -> Vec<f64> {
        shares(&self.true_positives)
    }

    /// The false positive rate at each threshold. It is NaN if no row is negative.
    pub fn false_positive_rate(&self) -> Vec<f64> {
        shares(&self.false_positives)
    }

    /// The precision at each threshold.
    pub fn precision(&self) -> Vec<f64> {
        self.true_positives
            .iter()
            .zip(&self.false_positives)
            .map(|(tp, fp)| tp / (tp + fp))
            .collect()
    }
}

fn shares(running: &[f64]) -> Vec<f64> {
    running.iter().map(|count| count / running[running.len() - 1]).collect()
}

/// The scores of the positive and of the negative rows.
#[derive(Clone, Copy)]
pub(super) struct Contest<'a> {
    pub(super) positives: &'a List,
    pub(super) negatives: &'a List,
}

/// A threshold at which some positive rows come in. No other changes an area or improves F1.
struct Step {
    key: u64,
    /// The weight of the positive rows with this score, and of those at or above it.
    gain: f64,
    tp: f64,
    /// The weight of the negative rows above this score, and of those at or above it.
    fp_above: f64,
    fp: f64,
}

/// The threshold with the highest F1.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) f1: f64,
    pub(super) threshold: f64,
    pub(super) precision: f64,
    pub(super) recall: f64,
}

impl Contest<'_> {
    /// The area under the ROC curve up to `max_fpr`, rescaled as by McClish; NaN without both kinds.
    pub(super) fn roc_auc(self, max_fpr: f64) -> f64 {
        let totals = [self.positives.total(), self.negatives.total()];
        if max_fpr == 1.0 && self.positives.weights.is_empty() && self.negatives.weights.is_empty()
        {
            // The area is the share of pairs that the positive row wins, where a tie counts half.
            let (positives, negatives) = (&self.positives.keys, &self.negatives.keys);
            let [won, lost] =
                [count_lower(positives, negatives), count_lower(negatives, positives)];
            let pairs = totals[0] * totals[1];
            return 0.5 * (pairs + won as f64 - lost as f64) / pairs;
        }
        // Powers of two change no digit, and keep the products of tiny weights from vanishing.
        let [up, across] = totals.map(|total| 2f64.powi(-(total.log2().max(-1000.0) as i32)));
        let (positives, negatives) = (totals[0] * up, totals[1] * across);
        let limit = max_fpr * negatives;
        // Each step adds a strip that reaches from the curve to the limit. A tie slants its edge.
        let mut area = 0.0;
        self.walk(|Step { gain, fp_above, fp, .. }| {
            let (gain, fp_above, fp) = (gain * up, fp_above * across, fp * across);
            if fp <= limit {
                area += gain * (limit - 0.5 * (fp_above + fp));
            } else if fp_above < limit {
                area += gain * 0.5 * (limit - fp_above).powi(2) / (fp - fp_above);
            }
        });
        let (area, chance) = (area / (positives * negatives), 0.5 * max_fpr * max_fpr);
        let scaled =
            if max_fpr == 1.0 { area } else { 0.5 * (1.0 + (area - chance) / (max_fpr - chance)) };
        scaled.clamp(0.0, 1.0)
    }

    /// 0 if no row is positive.
    pub(super) fn average_precision(self) -> f64 {
        let (mut sum, mut positives) = (0.0, 0.0);
        self.walk(|Step { gain, tp, fp, .. }| {
            (sum, positives) = (sum + gain * (tp / (tp + fp)), tp)
        });
        if positives == 0.0 { 0.0 } else { sum / positives }
    }

    /// Of equally good thresholds, the highest. F1 is 0 if no row is positive.
    pub(super) fn best_f1(self) -> Best {
        let positives = self.positives.total();
        let mut best = Best { f1: 0.0, threshold: f64::NAN, precision: f64::NAN, recall: f64::NAN };
        self.walk(|Step { key, tp, fp, .. }| {
            let f1 = 2.0 * tp / (positives + tp + fp);
            if f1 > best.f1 {
                best = Best {
                    f1,
                    threshold: score(key),
                    precision: tp / (tp + fp),
                    recall: tp / positives,
                };
            }
        });
        best
    }

    pub(super) fn curve(self, label: Option<Label>) -> Curve {
        let mut curve =
            Curve { label, thresholds: vec![], true_positives: vec![], false_positives: vec![] };
        let (mut positives, mut negatives) =
            (Cursor::new(self.positives), Cursor::new(self.negatives));
        while let Some(key) = positives.peek().into_iter().chain(negatives.peek()).min() {
            positives.pass_equal(key);
            negatives.pass_equal(key);
            curve.thresholds.push(score(key));
            curve.true_positives.push(positives.passed);
            curve.false_positives.push(negatives.passed);
        }
        curve
    }

    #[inline]
    fn walk(self, mut visit: impl FnMut(Step)) {
        let (mut positives, mut negatives) =
            (Cursor::new(self.positives), Cursor::new(self.negatives));
        while let Some(key) = positives.peek() {
            let gain = positives.pass_equal(key);
            negatives.pass_before(key);
            let fp_above = negatives.passed;
            negatives.pass_equal(key);
            visit(Step { key, gain, tp: positives.passed, fp_above, fp: negatives.passed });
        }
    }
}

/// A position in a list, with the weight before it.
struct Cursor<'a> {
    list: &'a List,
    at: usize,
    passed: f64,
}

impl<'a> Cursor<'a> {
    fn new(list: &'a List) -> Self {
        Self { list, at: 0, passed: 0.0 }
    }

    #[inline]
    fn peek(&self) -> Option<u64> {
        self.list.keys.get(self.at).copied()
    }

    #[inline(always)]
    fn pass_equal(&mut self, key: u64) -> f64 {
        let start = self.at;
        while self.peek() == Some(key) {
            self.at += 1;
        }
        self.count_from(start)
    }

    /// Counts four keys at a time, as a branch on each would be a coin toss.
    #[inline(always)]
    fn pass_before(&mut self, key: u64) {
        let start = self.at;
        loop {
            let rest = &self.list.keys[self.at..];
            let before = match rest.first_chunk::<4>() {
                Some(next) => next.iter().map(|&other| usize::from(other < key)).sum(),
                None => rest.iter().filter(|&&other| other < key).count(),
            };
            self.at += before;
            if before < 4 {
                break;
            }
        }
        self.count_from(start);
    }

    #[inline]
    fn count_from(&mut self, start: usize) -> f64 {
        let weight = self.list.weight(start, self.at);
        self.passed += weight;
        weight
    }
}
