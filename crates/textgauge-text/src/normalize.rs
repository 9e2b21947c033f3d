//! NFC and lower-casing, at no cost for text that needs neither.

use std::ops::ControlFlow;

use fearless_simd::Simd;
use unicode_normalization::UnicodeNormalization;

use crate::blocks::{Block, Sieve, has_any, sift};
use crate::{CharClass, any_byte};

/// What to do to a text before it is tokenized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Normalizer {
    /// Compose it to Unicode normal form C, and drop a byte order mark at its start.
    pub nfc: bool,
    /// Then lower-case it, as `str::to_lowercase` and Python's `str.lower` do.
    pub lowercase: bool,
}

impl Normalizer {
    /// The normalised `text`, which is written to `buffer` only if it may differ.
    ///
    /// ```
    /// let normalizer = textgauge_text::Normalizer { nfc: true, lowercase: true };
    /// assert_eq!(normalizer.apply("CAFE\u{301}", &mut String::new()), "café");
    /// ```
    #[inline]
    pub fn apply<'a>(self, text: &'a str, buffer: &'a mut String) -> &'a str {
        let text = text.strip_prefix('\u{FEFF}').filter(|_| self.nfc).unwrap_or(text);
        let composed = (self.nfc && may_compose(text)).then(|| compose(text));
        match (composed, self.lowercase) {
            (None, false) => return text,
            (Some(composed), false) => *buffer = composed,
            (composed, true) => lowercase(composed.as_deref().unwrap_or(text), buffer),
        }
        buffer
    }
}

/// The quick check of Unicode annex 15, but taking any two combining marks as out of order.
fn may_compose(text: &str) -> bool {
    const LEAD_OF_U0300: u8 = 0xCC;
    if !any_byte(text, |byte| byte >= LEAD_OF_U0300) || !has_any::<Composing>(text, TOUCHED_BY_NFC)
    {
        return false;
    }
    let (mut unsure, mut previous) = (CharClass::empty(), CharClass::empty());
    for class in text.chars().map(CharClass::of) {
        unsure |= class & (CharClass::NFC_UNSURE | (previous & CharClass::COMBINING));
        previous = class;
    }
    !unsure.is_empty()
}

const TOUCHED_BY_NFC: CharClass = CharClass::NFC_UNSURE.union(CharClass::COMBINING);

/// Keeps what NFC may touch. It passes over Devanagari's virama, which is in most Hindi sentences
/// and moves only beside another mark.
struct Composing;

impl Sieve for Composing {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        let cyrillic_and_cjk =
            block.between(0xD0, 0xD1) | block.between(0xE4, 0xE9) | block.between(0xEB, 0xEC);
        let arabic = block.pair(0xD8, 0xA0, 0xBF) | block.pair(0xD9, 0x80, 0x8A);
        let devanagari = block.pair(0xA4, 0x80, 0xBB)
            | block.pair(0xA4, 0xBD, 0xBF)
            | block.pair(0xA5, 0x80, 0x90);
        let kana = block.equal(0x81)
            | block.equal(0x83)
            | block.pair(0x82, 0x80, 0x98)
            | block.pair(0x82, 0x9B, 0xBF);
        let longer = block.equal(0xE0) & devanagari >> 1 | block.equal(0xE3) & kana >> 1;
        block.between(0xCC, 0xFF) & !(cyrillic_and_cjk | arabic | longer)
    }
}

/// Keeps what lower-casing changes, beyond ASCII.
struct Capitals;

impl Sieve for Capitals {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        let caseless =
            block.between(0xD6, 0xE0) | block.between(0xE3, 0xE9) | block.between(0xEB, 0xEE);
        let small = block.pair(0xC3, 0x9F, 0xBF)
            | block.pair(0xD0, 0xB0, 0xBF)
            | block.pair(0xD1, 0x80, 0x9F);
        block.beyond_ascii() & !(caseless | small)
    }
}

/// Composes only around the characters that need it, as Indic text has a few in every sentence.
#[cold]
fn compose(text: &str) -> String {
    let mut composed = String::with_capacity(text.len());
    // Nothing composes or reorders across the start of a character with neither property.
    let (mut copied, mut boundary, mut unsure) = (0, 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if CharClass::of(c).intersects(TOUCHED_BY_NFC) {
            unsure = true;
            continue;
        }
        if std::mem::take(&mut unsure) {
            composed.push_str(&text[copied..boundary]);
            composed.extend(text[boundary..at].nfc());
            copied = at;
        }
        boundary = at;
    }
    composed + &text[copied..]
}

fn lowercase(text: &str, lower: &mut String) {
    lower.clear();
    let mut copied = 0;
    let change = |at: usize, c: char| {
        // The one letter whose lower case depends on its neighbours.
        if c == 'Σ' {
            return ControlFlow::Break(());
        }
        if CharClass::of(c).contains(CharClass::UPPER) {
            lower.push_str(&text[copied..at]);
            lower.extend(c.to_lowercase());
            copied = at + c.len_utf8();
        }
        ControlFlow::Continue(())
    };
    if !text.is_ascii() && sift::<Capitals>(text, change).is_break() {
        *lower = text.to_lowercase();
        return;
    }
    lower.push_str(&text[copied..]);
    lower.make_ascii_lowercase();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blocks::passed_over;

    #[test]
    fn the_sieves_pass_over_nothing_that_may_change() {
        for c in passed_over::<Composing>().filter(|&c| c != '\u{94D}') {
            assert!(!CharClass::of(c).intersects(TOUCHED_BY_NFC), "{c}");
        }
        for c in passed_over::<Capitals>().filter(|c| !c.is_ascii()) {
            assert!(!CharClass::of(c).contains(CharClass::UPPER), "{c}");
        }
    }

    #[test]
    fn a_virama_beside_another_mark_is_put_in_order() {
        let nfc = Normalizer { nfc: true, lowercase: false };
        assert_eq!(nfc.apply("क\u{94D}\u{93C}", &mut String::new()), "क\u{93C}\u{94D}");
    }
}
