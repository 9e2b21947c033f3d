//! Counts where a candidate's outputs have a fault more often than the baseline's, and where less.

use foldhash::HashMap;

use super::parts::Chunk;
use crate::health::{Fault, FaultCounts};
use crate::{Scores, Signs};

/// For each fault, in how many segments a candidate is worse, less those in which it is better.
type Balance = [i64; Fault::ALL.len()];

/// The [`Signs`] of each candidate's faults. Only the end shows whether clusters are used, so they
/// are counted both ways.
#[derive(Default)]
pub(super) struct FaultSigns(Vec<Candidate>);

#[derive(Clone, Default)]
struct Candidate {
    of_segments: [Signs; Fault::ALL.len()],
    /// Those of the segments that are in no cluster.
    of_loose_segments: [Signs; Fault::ALL.len()],
    /// By key, the clusters in which any segment differs.
    clusters: HashMap<u64, Balance>,
}

impl FaultSigns {
    pub(super) fn observe(&mut self, chunk: Chunk) {
        let Some((baseline, candidates)) = chunk.systems.split_first() else { return };
        self.0.resize(candidates.len(), Candidate::default());
        for (candidate, system) in self.0.iter_mut().zip(candidates) {
            let pairs = system.segment_faults().iter().zip(baseline.segment_faults());
            for (at, (own, other)) in pairs.enumerate().filter(|(_, (own, other))| own != other) {
                candidate.add(balance(own, other), chunk.clusters.and_then(|keys| keys[at]));
            }
        }
    }

    /// Adds the signs to each score of each candidate.
    pub(super) fn finish(self, by_system: &mut [Scores], uses_clusters: bool) {
        for (scores, candidate) in by_system.iter_mut().skip(1).zip(self.0) {
            let signs = if uses_clusters { candidate.of_clusters() } else { candidate.of_segments };
            scores.0.iter_mut().for_each(|score| score.findings.faults = signs.into());
        }
    }
}

impl Candidate {
    fn add(&mut self, balance: Balance, cluster: Option<u64>) {
        count(&mut self.of_segments, balance);
        let Some(key) = cluster else { return count(&mut self.of_loose_segments, balance) };
        for (sum, more) in self.clusters.entry(key).or_default().iter_mut().zip(balance) {
            *sum += more;
        }
    }

    fn of_clusters(&self) -> [Signs; Fault::ALL.len()] {
        let mut signs = self.of_loose_segments;
        self.clusters.values().for_each(|&balance| count(&mut signs, balance));
        signs
    }
}

fn balance(own: &FaultCounts, baseline: &FaultCounts) -> Balance {
    Fault::ALL.map(|fault| own.share(fault).total_cmp(&baseline.share(fault)) as i64)
}

fn count(signs: &mut [Signs], balance: Balance) {
    for (signs, balance) in signs.iter_mut().zip(balance) {
        signs.worse += u64::from(balance > 0);
        signs.better += u64::from(balance < 0);
    }
}
