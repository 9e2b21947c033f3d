//! From a block of weights to one metric's scores: through a matrix where the statistics have a
//! flat form, and else by adding them.

use std::sync::Arc;

use super::matrix::{Entry, Matrix};
use super::weights::{Lanes, Weights};
use crate::{FlatForm, Metric, Stats, Tally};

/// What one metric measured on one system, unit by unit.
pub(super) struct Output<M: Metric> {
    pub(super) metric: Arc<M>,
    pub(super) units: Vec<Tally<M::Stats>>,
    /// The sum of all segments, once the last has been seen.
    pub(super) whole: Tally<M::Stats>,
}

/// Two systems, by position. A difference is the score of the `later` less that of the `earlier`.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) earlier: usize,
    pub(super) later: usize,
}

/// Some resamples: their weights, and the sums of the matrix's columns under those.
pub(super) struct Block<'a> {
    pub(super) weights: &'a Weights,
    pub(super) sums: &'a [Lanes],
}

type ScoreBlock<'a> = Box<dyn Fn(&Block, &mut Vec<f64>) + Sync + 'a>;

/// Scores one system, or one pair, again and again.
pub(super) struct Rescorer<'a> {
    /// Appends all the metric's scores in the first resample of a block, then in the second.
    pub(super) score: ScoreBlock<'a>,
    /// How many segments it goes through for each resample; none if the matrix does that work.
    pub(super) work: u64,
}

/// Gives a system's scores with its units weighed anew.
pub(super) fn weighed<'a, M: Metric>(output: &'a Output<M>, matrix: &mut Matrix) -> Rescorer<'a> {
    let Some(mut form) = flat_form(&output.metric, &output.whole) else {
        let sum = adder(&*output.metric, output.units.as_slice().into());
        let score = move |block: &Block, scores: &mut Vec<f64>| {
            for times in block.weights.resamples() {
                scores.extend(scores_of(&*output.metric, &sum(times)));
            }
        };
        return Rescorer { score: Box::new(score), work: output.whole.segments };
    };
    let columns = columns(&mut *form, &output.units);
    let positions: Vec<_> = columns.iter().map(|entries| matrix.add(entries)).collect();
    let score = move |block: &Block, scores: &mut Vec<f64>| {
        form.score(
            &rows(block, positions.len(), |at, lane| block.sums[positions[at]][lane]),
            scores,
        );
    };
    Rescorer { score: Box::new(score), work: 0 }
}

/// For each of the `pairs`, gives the difference of its scores once the weighed units have changed
/// sides. Each unit stands for so many `copies`.
pub(super) fn swapped<'a, M: Metric>(
    outputs: &'a [Output<M>],
    pairs: &[Pair],
    copies: &'a [u32],
    matrix: &mut Matrix,
) -> Vec<Rescorer<'a>> {
    let mut of_all = Tally::default();
    outputs.iter().for_each(|output| of_all.add(&output.whole, 1));
    let forms = outputs.iter().map(|output| flat_form(&output.metric, &of_all));
    let Some(forms) = forms.collect::<Option<Vec<_>>>() else {
        return swapped_by_adding(outputs, pairs, copies);
    };
    let mut first = None;
    let mut sides = Vec::new();
    for (mut form, output) in forms.into_iter().zip(outputs) {
        let own = columns(&mut *form, &output.units);
        let first = first.get_or_insert_with(|| own.clone());
        let gaps =
            own.iter().zip(first).map(|(own, first)| matrix.add(&less(own, first))).collect();
        let mut totals = vec![0.0; form.width()];
        form.spread(&output.whole, &mut |column, value| totals[column] += value);
        sides.push(Arc::new(Side { form, totals, gaps }));
    }
    let of_pair = |pair: &Pair| {
        let earlier = sides[pair.earlier].clone();
        let later = sides[pair.later].clone();
        let score = move |block: &Block, differences: &mut Vec<f64>| {
            let own = later.after_swaps(&earlier, block);
            let others = earlier.after_swaps(&later, block);
            differences
                .extend(own.into_iter().zip(others).map(|(own, other)| difference(own, other)));
        };
        Rescorer { score: Box::new(score), work: 0 }
    };
    pairs.iter().map(of_pair).collect()
}

/// One system in a test by swapping.
struct Side<S> {
    form: Box<dyn FlatForm<S>>,
    totals: Vec<f64>,
    /// The matrix's columns with its numbers less those of the first system. Only these gaps matter
    /// to a swap, and they are zero wherever the two agree.
    gaps: Vec<usize>,
}

impl<S> Side<S> {
    fn after_swaps(&self, other: &Self, block: &Block) -> Vec<f64> {
        let sum = |at: usize, lane: usize| {
            let taken = block.sums[other.gaps[at]][lane];
            let given = block.sums[self.gaps[at]][lane];
            let sum = self.totals[at] + (taken - given);
            // Rounding must not leave a trace of a class whose rows have all gone.
            let rounding = 1e-13 * (self.totals[at].abs() + taken.abs() + given.abs());
            if sum.abs() <= rounding { 0.0 } else { sum }
        };
        let mut scores = Vec::new();
        self.form.score(&rows(block, self.totals.len(), sum), &mut scores);
        scores
    }
}

