//! Labels, scores and weights, in the shapes in which callers hold them.

mod coded;
mod column;
mod header;
mod numbers;

use std::borrow::Cow;

use textgauge_core::{Error, Keep, Result, Threads};

pub(crate) use coded::{Coded, joint_ids};
pub use column::{Code, LabelColumn, LabelLists};
pub use header::HeaderSign;
pub(crate) use numbers::SMALL_CODES;
pub use numbers::{Number, Numbers};

use crate::{Label, case};

/// How many rows are decoded at a time: so few that work on one block hides the wait for the next.
pub(crate) const BLOCK: usize = 64;

/// The labels of each row, on the gold or the predicted side.
#[derive(Clone, Debug)]
pub enum Labels<'a> {
    /// One whole number or boolean a row, read in place.
    Numbers(Numbers<'a>),
    /// One label of any kind a row.
    Column(Cow<'a, LabelColumn>),
    /// A set of labels a row.
    Sets(Cow<'a, LabelLists>),
}

impl Labels<'_> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Column(column) => column.len(),
            Self::Sets(sets) => sets.rows(),
        }
    }

    /// Whether a row holds a set of labels.
    pub fn is_multilabel(&self) -> bool {
        matches!(self, Self::Sets(_))
    }

    /// The same rows, with every label in lower case and without padding.
    pub(crate) fn folded(&self) -> Self {
        let mut labels = self.clone();
        let distinct = match &mut labels {
            Self::Numbers(_) => &mut [][..],
            Self::Column(column) => &mut column.to_mut().distinct,
            Self::Sets(sets) => &mut sets.to_mut().items.distinct,
        };
        distinct.iter_mut().for_each(|label| *label = case::folded(label));
        labels
    }
}

/// A type whose values can be labels: integers, booleans, strings, [`Label`], and floats that are
/// whole. A `Vec` of any of the first four is a set of labels.
pub trait LabelValue: Sized {
    /// The labels of the rows that hold `values`.
    fn labels(values: &[Self]) -> Labels<'_>;
}

impl<T: Number> LabelValue for T {
    fn labels(values: &[Self]) -> Labels<'_> {
        Labels::Numbers(values.into())
    }
}

macro_rules! owned_labels {
    ($($item:ty => |$column:ident, $value:ident| $push:expr),*) => {$(
        impl LabelValue for $item {
            fn labels(values: &[Self]) -> Labels<'_> {
                let mut $column = LabelColumn::with_capacity(values.len());
                for $value in values {
                    $push;
                }
                Labels::Column(Cow::Owned($column))
            }
        }
    )*};
}

owned_labels! {
    &str => |column, text| column.push_text(text),
    String => |column, text| column.push_text(text),
    Label => |column, label| column.push(label)
}

macro_rules! label_sets {
    ($($item:ty => |$value:ident| $label:expr),*) => {$(
        impl LabelValue for Vec<$item> {
            fn labels(rows: &[Self]) -> Labels<'_> {
                let mut sets = LabelLists::default();
                for row in rows {
                    for $value in row {
                        sets.items.push(&$label);
                    }
                    sets.end_row();
                }
                Labels::Sets(Cow::Owned(sets))
            }
        }
    )*};
}

label_sets! {
    i32 => |number| Label::Int((*number).into()),
    u32 => |number| Label::Int((*number).into()),
    i64 => |number| Label::Int(*number),
    &str => |text| Label::from(*text),
    String => |text| Label::from(text.as_str()),
    Label => |label| label
}

impl<'a, T: LabelValue> From<&'a [T]> for Labels<'a> {
    fn from(values: &'a [T]) -> Self {
        T::labels(values)
    }
}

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
}

impl Run<'_> {
    /// Checks that the `predicted` rows, which hold `what`, and the weights match the gold rows.
    pub(crate) fn check(&self, gold: usize, predicted: usize, what: &str) -> Result<()> {
        same_rows(gold, predicted, what)?;
        let Some(weights) = self.weights else { return Ok(()) };
        same_rows(gold, weights.len(), "weight")?;
        if let Some(row) = weights.iter().position(|weight| !(0.0..=f64::MAX).contains(weight)) {
            let problem = format!("the weight is {}, and must be 0 or more", weights[row]);
            return Err(Error::Input(problem).in_segment(row));
        }
        // Weights are summed in fixed point, which is exact within this range.
        let total: f64 = weights.iter().sum();
        if gold > 0 && !(1e-9..=MOST_WEIGHT).contains(&total) {
            return Err(Error::Input(format!(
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
    Err(Error::Input(problem).in_segment(gold.min(other)))
}
