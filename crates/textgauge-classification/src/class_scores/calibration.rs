//! How far a classifier's confidence is from how often it is right.

use serde::{Deserialize, Serialize};
use textgauge_core::{Details, Fixed, Stats, details, impl_stats};

use crate::keyed::Keyed;
use crate::view::count;

/// The bins that hold any row, by position.
pub(super) type Bins = Keyed<u32, Bin, 0>;

/// Sums over rows of about the same confidence, each of which counts by its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bin {
    weight: Fixed,
    confidence: Fixed,
    right: Fixed,
}

impl_stats!(Bin { weight, confidence, right });

impl Bin {
    fn mean(&self, sum: Fixed) -> f64 {
        sum.to_f64() / self.weight.to_f64()
    }

    fn gap(&self) -> f64 {
        (self.mean(self.confidence) - self.mean(self.right)).abs()
    }
}

/// The bins of many rows. Those of weight 1 are only counted, which is much faster than weighing.
pub(super) struct Counter {
    weighed: Vec<Bin>,
    /// For each bin, how many rows of weight 1 were wrong, and how many right.
    counted: Vec<[u64; 2]>,
}

impl Counter {
    pub(super) fn new(bins: u32) -> Self {
        let positions = bins as usize + 1;
        Self { weighed: vec![Bin::default(); positions], counted: vec![[0; 2]; positions] }
    }

    #[inline]
    pub(super) fn add(&mut self, row: Forecast, weight: f64) {
        let position = row.position as usize;
        if weight == 1.0 {
            self.counted[position][usize::from(row.is_right)] += 1;
            self.weighed[position].confidence.add(&row.confidence.into(), 1);
        } else {
            self.weighed[position].add(&row.weighed(weight), 1);
        }
    }

    pub(super) fn finish(mut self) -> Bins {
        for (bin, [wrong, right]) in self.weighed.iter_mut().zip(self.counted) {
            bin.weight.add(&Fixed::ONE, wrong + right);
            bin.right.add(&Fixed::ONE, right);
        }
        (0..).zip(self.weighed).filter(|(_, bin)| *bin != Bin::default()).collect()
    }
}

/// How sure a classifier was in one row, and whether it was right.
#[derive(Clone, Copy)]
pub(super) struct Forecast {
    position: u32,
    confidence: f64,
    is_right: bool,
}

impl Forecast {
    #[inline]
    pub(super) fn new(confidence: f64, is_right: bool, bins: u32) -> Self {
        Self { position: position(confidence, bins), confidence, is_right }
    }

    /// The bins of this row alone.
    pub(super) fn bins(self, weight: f64) -> Bins {
        Bins::from_iter([(self.position, self.weighed(weight))])
    }

    fn weighed(self, weight: f64) -> Bin {
        let right = if self.is_right { weight } else { 0.0 };
        Bin {
            weight: weight.into(),
            confidence: (weight * self.confidence).into(),
            right: right.into(),
        }
    }
}

/// The position of `confidence` among so many `bins`. Each holds its lower edge and not its upper
/// one, as in TorchMetrics, so a confidence of exactly 1 has one more bin to itself.
#[inline]
fn position(confidence: f64, bins: u32) -> u32 {
    // The product alone would put 0.29 into the 28th of 100 bins.
    let nearest_edge = (confidence * f64::from(bins) + 0.5) as u32;
    nearest_edge - u32::from(confidence < edge(nearest_edge, bins))
}

fn edge(position: u32, bins: u32) -> f64 {
    (f64::from(position) / f64::from(bins)).min(1.0)
}

fn in_use(bins: &Bins) -> Vec<(&u32, Bin)> {
    let mut sorted = bins.sorted();
    sorted.retain(|(_, bin)| bin.weight != Fixed::default());
    sorted
}

/// The mean gap between the bins' confidence and their accuracy, weighted by their rows.
pub(super) fn error(bins: &Bins) -> f64 {
    let bins = in_use(bins);
    let gaps: f64 = bins.iter().map(|(_, bin)| bin.weight.to_f64() * bin.gap()).sum();
    gaps / bins.iter().map(|(_, bin)| bin.weight.to_f64()).sum::<f64>()
}

/// The largest gap, and the table of those of the `total` bins that hold any row.
pub(super) fn details(bins: &Bins, total: u32) -> Details {
    let bins = in_use(bins);
    let row = |&(&position, bin): &(&u32, Bin)| {
        details! {
            "from": edge(position, total),
            "to": edge(position.saturating_add(1), total),
            "rows": count(bin.weight.to_f64()),
            "confidence": bin.mean(bin.confidence),
            "accuracy": bin.mean(bin.right),
        }
    };
    details! {
        "largest_gap": bins.iter().map(|(_, bin)| bin.gap()).fold(0.0, f64::max),
        "bins": Vec::from_iter(bins.iter().map(row)),
    }
}
