//! The functions that a formula may name.

use num_complex::Complex64;
use num_traits::Signed;

use super::scalar::{ROUNDING_NOISE, Rational, Scalar, real};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Sin,
    Cos,
    Tan,
    Cot,
    Sec,
    Csc,
    Arcsin,
    Arccos,
    Arctan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    /// The natural logarithm, unless a subscript gives the base.
    Log,
    Log10,
    Abs,
    Floor,
    Ceil,
}

/// Whether `word` is part of a formula even without a backslash.
pub(crate) fn is_name_in_formulas(word: &str) -> bool {
    Function::named(word).is_some() || matches!(word, "sqrt" | "pi" | "inf" | "infinity")
}

impl Function {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "sin" => Self::Sin,
            "cos" => Self::Cos,
            "tan" => Self::Tan,
            "cot" => Self::Cot,
            "sec" => Self::Sec,
            "csc" => Self::Csc,
            "arcsin" => Self::Arcsin,
            "arccos" => Self::Arccos,
            "arctan" => Self::Arctan,
            "sinh" => Self::Sinh,
            "cosh" => Self::Cosh,
            "tanh" => Self::Tanh,
            "exp" => Self::Exp,
            "ln" | "log" => Self::Log,
            "lg" => Self::Log10,
            "abs" => Self::Abs,
            _ => return None,
        })
    }

    /// What the function means with the exponent -1.
    pub(super) fn inverse(self) -> Option<Self> {
        match self {
            Self::Sin => Some(Self::Arcsin),
            Self::Cos => Some(Self::Arccos),
            Self::Tan => Some(Self::Arctan),
            _ => None,
        }
    }

    pub(super) fn of(self, argument: &Scalar) -> Option<Scalar> {
        let exactly = |function: fn(&Rational) -> Rational| match argument {
            Scalar::Exact(value) => Some(Scalar::Exact(function(value))),
            _ => None,
        };
        let exact = match self {
            Self::Abs => exactly(Rational::abs),
            Self::Floor => exactly(Rational::floor),
            Self::Ceil => exactly(Rational::ceil),
            _ => None,
        };
        exact.or_else(|| argument.map(|value| self.approximately(value)))
    }

    fn approximately(self, x: Complex64) -> Complex64 {
        // As π is rounded, its sine comes out near 0 and not as 0.
        let or_zero =
            |y: Complex64| if y.norm() < ROUNDING_NOISE * x.norm() { 0.0.into() } else { y };
        let sin = || or_zero(x.sin());
        let cos = || or_zero(x.cos());
        // Likewise, the logarithm of 8 to the base 2 may come out just below 3.
        let slack = ROUNDING_NOISE * x.norm();
        match self {
            Self::Sin => sin(),
            Self::Cos => cos(),
            Self::Tan => sin() / cos(),
            Self::Cot => cos() / sin(),
            Self::Sec => cos().inv(),
            Self::Csc => sin().inv(),
            Self::Arcsin => real(x, f64::asin),
            Self::Arccos => real(x, f64::acos),
            Self::Arctan => real(x, f64::atan),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Log10 => x.log10(),
            Self::Abs => x.norm().into(),
            Self::Floor => real(x, |x| (x + slack).floor()),
            Self::Ceil => real(x, |x| (x - slack).ceil()),
        }
    }
}
