//! Borrowed arrays of any number type, read a block at a time.
//!
//! Only these small loops are compiled once per type, and no pair of types needs a loop of its own.

use super::Label;
use crate::{Error, Result};

/// An integer, float or boolean type.
pub trait Number: Copy + Sized {
    /// `values`, with their type erased.
    fn numbers(values: &[Self]) -> Numbers<'_>;
}

trait Element: Copy {
    fn to_f64(self) -> f64;

    fn to_label(self) -> Result<Label>;
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Element for $int {
            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline]
            fn to_label(self) -> Result<Label> {
                let too_large = |_| Error::input(format!("{self} is too large for a label"));
                i64::try_from(self as i128).map(Label::Int).map_err(too_large)
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64, usize);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Element for $float {
            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline]
            fn to_label(self) -> Result<Label> {
                self.to_f64().try_into()
            }
        }
    )*};
}

floats!(f32, f64);

impl Element for bool {
    #[inline]
    fn to_f64(self) -> f64 {
        self.into()
    }

    #[inline]
    fn to_label(self) -> Result<Label> {
        Ok(self.into())
    }
}

macro_rules! numbers {
    ($($variant:ident($number:ty)),*) => {
        /// A borrowed array of any [`Number`] type.
        #[derive(Clone, Copy, Debug)]
        pub enum Numbers<'a> {
            $(#[doc = concat!("Of `", stringify!($number), "`.")] $variant(&'a [$number])),*
        }

        $(impl Number for $number {
            fn numbers(values: &[Self]) -> Numbers<'_> {
                Numbers::$variant(values)
            }
        })*

        /// Does something with the slice inside [`Numbers`], whatever its type.
        #[macro_export]
        macro_rules! with_values {
            ($numbers:expr, $values:ident => $body:expr) => {
                match $numbers {
                    $(Numbers::$variant($values) => $body),*
                }
            };
        }
    };
}

numbers! {
    Bool(bool), I8(i8), I16(i16), I32(i32), I64(i64), U8(u8), U16(u16), U32(u32), U64(u64),
    Usize(usize), F32(f32), F64(f64)
}

impl Numbers<'_> {
    /// How many numbers there are.
    pub fn len(&self) -> usize {
        with_values!(self, values => values.len())
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Fills `out` with the numbers from `start` on.
    pub fn read(&self, start: usize, out: &mut [f64]) {
        with_values!(self, values => {
            out.iter_mut().zip(&values[start..]).for_each(|(out, value)| *out = value.to_f64());
        });
    }

    /// The number in `row`, as a label.
    ///
    /// # Errors
    /// If it is a fraction, NaN or too large.
    #[inline]
    pub fn label(&self, row: usize) -> Result<Label> {
        with_values!(self, values => values[row].to_label())
    }
}

impl<'a, T: Number> From<&'a [T]> for Numbers<'a> {
    fn from(values: &'a [T]) -> Self {
        T::numbers(values)
    }
}

/// A classifier's scores: for each row one number, or one for each class.
#[derive(Clone, Copy, Debug)]
pub struct ScoreTable<'a> {
    values: Numbers<'a>,
    columns: usize,
}

impl<'a> ScoreTable<'a> {
    /// A matrix that is stored row by row.
    ///
    /// # Errors
    /// If the values do not fill whole rows.
    pub fn new(values: Numbers<'a>, columns: usize) -> Result<Self> {
        if columns == 0 || !values.len().is_multiple_of(columns) {
            let problem = format!("{} scores do not fill rows of {columns}", values.len());
            return Err(Error::input(problem));
        }
        Ok(Self { values, columns })
    }

    /// All scores, one row after another.
    pub fn values(&self) -> Numbers<'a> {
        self.values
    }

    /// How many scores a row has.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }
}

/// One score a row.
impl<'a, T: Number> From<&'a [T]> for ScoreTable<'a> {
    fn from(values: &'a [T]) -> Self {
        Self { values: values.into(), columns: 1 }
    }
}

/// The log probability of each token of some texts.
#[derive(Clone, Copy, Debug)]
pub struct LogProbabilities<'a> {
    /// Those of all texts, one text after another.
    pub values: &'a [f64],
    /// Whether each counts. Padding does not, nor a first token without context.
    pub counted: &'a [bool],
    /// Where each text's end.
    pub ends: &'a [usize],
    /// Whether the format that they came in has its logarithms in base 2.
    pub are_base_two: bool,
}

impl LogProbabilities<'_> {
    /// Each text's values, with `None` for those that do not count.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = Option<f64>>> {
        (0..self.ends.len()).map(|row| {
            let span = row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row];
            let values = self.values[span.clone()].iter().zip(&self.counted[span]);
            values.map(|(&value, counts)| counts.then_some(value))
        })
    }
}
