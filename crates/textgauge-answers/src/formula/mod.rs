//! Reads a formula in LaTeX or plain text, and compares its value with another's.
//!
//! There is no algebra. A formula is evaluated while it is parsed: exactly where it is rational,
//! and else in floating point, with each variable set to a few fixed values.

mod functions;
mod lexer;
mod literal;
mod parser;
mod relations;
mod scalar;
mod units;
mod value;

pub(crate) use functions::is_name_in_formulas;
pub(crate) use lexer::{Letters, looks_like_variables, spelling};
pub(crate) use literal::{Commas, is_superscript, literal_len};
pub(crate) use parser::DEEPEST;
use parser::Parser;
use scalar::Scalar;
use units::Unit;
pub(crate) use units::measure_len;
use value::Value;

/// The most bytes of a formula that is parsed.
pub(crate) const LONGEST: usize = 2000;

/// The value of a formula, and the unit that it was given in.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    value: Value,
    unit: Option<Unit>,
}

impl Formula {
    /// `None` if `text` is no formula, is undefined as 1/0 is, or is past a bound.
    pub(crate) fn parse(text: &str, letters: Letters) -> Option<Self> {
        if text.len() > LONGEST {
            return None;
        }
        let tokens = lexer::tokens(text, letters);
        let has_two_signs = tokens.iter().any(|token| token.is('±') || token.is('∓'));
        let with_minus = has_two_signs.then(|| Parser::new(tokens.clone()).with_minus().parse());
        let (mut value, unit) = Parser::new(tokens).parse()?;
        if let Some(parsed) = with_minus {
            value = value.joined(parsed?.0);
        }
        Some(Self { value, unit })
    }

    /// Whether this is a right answer where `expected` is. A unit may be left out, but not changed.
    pub(crate) fn matches(&self, expected: &Self) -> bool {
        if self.has_other_unit_than(expected) {
            return false;
        }
        self.value.matches(&expected.value)
            || match (self.unit, expected.unit) {
                (Some(Unit::PERCENT), None) => self.is_percentage_of(expected),
                (None, Some(Unit::PERCENT)) => expected.is_percentage_of(self),
                _ => false,
            }
    }

    /// Whether this gives `other` again, rounded or in another unit.
    pub(crate) fn restates(&self, other: &Self) -> bool {
        let numbers = self.value.number().zip(other.value.number());
        numbers
            .is_some_and(|(this, exact)| exact.rounds_to(this) || self.has_other_unit_than(other))
    }

    fn has_other_unit_than(&self, other: &Self) -> bool {
        self.unit.zip(other.unit).is_some_and(|(one, other)| one != other)
    }

    /// Whether this is a hundred times `share`.
    fn is_percentage_of(&self, share: &Self) -> bool {
        let hundredfold = share.value.number().and_then(|it| it.times(&Scalar::from(100)));
        self.value.number().zip(hundredfold).is_some_and(|(this, other)| this.equals(&other))
    }

    /// The list of both.
    pub(crate) fn joined(self, later: Self) -> Self {
        Self { value: self.value.joined(later.value), unit: self.unit.or(later.unit) }
    }

    /// Whether it is one rational number.
    pub(crate) fn is_number(&self) -> bool {
        matches!(self.value, Value::Scalar(Scalar::Exact(_)))
    }

    /// Whether it is anything but one constant.
    pub(crate) fn varies(&self) -> bool {
        self.value.number().is_none_or(Scalar::varies)
    }

    /// Whether it is a list without brackets, or a set.
    pub(crate) fn is_list(&self) -> bool {
        matches!(self.value.right_side(), Value::List(items) | Value::Set(items) if items.len() > 1)
    }

    /// Whether it is a list, or a tuple, which may be written as one.
    pub(crate) fn has_parts(&self) -> bool {
        self.is_list() || matches!(self.value.right_side(), Value::Tuple { .. })
    }
}
