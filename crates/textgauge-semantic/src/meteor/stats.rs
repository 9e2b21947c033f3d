//! What METEOR counts, and its formula.

use serde::{Deserialize, Serialize};
use textgauge_core::{Fixed, impl_stats};

use super::{MeteorConfig, MeteorVariant, Stage};
use crate::tokenize::Doubts;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MeteorStats {
    /// The words of the hypothesis that each stage linked.
    pub(super) exact: u64,
    pub(super) stem: u64,
    pub(super) synonym: u64,
    pub(super) paraphrase: u64,
    pub(super) reference_matches: u64,
    pub(super) chunks: u64,
    pub(super) hypothesis_length: u64,
    pub(super) reference_length: u64,
    /// For Meteor 1.5, the weight of the linked words of each side, and of all its words.
    pub(super) hypothesis_credit: Fixed,
    pub(super) reference_credit: Fixed,
    pub(super) hypothesis_worth: Fixed,
    pub(super) reference_worth: Fixed,
    /// Segments in which a search met its work bound.
    pub(super) approximate: u64,
    pub(super) doubts: Doubts,
}
impl_stats!(MeteorStats {
    exact,
    stem,
    synonym,
    paraphrase,
    reference_matches,
    chunks,
    hypothesis_length,
    reference_length,
    hypothesis_credit,
    reference_credit,
    hypothesis_worth,
    reference_worth,
    approximate,
    doubts
});

impl MeteorStats {
    pub(super) fn of_stage(&mut self, stage: Stage) -> &mut u64 {
        match stage {
            Stage::Exact => &mut self.exact,
            Stage::Stem => &mut self.stem,
            Stage::Synonym => &mut self.synonym,
            Stage::Paraphrase => &mut self.paraphrase,
        }
    }

    pub(super) fn matches(&self) -> u64 {
        self.exact + self.stem + self.synonym + self.paraphrase
    }

    /// Each is 0 for an empty side.
    pub(super) fn precision_and_recall(&self, config: &MeteorConfig) -> [f64; 2] {
        let shares = match config.variant {
            MeteorVariant::Original => [self.hypothesis_length, self.reference_length]
                .map(|length| (self.matches() as f64, length as f64)),
            MeteorVariant::Universal => [
                (self.hypothesis_credit.to_f64(), self.hypothesis_worth.to_f64()),
                (self.reference_credit.to_f64(), self.reference_worth.to_f64()),
            ],
        };
        shares.map(|(part, whole)| part / whole.max(f64::MIN_POSITIVE))
    }

    pub(super) fn penalty(&self, config: &MeteorConfig) -> f64 {
        let matches = (self.matches() + self.reference_matches).max(1) as f64 / 2.0;
        config.gamma * (self.chunks as f64 / matches).powf(config.beta)
    }

    pub(super) fn score(&self, config: &MeteorConfig) -> f64 {
        let [precision, recall] = self.precision_and_recall(config);
        let divisor = config.alpha * precision + (1.0 - config.alpha) * recall;
        (1.0 - self.penalty(config)) * (precision * recall / divisor.max(f64::MIN_POSITIVE))
    }
}
