//! Differences, intervals and p-values as people read them.

use textgauge_core::{Comparison, ScoreKind, shown};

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

/// The adjusted p-value. One that the resampling cannot get below is a bound, and is rounded up.
pub(crate) fn shown_p(comparison: &Comparison) -> String {
    match comparison.p_holm {
        p if p.is_nan() => "undefined".into(),
        ..0.0001 => "<0.0001".into(),
        p if comparison.is_at_floor && p < 1.0 => format!("<{}", (p * 1e4).ceil() / 1e4),
        p => format!("{p:.4}"),
    }
}
