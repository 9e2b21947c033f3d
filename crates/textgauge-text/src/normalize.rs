//! NFC and lower-casing, at no cost for text that needs neither.

use unicode_normalization::UnicodeNormalization;

use crate::CharClass;

/// What to do to a text before it is tokenized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Normalizer {
    /// Compose it to Unicode normal form C.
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
    if text.is_ascii() || text.bytes().fold(0, u8::max) < LEAD_OF_U0300 {
        return false;
    }
    let (mut unsure, mut previous) = (CharClass::empty(), CharClass::empty());
    for class in text.chars().map(CharClass::of) {
        unsure |= class & (CharClass::NFC_UNSURE | (previous & CharClass::COMBINING));
        previous = class;
    }
    !unsure.is_empty()
}

/// Composes only around the characters that need it, as Indic text has a few in every sentence.
#[cold]
fn compose(text: &str) -> String {
    let mut composed = String::with_capacity(text.len());
    // Nothing composes or reorders across the start of a character with neither property.
    let (mut copied, mut boundary, mut unsure) = (0, 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if CharClass::of(c).intersects(CharClass::NFC_UNSURE | CharClass::COMBINING) {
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
    if !text.is_ascii() {
        for (at, c) in text.char_indices() {
            if c.is_ascii() || !CharClass::of(c).contains(CharClass::UPPER) {
                continue;
            }
            if c == 'Σ' {
                // The one letter whose lower case depends on its neighbours.
                *lower = text.to_lowercase();
                return;
            }
            lower.push_str(&text[copied..at]);
            lower.extend(c.to_lowercase());
            copied = at + c.len_utf8();
        }
    }
    lower.push_str(&text[copied..]);
    lower.make_ascii_lowercase();
}
