//! What one metric of any type measured on every system, summed into units.

use std::borrow::Cow;

use foldhash::HashMap;

use super::matrix::Matrix;
use super::summing::{Output, Pair, Rescorer, scores_of, swapped, weighed};
use crate::{Details, Error, Measured, Metric, Result, SegmentStats, Stats, Tally};

/// A segment, by its position in a chunk, and the unit that it falls into.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) segment: usize,
    pub(super) unit: usize,
}

/// The units of one metric, for each system. [`Measured::pool`] makes an empty one.
pub struct Pool(pub(super) Box<dyn AnyPool>);

pub(super) trait AnyPool: Send + Sync {
    /// Adds some segments of what the metric measured on a `system`. There are then so many `units`.
    fn extend(
        &mut self,
        system: usize,
        source: &dyn Measured,
        placements: &[Placement],
        units: usize,
    ) -> Result<()>;

    /// Adds each unit to the one that `targets` name for it, of as many new ones.
    fn fold(&mut self, targets: &[usize]);

    /// For each segment of `source`, a number that those with equal statistics share; `None` unless
    /// the metric has told them apart already.
    fn codes<'a>(&self, source: &'a dyn Measured) -> Option<Cow<'a, [u32]>>;

    /// Sums the units, each of which stands for so many `copies`. The methods below need that.
    fn close(&mut self, copies: &[u32]);

    /// A system's scores on all the segments.
    fn observed(&self, system: usize) -> Vec<f64>;

    /// The metric's figures on those, by name.
    fn details(&self, system: usize) -> Details;

    /// See [`weighed`]. There is one for each system.
    fn weighed(&self, matrix: &mut Matrix) -> Vec<Rescorer<'_>>;

    /// See [`swapped`].
    fn swapped<'a>(
        &'a self,
        pairs: &[Pair],
        copies: &'a [u32],
        matrix: &mut Matrix,
    ) -> Vec<Rescorer<'a>>;
}

pub(crate) fn new<M: Metric>() -> Pool {
    Pool(Box::new(Outputs::<M>(Vec::new())))
}

struct Outputs<M: Metric>(Vec<Output<M>>);

fn kept<M: Metric>(source: &dyn Measured) -> Option<(&std::sync::Arc<M>, &SegmentStats<M::Stats>)> {
    let (metric, measurements) = source.downcast::<M>()?;
    Some((metric, measurements.segment_stats.as_ref()?))
}

impl<M: Metric> AnyPool for Outputs<M> {
    fn extend(
        &mut self,
        system: usize,
        source: &dyn Measured,
        placements: &[Placement],
        units: usize,
    ) -> Result<()> {
        let Some((metric, stats)) = kept::<M>(source) else {
            return Err(Error::input(
                "intervals, tests and groups need each segment's statistics, which were not kept",
            ));
        };
        if system == self.0.len() {
            self.0.push(Output {
                metric: metric.clone(),
                units: Vec::new(),
                whole: Tally::default(),
            });
        }
        let output = &mut self.0[system];
        output.units.resize_with(units, Tally::default);
        for &Placement { segment, unit } in placements {
            output.units[unit].add_segment(&*output.metric, stats.of(segment));
        }
        Ok(())
    }

    fn fold(&mut self, targets: &[usize]) {
        for Output { units, .. } in &mut self.0 {
            let former = std::mem::replace(units, vec![Tally::default(); targets.len()]);
            former.iter().zip(targets).for_each(|(unit, &target)| units[target].add(unit, 1));
        }
    }

    fn codes<'a>(&self, source: &'a dyn Measured) -> Option<Cow<'a, [u32]>> {
        let (shared, codes) = kept::<M>(source)?.1.as_coded()?;
        // Batches that were measured apart have their own codes for the same statistics.
        let mut firsts = HashMap::default();
        let mut first_alike = Vec::with_capacity(shared.len());
        for (code, stats) in (0..).zip(shared) {
            first_alike.push(*firsts.entry(serde_json::to_vec(stats).ok()?).or_insert(code));
        }
        if firsts.len() == shared.len() {
            return Some(codes.into());
        }
        Some(codes.iter().map(|&code| first_alike[code as usize]).collect())
    }

    fn close(&mut self, copies: &[u32]) {
        for Output { units, whole, .. } in &mut self.0 {
            units.iter().zip(copies).for_each(|(unit, &copies)| whole.add(unit, copies.into()));
        }
    }

    fn observed(&self, system: usize) -> Vec<f64> {
        let Output { metric, whole, .. } = &self.0[system];
        scores_of(&**metric, whole).collect()
    }

    fn details(&self, system: usize) -> Details {
        let Output { metric, whole, .. } = &self.0[system];
        let names = metric.figure_names().iter().map(ToString::to_string);
        // A figure such as the extracted answer belongs to one segment, and is null for a sum.
        names.zip(metric.figures(&whole.stats)).filter(|(_, figure)| !figure.is_null()).collect()
    }

    fn weighed(&self, matrix: &mut Matrix) -> Vec<Rescorer<'_>> {
        self.0.iter().map(|output| weighed(output, matrix)).collect()
    }

    fn swapped<'a>(
        &'a self,
        pairs: &[Pair],
        copies: &'a [u32],
        matrix: &mut Matrix,
    ) -> Vec<Rescorer<'a>> {
        swapped(&self.0, pairs, copies, matrix)
    }
}
