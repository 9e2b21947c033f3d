//! The options of WER and CER.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Dependency, Preset, Result, Signature, TextConfig};
use textgauge_text::Normalizer;

use super::ErrorRate;
use super::keyword_list::KeywordList;
use super::keywords::Keywords;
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
    /// As WeNet's script does: each letter without case, and each run of ASCII, in capitals and
    /// without `<tags>` or some punctuation.
    Wenet,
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
    /// The fewest errors, with ties as in WeNet.
    Wenet,
    /// A substitution costs 4 and the others 3, so there may be more than the fewest errors.
    Sclite,
}

impl ErrorSplit {
    fn rule(self) -> Rule {
        match self {
            Self::Jiwer => Rule::RAPIDFUZZ,
            Self::Kaldi => Rule::KALDI,
            Self::Wenet => Rule::WENET,
            Self::Sclite => Rule::SCLITE,
        }
    }
}

/// Declares a config with its own options, those that WER and CER share, and the presets.
macro_rules! error_rate_config {
    (
        $(#[$meta:meta])*
        $config:ident, $name:literal, { $($(#[$field_meta:meta])* $field:ident: $kind:ty,)* },
        jiwer { $($jiwer:tt)* }, kaldi_and_sclite { $($speech:tt)* }, wenet { $($wenet:tt)* },
        by_default: $by_default:literal, dependencies: [$($dependency:expr),*]
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $config {
            $($(#[$field_meta])* pub $field: $kind,)*
            /// Lower-case the text.
            pub lowercase: bool,
            /// Lower-case only the letters A to Z.
            #[schemars(extend("for_presets" = true))]
            pub lowercase_ascii: bool,
            /// Remove punctuation. A mark between words leaves a space, and one in a number stays.
            pub remove_punctuation: bool,
            /// Let `remove_punctuation` delete every mark and leave no space, so that 3.5 is 35.
            #[schemars(extend("for_presets" = true))]
            pub join_at_punctuation: bool,
            /// Compose the text to Unicode normal form C.
            #[schemars(extend("for_presets" = true))]
            pub nfc: bool,
            /// Which alignment gives the counts of substitutions, deletions and insertions.
            #[schemars(extend("for_presets" = true))]
            pub split: ErrorSplit,
            /// Read `{ a / b }` in a reference as a choice, and `@` as no word.
            pub alternatives: bool,
            /// A file of words and phrases, one a line. It adds the error rate on them and on the rest.
            pub keywords: Option<PathBuf>,
            /// What a reference that is empty or all whitespace means.
            #[schemars(extend("for_presets" = true))]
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
                    keywords: None,
                    blank_references: BlankReferences::Missing,
                    _extensible: Default::default(),
                }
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
                Preset {
                    name: "wenet",
                    matches: "WeNet's compute-wer.py by character, at commit 0154699",
                    by_default: !$by_default,
                    config: || Self { $($wenet)*, ..Self::verbatim(ErrorSplit::Wenet) },
                },
            ];
            const DEPENDENCIES: &'static [Dependency<Self>] = &[
                Dependency::new("lowercase_ascii", "lowercase to be off", |config| !config.lowercase),
                Dependency::new("join_at_punctuation", "remove_punctuation to be on", |config| {
                    config.remove_punctuation
                }),
                $($dependency),*
            ];
        }

        impl TextConfig for $config {
            type Metric = ErrorRate;

            fn build(&self) -> Result<ErrorRate> {
                self.build_for(&str::to_owned)
            }

            fn build_for(&self, clean: &dyn Fn(&str) -> String) -> Result<ErrorRate> {
                let list = self.keywords.as_deref().map(KeywordList::read).transpose()?;
                let signed = Self { keywords: list.as_ref().map(|it| it.hash().into()), ..self.clone() };
                let mut metric = signed.without_reading_keywords();
                metric.keywords = list.map(|KeywordList(keywords)| {
                    Arc::new(Keywords::new(keywords.iter().map(|it| clean(it)), &metric.reading))
                });
                Ok(metric)
            }
        }

        impl $config {
            /// A metric that can score the saved statistics of `signature`, and needs no file for that.
            ///
            /// # Errors
            /// If the signature holds an unknown option or a faulty value.
            pub fn restore(signature: &Signature) -> Result<ErrorRate> {
                Ok(Self::from_signature(signature)?.without_reading_keywords())
            }

            fn without_reading_keywords(&self) -> ErrorRate {
                let names = [$name, concat!("keyword_", $name), concat!("other_", $name)];
                let scores = if self.keywords.is_some() { names.len() } else { 1 };
                ErrorRate {
                    kinds: names.into_iter().take(scores).map(super::error_rate_kind).collect(),
                    signature: Signature::of(self).without_unset(&["join_at_punctuation", "ascii_runs"]),
                    reading: Reading {
                        unit: self.unit(),
                        normalizer: Normalizer { nfc: self.nfc, lowercase: self.lowercase },
                        lowercase_ascii: self.lowercase_ascii,
                        remove_punctuation: self.remove_punctuation,
                        join_at_punctuation: self.join_at_punctuation,
                    },
                    rule: self.split.rule(),
                    alternatives: self.alternatives,
                    keywords: None,
                    blank_references: self.blank_references,
                }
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
    wenet { tokenize: WerTokenizer::Wenet },
    by_default: true,
    dependencies: []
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
        /// Count the tokens of WeNet's script: a run of ASCII is one, and case, `<tags>` and some
        /// punctuation are dropped.
        #[schemars(extend("for_presets" = true))]
        ascii_runs: bool,
    },
    jiwer { spaces: Spaces::Keep },
    kaldi_and_sclite { spaces: Spaces::Ignore },
    wenet { ascii_runs: true },
    by_default: false,
    dependencies: [
        Dependency::new("spaces", "ascii_runs to be off", |config| !config.ascii_runs),
        Dependency::new("graphemes", "ascii_runs to be off", |config| !config.ascii_runs),
        Dependency::new("keywords", "spaces that show where words end", |config| {
            config.spaces != Spaces::Ignore
        })
    ]
}

impl WerConfig {
    fn unit(&self) -> Unit {
        Unit::Words(self.tokenize)
    }
}

impl CerConfig {
    fn unit(&self) -> Unit {
        if self.ascii_runs {
            return Unit::Words(WerTokenizer::Wenet);
        }
        Unit::Characters { spaces: self.spaces, graphemes: self.graphemes }
    }
}
