//! Arithmetic on the value of an expression: exact while it is rational, and else approximate.
//!
//! An operation gives `None` if its result is undefined or past a bound.

use std::array;

use num_bigint::BigInt;
use num_complex::Complex64;
use num_rational::Ratio;
use num_traits::{One, Signed, ToPrimitive, Zero};

pub(super) type Rational = Ratio<BigInt>;

/// The most bits of a numerator or a denominator, which is about 2,400 digits.
pub(super) const MOST_BITS: u64 = 8192;

/// A variable takes a value from each of these ranges. Small values tell the low terms of two
/// polynomials apart, large ones the high terms, and negative ones `|x|` from `x`.
const POINTS: [(f64, f64); 4] = [(0.2, 0.7), (1.6, 2.9), (5.0, 13.0), (-3.9, -1.7)];

/// How far apart two equal constants may come out, relative to their size.
const CONSTANT_TOLERANCE: f64 = 1e-12;
/// The same with variables, where an expanded power loses digits as its terms cancel.
const VARIABLE_TOLERANCE: f64 = 1e-9;
/// A result this small beside its operands is what rounding has left of 0.
pub(super) const ROUNDING_NOISE: f64 = 1e-14;

#[derive(Clone, Debug)]
pub(super) enum Scalar {
    Exact(Rational),
    /// An irrational or complex constant.
    Constant(Complex64),
    /// An expression with variables, at each of the points. It may be undefined at some.
    Varying(Box<[Complex64; POINTS.len()]>),
}

impl From<i64> for Scalar {
    fn from(integer: i64) -> Self {
        Self::Exact(Rational::from_integer(integer.into()))
    }
}

impl Scalar {
    pub(super) fn exact(value: Rational) -> Option<Self> {
        Some(Self::Exact(value)).filter(|exact| exact.bits() <= MOST_BITS)
    }

    /// The variable called `name`, which has the same values in every formula.
    pub(super) fn variable(name: impl IntoIterator<Item = char>) -> Self {
        // Multiplying by an odd constant and folding the high bits down scatters similar names.
        let scatter = |seed: u64| {
            let product = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
            product ^ (product >> 29)
        };
        let mut seed = name.into_iter().fold(1, |seed, c| scatter(seed ^ u64::from(c)));
        Self::Varying(Box::new(POINTS.map(|(low, high)| {
            seed = scatter(seed);
            Complex64::from(low + (high - low) * (seed as f64 / u64::MAX as f64))
        })))
    }

    pub(super) fn varies(&self) -> bool {
        matches!(self, Self::Varying(_))
    }

    /// The size of an exact value, which is what arithmetic on it costs.
    pub(super) fn bits(&self) -> u64 {
        match self {
            Self::Exact(value) => value.numer().bits().max(value.denom().bits()),
            _ => 0,
        }
    }

    pub(super) fn integer(&self) -> Option<&BigInt> {
        match self {
            Self::Exact(value) if value.is_integer() => Some(value.numer()),
            _ => None,
        }
    }

    fn at(&self, point: usize) -> Complex64 {
        match self {
            Self::Exact(value) => {
                let float = |integer: &BigInt| integer.to_f64().filter(|it| it.is_finite());
                let parts = float(value.numer()).zip(float(value.denom()));
                parts.map_or(f64::NAN, |(numerator, denominator)| numerator / denominator).into()
            }
            Self::Constant(value) => *value,
            Self::Varying(values) => values[point],
        }
    }

    /// Applies a function in floating point.
    pub(super) fn map(&self, function: impl Fn(Complex64) -> Complex64) -> Option<Self> {
        self.combine(self, |value, _| function(value))
    }

    fn combine(
        &self,
        other: &Self,
        operation: impl Fn(Complex64, Complex64) -> Complex64,
    ) -> Option<Self> {
        // Adding 0 turns -0 into 0. Roots and logarithms would take the other branch for it.
        let at = |point| operation(self.at(point), other.at(point)) + Complex64::ZERO;
        if self.varies() || other.varies() {
            let values: [_; POINTS.len()] = array::from_fn(at);
            values.iter().any(|value| value.is_finite()).then(|| Self::Varying(values.into()))
        } else {
            Some(at(0)).filter(|value| value.is_finite()).map(Self::Constant)
        }
    }

