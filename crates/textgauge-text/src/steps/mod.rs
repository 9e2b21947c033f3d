//! The steps of cleaning that users name. Each is a function from one text to another.

#[cfg(feature = "chinese")]
pub(crate) mod chinese;
mod replacements;
mod speech;
mod splice;
mod whisper;

use std::borrow::Cow;
use std::ops::RangeInclusive;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use crate::{CharClass, Normalizer, punctuation};
pub use replacements::Replacements;
use splice::run_passes;

const COMMON_HAN: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';

/// For each table that the steps have built in, a sentence of credit and the text of its licence.
pub const NOTICES: &[(&str, &str)] = &[
    (
        "The step whisper-english has the table of spellings of OpenAI's Whisper, whose authors \
         took it from tysto.com.",
        include_str!("../../LICENSE-WHISPER"),
    ),
    #[cfg(feature = "chinese")]
    (
        "The step chinese has tables made from the dictionaries of Open Chinese Convert (OpenCC).",
        include_str!("../../LICENSE-OPENCC"),
    ),
];

/// A way to write texts alike before they are compared.
///
/// ```
/// use textgauge_text::Step;
///
/// let said = "Mr. Brown won't pay twenty-one dollars.";
/// assert_eq!(Step::WhisperEnglish.apply(said), "mister brown will not pay $21");
/// assert_eq!(Step::Speech.apply("[noise] It's -3.5, OK?"), "its -3.5 ok");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The `EnglishTextNormalizer` of openai-whisper 20250625, with its faults.
    WhisperEnglish,
    /// Its `BasicTextNormalizer`, which cuts words at their vowel signs.
    WhisperBasic,
    /// Folds case and width, parts words at punctuation and symbols, and drops tags such as
    /// `[noise]`. Marks stay, and numbers keep their value.
    Speech,
    /// [`Speech`](Self::Speech), with simplified characters and one spelling for each number.
    #[cfg(feature = "chinese")]
    Chinese,
    /// Unicode normal form KC.
    Nfkc,
    /// Unicode's lower case.
    Lowercase,
    /// The same, but `I` becomes `ı` and `İ` becomes `i`.
    TurkishLowercase,
    /// See [`punctuation::remove`].
    Punctuation,
}

impl Step {
    /// Every step of this build.
    pub const ALL: &[Self] = &[
        Self::WhisperEnglish,
        Self::WhisperBasic,
        Self::Speech,
        #[cfg(feature = "chinese")]
        Self::Chinese,
        Self::Nfkc,
        Self::Lowercase,
        Self::TurkishLowercase,
        Self::Punctuation,
    ];

    /// What users and signatures call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::WhisperEnglish => "whisper-english",
            Self::WhisperBasic => "whisper-basic",
            Self::Speech => "speech",
            #[cfg(feature = "chinese")]
            Self::Chinese => "chinese",
            Self::Nfkc => "nfkc",
            Self::Lowercase => "lowercase",
            Self::TurkishLowercase => "turkish-lowercase",
            Self::Punctuation => "punctuation",
        }
    }

    /// `text` after this step. It is borrowed if nothing changed.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        let passes: &[splice::Pass] = match self {
            Self::WhisperEnglish => whisper::ENGLISH,
            Self::WhisperBasic => whisper::BASIC,
            Self::Speech => speech::PASSES,
            #[cfg(feature = "chinese")]
            Self::Chinese => chinese::PASSES,
            Self::Nfkc => &[nfkc],
            Self::Lowercase => &[lowercase],
            Self::TurkishLowercase => &[turkish_i, lowercase],
            Self::Punctuation => &[without_punctuation],
        };
        run_passes(text, passes).filter(|it| it != text).map_or(text.into(), Cow::Owned)
    }

    /// Whether it is one of Whisper's normalisers.
    pub fn is_whispers(self) -> bool {
        matches!(self, Self::WhisperEnglish | Self::WhisperBasic)
    }

    /// Whether it leaves no punctuation but that of numbers.
    pub fn removes_punctuation(self) -> bool {
        !matches!(self, Self::Nfkc | Self::Lowercase | Self::TurkishLowercase)
    }

    /// Whether it cuts or strips a word of `text` at a mark that is no mere accent, such as a vowel
    /// sign of Hindi or Thai.
    pub fn breaks_words_of(self, text: &str) -> bool {
        let is_vowel_sign = |c| c >= '\u{590}' && CharClass::of(c).contains(CharClass::MARK);
        self.is_whispers() && !text.is_ascii() && text.contains(is_vowel_sign)
    }
}

fn nfkc(text: &str) -> Option<String> {
    // The check is quick only on ASCII. A common Chinese character is as inert as a letter of that.
    let chars = text.chars().map(|c| if COMMON_HAN.contains(&c) { 'a' } else { c });
    let is_normal = text.is_ascii() || is_nfkc_quick(chars) == IsNormalized::Yes;
    (!is_normal).then(|| text.nfkc().collect())
}

fn lowercase(text: &str) -> Option<String> {
    if !crate::any_byte(text, |byte| byte.is_ascii_uppercase() | !byte.is_ascii()) {
        return None;
    }
    let mut lower = String::new();
    Normalizer { nfc: false, lowercase: true }.apply(text, &mut lower);
    Some(lower)
}

fn turkish_i(text: &str) -> Option<String> {
    let dotted = || text.replace("I\u{307}", "i").replace('İ', "i");
    text.contains(['I', 'İ']).then(|| dotted().replace('I', "ı"))
}

fn without_punctuation(text: &str) -> Option<String> {
    let mut plain = String::with_capacity(text.len());
    punctuation::remove(text, &mut plain);
    Some(plain)
}