fn swapped_by_adding<'a, M: Metric>(
    outputs: &'a [Output<M>],
    pairs: &[Pair],
    copies: &'a [u32],
) -> Vec<Rescorer<'a>> {
    let units_of_all = outputs.iter().flat_map(|output| output.units.iter().cloned()).collect();
    let sum: Arc<Adder<_>> = adder(&*outputs[0].metric, units_of_all).into();
    let units = copies.len();
    let of_pair = |&Pair { earlier, later }: &Pair| {
        let sum = sum.clone();
        let after_swaps = move |own: usize, other: usize, swaps: &[u32]| {
            let mut times = vec![0; outputs.len() * units];
            times[other * units..][..units].copy_from_slice(swaps);
            for ((kept, copies), swaps) in times[own * units..].iter_mut().zip(copies).zip(swaps) {
                *kept = copies - swaps;
            }
            Vec::from_iter(scores_of(&*outputs[own].metric, &sum(&times)))
        };
        let score = move |block: &Block, differences: &mut Vec<f64>| {
            for swaps in block.weights.resamples() {
                let own = after_swaps(later, earlier, swaps);
                let others = after_swaps(earlier, later, swaps);
                differences
                    .extend(own.into_iter().zip(others).map(|(own, other)| difference(own, other)));
            }
        };
        Rescorer {
            score: Box::new(score),
            work: 2 * outputs.len() as u64 * outputs[0].whole.segments,
        }
    };
    pairs.iter().map(of_pair).collect()
}

/// `score` less `other`, where equal infinities do not differ.
pub(super) fn difference(score: f64, other: f64) -> f64 {
    crate::Direction::HigherIsBetter.gain(score, other)
}

pub(super) fn scores_of<M: Metric>(metric: &M, sum: &Tally<M::Stats>) -> impl Iterator<Item = f64> {
    let value = move |score| if sum.segments == 0 { f64::NAN } else { sum.value(metric, score) };
    (0..metric.kinds().len()).map(value)
}

/// Gives the sum of some units, from how many times each counts.
type Adder<'a, S> = dyn Fn(&[u32]) -> Tally<S> + Send + Sync + 'a;

fn adder<'a, M: Metric>(
    metric: &M,
    units: std::borrow::Cow<'a, [Tally<M::Stats>]>,
) -> Box<Adder<'a, M::Stats>> {
    if let Some(faster) = metric.weighted_sum(&units) {
        return faster;
    }
    Box::new(move |times| {
        let mut sum = Tally::default();
        let drawn = units.iter().zip(times).filter(|(_, times)| **times > 0);
        drawn.for_each(|(unit, &times)| sum.add(unit, times.into()));
        sum
    })
}

/// For each resample, a row of what `number` gives for each column in that resample's lane.
fn rows(block: &Block, width: usize, number: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let resamples = block.weights.resamples().len();
    let mut rows = Vec::with_capacity(resamples * width);
    for lane in 0..resamples {
        rows.extend((0..width).map(|column| number(column, lane)));
    }
    rows
}

fn columns<S>(form: &mut dyn FlatForm<S>, units: &[Tally<S>]) -> Vec<Vec<Entry>> {
    let mut columns = vec![Vec::new(); form.width()];
    for (unit, tally) in units.iter().enumerate() {
        form.spread(tally, &mut |column, value| add_entry(&mut columns[column], (unit, value)));
    }
    columns
}

/// One column less another.
fn less(column: &[Entry], other: &[Entry]) -> Vec<Entry> {
    let negated = other.iter().map(|&(unit, value)| (unit, -value));
    let mut terms: Vec<_> = column.iter().copied().chain(negated).collect();
    terms.sort_by_key(|&(unit, _)| unit);
    let mut gaps = Vec::new();
    terms.into_iter().for_each(|entry| add_entry(&mut gaps, entry));
    gaps
}

/// Adds to the end of a column, which keeps one entry for a unit, and none that is zero.
fn add_entry(column: &mut Vec<Entry>, (unit, value): Entry) {
    let sum = value + column.pop_if(|last| last.0 == unit).map_or(0.0, |last| last.1);
    if sum != 0.0 {
        column.push((unit, sum));
    }
}

fn flat_form<M: Metric>(
    metric: &Arc<M>,
    whole: &Tally<M::Stats>,
) -> Option<Box<dyn FlatForm<M::Stats>>> {
    metric.flat_form(&whole.stats).or_else(|| Some(Box::new(ListedNumbers::of(metric, whole)?)))
}

/// The flat form of statistics that [list their numbers](Stats::visit_numbers).
struct ListedNumbers<M: Metric> {
    metric: Arc<M>,
    /// Statistics with a zero for every number that any unit has.
    zeros: Tally<M::Stats>,
    width: usize,
}

impl<M: Metric> ListedNumbers<M> {
    /// `None` also if a sum is undefined, since a weight of zero would not cancel its cause.
    fn of(metric: &Arc<M>, whole: &Tally<M::Stats>) -> Option<Self> {
        let mut zeros = whole.clone();
        let mut width = 0;
        let mut is_defined = true;
        let is_listed = zeros.visit_numbers(&mut |number| {
            is_defined &= number.get().is_finite();
            number.set(0.0);
            width += 1;
        });
        (is_listed && is_defined).then(|| Self { metric: metric.clone(), zeros, width })
    }
}

impl<M: Metric> FlatForm<M::Stats> for ListedNumbers<M> {
    fn width(&self) -> usize {
        self.width
    }

    fn spread(&mut self, unit: &Tally<M::Stats>, put: &mut dyn FnMut(usize, f64)) {
        // A unit's own lists may be shorter than those of the whole.
        self.zeros.add(unit, 1);
        let mut column = 0;
        self.zeros.visit_numbers(&mut |number| {
            put(column, number.get());
            number.set(0.0);
            column += 1;
        });
    }

    fn score(&self, rows: &[f64], scores: &mut Vec<f64>) {
        let mut sum = self.zeros.clone();
        for row in rows.chunks_exact(self.width) {
            let mut values = row.iter().copied();
            sum.visit_numbers(&mut |number| number.set(values.next().unwrap_or_default()));
            scores.extend(scores_of(&*self.metric, &sum));
        }
    }
}
