//! What a chain of equations or inequalities says.

use super::value::{Equation, Value};

/// One side of a relation.
pub(super) struct Side {
    pub(super) value: Value,
    /// Whether it is only a name, such as `x`, `f(x)` or `(a, b)`.
    pub(super) is_name: bool,
}

pub(super) fn is_relation(symbol: char) -> bool {
    "=≈∈<≤>≥".contains(symbol)
}

/// The value of `sides` with one of `relations` between each two.
pub(super) fn relate(mut sides: Vec<Side>, mut relations: Vec<char>) -> Option<Value> {
    if relations.iter().all(|&relation| "=≈∈".contains(relation)) {
        return equation(sides, relations.last() == Some(&'≈'));
    }
    if relations.iter().all(|&relation| ">≥".contains(relation)) {
        sides.reverse();
        relations.reverse();
    } else if !relations.iter().all(|&relation| "<≤".contains(relation)) {
        return None;
    }
    let are_strict = Vec::from_iter(relations.iter().map(|&relation| "<>".contains(relation)));
    inequality(&sides, &are_strict)
}

/// The first side equals the last. A calculation, such as `9 * 2 = 18`, stands for its result.
fn equation(mut sides: Vec<Side>, ends_rounded: bool) -> Option<Value> {
    let mut right = sides.pop()?.value;
    if ends_rounded
        && let Some((exact, rounded)) = sides.last()?.value.scalar().zip(right.scalar())
        && exact.rounds_to(rounded)
    {
        right = Value::Rounded { exact: exact.clone(), rounded: rounded.clone() };
    }
    let Side { value: left, is_name } = sides.into_iter().next()?;
    if is_constant(&left) && is_constant(&right) {
        return Some(right);
    }
    Some(Value::Equation(Box::new(Equation { left, right, is_naming: is_name })))
}

/// Takes `sides` in rising order. Bounds on one variable stand for the interval that it is in.
fn inequality(sides: &[Side], are_strict: &[bool]) -> Option<Value> {
    let is_variable = |side: &Side| side.is_name && !is_constant(&side.value);
    let is_bound = |side: &Side| side.value.scalar().is_none_or(|bound| !bound.varies());
    let lower = |side: &Side, is_strict| (if is_strict { '(' } else { '[' }, side.value.clone());
    let upper = |side: &Side, is_strict| (if is_strict { ')' } else { ']' }, side.value.clone());
    let (variable, (open, low), (close, high)) = match (sides, are_strict) {
        ([low, x, high], &[first, second]) if is_variable(x) => {
            (x, lower(low, first), upper(high, second))
        }
        ([low, x], &[is_strict]) if is_variable(x) && is_bound(low) => {
            (x, lower(low, is_strict), (')', Value::Infinity { is_negative: false }))
        }
        ([x, high], &[is_strict]) if is_variable(x) && is_bound(high) => {
            (x, ('(', Value::Infinity { is_negative: true }), upper(high, is_strict))
        }
        ([low, high], &[is_strict]) => {
            let excess = high.value.scalar()?.minus(low.value.scalar()?)?;
            return excess.varies().then_some(Value::Inequality { excess, is_strict });
        }
        _ => return None,
    };
    let right = Value::Tuple { brackets: [open, close], items: vec![low, high] };
    let left = variable.value.clone();
    Some(Value::Equation(Box::new(Equation { left, right, is_naming: true })))
}

fn is_constant(value: &Value) -> bool {
    value.scalar().is_some_and(|scalar| !scalar.varies())
}
