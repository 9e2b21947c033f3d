//! The Unicode properties of a character that tokenizers and normalisers ask about.

use std::sync::atomic::{AtomicU16, Ordering};

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc_quick};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

use crate::normalize::LOOKALIKES;

bitflags::bitflags! {
    /// A character's properties.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct CharClass: u16 {
        /// See [`is_space`].
        const SPACE = 1;
        /// General category L.
        const LETTER = 1 << 1;
        /// General category M, such as an accent or an Indic vowel sign, but no variation selector.
        const MARK = 1 << 2;
        /// General category N.
        const NUMBER = 1 << 3;
        /// General category P.
        const PUNCTUATION = 1 << 4;
        /// General category S.
        const SYMBOL = 1 << 5;
        /// A letter or numeral of the Han script.
        const HAN = 1 << 6;
        /// A letter or mark of another script without spaces: kana, Thai, Khmer and the like.
        const OTHER_UNSPACED = 1 << 7;
        /// Lower-casing changes it.
        const UPPER = 1 << 8;
        /// NFC may change it, or join it to the character before.
        const NFC_UNSURE = 1 << 9;
        /// NFC may reorder it among its like.
        const COMBINING = 1 << 10;
        /// sacreBLEU's `zh` tokenizer makes it a token.
        const ZH_TOKEN = 1 << 11;
        /// It stands where other scripts have a space: Tibetan's tsheg, or Ethiopic's word mark.
        const DIVIDER = 1 << 12;
        /// It starts a sequence that looks just like one other character, which NFC does not compose.
        const LOOKALIKE = 1 << 13;

        /// Of any script that puts no spaces between words.
        const UNSPACED = Self::HAN.bits() | Self::OTHER_UNSPACED.bits();
        /// Part of a word.
        const WORD = Self::LETTER.bits() | Self::MARK.bits() | Self::NUMBER.bits();
    }
}

/// The scripts beside Han that put nothing between words.
const OTHER_UNSPACED_SCRIPTS: [Script; 13] = [
    Script::Hiragana,
    Script::Katakana,
    Script::Thai,
    Script::Lao,
    Script::Khmer,
    Script::Myanmar,
    Script::Tai_Le,
    Script::New_Tai_Lue,
    Script::Tai_Tham,
    Script::Tai_Viet,
    Script::Javanese,
    Script::Balinese,
    Script::Yi,
];

/// Classes by code point, each worked out when first met: the libraries' searches are slow, and
/// pages that are never touched cost nothing.
static CLASSES: [AtomicU16; char::MAX as usize + 1] =
    [const { AtomicU16::new(0) }; char::MAX as usize + 1];

/// Tells a stored class without any property from one not yet worked out.
const KNOWN: u16 = 1 << 15;

impl CharClass {
    /// The properties of `c`.
    #[inline(always)]
    pub fn of(c: char) -> Self {
        match CLASSES[c as usize].load(Ordering::Relaxed) {
            0 => Self::learn(c),
            bits => Self::from_bits_retain(bits ^ KNOWN),
        }
    }

    #[cold]
    #[inline(never)]
    fn learn(c: char) -> Self {
        // The main block of ideographs is all alike, and a Chinese text meets thousands of them.
        let class = if ('\u{4E00}'..='\u{9FBB}').contains(&c) {
            Self::LETTER | Self::HAN | Self::ZH_TOKEN
        } else {
            Self::look_up(c)
        };
        CLASSES[c as usize].store(class.bits() | KNOWN, Ordering::Relaxed);
        class
    }

    fn look_up(c: char) -> Self {
        let is_variation_selector =
            matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}');
        let mut class = match c.general_category_group() {
            GeneralCategoryGroup::Letter => Self::LETTER,
            GeneralCategoryGroup::Mark if !is_variation_selector => Self::MARK,
            GeneralCategoryGroup::Number => Self::NUMBER,
            GeneralCategoryGroup::Punctuation => Self::PUNCTUATION,
            GeneralCategoryGroup::Symbol => Self::SYMBOL,
            _ => Self::empty(),
        };
        if class.intersects(Self::WORD) {
            class |= match c.script() {
                Script::Han => Self::HAN,
                script if OTHER_UNSPACED_SCRIPTS.contains(&script) => Self::OTHER_UNSPACED,
                // The long-vowel and voicing signs serve both kinds of kana, so they have no script.
                _ if matches!(c, 'ー' | 'ｰ' | 'ﾞ' | 'ﾟ') => Self::OTHER_UNSPACED,
                _ => Self::empty(),
            };
        }
        class.set(Self::SPACE, is_space(c));
        class.set(Self::UPPER, !c.to_lowercase().eq([c]));
        class.set(Self::NFC_UNSURE, is_nfc_quick([c].into_iter()) != IsNormalized::Yes);
        class.set(Self::COMBINING, canonical_combining_class(c) != 0);
        class.set(Self::ZH_TOKEN, is_zh_token(c));
        class.set(Self::DIVIDER, matches!(c, '\u{F0B}' | '\u{F0C}' | '\u{1361}'));
        class.set(Self::LOOKALIKE, LOOKALIKES.iter().any(|(typed, _)| typed.starts_with(c)));
        class
    }
}

/// Whitespace as Python has it, which the reference tools split on: Unicode's, and U+001C to U+001F.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\u{1C}'..='\u{1F}').contains(&c)
}

/// The first range is a slip in sacreBLEU, meant for Extension B. Published scores depend on it.
fn is_zh_token(c: char) -> bool {
    matches!(
        c as u32,
        0x2001..=0x2A6D
            | 0x2E80..=0x2FDF
            | 0x2FF0..=0x303F
            | 0x3100..=0x312F
            | 0x31A0..=0x31EF
            | 0x3200..=0x4DB5
            | 0x4E00..=0x9FBB
            | 0xF900..=0xFA2D
            | 0xFA30..=0xFA6A
            | 0xFA70..=0xFAD9
            | 0xFE10..=0xFE1F
            | 0xFE30..=0xFE4F
            | 0xFF00..=0xFFEF
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_for_ideographs_agrees_with_the_tables() {
        for c in '\u{4D00}'..='\u{A000}' {
            assert_eq!(CharClass::of(c), CharClass::look_up(c), "{c}");
        }
    }

    /// Scores depend on these tables: a new version needs new metric revisions.
    #[test]
    fn the_unicode_version_is_the_documented_one() {
        assert_eq!(unicode_properties::UNICODE_VERSION.0, 18);
        assert_eq!(unicode_script::UNICODE_VERSION.0, 18);
        assert_eq!(unicode_normalization::UNICODE_VERSION.0, 18);
    }
}
