//! The options of WER and CER.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Dependency, Preset, Result, Signature, TextConfig};
use textgauge_text::Normalizer;

use super::ErrorRate;
use super::reading::{Reading, Unit};
use crate::alignment::Rule;

/// How text is cut into words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WerTokenizer {
    /// At whitespace and the dividers of Tibetan and Ethiopic, and around each character of
    /// Chinese, Japanese or Thai.
    #[default]
    Mixed,
    /// At whitespace.
    Whitespace,
    /// At ASCII whitespace, so not at a no-break space.
    AsciiWhitespace,
    /// At a space, or at two or more whitespace characters, so not at a single tab.
    Space,
}

/// Which whitespace counts as characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Spaces {
    /// One space between words, and none beside Chinese, Japanese or Thai.
    #[default]
    BetweenWords,
    /// All but that at the ends.
    Keep,
    /// None.
    Ignore,
}

/// Which alignment gives the counts of substitutions, deletions and insertions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorSplit {
    /// The fewest errors, with ties as in jiwer and RapidFuzz.
    #[default]
    Jiwer,
    /// The fewest errors, with ties as in Kaldi.
    Kaldi,
    /// A substitution costs 4 and the others 3, so there may be more than the fewest errors.
    Sclite,
}

impl ErrorSplit {
    fn rule(self) -> Rule {
        match self {
            Self::Jiwer => Rule::RAPIDFUZZ,
            Self::Kaldi => Rule::KALDI,
            Self::Sclite => Rule::SCLITE,
        }
    }
}

/// Declares a config with its own options, those that WER and CER share, and the three presets.
macro_rules! error_rate_config {
    (
        $(#[$meta:meta])*
        $config:ident, $name:literal, { $($(#[$field_meta:meta])* $field:ident: $kind:ty,)* },
        jiwer { $($jiwer:tt)* }, kaldi_and_sclite { $($speech:tt)* }, by_default: $by_default:literal
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $config {
            $($(#[$field_meta])* pub $field: $kind,)*
            /// Lower-case the text.
            pub lowercase: bool,
            /// Lower-case only the letters A to Z.
            pub lowercase_ascii: bool,
            /// Remove punctuation. A mark between words leaves a space, and one in a number stays.
            pub remove_punctuation: bool,
            /// Let `remove_punctuation` delete every mark and leave no space, so that 3.5 is 35.
            pub join_at_punctuation: bool,
            /// Compose the text to Unicode normal form C.
            pub nfc: bool,
            /// Which alignment gives the counts of substitutions, deletions and insertions.
            pub split: ErrorSplit,
            /// Read `{ a / b }` in a reference as a choice, and `@` as no word.
            pub alternatives: bool,
            /// What a reference that is empty or all whitespace means.
            pub blank_references: BlankReferences,
            #[doc(hidden)]
            #[serde(skip)]
            pub _extensible: textgauge_core::Extensible,
        }

        impl Default for $config {
            fn default() -> Self {
                Self {
                    $($field: Default::default(),)*
                    lowercase: false,
                    lowercase_ascii: false,
                    remove_punctuation: false,
                    join_at_punctuation: false,
                    nfc: true,
                    split: ErrorSplit::Jiwer,
                    alternatives: false,
                    blank_references: BlankReferences::Missing, _extensible: Default::default() }
            }
        }

        impl $config {
            fn verbatim(split: ErrorSplit) -> Self {
                let blank_references = BlankReferences::Empty;
                Self { split, nfc: false, blank_references, ..Self::default() }
            }
        }

        impl Config for $config {
            const NAME: &'static str = $name;
            const REVISION: u32 = 2;
            const PRESETS: &'static [Preset<Self>] = &[
                Preset {
                    name: "jiwer",
                    matches: "jiwer 4.0.0",
                    by_default: $by_default,
                    config: || Self {
                        $($jiwer)*,
                        join_at_punctuation: true,
                        ..Self::verbatim(ErrorSplit::Jiwer)
                    },
                },
                Preset {
                    name: "kaldi",
                    matches: "kaldialign 0.12.0",
                    by_default: $by_default,
                    config: || Self { $($speech)*, ..Self::verbatim(ErrorSplit::Kaldi) },
                },
                Preset {
                    name: "sclite",
                    matches: "sclite 2.10",
                    by_default: $by_default,
                    config: || Self {
                        $($speech)*,
                        lowercase_ascii: true,
                        alternatives: true,
                        ..Self::verbatim(ErrorSplit::Sclite)
                    },
                },
            ];
            const DEPENDENCIES: &'static [Dependency<Self>] = &[
                Dependency::new("lowercase_ascii", "lowercase to be off", |config| !config.lowercase),
                Dependency::new("join_at_punctuation", "remove_punctuation to be on", |config| {
                    config.remove_punctuation
                }),
            ];
        }

        impl TextConfig for $config {
            type Metric = ErrorRate;

            fn build(&self) -> Result<ErrorRate> {
                Ok(ErrorRate {
                    kinds: [super::error_rate_kind($name)],
                    signature: Signature::of(self).without_unset(&["join_at_punctuation"]),
                    reading: Reading {
                        unit: self.unit(),
                        normalizer: Normalizer { nfc: self.nfc, lowercase: self.lowercase },
                        lowercase_ascii: self.lowercase_ascii,
                        remove_punctuation: self.remove_punctuation,
                        join_at_punctuation: self.join_at_punctuation,
                    },
                    rule: self.split.rule(),
                    alternatives: self.alternatives,
                    blank_references: self.blank_references,
                })
            }
        }
    };
}

error_rate_config! {
    /// Word error rate: the edits that turn the reference into the hypothesis, per reference word.
    ///
    /// Each Chinese character counts as a word. Lower is better, and it can pass 1.
    WerConfig, "wer", {
        /// How text is cut into words.
        tokenize: WerTokenizer,
    },
    jiwer { tokenize: WerTokenizer::Space },
    kaldi_and_sclite { tokenize: WerTokenizer::AsciiWhitespace },
    by_default: true
}

error_rate_config! {
    /// Character error rate: the edits that turn the reference into the hypothesis, per character.
    ///
    /// Lower is better, and it can pass 1.
    CerConfig, "cer", {
        /// Which whitespace counts as characters.
        spaces: Spaces,
        /// Count grapheme clusters, such as a consonant with its vowel sign, not code points.
        graphemes: bool,
    },
    jiwer { spaces: Spaces::Keep },
    kaldi_and_sclite { spaces: Spaces::Ignore },
    by_default: false
}

impl WerConfig {
    fn unit(&self) -> Unit {
        Unit::Words(self.tokenize)
    }
}

impl CerConfig {
    fn unit(&self) -> Unit {
        Unit::Characters { spaces: self.spaces, graphemes: self.graphemes }
    }
}
