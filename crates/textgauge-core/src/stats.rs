//! Statistics that add up, and the two number types from which metrics build theirs.

use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// What a metric keeps of a segment. The default value is the sum of no segments.
///
/// Addition must be exact, so that no split into chunks, threads or shards changes a score: use
/// integers, and [`Fixed`] for fractions. [`impl_stats!`](crate::impl_stats) adds field by field.
pub trait Stats: Clone + Default + Send + Sync + Serialize + DeserializeOwned + 'static {
    /// Adds `other`, `times` over. Resampling draws a segment more than once.
    fn add(&mut self, other: &Self, times: u64);

    /// Visits each number that adds up, in a fixed order, and tells whether the scores depend on
    /// no other sum. Resampling then treats the statistics as a row of a matrix.
    fn visit_numbers(&mut self, _visit: &mut impl FnMut(&mut dyn Summand)) -> bool {
        false
    }
}

/// A number in some [`Stats`], as resampling reads and writes it.
pub trait Summand {
    /// Its value.
    fn get(&self) -> f64;

    /// Gives it a `value`, which is a sum of those that it had.
    fn set(&mut self, value: f64);
}

impl Summand for u64 {
    #[inline]
    fn get(&self) -> f64 {
        *self as f64
    }

    #[inline]
    fn set(&mut self, value: f64) {
        *self = value as u64;
    }
}

impl Summand for Fixed {
    #[inline]
    fn get(&self) -> f64 {
        self.to_f64()
    }

    #[inline]
    fn set(&mut self, value: f64) {
        *self = value.into();
    }
}

/// Implements [`Stats`] for a struct whose fields all implement it.
///
/// ```
/// #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
/// struct Hits {
///     right: u64,
///     total: u64,
/// }
/// textgauge_core::impl_stats!(Hits { right, total });
/// ```
#[macro_export]
macro_rules! impl_stats {
    ($name:ident { $($field:ident),+ $(,)? }) => {
        impl $crate::Stats for $name {
            #[inline]
            fn add(&mut self, other: &Self, times: u64) {
                // The pattern fails to compile if a field is left out.
                let Self { $($field),+ } = self;
                $($crate::Stats::add($field, &other.$field, times);)+
            }

            #[inline]
            fn visit_numbers(&mut self, visit: &mut impl FnMut(&mut dyn $crate::Summand)) -> bool {
                $($crate::Stats::visit_numbers(&mut self.$field, visit))&&+
            }
        }
    };
}

impl Stats for u64 {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        *self = self.saturating_add(other.saturating_mul(times));
    }

    #[inline]
    fn visit_numbers(&mut self, visit: &mut impl FnMut(&mut dyn Summand)) -> bool {
        visit(self);
        true
    }
}

/// A list of statistics that add up position by position, such as one count per n-gram order.
/// Up to `N` of them need no allocation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Counts<T, const N: usize>(SmallVec<[T; N]>);

impl<T: Stats, const N: usize> Counts<T, N> {
    /// `len` zeros.
    #[inline]
    pub fn zeros(len: usize) -> Self {
        Self(SmallVec::from_elem(T::default(), len))
    }

    /// The item at `index`, or zero past the end: the sum of no segments is an empty list.
    #[inline]
    pub fn at(&self, index: usize) -> T {
        self.0.get(index).cloned().unwrap_or_default()
    }
}

impl<T: Stats, const N: usize> Stats for Counts<T, N> {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        if self.len() < other.len() {
            self.0.resize(other.len(), T::default());
        }
        for (sum, item) in self.iter_mut().zip(other.iter()) {
            sum.add(item, times);
        }
    }

    #[inline]
    fn visit_numbers(&mut self, visit: &mut impl FnMut(&mut dyn Summand)) -> bool {
        self.iter_mut().all(|item| item.visit_numbers(visit))
    }
}

