//! What a formula stands for, and when two stand for the same.

use std::slice;

use super::scalar::Scalar;

#[derive(Clone, Debug)]
pub(super) enum Value {
    Scalar(Scalar),
    Infinity {
        is_negative: bool,
    },
    /// A constant with its first decimals, as in `1/3 ≈ 0.33`. Either may be what is asked for.
    Rounded {
        exact: Scalar,
        rounded: Scalar,
    },
    /// A point, a vector or an interval.
    Tuple {
        brackets: [char; 2],
        items: Vec<Value>,
    },
    /// Items between commas, without brackets.
    List(Vec<Value>),
    /// Items in braces, or the parts of a union.
    Set(Vec<Value>),
    /// The terms of `1:2:3`.
    Ratio(Vec<Value>),
    Matrix {
        columns: usize,
        items: Vec<Value>,
    },
    Equation(Box<Equation>),
    /// `excess > 0`, or `excess ≥ 0`.
    Inequality {
        excess: Scalar,
        is_strict: bool,
    },
}

/// `left = right`, or `left ∈ right`.
#[derive(Clone, Debug)]
pub(super) struct Equation {
    pub(super) left: Value,
    pub(super) right: Value,
    /// Whether the left side only names the right, as in `x = 3` or `f(x) = 2x`.
    pub(super) is_naming: bool,
}

impl Value {
    /// The tuple of `items` in round brackets.
    pub(super) fn point(items: Vec<Self>) -> Self {
        Self::Tuple { brackets: ['(', ')'], items }
    }

    pub(super) fn scalar(&self) -> Option<&Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Rounded { exact: scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// The right side of an equation, and any other value itself.
    pub(super) fn right_side(&self) -> &Self {
        if let Self::Equation(equation) = self { &equation.right } else { self }
    }

    /// The one number or expression that it gives, perhaps at the end of an equation.
    pub(super) fn number(&self) -> Option<&Scalar> {
        self.right_side().scalar()
    }

    /// The value multiplied by `factor`. A vector or a matrix is, item by item.
    pub(super) fn scaled(mut self, factor: &Scalar) -> Option<Self> {
        match &mut self {
            Self::Matrix { items, .. } | Self::Tuple { items, .. } => {
                for item in items {
                    *item = Self::Scalar(item.scalar()?.times(factor)?);
                }
                Some(self)
            }
            other => other.scalar()?.times(factor).map(Self::Scalar),
        }
    }

    pub(super) fn negated(self) -> Option<Self> {
        match self {
            Self::Infinity { is_negative } => Some(Self::Infinity { is_negative: !is_negative }),
            Self::Scalar(scalar) => scalar.negated().map(Self::Scalar),
            other => other.scaled(&Scalar::from(-1)),
        }
    }

    /// The list of all that either holds.
    pub(super) fn joined(self, later: Self) -> Self {
        let into_items = |value| match value {
            Self::List(items) | Self::Set(items) => items,
            other => vec![other],
        };
        let mut items = into_items(self);
        items.extend(into_items(later));
        Self::List(items)
    }

    /// Whether this is a right answer where `expected` is.
    pub(super) fn matches(&self, expected: &Self) -> bool {
        use Value::*;
        match (self, expected) {
            (Scalar(one), Scalar(other)) => one.equals(other),
            (Rounded { exact, rounded }, other) | (other, Rounded { exact, rounded }) => {
                other.number().is_some_and(|other| exact.equals(other) || rounded.equals(other))
            }
            (Infinity { is_negative }, Infinity { is_negative: other }) => is_negative == other,
            (Tuple { brackets, items }, Tuple { brackets: wanted, items: others }) => {
                brackets == wanted && match_in_order(items, others)
            }
            (Matrix { columns, items }, Matrix { columns: wanted, items: others }) => {
                columns == wanted && match_in_order(items, others)
            }
            (Ratio(items), Ratio(others)) => match_in_order(items, others),
            (Ratio(terms), Scalar(number)) | (Scalar(number), Ratio(terms)) => {
                quotient(terms).is_some_and(|quotient| quotient.equals(number))
            }
            (List(items) | Set(items), List(others) | Set(others)) => match_as_sets(items, others),
            (Equation(one), Equation(other)) => one.matches(other),
            (Equation(equation), _) => equation.right.matches(expected),
            (_, Equation(equation)) => equation.is_naming && self.matches(&equation.right),
            (Inequality { excess, is_strict }, Inequality { excess: other, is_strict: wanted }) => {
                is_strict == wanted && excess.factor_over(other).is_some_and(|factor| factor > 0.0)
            }
            _ => self.matches_in_another_form(expected),
        }
    }

    /// A point may be written in several ways, and a set of one item as that item.
    fn matches_in_another_form(&self, expected: &Self) -> bool {
        // The roots 1, 2 are not the interval (1, 2), but x = 1, y = 2 is that point.
        let is_unordered =
            matches!(expected, Self::List(items) if !matches!(items[..], [Self::Equation(_), ..]));
        if !is_unordered
            && let Some((items, others)) = self.coordinates().zip(expected.coordinates())
        {
            return match_in_order(items, others);
        }
        match (self, expected) {
            (Self::List(items) | Self::Set(items), _) => {
                match_as_sets(items, slice::from_ref(expected))
            }
            (_, Self::List(others) | Self::Set(others)) => {
                match_as_sets(slice::from_ref(self), others)
            }
            _ => false,
        }
    }

    /// The items of a point, however it is written: in brackets, bare, or as a row or a column.
    fn coordinates(&self) -> Option<&[Self]> {
        match self {
            Self::Tuple { brackets: ['(', ')'], items } | Self::List(items) => Some(items),
            Self::Matrix { columns, items } if [1, items.len()].contains(columns) => Some(items),
            _ => None,
        }
    }
}

impl Equation {
    fn matches(&self, expected: &Self) -> bool {
        if self.left.matches(&expected.left) {
            return self.right.matches(&expected.right);
        }
        let differences = self.difference().zip(expected.difference());
        differences.is_some_and(|(one, other)| one.factor_over(&other).is_some())
    }

    fn difference(&self) -> Option<Scalar> {
        self.left.scalar()?.minus(self.right.scalar()?)
    }
}

fn quotient(terms: &[Value]) -> Option<Scalar> {
    let [numerator, denominator] = terms else { return None };
    numerator.scalar()?.over(denominator.scalar()?)
}

fn match_in_order(items: &[Value], expected: &[Value]) -> bool {
    items.len() == expected.len() && items.iter().zip(expected).all(|(item, it)| item.matches(it))
}

fn match_as_sets(items: &[Value], expected: &[Value]) -> bool {
    // Each pair is compared once. Two passes would double the work at each level of nested sets.
    let mut is_found = vec![false; expected.len()];
    let mut is_expected = |item: &Value| {
        let mut matches_any = false;
        for (is_found, _) in is_found.iter_mut().zip(expected).filter(|(_, it)| item.matches(it)) {
            *is_found = true;
            matches_any = true;
        }
        matches_any
    };
    items.iter().all(&mut is_expected) && is_found.into_iter().all(|is_found| is_found)
}
