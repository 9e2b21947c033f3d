//! A [`Sample`] of any metric's statistics, and the scores of sums drawn from it.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::count_table::CountTable;
use super::sample::Sample;
use crate::{Details, Error, Measured, Metric, Result, Stats, Tally, WeightedSum};

/// The segments of one system under one metric. Each method appends one value per score.
pub trait Pool: Any + Send + Sync {
    /// Adds some `segments` of `source`, which must have kept their statistics.
    fn extend(&mut self, source: &dyn Measured, segments: &[usize]) -> Result<()>;

    /// The number of units.
    fn units(&self) -> usize;

    /// The metric's figures on all the segments, by name.
    fn details(&self) -> Details;

    /// The scores of a sum in which the units in `drawn[n]` count `n + 1` times.
    fn values(&self, drawn: &[Vec<u32>], values: &mut Vec<f64>);

    /// The scores of the sum of the units `own` of this pool and `others` of `other`.
    fn mixed_values(&self, own: &[u32], other: &dyn Pool, others: &[u32], values: &mut Vec<f64>);
}

pub(crate) fn new<M: Metric>(metric: Arc<M>, most_units: usize) -> Box<dyn Pool> {
    let (table, weighted_sum) = Default::default();
    Box::new(Typed { metric, sample: Sample::new(most_units), table, weighted_sum })
}

struct Typed<M: Metric> {
    metric: Arc<M>,
    sample: Sample<M::Stats>,
    /// These two are made from the sample when it is first summed.
    table: OnceLock<Option<CountTable<Tally<M::Stats>>>>,
    weighted_sum: OnceLock<Option<WeightedSum<M::Stats>>>,
}

impl<M: Metric> Typed<M> {
    fn sum(&self, units: &[u32]) -> Tally<M::Stats> {
        let (mut sum, all) = (Tally::default(), self.sample.units());
        if let Some(table) = self.table.get_or_init(|| CountTable::of(all)) {
            return table.sum(units);
        }
        units.iter().for_each(|&unit| sum.add(&all[unit as usize], 1));
        sum
    }

    fn score(&self, sum: &Tally<M::Stats>, values: &mut Vec<f64>) {
        let value =
            |score| if sum.segments == 0 { f64::NAN } else { sum.value(&*self.metric, score) };
        values.extend((0..self.metric.kinds().len()).map(value));
    }
}

impl<M: Metric> Pool for Typed<M> {
    fn extend(&mut self, source: &dyn Measured, segments: &[usize]) -> Result<()> {
        let kept = source.downcast::<M>().and_then(|(_, measured)| measured.segment_stats.as_ref());
        let stats = kept.ok_or_else(|| {
            Error::input(
                "intervals, tests and groups need each segment's statistics, which were not kept",
            )
        })?;
        segments.iter().for_each(|&segment| self.sample.push(&*self.metric, &stats[segment]));
        self.table.take();
        self.weighted_sum.take();
        Ok(())
    }

    fn units(&self) -> usize {
        self.sample.units().len()
    }

    fn details(&self) -> Details {
        let names = self.metric.figure_names();
        if names.is_empty() {
            return Details::new();
        }
        let mut sum = M::Stats::default();
        self.sample.units().iter().for_each(|unit| sum.add(&unit.stats, 1));
        names.iter().map(ToString::to_string).zip(self.metric.figures(&sum)).collect()
    }

    fn values(&self, drawn: &[Vec<u32>], values: &mut Vec<f64>) {
        let all = self.sample.units();
        // The plain sum of all units is asked for once, which would not repay any preparation.
        if drawn.len() > 1
            && let Some(sum) = self.weighted_sum.get_or_init(|| self.metric.weighted_sum(all))
        {
            let mut times = vec![0; all.len()];
            for (count, units) in (1..).zip(drawn) {
                units.iter().for_each(|&unit| times[unit as usize] = count);
            }
            return self.score(&sum(&times), values);
        }
        // Multiplying once per count leaves plain additions in the inner loop.
        let mut total = Tally::default();
        (1..).zip(drawn).for_each(|(times, units)| total.add(&self.sum(units), times));
        self.score(&total, values);
    }

    fn mixed_values(&self, own: &[u32], other: &dyn Pool, others: &[u32], values: &mut Vec<f64>) {
        let other: &Self =
            (other as &dyn Any).downcast_ref().expect("compared systems share their metrics");
        let mut total = self.sum(own);
        total.add(&other.sum(others), 1);
        self.score(&total, values);
    }
}
