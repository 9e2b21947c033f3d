//! How the segments' own scores are spread, counted as they pass.

use std::collections::BTreeMap;

use crate::{Bin, ScoreKind};

const BINS_IN_RANGE: i64 = 20;
const BINS_PER_DOUBLING: f64 = 2.0;
/// Among bins that double, this one reaches down to 0.
const LOWEST_BIN: i64 = -8;
const HIGHEST_BIN: i64 = 63;
/// How wide the bins of a score without any ends are at first.
const FIRST_WIDTH: f64 = 1.0 / 1024.0;
/// Keeps a score that should be on an edge, but for rounding, from falling under it.
const FLOAT_ERROR: f64 = 1e-10;

/// Counts by bin.
#[derive(Clone, Default)]
pub(super) struct Histogram {
    counts: BTreeMap<i64, u64>,
    /// The lowest and the highest score.
    ends: Option<[f64; 2]>,
    /// How often the bins of a score without any ends have been joined in pairs.
    joins: i32,
}

/// How bins are cut.
#[derive(Clone, Copy)]
enum Binning {
    /// Into equal parts of the usual range. Scores beyond it, as a WER of 2, get a bin at its side.
    Range { low: f64, high: f64 },
    /// Ever wider from 0 up, as for perplexity.
    Doubling,
    /// Equally wide, for scores that could be anywhere.
    Width(f64),
}

impl Binning {
    fn bin_of(self, value: f64) -> i64 {
        let raised = value + FLOAT_ERROR;
        match self {
            Self::Range { high, .. } if value - FLOAT_ERROR > high => BINS_IN_RANGE,
            Self::Range { low, high } => {
                let bin = (raised - low) / (high - low) * BINS_IN_RANGE as f64;
                (bin.floor() as i64).clamp(-1, BINS_IN_RANGE - 1)
            }
            Self::Doubling => {
                let bin = raised.max(0.0).log2() * BINS_PER_DOUBLING;
                (bin.floor() as i64).clamp(LOWEST_BIN, HIGHEST_BIN)
            }
            Self::Width(width) => (raised / width).floor() as i64,
        }
    }

    fn start_of(self, bin: i64) -> f64 {
        match self {
            Self::Range { low, high } => low + (high - low) * bin as f64 / BINS_IN_RANGE as f64,
            Self::Doubling if bin == LOWEST_BIN => 0.0,
            Self::Doubling => (bin as f64 / BINS_PER_DOUBLING).exp2(),
            Self::Width(width) => width * bin as f64,
        }
    }
}

impl Histogram {
    fn binning(&self, kind: &ScoreKind) -> Binning {
        match kind.range {
            (low, high) if (high - low).is_finite() => Binning::Range { low, high },
            (0.0.., _) => Binning::Doubling,
            _ => Binning::Width(FIRST_WIDTH * f64::from(self.joins).exp2()),
        }
    }

    pub(super) fn add(&mut self, kind: &ScoreKind, value: f64) {
        if !value.is_finite() {
            return;
        }
        let [lowest, highest] = self.ends.get_or_insert([value; 2]);
        *lowest = lowest.min(value);
        *highest = highest.max(value);
        // Far from 0, narrow bins would have numbers that overflow.
        let needed = (*highest / 32.0 - *lowest / 32.0).max(value.abs() * 1e-15);
        while matches!(self.binning(kind), Binning::Width(width) if width < needed) {
            self.joins += 1;
            for (bin, count) in std::mem::take(&mut self.counts) {
                *self.counts.entry(bin.div_euclid(2)).or_default() += count;
            }
        }
        *self.counts.entry(self.binning(kind).bin_of(value)).or_default() += 1;
    }

    /// The bins from the first that is in use to the last, and all of a usual range.
    pub(super) fn bins(&self, kind: &ScoreKind) -> Vec<Bin> {
        let Some([lowest, highest]) = self.ends else { return Vec::new() };
        let binning = self.binning(kind);
        let mut first = binning.bin_of(lowest);
        let mut last = binning.bin_of(highest);
        let is_range = matches!(binning, Binning::Range { .. });
        if is_range {
            first = first.min(0);
            last = last.max(BINS_IN_RANGE - 1);
        }
        let bin = |bin: i64| Bin {
            from: if is_range && bin < 0 { lowest } else { binning.start_of(bin) },
            to: match binning.start_of(bin + 1) {
                _ if is_range && bin == BINS_IN_RANGE => highest,
                end if bin == last => end.max(highest),
                end => end,
            },
            segments: self.counts.get(&bin).copied().unwrap_or(0),
        };
        (first..=last).map(bin).collect()
    }
}
