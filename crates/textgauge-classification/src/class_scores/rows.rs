//! Turns rows of scores into statistics.

use hashbrown::HashMap;
use smallvec::SmallVec;
use textgauge_core::{Error, Fixed, Keep, Measurements, Result, Stats, Tally};

use super::calibration::{Counter, Forecast};
use super::ranked::{Entry, List, Ranked, key};
use super::{ClassScores, ClassScoresMeasure, Layout, ScoreStats, Sums, Ties};
use crate::input::{BLOCK, Coded, check_finite, joint_ids};
use crate::label::{as_seen, some_of};
use crate::{Labels, Run, ScoreTable};

/// The class of a gold label that has no column.
const OTHER: u32 = u32::MAX;

impl ClassScores {
    /// Measures some rows. The statistics of any rows add up, whichever gold labels each saw.
    ///
    /// # Errors
    /// If the lengths differ, a score or a weight is faulty, or a gold label has no column.
    pub fn measure(
        &self,
        gold: &Labels,
        scores: &ScoreTable,
        run: &Run,
    ) -> Result<Measurements<ScoreStats>> {
        run.check(gold.rows(), scores.rows(), "score")?;
        self.measure_coded(gold, &Coded::new(gold, "gold", true)?, scores, run)
    }

    pub(super) fn measure_coded(
        &self,
        gold: &Labels,
        coded: &Coded,
        scores: &ScoreTable,
        run: &Run,
    ) -> Result<Measurements<ScoreStats>> {
        let (rows, columns) = (gold.rows(), scores.columns());
        if rows > 0
            && (columns != self.classes().len() || gold.is_multilabel() != self.config.multilabel)
        {
            let problem = "the scores or the gold labels have another shape than the options say";
            return Err(Error::input(problem));
        }
        let ids = self.column_of_each_code(gold, coded)?;
        let ranks = self.measures().iter().any(|measure| measure.ranks());
        let sums_up = self.checks_sums || self.measures().iter().any(|measure| !measure.ranks());

        let mut kept = Measurements::new(run.keep);
        let mut lists = if ranks { self.layout.lists(rows, columns) } else { Vec::new() };
        let one_plain_column = columns == 1 && run.weights.is_none() && !gold.is_multilabel();
        let mut sums = Sums::default();
        let calibrates = self.measures().contains(&ClassScoresMeasure::CalibrationError);
        let mut counter = calibrates.then(|| Counter::new(self.config.bins));
        let block_rows = (BLOCK / columns).max(1);
        let (mut values, mut classes) = (vec![0.0; block_rows * columns], Vec::new());
        for first in (0..rows).step_by(block_rows) {
            let len = block_rows.min(rows - first);
            let values = &mut values[..len * columns];
            scores.values().read(first * columns, values);
            check_finite(values, first, columns)?;
            let span = |row: usize| match gold {
                Labels::Sets(sets) => sets.span(row),
                _ => row..row + 1,
            };
            let items = span(first).start..span(first + len - 1).end;
            classes.resize(items.len(), 0);
            coded.read(items.start, &ids, &mut classes);

            if ranks && one_plain_column {
                split(values, &classes, &mut lists);
                if !sums_up && run.keep == Keep::NOTHING {
                    continue;
                }
            }
            for (row, scores) in (first..).zip(values.chunks_exact(columns)) {
                let own = span(row);
                let gold = &classes[own.start - items.start..own.end - items.start];
                if ranks && !one_plain_column {
                    self.layout.place(scores, gold, |list, score| {
                        lists[list].keys.push(key(score));
                        if let Some(weights) = run.weights {
                            lists[list].weights.push(weights[row]);
                        }
                    });
                }
                if !sums_up && run.keep == Keep::NOTHING {
                    continue;
                }
                let weight = run.weight(row);
                let own = match sums_up {
                    true => self.sums(scores, gold[0], weight).map_err(|e| e.in_segment(row))?,
                    false => Sums::default(),
                };
                sums.add(&own, 1);
                let forecast = calibrates.then(|| self.forecast(scores, gold[0]));
                if let Some((counter, forecast)) = counter.as_mut().zip(forecast) {
                    counter.add(forecast, weight);
                }
                if run.keep != Keep::NOTHING {
                    let mut entries = SmallVec::new();
                    if ranks && run.keep.stats {
                        self.layout.place(scores, gold, |list, score| {
                            entries.push(Entry { list: list as u32, key: key(score), weight });
                        });
                    }
                    let ranked = Ranked::of_entries(entries);
                    let bins = forecast.map(|it| it.bins(weight)).unwrap_or_default();
                    let stats = ScoreStats { ranked, sums: own, bins };
                    crate::keep_row(self, &mut kept, stats);
                }
            }
        }
        let bins = counter.map(Counter::finish).unwrap_or_default();
        let stats = ScoreStats { ranked: Ranked::of_lists(lists, run.threads)?, sums, bins };
        Ok(Measurements { tally: Tally::pooled(stats, rows as u64), ..kept })
    }

    /// With a column for each class, every gold label needs one, unless it is a member of a set.
    fn column_of_each_code(&self, gold: &Labels, coded: &Coded) -> Result<Vec<u32>> {
        let classes = as_seen(self.classes(), &joint_ids([coded]).0)?;
        let columns: HashMap<_, _> = classes.iter().zip(0..).collect();
        let mut unlisted = None;
        let ids = coded.ids(|label| {
            columns.get(label).copied().unwrap_or_else(|| {
                unlisted.get_or_insert_with(|| label.clone());
                OTHER
            })
        });
        let Some(unlisted) = unlisted.filter(|_| classes.len() > 1 && !gold.is_multilabel()) else {
            return Ok(ids);
        };
        let (is_it, mut all) =
            (coded.ids(|label| u32::from(*label == unlisted)), vec![0; gold.rows()]);
        coded.read(0, &is_it, &mut all);
        let problem = format!(
            "the gold label {} has no column of scores; the columns are for {}",
            unlisted.quoted(),
            some_of(&classes)
        );
        Err(Error::input(problem).in_segment(all.iter().position(|&is_it| is_it == 1).unwrap_or(0)))
    }

