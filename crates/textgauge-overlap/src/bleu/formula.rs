//! From BLEU's counts to its score.

use super::{BleuConfig, BleuSmoothing, BleuStats};

const EPSILON_ABOVE: f64 = 1e-15;
const EPSILON_BELOW: f64 = 1e-9;

/// The smoothed precision of each order, up to the first of which no hypothesis has an n-gram.
pub(super) fn precisions(config: &BleuConfig, stats: &BleuStats) -> impl Iterator<Item = f64> {
    let constant = config.smooth_value.unwrap_or_default();
    let mut share_of_a_match = 1.0;
    (0..config.max_order).map_while(move |order| {
        let (matches, total) = (stats.matches.at(order) as f64, stats.totals.at(order) as f64);
        let (matches, total) = match config.smooth {
            BleuSmoothing::Epsilon => (matches + EPSILON_ABOVE, total + EPSILON_BELOW),
            BleuSmoothing::AddK if order > 0 => (matches + constant, total + constant),
            BleuSmoothing::AddOne => (matches + 1.0, total + 1.0),
            BleuSmoothing::Floor if matches == 0.0 => (constant, total),
            BleuSmoothing::Exp if matches == 0.0 => {
                share_of_a_match /= 2.0;
                (share_of_a_match, total)
            }
            BleuSmoothing::Tiny if matches == 0.0 => {
                return (total > 0.0).then_some(f64::MIN_POSITIVE);
            }
            // One token has a logarithm of 0, and NLTK then passes over the order.
            BleuSmoothing::ExpLength if matches == 0.0 && stats.hypothesis_length == 1 => {
                (total, total)
            }
            BleuSmoothing::ExpLength if matches == 0.0 => {
                share_of_a_match /= 2.0;
                (share_of_a_match * (stats.hypothesis_length as f64).ln() / 5.0, total)
            }
            _ => (matches, total),
        };
        (total > 0.0).then(|| matches / total)
    })
}

pub(super) fn brevity_penalty(config: &BleuConfig, stats: &BleuStats) -> f64 {
    let (mut hypothesis, mut reference) =
        (stats.hypothesis_length as f64, stats.reference_length as f64);
    if config.smooth == BleuSmoothing::Epsilon {
        hypothesis += EPSILON_ABOVE;
        reference += EPSILON_BELOW;
    }
    if config.brevity_penalty && hypothesis < reference {
        (1.0 - reference / hypothesis).exp()
    } else {
        1.0
    }
}

/// BLEU over the first `orders` orders. If `effective`, those without n-grams are left out.
pub(super) fn bleu(config: &BleuConfig, stats: &BleuStats, orders: usize, effective: bool) -> f64 {
    let adds_to_every_order =
        matches!(config.smooth, BleuSmoothing::Epsilon | BleuSmoothing::AddOne);
    if stats.matches.at(0) == 0 && !adds_to_every_order {
        return 0.0;
    }
    let weight = |order: usize| config.weights.as_ref().map_or(1.0, |weights| weights[order]);
    let (mut log_sum, mut weight_used) = (0.0, 0.0);
    for (order, precision) in precisions(config, stats).take(orders).enumerate() {
        if weight(order) > 0.0 {
            log_sum += weight(order) * precision.ln();
            weight_used += weight(order);
        }
    }
    let weight_of_all: f64 = (0..orders).map(weight).sum();
    if weight_used == 0.0 || !effective && weight_used < weight_of_all {
        return 0.0;
    }
    let scale = if config.weights.is_some() { weight_of_all } else { 1.0 };
    brevity_penalty(config, stats) * (scale * log_sum / weight_used).exp()
}
