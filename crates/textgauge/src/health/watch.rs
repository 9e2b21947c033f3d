//! Counts faulty outputs beside whatever else is measured, for warnings and gates.

use std::ops::Range;

use super::counts::{Fault, FaultCounts};
use crate::{Batch, Keep, Stats, Warning, warning};

/// A fault gets a warning if it is in this share of the outputs, and in this many. Systems in good
/// order have a few: a transcript of noise is empty, and a headline stays untranslated.
const HIGH_SHARE: f64 = 0.05;
const FEWEST_FOR_WARNING: u64 = 3;

/// The faults of one system's outputs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watched {
    pub(crate) total: FaultCounts,
    /// Those of each segment, wherever its statistics are kept.
    pub(crate) each: Vec<FaultCounts>,
}

impl Watched {
    /// Examines what one `system` gave for some `segments`.
    pub(crate) fn of(batch: &Batch, segments: Range<usize>, system: usize, keep: Keep) -> Self {
        let mut watched = Self::default();
        for at in segments {
            let mut counts = FaultCounts::default();
            for output in batch.samples(at, system) {
                counts.add(&FaultCounts::of(output, batch.references(at)), 1);
            }
            watched.total.add(&counts, 1);
            if keep.stats {
                watched.each.push(counts);
            }
        }
        watched
    }

    pub(crate) fn add(&mut self, later: &Self) {
        self.total.add(&later.total, 1);
        self.each.extend_from_slice(&later.each);
    }
}

/// A warning for each fault that is common. The name of the `system` may be empty.
pub(crate) fn warnings(system: &str, total: FaultCounts) -> Vec<Warning> {
    let is_common = |&fault: &Fault| {
        total.with(fault) >= FEWEST_FOR_WARNING && total.share(fault) >= HIGH_SHARE
    };
    let colon = if system.is_empty() { "" } else { ": " };
    let warning = |fault: Fault| {
        warning!(
            Health,
            "{system}{colon}{} of {} outputs {}; the metric health shows which",
            total.with(fault),
            total.outputs(),
            fault.predicate()
        )
    };
    total.found().filter(is_common).map(warning).collect()
}
