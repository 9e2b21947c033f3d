//! The last touches to numbers that are written in digits.

use super::is_word;
use crate::steps::splice::Splice;

const CURRENCIES: [char; 3] = ['$', '€', '£'];

fn is_ascii_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// The one or two digits that start `text` and end a word, and what follows them.
fn leading_cents(text: &str) -> Option<(u8, &str)> {
    let rest = text.trim_start_matches(is_ascii_digit);
    let digits = &text[..text.len() - rest.len()];
    Some((digits.parse().ok()?, rest)).filter(|_| digits.len() <= 2 && !rest.starts_with(is_word))
}

/// `$2 and ¢7` becomes `$2.07`.
pub(super) fn merge_cents(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (at, sign) in text.match_indices(CURRENCIES) {
        let amount = &text[at + sign.len()..];
        let after = amount.trim_start_matches(is_ascii_digit);
        if after.len() < amount.len()
            && let Some(digits) = after.strip_prefix(" ¢").or_else(|| after.strip_prefix(" and ¢"))
            && let Some((cents, rest)) = leading_cents(digits)
        {
            let range = text.len() - after.len()..text.len() - rest.len();
            splice.replace(range, &format!(".{cents:02}"));
        }
    }
    splice.finish()
}

/// `$0.50` becomes `¢50`. So does `$0 50`, as Whisper takes any character for the point.
pub(super) fn name_cents(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (at, sign) in text.match_indices(CURRENCIES) {
        if !splice.has_passed(at)
            && let Some(decimals) = text[at + sign.len()..].strip_prefix('0')
            && let Some((cents, rest)) = decimals.strip_prefix(|_| true).and_then(leading_cents)
        {
            splice.replace(at..text.len() - rest.len(), &format!("¢{cents}"));
        }
    }
    splice.finish()
}

/// `1` and `1s` are words again, even in `1.50`.
pub(super) fn spell_lone_ones(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for at in memchr::memchr_iter(b'1', text.as_bytes()) {
        let after = &text[at + 1..];
        let after_plural = after.strip_prefix('s').unwrap_or(after);
        if !text[..at].ends_with(is_word) && !after_plural.starts_with(is_word) {
            splice.replace(at..at + 1, "one");
        }
    }
    splice.finish()
}

/// Blanks a point or a currency sign before anything but a digit. That next character stays,
/// whatever it is, and so does a sign at the very end.
pub(super) fn blank_stray_prefixes(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for (at, sign) in text.match_indices(['.', '$', '¢', '€', '£']) {
        let after = at + sign.len();
        if let Some(next) = text[after..].chars().next()
            && !next.is_ascii_digit()
            && !splice.has_passed(at)
        {
            splice.cut(at..after + next.len_utf8()).extend([' ', next]);
        }
    }
    splice.finish()
}

/// Blanks a percent sign after anything but a digit or a percent sign that was just blanked.
pub(super) fn blank_stray_percent_signs(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for at in memchr::memchr_iter(b'%', text.as_bytes()) {
        if text[..at].ends_with(|c| !is_ascii_digit(c)) && !splice.has_passed(at - 1) {
            splice.replace(at..at + 1, " ");
        }
    }
    splice.finish()
}
