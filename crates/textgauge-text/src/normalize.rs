//! NFC and lower-casing, at no cost for text that needs neither.

use std::borrow::Cow;
use std::ops::ControlFlow;

use fearless_simd::Simd;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::blocks::{Block, Sieve, sift};
use crate::tokens::PADDING;
use crate::{CharClass, any_byte};

/// Thai and Lao vowels as they are often typed, and as the one character that looks the same:
/// sara am in two parts, perhaps with a tone mark between them, and sara ae as two sara e.
pub(crate) const LOOKALIKES: [(&str, &str); 12] = [
    ("\u{E4D}\u{E32}", "\u{E33}"),
    ("\u{E4D}\u{E48}\u{E32}", "\u{E48}\u{E33}"),
    ("\u{E4D}\u{E49}\u{E32}", "\u{E49}\u{E33}"),
    ("\u{E4D}\u{E4A}\u{E32}", "\u{E4A}\u{E33}"),
    ("\u{E4D}\u{E4B}\u{E32}", "\u{E4B}\u{E33}"),
    ("\u{E40}\u{E40}", "\u{E41}"),
    ("\u{ECD}\u{EB2}", "\u{EB3}"),
    ("\u{ECD}\u{EC8}\u{EB2}", "\u{EC8}\u{EB3}"),
    ("\u{ECD}\u{EC9}\u{EB2}", "\u{EC9}\u{EB3}"),
    ("\u{ECD}\u{ECA}\u{EB2}", "\u{ECA}\u{EB3}"),
    ("\u{ECD}\u{ECB}\u{EB2}", "\u{ECB}\u{EB3}"),
    ("\u{EC0}\u{EC0}", "\u{EC1}"),
];

/// The combining dot that Unicode's lower case of `İ` puts on an `i`.
const DOT_ABOVE: char = '\u{307}';

/// What to do to a text before it is tokenized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Normalizer {
    /// Compose it to Unicode normal form C, and drop a byte order mark at its start. Also compose
    /// the Thai and Lao vowels that are often typed in two parts.
    pub nfc: bool,
    /// Then lower-case it, as `str::to_lowercase` and Python's `str.lower` do. With `nfc`, `İ`
    /// becomes a plain `i`, where they leave a second dot on it.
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
        let composed = if self.nfc { composed(text, &LOOKALIKES) } else { None };
        match (composed, self.lowercase) {
            (None, false) => return text,
            (Some(composed), false) => *buffer = composed,
            (composed, true) => {
                let may_have_dot = lowercase(composed.as_deref().unwrap_or(text), buffer);
                if may_have_dot && self.nfc {
                    drop_second_dots(buffer);
                }
            }
        }
        buffer
    }
}

/// `text` in Unicode normal form C and without a byte order mark, as a model's tokenizer has it.
/// Unlike [`Normalizer`], this leaves Thai and Lao vowels as they were typed.
pub fn plain_nfc(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    composed(text, &[]).map_or(text.into(), Cow::Owned)
}

/// The composed `text` with its `lookalikes` replaced, unless that is surely `text` itself.
#[inline]
fn composed(text: &str, lookalikes: &[(&str, &str)]) -> Option<String> {
    const LEAD_OF_U0300: u8 = 0xCC;
    if !any_byte(text, |byte| byte >= LEAD_OF_U0300) {
        return None;
    }
    let mut composer = Composer { text, composed: String::new(), copied: 0, checked: 0 };
    let mut has_lookalike = false;
    let _ = sift::<Composing>(text, |at, c| {
        let class = CharClass::of(c);
        has_lookalike |= class.contains(CharClass::LOOKALIKE);
        if class.intersects(TOUCHED_BY_NFC) {
            composer.compose_around(at);
        }
        ControlFlow::Continue(())
    });
    let mut composed = composer.finish();
    if has_lookalike {
        for (typed, meant) in lookalikes {
            let text = composed.as_deref().unwrap_or(text);
            if text.contains(typed) {
                composed = Some(text.replace(typed, meant));
            }
        }
    }
    composed
}