    pub(super) fn negated(&self) -> Option<Self> {
        match self {
            Self::Exact(value) => Some(Self::Exact(-value)),
            _ => self.map(|value| -value),
        }
    }

    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Exact(one), Self::Exact(other)) => Self::exact(one + other),
            _ => self.combine(other, |one, other| {
                let cancels = (one + other).l1_norm() < ROUNDING_NOISE * one.l1_norm();
                if cancels { Complex64::ZERO } else { one + other }
            }),
        }
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.negated()?)
    }

    pub(super) fn times(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Exact(one), Self::Exact(other)) => Self::exact(one * other),
            _ => self.combine(other, |one, other| one * other),
        }
    }

    pub(super) fn over(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (_, Self::Exact(other)) if other.is_zero() => None,
            (Self::Exact(one), Self::Exact(other)) => Self::exact(one / other),
            _ => self.combine(other, |one, other| one.fdiv(other)),
        }
    }

    pub(super) fn power(&self, exponent: &Self) -> Option<Self> {
        let Self::Exact(fraction) = exponent else {
            return self.combine(exponent, |base, exponent| nonzero(base, base.powc(exponent)));
        };
        let root = self.root(fraction.denom().to_u32()?)?;
        let times = fraction.numer().to_i32().filter(|&times| times != i32::MIN)?;
        match &root {
            Self::Exact(base) if base.is_zero() && times <= 0 => None,
            // The result has at least this many bits, so most that are too large are never made.
            Self::Exact(_) if (root.bits() - 1) * u64::from(times.unsigned_abs()) > MOST_BITS => {
                None
            }
            Self::Exact(base) => Self::exact(base.pow(times)),
            _ => root.map(|base| nonzero(base, base.powi(times))),
        }
    }

    /// The principal root, but the real one where the degree is odd, as in school.
    fn root(&self, degree: u32) -> Option<Self> {
        let is_odd = degree % 2 == 1;
        if degree == 1 {
            return Some(self.clone());
        }
        if let Self::Exact(value) = self
            && (is_odd || !value.is_negative())
            && u64::from(degree) <= self.bits()
        {
            let root =
                Rational::new_raw(value.numer().nth_root(degree), value.denom().nth_root(degree));
            if root.pow(degree as i32) == *value {
                return Some(Self::Exact(root));
            }
        }
        let exponent = 1.0 / f64::from(degree);
        self.map(|value| match degree {
            2 => value.sqrt(),
            _ if is_odd && value.im == 0.0 => {
                value.re.abs().powf(exponent).copysign(value.re).into()
            }
            _ => value.powf(exponent),
        })
    }

    pub(super) fn equals(&self, other: &Self) -> bool {
        if let (Self::Exact(one), Self::Exact(other)) = (self, other) {
            // Both are in lowest terms. `==` on fractions would recurse, by continued fractions.
            return one.numer() == other.numer() && one.denom() == other.denom();
        }
        let varies = self.varies() || other.varies();
        let tolerance = if varies { VARIABLE_TOLERANCE } else { CONSTANT_TOLERANCE };
        let pairs = (0..POINTS.len()).map(|point| (self.at(point), other.at(point)));
        let mut defined =
            pairs.filter(|(one, other)| one.is_finite() && other.is_finite()).peekable();
        defined.peek().is_some()
            && defined.all(|(one, other)| (one - other).l1_norm() <= tolerance * one.l1_norm())
    }

    /// The real constant other than 0 that turns `other` into this, if there is one.
    pub(super) fn factor_over(&self, other: &Self) -> Option<f64> {
        let mut quotients = (0..POINTS.len()).map(|point| self.at(point).fdiv(other.at(point)));
        let factor = quotients.find(|quotient| quotient.re.is_normal()).map_or(1.0, |it| it.re);
        self.equals(&other.times(&Self::Constant(factor.into()))?).then_some(factor)
    }

    /// Whether this constant has endless decimals, of which `rounded` gives the first.
    pub(super) fn rounds_to(&self, rounded: &Self) -> bool {
        let Some(places) = rounded.decimal_places() else { return false };
        let error = (self.at(0) - rounded.at(0)).norm();
        !self.varies() && self.decimal_places().is_none() && error < 0.1_f64.powi(places)
    }

    /// How many digits follow the point, if they are few enough to have been written out.
    fn decimal_places(&self) -> Option<i32> {
        let Self::Exact(value) = self else { return None };
        let denominator = value.denom().to_u64()?;
        (0..=18).find(|&places| 10_u64.pow(places as u32).is_multiple_of(denominator))
    }

    /// The factorial, which the gamma function extends to variables.
    pub(super) fn factorial(&self) -> Option<Self> {
        /// The factorial of this is past `MOST_BITS`.
        const TOO_LARGE: u32 = 1000;
        let Some(integer) = self.integer() else {
            return self.map(|value| real(value, |value| libm::tgamma(value + 1.0)));
        };
        let last = integer.to_u32().filter(|&last| last < TOO_LARGE)?;
        Self::exact((2..=last).fold(BigInt::one(), |product, factor| product * factor).into())
    }
}

/// Applies a `function` that is defined for real numbers only.
pub(super) fn real(value: Complex64, function: impl Fn(f64) -> f64) -> Complex64 {
    if value.im == 0.0 { function(value.re) } else { f64::NAN }.into()
}

/// The `power` of a `base`, but undefined where it is 0 only because it is too small for a float.
fn nonzero(base: Complex64, power: Complex64) -> Complex64 {
    if power.is_zero() && !base.is_zero() { f64::NAN.into() } else { power }
}
