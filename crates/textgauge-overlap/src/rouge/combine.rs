//! From what a hypothesis shares with each reference to one precision, recall and F-score.

use super::quirks::script;
use super::{MultiReference, RougeConfig, RougeMeasure, RougeType};
use crate::f_score;

/// F-score, recall and precision, indexed by [`RougeMeasure`].
pub(super) type Figures = [f64; 3];

/// What matches between the hypothesis and one reference, and their sizes.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap {
    pub(super) hits: f64,
    pub(super) hypothesis: f64,
    pub(super) reference: f64,
}

impl Overlap {
    #[inline]
    pub(super) fn new(hits: f64, [hypothesis, reference]: [u64; 2]) -> Self {
        Self { hits, hypothesis: hypothesis as f64, reference: reference as f64 }
    }

    #[inline]
    fn precision_and_recall(self) -> [f64; 2] {
        [self.hits / self.hypothesis.max(1.0), self.hits / self.reference.max(1.0)]
    }
}

/// The figures of one type, from its `overlaps` with each reference.
#[inline(always)]
pub(super) fn combine(config: &RougeConfig, kind: RougeType, overlaps: &[Overlap]) -> Figures {
    match overlaps {
        [only] if !config.by_sentence => figures(config, only.precision_and_recall()),
        _ => combine_any(config, kind, overlaps),
    }
}

fn combine_any(config: &RougeConfig, kind: RougeType, overlaps: &[Overlap]) -> Figures {
    // The script's ROUGE-W raises both sizes to the weight, and both shares to its inverse.
    let weight = (kind == RougeType::W && config.by_sentence).then_some(config.weight);
    let root = |share: f64| weight.map_or(share, |weight| share.powf(1.0 / weight));
    let weighed = |overlap: &Overlap| match weight {
        Some(weight) => Overlap {
            hypothesis: overlap.hypothesis.powf(weight),
            reference: overlap.reference.powf(weight),
            ..*overlap
        },
        None => *overlap,
    };
    let of = |overlap: Overlap| figures(config, overlap.precision_and_recall().map(root));
    let each = overlaps.iter().map(weighed).map(of);
    let measure = config.measure as usize;
    match config.multi_reference {
        MultiReference::Best => {
            each.reduce(|best, next| if next[measure] > best[measure] { next } else { best })
        }
        MultiReference::Mean => each
            .reduce(|sum, next| std::array::from_fn(|figure| sum[figure] + next[figure]))
            .map(|sums| sums.map(|sum| sum / overlaps.len() as f64)),
        MultiReference::BestOfEach => {
            let most = |figure: RougeMeasure| {
                each.clone().fold(0.0, |most, next| next[figure as usize].max(most))
            };
            Some(figures(config, [most(RougeMeasure::Precision), most(RougeMeasure::Recall)]))
        }
        MultiReference::Pooled => {
            let add = |sum: Overlap, next: Overlap| Overlap {
                hits: sum.hits + next.hits,
                hypothesis: sum.hypothesis + next.hypothesis,
                reference: sum.reference + next.reference,
            };
            overlaps.iter().map(weighed).reduce(add).map(of)
        }
        MultiReference::BestRecall => {
            // The script compares rounded recalls, except those of subsequences.
            let is_subsequence = matches!(kind, RougeType::L | RougeType::Lsum | RougeType::W);
            let recall = |overlap: &Overlap| {
                let recall = root(overlap.precision_and_recall()[1]);
                let decimals = config.decimals.filter(|_| !is_subsequence);
                decimals.map_or(recall, |decimals| script::round(recall, decimals))
            };
            let better = |best, next| if recall(next) > recall(best) { next } else { best };
            overlaps.iter().reduce(better).map(weighed).map(of)
        }
    }
    .unwrap_or_default()
}

#[inline(always)]
fn figures(config: &RougeConfig, [precision, recall]: [f64; 2]) -> Figures {
    let beta = config.beta;
    match (config.decimals, config.epsilon) {
        (None, None) => [f_score(precision, recall, beta), recall, precision],
        (None, Some(epsilon)) => {
            let divisor = beta * beta * precision + recall + epsilon;
            [(1.0 + beta * beta) * (precision * recall / divisor), recall, precision]
        }
        (Some(decimals), _) => {
            let [precision, recall] =
                [precision, recall].map(|share| script::round(share, decimals));
            [script::round(script::f_score(precision, recall, beta), decimals), recall, precision]
        }
    }
}
