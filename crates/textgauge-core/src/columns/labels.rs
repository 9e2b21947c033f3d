//! The labels of each row, in the shapes in which callers hold them.

use std::borrow::Cow;

use super::{Label, LabelColumn, LabelLists, Number, Numbers};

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

    /// The same labels, borrowed.
    pub fn borrowed(&self) -> Labels<'_> {
        match self {
            Self::Numbers(numbers) => Labels::Numbers(*numbers),
            Self::Column(column) => Labels::Column(Cow::Borrowed(column)),
            Self::Sets(sets) => Labels::Sets(Cow::Borrowed(sets)),
        }
    }

    /// The same rows, with each label that is no number as `spell` gives it.
    #[must_use]
    pub fn respelled(&self, spell: impl Fn(&Label) -> Label) -> Self {
        let mut labels = self.clone();
        let distinct = match &mut labels {
            Self::Numbers(_) => &mut [][..],
            Self::Column(column) => &mut column.to_mut().distinct,
            Self::Sets(sets) => &mut sets.to_mut().items.distinct,
        };
        distinct.iter_mut().for_each(|label| *label = spell(label));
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
