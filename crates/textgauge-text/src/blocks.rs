//! Looks at a text's bytes many at a time, to pass over the characters that need no closer look.

use std::ops::{ControlFlow, Range};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::CharClass;

/// 64 bytes of a text. Each method gives one bit per byte.
pub(crate) struct Block<'a, S: Simd> {
    pub(crate) bytes: u8x64<S>,
    /// The whole text.
    pub(crate) text: &'a str,
    /// Where in the text the block starts.
    pub(crate) offset: usize,
}

impl<S: Simd> Block<'_, S> {
    #[inline(always)]
    pub(crate) fn equal(&self, byte: u8) -> u64 {
        self.bytes.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn between(&self, low: u8, high: u8) -> u64 {
        (self.bytes - low).simd_le(high - low).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn ascii_space(&self) -> u64 {
        self.between(b'\t', b'\r') | self.between(0x1C, b' ')
    }

    #[inline(always)]
    pub(crate) fn ascii_alphanumeric(&self) -> u64 {
        self.between(b'0', b'9') | self.between(b'A', b'Z') | self.between(b'a', b'z')
    }

    #[inline(always)]
    pub(crate) fn ascii_punctuation(&self) -> u64 {
        self.between(b'!', b'~') & !self.ascii_alphanumeric()
    }

    /// The first bytes of characters beyond ASCII.
    #[inline(always)]
    pub(crate) fn beyond_ascii(&self) -> u64 {
        self.between(0xC0, 0xFF)
    }

    /// Each byte `first` whose next byte is in this block, and from `low` to `high`.
    #[inline(always)]
    pub(crate) fn pair(&self, first: u8, low: u8, high: u8) -> u64 {
        self.equal(first) & self.between(low, high) >> 1
    }

    /// The first bytes of U+1F300 to U+1FAFF, which are emoji and other symbols.
    #[inline(always)]
    pub(crate) fn pictographs(&self) -> u64 {
        match self.equal(0xF0) {
            0 => 0,
            firsts => firsts & self.pair(0x9F, 0x8C, 0xAB) >> 1,
        }
    }

    /// The first bytes of characters beyond ASCII, but for [`common_han`](Self::common_han) and
    /// most letters of Latin, Cyrillic, Arabic, Devanagari and Hangul.
    #[inline(always)]
    pub(crate) fn uncommon(&self) -> u64 {
        let others = self.beyond_ascii() & !self.common_han();
        if others == 0 {
            return 0;
        }
        let latin = self.between(0xC4, 0xCA) | self.pair(0xC3, 0x98, 0xB6);
        let arabic = self.pair(0xD8, 0xA0, 0xBF) | self.pair(0xD9, 0x80, 0x9F);
        let devanagari =
            self.pair(0xE0, 0xA4, 0xA4) | self.equal(0xE0) & self.pair(0xA5, 0x80, 0xA3) >> 1;
        others
            & !(latin | self.between(0xD0, 0xD1) | arabic | devanagari | self.between(0xEB, 0xEC))
    }

    /// The first bytes that whitespace beyond ASCII can have.
    #[inline(always)]
    pub(crate) fn possible_spaces(&self) -> u64 {
        self.equal(0xC2) | self.between(0xE1, 0xE3)
    }

    /// The first bytes of Tibetan, and at times of another script of India or of Thai.
    #[inline(always)]
    pub(crate) fn possible_tibetan(&self) -> u64 {
        self.equal(0xE0) & !(self.between(0xA0, 0xBB) >> 1)
    }

    /// The first bytes of U+5000 to U+8FFF, which are all ideographs.
    #[inline(always)]
    pub(crate) fn common_han(&self) -> u64 {
        self.between(0xE5, 0xE8)
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A quick way to find some kind of character, which may find others too.
pub(crate) trait Sieve {
    /// The first bytes of the characters that may be of that kind. It must be inlined.
    fn keep<S: Simd>(block: &Block<S>) -> u64;
}

/// Hands the place of each character that the sieve `V` keeps to `visit`, until that breaks.
#[inline(always)]
pub(crate) fn sift<V: Sieve>(
    text: &str,
    mut visit: impl FnMut(usize, char) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (whole, rest) = text.as_bytes().as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    dispatch!(Level::new(), simd => {
        for index in 0..=whole.len() {
            let bytes = u8x64::from_slice(simd, whole.get(index).unwrap_or(&last));
            for bit in set_bits(V::keep(&Block { bytes, text, offset: index * 64 })) {
                let at = index * 64 + bit;
                let Some(c) = text[at..].chars().next() else { break };
                visit(at, c)?;
            }
        }
        ControlFlow::Continue(())
    })
}

/// Hands each longest run of bytes that the sieve `V` keeps to `visit`.
#[inline(always)]
pub(crate) fn for_each_run<V: Sieve>(text: &str, mut visit: impl FnMut(Range<usize>)) {
    let (whole, rest) = text.as_bytes().as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    dispatch!(Level::new(), simd => {
        // The start of a run that has not ended in the blocks so far.
        let mut open = None;
        for index in 0..=whole.len() {
            let offset = index * 64;
            let bytes = u8x64::from_slice(simd, whole.get(index).unwrap_or(&last));
            let in_text = if index < whole.len() { u64::MAX } else { (1 << rest.len()) - 1 };
            let kept = V::keep(&Block { bytes, text, offset }) & in_text;
            let after_kept = kept << 1 | u64::from(open.is_some());
            let mut starts = set_bits(kept & !after_kept).map(|bit| offset + bit);
            for end in set_bits(!kept & after_kept) {
                let Some(start) = open.take().or_else(|| starts.next()) else { break };
                visit(start..offset + end);
            }
            open = open.or_else(|| starts.next());
        }
    })
}

/// Whether a character that the sieve `V` keeps has any of the `wanted` properties.
#[inline]
pub(crate) fn has_any<V: Sieve>(text: &str, wanted: CharClass) -> bool {
    let visit = |_, c| match CharClass::of(c).intersects(wanted) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    sift::<V>(text, visit).is_break()
}

/// Whether any byte passes `test`, which should have no branch.
///
/// The last chunk overlaps the one before it. A plain loop over a sentence would spend most of its
/// time on the mispredicted ends of its vector and scalar parts.
#[inline(always)]
pub fn any_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    #[inline(always)]
    fn any(bytes: &[u8], test: &impl Fn(u8) -> bool) -> bool {
        bytes.iter().fold(false, |any, &byte| any | test(byte))
    }

    let bytes = text.as_bytes();
    let Some(last) = bytes.last_chunk::<32>() else { return any(bytes, &test) };
    any(last, &test) || bytes.as_chunks::<32>().0.iter().any(|chunk| any(chunk, &test))
}

/// The characters up to U+FFFF, and some beyond, that the sieve `V` passes over.
#[cfg(test)]
pub(crate) fn passed_over<V: Sieve>() -> impl Iterator<Item = char> {
    let all = ('\0'..='\u{FFFF}').chain(('\u{10000}'..=char::MAX).step_by(97));
    all.filter(|c| sift::<V>(&c.to_string(), |_, _| ControlFlow::Break(())).is_continue())
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Uncommon;

    impl Sieve for Uncommon {
        fn keep<S: Simd>(block: &Block<S>) -> u64 {
            block.uncommon() | block.common_han() | block.between(1, 0x7F)
        }
    }

    struct BesidePictographs;

    impl Sieve for BesidePictographs {
        fn keep<S: Simd>(block: &Block<S>) -> u64 {
            (block.between(1, 0x7F) | block.beyond_ascii()) & !block.pictographs()
        }
    }

    #[test]
    fn pictographs_are_at_most_symbols() {
        let pictographs = '\u{1F300}'..='\u{1FAFF}';
        assert!(passed_over::<BesidePictographs>().skip(1).all(|c| pictographs.contains(&c)));
        for c in pictographs {
            assert!(CharClass::SYMBOL.contains(CharClass::of(c)), "{c}");
        }
    }

    #[test]
    fn common_letters_are_plain_parts_of_words() {
        for c in passed_over::<Uncommon>().skip(1) {
            let class = CharClass::of(c);
            assert!(class.intersects(CharClass::LETTER | CharClass::MARK), "{c}");
            assert!(!class.intersects(CharClass::UNSPACED | CharClass::ZH_TOKEN), "{c}");
        }
    }
}
