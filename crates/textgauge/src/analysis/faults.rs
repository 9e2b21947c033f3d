//! Counts where a candidate's outputs have a fault more often than the baseline's, and where less.

use crate::health::Fault;
use crate::{Signs, System};

/// For each candidate, the [`Signs`] of each fault.
#[derive(Default)]
pub(super) struct FaultSigns(Vec<[Signs; Fault::ALL.len()]>);

impl FaultSigns {
    pub(super) fn observe(&mut self, systems: &[System]) {
        let Some((baseline, candidates)) = systems.split_first() else { return };
        self.0.resize(candidates.len(), Default::default());
        for (signs, candidate) in self.0.iter_mut().zip(candidates) {
            let pairs = candidate.segment_faults().iter().zip(baseline.segment_faults());
            for (own, other) in pairs.filter(|(own, other)| own != other) {
                for (signs, fault) in signs.iter_mut().zip(Fault::ALL) {
                    signs.worse += u64::from(own.share(fault) > other.share(fault));
                    signs.better += u64::from(own.share(fault) < other.share(fault));
                }
            }
        }
    }

    /// Adds the signs to each score of each candidate.
    pub(super) fn finish(self, by_system: &mut [crate::Scores]) {
        for (scores, signs) in by_system.iter_mut().skip(1).zip(self.0) {
            scores.0.iter_mut().for_each(|score| score.findings.faults = signs.into());
        }
    }
}
