//! The punctuation rules of NIST's mteval scripts, which 13a, zh and intl share.

use fearless_simd::Simd;

use super::scan::{Marks, Rules, scan};
use crate::blocks::{Block, set_bits};
use crate::{Tokens, is_space};

/// Applied one after another, so `&amp;lt;` ends as `<` but `&amp;quot;` does not end as a quote.
const REWRITES: [(&str, &str); 6] = [
    ("<skipped>", ""),
    ("-\n", ""),
    ("&quot;", "\""),
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
];

pub(super) fn split_13a<R: Rules>(text: &str, tokens: &mut Tokens) {
    let text = text.trim_end_matches(is_space);
    if memchr::memchr3(b'<', b'\n', b'&', text.as_bytes()).is_none() {
        return scan::<R>(text, tokens);
    }
    let mut text = std::borrow::Cow::from(text);
    for (from, to) in REWRITES {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    scan::<R>(&text, tokens);
}

/// Sets ASCII punctuation apart, but for an apostrophe, a hyphen that follows no digit, and a full
/// stop or comma that clings to a number. `padded` treats both ends of the text as spaces.
#[inline(always)]
pub(super) fn ascii_marks<S: Simd>(block: &Block<S>, padded: bool) -> Marks {
    let Block { text, offset, .. } = *block;
    let digits = block.between(b'0', b'9');
    let digit_before = offset > 0 && text.as_bytes()[offset - 1].is_ascii_digit();
    let joining_hyphens = block.equal(b'-') & !(digits << 1 | u64::from(digit_before));
    let mut alone = block.ascii_punctuation() & !block.equal(b'\'') & !joining_hyphens;

    // Only a mark before a digit or at the text's end can cling. The last byte's neighbour is unseen.
    let last_of_text = 1u64.unbounded_shl((text.len() - offset).wrapping_sub(1) as u32);
    let may_cling = digits >> 1 | 1 << 63 | if padded { 0 } else { last_of_text };
    for bit in set_bits((block.equal(b'.') | block.equal(b',')) & may_cling) {
        let is_mark = |c| c == '.' || c == ',';
        if clings_to_number(text, offset + bit, is_mark, |c| c.is_ascii_digit(), padded) {
            alone &= !(1 << bit);
        }
    }
    Marks { gap: block.ascii_space(), alone }
}

/// Whether the punctuation mark at `at` stays joined to its neighbours.
///
/// The scripts split a mark after a non-number, and then a mark before a non-number. The first
/// pass consumes both characters of a match, so in a run of marks it splits only every other one:
/// `a..5` gives `a . .5`, but `1..2` gives `1 . . 2`.
#[inline]
pub(super) fn clings_to_number(
    text: &str,
    at: usize,
    is_mark: impl Fn(char) -> bool,
    is_number: impl Fn(char) -> bool,
    padded: bool,
) -> bool {
    let is_non_number = |c: Option<char>| c.map_or(padded, |c| !is_number(c));
    if is_non_number(text[at..].chars().nth(1)) {
        return false;
    }
    let before_run = text[..at].trim_end_matches(is_mark);
    let is_odd_in_run = text[before_run.len()..at].chars().count().is_multiple_of(2);
    is_odd_in_run != is_non_number(before_run.chars().next_back())
}
