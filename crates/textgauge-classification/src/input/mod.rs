//! Labels as small integers, and the weights of rows.

mod coded;
mod small_codes;

use textgauge_core::{Error, Keep, Result, Threads};

pub(crate) use coded::{Coded, joint_ids};
pub(crate) use small_codes::{SMALL_CODES, read_small, small_label};

/// How many rows are decoded at a time: so few that work on one block hides the wait for the next.
pub(crate) const BLOCK: usize = 64;

/// The most that the rows of one run weigh together.
pub(crate) const MOST_WEIGHT: f64 = 1e12;

/// How to measure some rows. The default weighs them alike and keeps only their sum.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run<'a> {
    /// How much each row counts.
    pub weights: Option<&'a [f64]>,
    /// What to keep of each row.
    pub keep: Keep,
    /// How many threads large input may use.
    pub threads: Threads,
    #[doc(hidden)]
    pub _extensible: textgauge_core::Extensible,
}

impl Run<'_> {
    /// Checks that the `predicted` rows, which hold `what`, and the weights match the gold rows.
    pub(crate) fn check(&self, gold: usize, predicted: usize, what: &str) -> Result<()> {
        same_rows(gold, predicted, what)?;
        let Some(weights) = self.weights else { return Ok(()) };
        same_rows(gold, weights.len(), "weight")?;
        if let Some(row) = weights.iter().position(|weight| !(0.0..=f64::MAX).contains(weight)) {
            let problem = format!("the weight is {}, and must be 0 or more", weights[row]);
            return Err(Error::input(problem).in_segment(row));
        }
        // Weights are summed in fixed point, which is exact within this range.
        let total: f64 = weights.iter().sum();
        if gold > 0 && !(1e-9..=MOST_WEIGHT).contains(&total) {
            return Err(Error::input(format!(
                "the weights add up to {total:e}; scale them to add up to between 1e-9 and 1e12"
            )));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }
}

/// Refuses unequal counts, naming the first row that lacks something.
pub(crate) fn same_rows(gold: usize, other: usize, what: &str) -> Result<()> {
    if gold == other {
        return Ok(());
    }
    let lacking = if other < gold { what } else { "gold label" };
    let problem =
        format!("it has no {lacking}: {gold} rows have a gold label, and {other} a {what}");
    Err(Error::input(problem).in_segment(gold.min(other)))
}

/// Refuses a score that is NaN or infinite, among `values` that fill the rows from `first_row` on.
pub(crate) fn check_finite(values: &[f64], first_row: usize, columns: usize) -> Result<()> {
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let at = values.iter().position(|value| !value.is_finite()).unwrap_or(0);
    let problem = format!("the score is {}, and must be a finite number", values[at]);
    Err(Error::input(problem).in_segment(first_row + at / columns))
}
