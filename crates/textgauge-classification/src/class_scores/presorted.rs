//! Scores that are sorted once, so that each resample only weighs them anew.

use textgauge_core::{Stats, Tally};

use super::calibration::Bins;
use super::ranked::{List, Ranked};
use super::{ScoreStats, Sums};

/// The statistics of all units of resampling.
pub(super) struct Presorted {
    /// For each list, its scores in order.
    lists: Vec<Vec<Item>>,
    /// Whether any row has a weight of its own.
    is_weighted: bool,
    /// How many rows each unit has.
    rows: Vec<u64>,
    /// The rest of the statistics, of each unit that has any.
    sums: Vec<(usize, Sums)>,
    bins: Vec<(usize, Bins)>,
}

struct Item {
    key: u64,
    weight: f64,
    unit: usize,
}

impl Presorted {
    pub(super) fn new(units: &[Tally<ScoreStats>]) -> Self {
        let (mut lists, mut is_weighted) = (Vec::<Vec<Item>>::new(), false);
        for (unit, tally) in units.iter().enumerate() {
            tally.stats.ranked.for_each(|entry| {
                let list = entry.list as usize;
                lists.resize_with(lists.len().max(list + 1), Vec::new);
                lists[list].push(Item { key: entry.key, weight: entry.weight, unit });
                is_weighted |= entry.weight != 1.0;
            });
        }
        lists.iter_mut().for_each(|list| list.sort_unstable_by_key(|item| item.key));
        let rows = units.iter().map(|unit| unit.segments).collect();
        let sums = units.iter().map(|unit| unit.stats.sums.clone()).enumerate();
        let sums = sums.filter(|(_, sums)| *sums != Sums::default()).collect();
        let bins = units.iter().map(|unit| unit.stats.bins.clone()).enumerate();
        let bins = bins.filter(|(_, bins)| !bins.is_empty()).collect();
        Self { lists, is_weighted, rows, sums, bins }
    }

    /// The sum in which each unit counts so many `times`.
    pub(super) fn sum(&self, times: &[u32]) -> Tally<ScoreStats> {
        let rows = self.rows.iter().zip(times).map(|(rows, &times)| rows * u64::from(times)).sum();
        let mut sums = Sums::default();
        for (unit, own) in self.sums.iter().filter(|(unit, _)| times[*unit] > 0) {
            sums.add(own, times[*unit].into());
        }
        let mut bins = Bins::default();
        self.bins.iter().for_each(|(unit, own)| bins.add(own, times[*unit].into()));
        let only_picks = !self.is_weighted && times.iter().all(|&times| times <= 1);
        let list = |items: &Vec<Item>| {
            if only_picks { pick(items, times) } else { self.weigh(items, times) }
        };
        let lists = self.lists.iter().map(list).collect();
        Tally::pooled(ScoreStats { ranked: Ranked::of_sorted(lists), sums, bins }, rows)
    }

    fn weigh(&self, items: &[Item], times: &[u32]) -> List {
        let (mut keys, mut weights, mut len) = (vec![0; items.len()], vec![0.0; items.len()], 0);
        // A third of the units are not drawn, so a branch here would often be mispredicted.
        for item in items {
            let weight = item.weight * f64::from(times[item.unit]);
            (keys[len], weights[len]) = (item.key, weight);
            len += usize::from(weight > 0.0);
        }
        keys.truncate(len);
        weights.truncate(len);
        // Fractions add up to the same bits only in the order that a sorted list gives them.
        if self.is_weighted {
            let mut start = 0;
            for ties in keys.chunk_by(|a, b| a == b) {
                weights[start..][..ties.len()].sort_unstable_by_key(|weight| weight.to_bits());
                start += ties.len();
            }
        }
        List { keys, weights }
    }
}

/// The scores of the units that count once, as in a swap. A list without weights is faster to score.
fn pick(items: &[Item], times: &[u32]) -> List {
    let mut keys = vec![0; items.len()];
    let mut len = 0;
    for item in items {
        keys[len] = item.key;
        len += times[item.unit] as usize;
    }
    keys.truncate(len);
    List { keys, weights: Vec::new() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use textgauge_core::{Keep, Metric};

    use super::*;
    use crate::{ClassScoresConfig, ClassScoresMeasure, Evaluated, Run, ScoreTable};

    proptest! {
        #![proptest_config(Config {
            cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn weighing_gives_the_bits_of_adding_and_sorting(
            rows in prop::collection::vec((0..3i64, [0..9u8, 0..9u8, 0..9u8], 0..20u8), 3..60),
            times in prop::collection::vec(0..4u32, 1..60),
            is_weighted: bool,
            most in prop::sample::select(vec![1, 3]),
        ) {
            let times: Vec<u32> = times.into_iter().map(|times| times.min(most)).collect();
            let gold: Vec<_> = (0..3).chain(rows[3..].iter().map(|row| row.0)).collect();
            let scores: Vec<_> = rows.iter().flat_map(|row| row.1).map(|n| f64::from(n) / 9.0).collect();
            let weights: Vec<_> = rows.iter().map(|row| f64::from(row.2 + 1) / 7.0).collect();
            let measures = [ClassScoresMeasure::RocAuc, ClassScoresMeasure::AveragePrecision, ClassScoresMeasure::BestF1, ClassScoresMeasure::LogLoss, ClassScoresMeasure::BrierScore, ClassScoresMeasure::CalibrationError];
            let config = ClassScoresConfig { measures: Some(measures.into()), ..Default::default() };
            let keep = Keep { stats: true, values: false };
            let run = Run { weights: is_weighted.then_some(&weights), keep, ..Run::default() };
            let table = ScoreTable::new(scores[..].into(), 3).unwrap();
            let Evaluated { metric, measurements } = config.measure(&gold[..].into(), &table, &run).unwrap();

            let mut units = vec![Tally::default(); times.len()];
            for (row, stats) in measurements.segment_stats.unwrap().iter().enumerate() {
                units[row % times.len()].add_segment(&metric, stats);
            }
            let mut naive = Tally::default();
            units.iter().zip(&times).for_each(|(unit, &times)| naive.add(unit, times.into()));
            let fast = Presorted::new(&units).sum(&times);
            prop_assert_eq!(fast.segments, naive.segments);
            for score in 0..metric.kinds().len() {
                let [fast, naive] = [&fast, &naive].map(|sum| format!("{:?}", sum.value(&metric, score)));
                prop_assert_eq!(fast, naive);
            }
        }
    }
}
