//! Differences, intervals and p-values as people read them.

use textgauge_core::{ScoreKind, shown};

/// A difference of two values of the score `kind`, with its sign.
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