    /// The share of one row in the scores that are plain means.
    #[inline]
    fn sums(&self, scores: &[f64], gold: u32, weight: f64) -> Result<Sums> {
        // A constant spares most rows the slow conversion to fixed point.
        let fixed_weight = if weight == 1.0 { Fixed::ONE } else { weight.into() };
        let mut sums = Sums { weight: fixed_weight, ..Sums::default() };
        let total = || scores.iter().sum::<f64>();
        // NumPy's allclose, which scikit-learn applies.
        let unnormalized = scores.len() > 1 && (total() - 1.0).abs() > 1e-8 + 1e-5 * total().abs();
        if unnormalized && self.checks_sums {
            let problem = format!("the scores add up to {}, but must be probabilities", total());
            return Err(Error::input(problem));
        }
        let improbable = scores.iter().find(|score| !(0.0..=1.0).contains(*score));
        for &measure in self.measures() {
            if measure.needs_probabilities() {
                match improbable {
                    Some(score) if self.measures_were_chosen => {
                        let name = measure.name().replace('_', " ");
                        let problem =
                            format!("{name} needs probabilities from 0 to 1, not {score}");
                        return Err(Error::input(problem));
                    }
                    Some(_) => {
                        sums.improbable = 1;
                        continue;
                    }
                    None => sums.unnormalized = u64::from(unnormalized),
                }
            }
            match measure {
                ClassScoresMeasure::LogLoss => {
                    let right = scores.get(gold as usize).copied().unwrap_or(1.0 - scores[0]);
                    let epsilon = self.config.epsilon.unwrap_or(f64::EPSILON);
                    sums.loss = Fixed::from(-weight * right.clamp(epsilon, 1.0 - epsilon).ln());
                    sums.clipped = u64::from(right < epsilon);
                }
                ClassScoresMeasure::BrierScore => {
                    sums.squared_error = Fixed::from(weight * squared_error(scores, gold));
                }
                ClassScoresMeasure::TopKAccuracy => {
                    sums.hits = Fixed::from(weight * self.top_k_credit(scores, gold as usize));
                }
                _ => {}
            }
        }
        Ok(sums)
    }

    /// A row's confidence in the positive class or, without one, in the first of the likeliest.
    #[inline]
    fn forecast(&self, scores: &[f64], gold: u32) -> Forecast {
        let likelier =
            |best: usize, next: usize| if scores[next] > scores[best] { next } else { best };
        let column = match self.layout {
            Layout::Column(positive) => positive,
            _ => (1..scores.len()).fold(0, likelier),
        };
        Forecast::new(scores[column], column == gold as usize, self.config.bins)
    }

    fn top_k_credit(&self, scores: &[f64], gold: usize) -> f64 {
        let tied = |scores: &[f64], own| scores.iter().filter(|&&score| score == own).count();
        let own = scores[gold];
        let places =
            self.config.top_k.saturating_sub(scores.iter().filter(|&&score| score > own).count());
        match self.config.ties {
            Ties::Share => (places as f64 / tied(scores, own) as f64).min(1.0),
            Ties::Last => f64::from(tied(&scores[gold..], own) <= places),
        }
    }
}

/// Brier's sum over the classes. Two columns count each error twice, so theirs is halved.
fn squared_error(probabilities: &[f64], gold: u32) -> f64 {
    let errors = (0..).zip(probabilities).map(|(class, given)| given - f64::from(class == gold));
    let sum: f64 = errors.map(|error| error * error).sum();
    if probabilities.len() == 2 { sum / 2.0 } else { sum }
}

impl Layout {
    fn lists(self, rows: usize, columns: usize) -> Vec<List> {
        match self {
            Self::Column(_) => vec![List::with_capacity(rows), List::with_capacity(rows)],
            Self::Pooled => vec![List::with_capacity(rows * columns), List::with_capacity(rows)],
            Self::PerClass => vec![List::default(); 2 * columns],
            Self::PerPair => vec![List::default(); columns * columns],
        }
    }

    /// Visits each score of a row that is ranked, with its list.
    #[inline(always)]
    fn place(self, scores: &[f64], gold: &[u32], mut visit: impl FnMut(usize, f64)) {
        let positive = |column: usize| match gold {
            [only] => usize::from(*only == column as u32),
            _ => usize::from(gold.contains(&(column as u32))),
        };
        if let Self::Column(column) = self {
            return visit(positive(column), scores[column]);
        }
        for (column, &score) in scores.iter().enumerate() {
            let list = match self {
                Self::PerClass => 2 * column + positive(column),
                Self::PerPair => column * scores.len() + gold[0] as usize,
                _ => positive(column),
            };
            visit(list, score);
        }
    }
}

/// Adds a block of one column to the negative and the positive list, without a branch on the class.
fn split(scores: &[f64], gold: &[u32], lists: &mut [List]) {
    let (mut keys, mut positives, mut negatives) = ([[0; BLOCK]; 2], 0, 0);
    for (&score, &class) in scores.iter().zip(gold) {
        keys[0][negatives % BLOCK] = key(score);
        keys[1][positives % BLOCK] = key(score);
        negatives += usize::from(class != 0);
        positives += usize::from(class == 0);
    }
    lists[0].keys.extend_from_slice(&keys[0][..negatives]);
    lists[1].keys.extend_from_slice(&keys[1][..positives]);
}
