//! Removes what stands between brackets.

use crate::any_byte;
use crate::steps::splice::{Splice, run_passes};

pub(super) fn remove(text: &str) -> Option<String> {
    let has_any = any_byte(text, |byte| (byte == b'<') | (byte == b'[') | (byte == b'('));
    has_any.then(|| run_passes(text, &[without_tags, without_asides]))?
}

/// Either closing bracket ends either kind.
fn without_tags(text: &str) -> Option<String> {
    without_spans(text, &['<', '['], &['>', ']'], |_| true)
}

fn without_asides(text: &str) -> Option<String> {
    without_spans(text, &['('], &[')'], |span| span != "()")
}

fn without_spans(
    text: &str,
    openers: &[char],
    closers: &[char],
    is_removed: fn(&str) -> bool,
) -> Option<String> {
    let mut splice = Splice::new(text);
    let mut end = 0;
    while let Some(start) = text[end..].find(openers).map(|at| end + at)
        && let Some(len) = text[start..].find(closers)
    {
        end = start + len + 1;
        if is_removed(&text[start..end]) {
            splice.cut(start..end);
        }
    }
    splice.finish()
}
