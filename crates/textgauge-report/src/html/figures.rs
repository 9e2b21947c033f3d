//! What the page's plots share.

use textgauge_core::{ScoreKind, shown};

/// A share as a percentage for CSS and SVG.
pub(super) fn percent(share: f64) -> f64 {
    if share.is_finite() { (share * 1000.0).round() / 10.0 } else { 0.0 }
}

/// A score as tables show it, without the zeros at the end of its decimals.
pub(super) fn briefly(kind: &ScoreKind, value: f64) -> String {
    let text = shown(kind, value + 0.0);
    if text.contains('.') && !text.contains('e') {
        return text.trim_end_matches('0').trim_end_matches('.').into();
    }
    text
}