const TOUCHED_BY_NFC: CharClass = CharClass::NFC_UNSURE.union(CharClass::COMBINING);

/// Composes only around the characters that need it, as Indic text has a few in every sentence.
struct Composer<'a> {
    text: &'a str,
    /// What the text's first bytes have become, so many as are `copied`.
    composed: String,
    copied: usize,
    /// The end of the last run of characters that was looked at.
    checked: usize,
}

impl Composer<'_> {
    /// Takes the run of characters that NFC may touch, to which the one `at` belongs. Nothing
    /// composes or reorders across the start of any other character.
    #[inline(never)]
    fn compose_around(&mut self, at: usize) {
        if at < self.checked {
            return;
        }
        let text = self.text;
        let is_touched = |c| CharClass::of(c).intersects(TOUCHED_BY_NFC);
        let before = text[..at].trim_end_matches(is_touched).len();
        self.checked = text.len() - text[at..].trim_start_matches(is_touched).len();
        if is_nfc_quick(text[before..self.checked].chars()) == IsNormalized::Yes {
            return;
        }
        let start = text.floor_char_boundary(before.saturating_sub(1));
        self.composed.reserve(text.len() - self.copied);
        self.composed.push_str(&text[self.copied..start]);
        self.composed.extend(text[start..self.checked].nfc());
        self.copied = self.checked;
    }

    #[inline]
    fn finish(self) -> Option<String> {
        (self.copied > 0).then(|| self.composed + &self.text[self.copied..])
    }
}

/// Keeps what NFC may touch. It passes over Devanagari's virama, which is in most Hindi sentences
/// and moves only beside another mark.
struct Composing;

impl Sieve for Composing {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        let cyrillic_and_cjk =
            block.between(0xD0, 0xD1) | block.between(0xE4, 0xE9) | block.between(0xEB, 0xEC);
        let arabic = block.pair(0xD8, 0xA0, 0xBF) | block.pair(0xD9, 0x80, 0x8A);
        let others = block.between(0xCC, 0xFF) & !(cyrillic_and_cjk | arabic);
        if others == 0 {
            return 0;
        }
        let devanagari = block.pair(0xA4, 0x80, 0xBB)
            | block.pair(0xA4, 0xBD, 0xBF)
            | block.pair(0xA5, 0x80, 0x90);
        let kana = block.equal(0x81)
            | block.equal(0x83)
            | block.pair(0x82, 0x80, 0x98)
            | block.pair(0x82, 0x9B, 0xBF);
        let longer = block.equal(0xE0) & devanagari >> 1 | block.equal(0xE3) & kana >> 1;
        let quotes_and_dashes = block.equal(0xE2) & block.pair(0x80, 0x82, 0xBF) >> 1;
        let wide_forms = block.pair(0xEF, 0xBC, 0xBF);
        others & !(longer | quotes_and_dashes | wide_forms | block.pictographs())
    }
}

/// Keeps what lower-casing changes, beyond ASCII.
struct Capitals;

impl Sieve for Capitals {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        let caseless =
            block.between(0xD6, 0xE0) | block.between(0xE3, 0xE9) | block.between(0xEB, 0xEE);
        let symbols = block.pair(0xE2, 0x80, 0x83) | block.pair(0xE2, 0x94, 0xAF);
        let small = block.pair(0xC3, 0x9F, 0xBF)
            | block.pair(0xD0, 0xB0, 0xBF)
            | block.pair(0xD1, 0x80, 0x9F);
        block.beyond_ascii() & !(caseless | symbols | small | block.pictographs())
    }
}

