//! Scores, differences and p-values as people read them.

use textgauge_core::{Scale, ScoreKind};

/// A value of the score `kind`, scaled and rounded as tables show it.
pub fn shown(kind: &ScoreKind, value: f64) -> String {
    match kind.scale {
        _ if value.is_nan() => "undefined".into(),
        _ if value.is_infinite() => "infinite".into(),
        Scale::Percent => format!("{:.2}", 100.0 * value),
        Scale::Plain if value.fract() == 0.0 && value.abs() < 1e15 => format!("{value}"),
        Scale::Plain if value.abs() >= 1e9 => format!("{value:.4e}"),
        Scale::Plain => format!("{value:.4}"),
    }
}

/// A difference of two such values, with its sign.
pub(crate) fn signed(kind: &ScoreKind, difference: f64) -> String {
    format!(
        "{}{}",
        if difference > 0.0 && difference.is_finite() { "+" } else { "" },
        shown(kind, difference)
    )
}

pub(crate) fn shown_interval(kind: &ScoreKind, [low, high]: [f64; 2]) -> String {
    if low.is_nan() {
        "none".into()
    } else {
        format!("{} to {}", shown(kind, low), shown(kind, high))
    }
}

pub(crate) fn shown_p(p_value: f64) -> String {
    match p_value {
        _ if p_value.is_nan() => "undefined".into(),
        ..0.0001 => "<0.0001".into(),
        _ => format!("{p_value:.4}"),
    }
}
