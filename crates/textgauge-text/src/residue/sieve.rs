//! Passes over clean texts many bytes at a time, so that cleaning costs them next to nothing.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::reasoning::BARE_OPENINGS;

const STEP: usize = 64;
/// A step's bytes, and the two more that a character which starts among them may have.
const WINDOW: usize = STEP + 2;

/// The position of the first of `texts` in which [`remove_residue`](super::remove_residue) may find
/// something. It finds nothing in those before it.
pub fn first_with_possible_residue(texts: &[&str]) -> Option<usize> {
    dispatch!(Level::new(), simd => {
        for (at, text) in texts.iter().enumerate() {
            if has_possible_mark(simd, text.as_bytes()) || may_open_with_a_word(text) {
                return Some(at);
            }
        }
        None
    })
}

#[inline(always)]
fn may_open_with_a_word(text: &str) -> bool {
    // Nearly every text is ruled out by its first byte.
    matches!(text.as_bytes().first(), Some(b'a' | ..=b' ' | 0xC2 | 0xE1..=0xE3))
        && BARE_OPENINGS.iter().any(|word| text.trim_start().starts_with(word))
}

#[inline(always)]
fn has_possible_mark<S: Simd>(simd: S, bytes: &[u8]) -> bool {
    let mut padded = [0; WINDOW];
    let last = bytes.last_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    // The last window overlaps the one before it. No mark but one of two bytes starts after it.
    let mut found = marks_in(simd, last);
    let mut rest = bytes;
    while let Some(window) = rest.first_chunk::<WINDOW>() {
        found |= marks_in(simd, window);
        rest = &rest[STEP..];
    }
    found.any_true() | matches!(last[STEP..], [b'@', b'@'] | [0xC2, 0xAD] | [0xD8, 0x9C])
}

/// Where a mark may start.
#[inline(always)]
fn marks_in<S: Simd>(simd: S, window: &[u8; WINDOW]) -> mask8x64<S> {
    let first = u8x64::from_slice(simd, &window[..STEP]);
    let second = u8x64::from_slice(simd, &window[1..=STEP]);
    let third = u8x64::from_slice(simd, &window[2..]);
    // Brackets are common in prose, but not as in `[SEP]`, `[e~[` or `[|endofturn|]`.
    let like_token =
        (third - b'A').simd_le(b'Z' - b'A') | third.simd_eq(b'~') | second.simd_eq(b'|');
    // A tag goes on with a letter, a bar or a slash, unlike `x < 3` or GSM8K's `<<2+2=4>>`.
    let like_tag = second.simd_ge(b'A') | second.simd_eq(b'/');
    let ascii =
        first.simd_eq(b'<') & like_tag | first.simd_eq(b'@') | first.simd_eq(b'[') & like_token;
    let soft_hyphen = first.simd_eq(0xC2) & second.simd_eq(0xAD);
    let arabic_letter_mark = first.simd_eq(0xD8) & second.simd_eq(0x9C);
    let byte_order_mark = first.simd_eq(0xEF) & second.simd_eq(0xBB);
    // Dashes, quotes and the joiners within emoji stand among the invisible marks of U+2000 to U+207F.
    let is_harmless = (third - 0x90).simd_le(0xA6 - 0x90) | (third - 0x8C).simd_le(1);
    let invisible = second.simd_eq(0x80) & !is_harmless | second.simd_eq(0x81);
    // `▁` and `◁` end in the same byte, unlike most arrows, emoji and signs of mathematics.
    let symbol = first.simd_eq(0xE2) & (invisible | third.simd_eq(0x81));
    ascii | soft_hyphen | arabic_letter_mark | byte_order_mark | symbol
}

#[cfg(test)]
mod tests {
    use super::super::{control, is_invisible, reasoning};
    use super::*;

    #[test]
    fn of_all_characters_the_invisible_ones_are_found_and_few_others() {
        let is_found = |c: char| first_with_possible_residue(&[&format!("x{c}x")]).is_some();
        assert!(('\0'..=char::MAX).filter(|&c| is_invisible(c)).all(is_found));
        assert!(!"—“”…•€→≤✓✨❤\u{200D}".chars().any(is_found));
    }

    #[test]
    fn every_listed_mark_is_found_at_every_place() {
        let of_reasoning = reasoning::MARKS.iter().flat_map(|marks| [marks.open, marks.close]);
        let others =
            ["<|0.5|>", "<｜end｜>", "@@", "▁", "\u{AD}", "\u{61C}", "\u{200B}", "\u{FEFF}"];
        for mark in of_reasoning.chain(control::AT_ENDS.iter().copied()).chain(others) {
            for (before, after) in (0..2 * WINDOW).flat_map(|at| [(at, 0), (at, 1), (at, STEP)]) {
                let text = format!("{}{mark}{}", "x".repeat(before), "x".repeat(after));
                assert_eq!(first_with_possible_residue(&["see [1]", &text]), Some(1), "{text}");
            }
        }
    }
}
