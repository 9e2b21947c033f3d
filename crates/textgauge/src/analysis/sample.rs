//! The statistics that resampling draws from, in bounded memory.

use crate::{Metric, Stats, Tally};

/// Segments as units of resampling.
///
/// Each segment is its own unit until there are more than a set number. From then on each falls
/// into one of that many units by a hash of its position. Such random sums are independent and
/// alike just as segments are, so drawing them estimates the same spread, and neither memory nor
/// the time of a resample grows with the input. Systems on the same segments get the same units.
pub(super) struct Sample<S> {
    units: Vec<Tally<S>>,
    most_units: usize,
    segments: usize,
}

impl<S: Stats> Sample<S> {
    /// An empty sample that will have at most `most_units` units, and at least one.
    pub(super) fn new(most_units: usize) -> Self {
        Self { units: Vec::new(), most_units: most_units.max(1), segments: 0 }
    }

    /// Adds the next segment.
    pub(super) fn push<M: Metric<Stats = S>>(&mut self, metric: &M, stats: &S) {
        if self.segments == self.most_units {
            let singles =
                std::mem::replace(&mut self.units, vec![Tally::default(); self.most_units]);
            for (position, single) in singles.iter().enumerate() {
                self.units[scatter(position, self.most_units)].add(single, 1);
            }
        }
        let unit = if self.segments < self.most_units {
            self.units.push(Tally::default());
            self.segments
        } else {
            scatter(self.segments, self.most_units)
        };
        self.units[unit].add_segment(metric, stats);
        self.segments += 1;
    }

    pub(super) fn units(&self) -> &[Tally<S>] {
        &self.units
    }
}

/// A unit for `position`, by the mixing function of SplitMix64.
fn scatter(position: usize, units: usize) -> usize {
    let mut bits = (position as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((u128::from(bits ^ bits >> 31) * units as u128) >> 64) as usize
}