/// Writes the lower case of `text`, and says whether that may hold a [`DOT_ABOVE`].
fn lowercase(text: &str, lower: &mut String) -> bool {
    lower.clear();
    let mut copied = 0;
    let mut has_dot = false;
    let change = |at: usize, c: char| {
        // The one letter whose lower case depends on its neighbours.
        if c == 'Σ' {
            return ControlFlow::Break(());
        }
        has_dot |= c == 'İ' || c == DOT_ABOVE;
        if CharClass::of(c).contains(CharClass::UPPER) {
            lower.push_str(&text[copied..at]);
            match c {
                // The commonest capitals need no search of the standard library's table.
                'À'..='Þ' | 'А'..='Я' => lower.extend(char::from_u32(c as u32 + 0x20)),
                _ => lower.extend(c.to_lowercase()),
            }
            copied = at + c.len_utf8();
        }
        ControlFlow::Continue(())
    };
    if !text.is_ascii() && sift::<Capitals>(text, change).is_break() {
        *lower = text.to_lowercase();
        return true;
    }
    lower.push_str(&text[copied..]);
    lowercase_ascii(lower);
    has_dot
}

/// Pads the text to whole vectors for a moment, which spares the loop its unpredictable end.
#[inline]
fn lowercase_ascii(text: &mut String) {
    let len = text.len();
    text.push_str(PADDING);
    text[..len.next_multiple_of(PADDING.len())].make_ascii_lowercase();
    text.truncate(len);
}

fn drop_second_dots(lower: &mut String) {
    let mut previous = ' ';
    lower.retain(|c| std::mem::replace(&mut previous, c) != 'i' || c != DOT_ABOVE);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blocks::passed_over;

    #[test]
    fn the_sieves_pass_over_nothing_that_may_change() {
        for c in passed_over::<Composing>().filter(|&c| c != '\u{94D}') {
            assert!(!CharClass::of(c).intersects(TOUCHED_BY_NFC | CharClass::LOOKALIKE), "{c}");
        }
        for c in passed_over::<Capitals>().filter(|c| !c.is_ascii()) {
            assert!(!CharClass::of(c).contains(CharClass::UPPER), "{c}");
        }
    }

    #[test]
    fn each_capital_is_lowered_as_the_standard_library_does_it() {
        let lower = Normalizer { nfc: false, lowercase: true };
        for text in ('\0'..='\u{2FFF}').map(String::from) {
            assert_eq!(lower.apply(&text, &mut String::new()), text.to_lowercase());
        }
    }

    #[test]
    fn thai_and_lao_vowels_in_two_parts_are_composed() {
        let nfc = Normalizer { nfc: true, lowercase: false };
        for (typed, meant) in [
            ("น\u{E4D}\u{E49}\u{E32}", "น\u{E49}\u{E33}"),
            ("น\u{E49}\u{E4D}\u{E32}", "น\u{E49}\u{E33}"),
            ("ຄ\u{ECD}\u{EB2}", "ຄ\u{EB3}"),
            ("\u{E40}\u{E40}มว", "\u{E41}มว"),
            ("ບ\u{ECD}\u{EC8}", "ບ\u{ECD}\u{EC8}"),
        ] {
            assert_eq!(nfc.apply(typed, &mut String::new()), meant);
            assert_eq!(Normalizer::default().apply(typed, &mut String::new()), typed);
            assert_eq!(plain_nfc(typed), typed);
        }
    }

    #[test]
    fn a_dotted_capital_i_keeps_one_dot_unless_text_is_taken_as_it_is() {
        let lower = |nfc, text| {
            Normalizer { nfc, lowercase: true }.apply(text, &mut String::new()).to_owned()
        };
        assert_eq!(lower(true, "İZMİR I\u{307}zmir i\u{307}zmir Ż"), "izmir izmir izmir ż");
        assert_eq!(lower(false, "İzmir"), "i\u{307}zmir");
    }

    #[test]
    fn a_virama_beside_another_mark_is_put_in_order() {
        let nfc = Normalizer { nfc: true, lowercase: false };
        assert_eq!(nfc.apply("क\u{94D}\u{93C}", &mut String::new()), "क\u{93C}\u{94D}");
    }
}
