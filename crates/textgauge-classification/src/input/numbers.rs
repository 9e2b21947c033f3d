//! Borrowed arrays of any number type, read a block at a time.
//!
//! Only these small loops are compiled once per type, and no pair of types needs a loop of its own.

use fearless_simd::{Level, dispatch};
use textgauge_core::{Error, Result};

use crate::Label;

/// Labels from -1 up that need no look-up: the code of each is its value plus one.
pub(crate) const SMALL_CODES: usize = 1024;

/// An integer, float or boolean type.
pub trait Number: Copy + Sized {
    /// `values`, with their type erased.
    fn numbers(values: &[Self]) -> Numbers<'_>;
}

trait Element: Copy {
    fn to_f64(self) -> f64;

    fn to_label(self) -> Result<Label>;

    /// The value plus one; [`SMALL_CODES`] or more if it is no small label.
    fn small_code(self) -> u64;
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
                let too_large = |_| Error::Input(format!("{self} is too large for a label"));
                i64::try_from(self as i128).map(Label::Int).map_err(too_large)
            }

            #[inline]
            fn small_code(self) -> u64 {
                // The highest unsigned value must not pass for -1.
                let unsigned_top = if <$int>::MIN == 0 { self as u64 & 1 << 63 } else { 0 };
                (self as u64).wrapping_add(1) | unsigned_top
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

            #[inline]
            fn small_code(self) -> u64 {
                // Adding 2^52 rounds to a whole number, which is then the low bits of the sum.
                const SHIFT: f64 = (1u64 << 52) as f64;
                let shifted = self.to_f64() + (SHIFT + 1.0);
                let fraction = shifted - (SHIFT + 1.0) != self.to_f64();
                (shifted.to_bits() ^ SHIFT.to_bits()) | u64::from(fraction) << 63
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

    #[inline]
    fn small_code(self) -> u64 {
        u64::from(self) + 1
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
    pub(crate) fn read(&self, start: usize, out: &mut [f64]) {
        with_values!(self, values => {
            out.iter_mut().zip(&values[start..]).for_each(|(out, value)| *out = value.to_f64());
        });
    }

    /// Fills `out` with the small codes from `start` on, and returns their union bit by bit. The
    /// codes mean nothing unless that is below [`SMALL_CODES`].
    pub(crate) fn read_small(&self, start: usize, out: &mut [u32]) -> u64 {
        with_values!(self, values => {
            dispatch!(Level::new(), _ => small_codes(&values[start..], out))
        })
    }

    /// The label with a small code.
    pub(crate) fn small_label(&self, code: u32) -> Label {
        match self {
            Self::Bool(_) => Label::Bool(code == 2),
            _ => Label::Int(i64::from(code) - 1),
        }
    }

    #[inline]
    pub(crate) fn label(&self, row: usize) -> Result<Label> {
        with_values!(self, values => values[row].to_label())
    }
}

#[inline(always)]
fn small_codes(values: &[impl Element], out: &mut [u32]) -> u64 {
    let mut union = 0;
    for (out, value) in out.iter_mut().zip(values) {
        let code = value.small_code();
        *out = code as u32;
        union |= code;
    }
    union
}

impl<'a, T: Number> From<&'a [T]> for Numbers<'a> {
    fn from(values: &'a [T]) -> Self {
        T::numbers(values)
    }
}