impl<T, const N: usize> FromIterator<T> for Counts<T, N> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<T, const N: usize> Deref for Counts<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Counts<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// A real number in fixed point, so that a sum has the same bits in any order.
///
/// It holds every `f64` from 2⁻²⁷ to 2⁴⁶ in size exactly, and smaller ones to within 2⁻⁸⁰. A value
/// or a sum that does not fit stays undefined and reads as NaN; it never wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fixed(i128);

impl Fixed {
    /// The number 1.
    pub const ONE: Self = Self(1 << 80);
    const SCALE: f64 = Self::ONE.0 as f64;
    const LARGEST: f64 = (1u64 << 46) as f64;
    const UNDEFINED: i128 = i128::MIN;

    /// The nearest `f64`, or NaN if undefined.
    #[inline]
    pub fn to_f64(self) -> f64 {
        if self.0 == Self::UNDEFINED { f64::NAN } else { self.0 as f64 / Self::SCALE }
    }
}

impl From<f64> for Fixed {
    #[inline]
    fn from(value: f64) -> Self {
        if value.is_nan() || value.abs() > Self::LARGEST {
            return Self(Self::UNDEFINED);
        }
        // This is `(value * SCALE) as i128`, for which the compiler calls a slow routine.
        let bits = value.abs().to_bits();
        let digits = i128::from(bits & ((1 << 52) - 1) | 1 << 52);
        let halvings = (Self::LARGEST.to_bits() >> 52) - (bits >> 52);
        let size = digits << 74 >> halvings.min(127);
        Self(if value < 0.0 { -size } else { size })
    }
}

impl Stats for Fixed {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        let defined = self.0 != Self::UNDEFINED && other.0 != Self::UNDEFINED;
        let sum = other.0.checked_mul(times.into()).and_then(|term| term.checked_add(self.0));
        self.0 = sum.filter(|_| defined).unwrap_or(Self::UNDEFINED);
    }

    #[inline]
    fn visit_numbers(&mut self, visit: &mut impl FnMut(&mut dyn Summand)) -> bool {
        visit(self);
        true
    }
}

// Saved as a decimal string, since JSON readers and TOML stop at 64 bits.
impl From<Fixed> for String {
    fn from(value: Fixed) -> Self {
        value.0.to_string()
    }
}

impl TryFrom<String> for Fixed {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum(values: impl IntoIterator<Item = f64>) -> f64 {
        let mut total = Fixed::default();
        values.into_iter().for_each(|value| total.add(&value.into(), 1));
        total.to_f64()
    }

    #[test]
    fn fixed_sums_do_not_depend_on_order() {
        let values = (1..500).map(|n| 1.0 / f64::from(n));
        assert_ne!(values.clone().sum::<f64>(), values.clone().rev().sum::<f64>());
        assert_eq!(sum(values.clone()), sum(values.rev()));
    }

    #[test]
    fn fixed_returns_a_fraction_unchanged() {
        for value in [0.0, 1.0 / 3.0, 1e-8, -123_456.789] {
            assert_eq!(Fixed::from(value).to_f64(), value);
        }
    }

    #[test]
    fn fixed_overflow_stays_undefined() {
        assert!(sum([f64::INFINITY, 1.0]).is_nan());
        assert!(sum([6e13, 6e13, 6e13, -6e13]).is_nan());
    }

    #[test]
    fn counts_grow_to_the_longer_list() {
        let mut total = Counts::<u64, 2>::default();
        total.add(&[1, 2, 3].into_iter().collect(), 2);
        assert_eq!(*total, [2, 4, 6]);
    }

    #[test]
    fn a_conversion_cuts_off_as_a_cast_does() {
        for power in -1080..46 {
            for digits in [1.0, -1.0, 1.0 + f64::EPSILON, std::f64::consts::SQRT_2, -1.999, 2.0] {
                let value = digits * 2f64.powi(power);
                assert_eq!(Fixed::from(value).0, (value * Fixed::SCALE) as i128, "{value}");
            }
        }
    }
}
