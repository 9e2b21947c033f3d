//! The options of exact match and token F1, which are the same.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Dependency, Preset, Result, TextConfig};

use super::normalize::Rules;
use super::{Answers, Comparison};

/// Which punctuation is deleted from answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RemovePunctuation {
    /// That of any script, but not the marks of numbers and formulas; 1,000.0 is 1000.
    Auto,
    /// ASCII punctuation and symbols, as in SQuAD.
    Ascii,
    /// Those, and all Unicode punctuation.
    All,
    /// None.
    None,
}

macro_rules! answer_config {
    ($(#[$doc:meta])* $config:ident, $name:literal, $comparison:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $config {
            /// Ignore case.
            pub lowercase: bool,
            /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
            #[schemars(extend("for_presets" = true))]
            pub nfc: bool,
            /// Which punctuation is deleted.
            pub remove_punctuation: RemovePunctuation,
            /// Delete the words a, an and the.
            pub remove_articles: bool,
            /// Take each character of Chinese, Japanese or Thai for a word.
            #[schemars(extend("for_presets" = true))]
            pub split_unspaced: bool,
            /// Keep an article that stands before no word, as in "vitamin A", and the punctuation
            /// of a text that has nothing else.
            #[schemars(extend("for_presets" = true))]
            pub keep_something: bool,
            #[doc(hidden)]
            #[serde(skip)]
            pub _extensible: textgauge_core::Extensible,
        }

        impl Default for $config {
            fn default() -> Self {
                Self {
                    lowercase: true,
                    nfc: true,
                    remove_punctuation: RemovePunctuation::Auto,
                    remove_articles: true,
                    split_unspaced: true,
                    keep_something: true, _extensible: Default::default() }
            }
        }

        impl Config for $config {
            const NAME: &'static str = $name;
            const REVISION: u32 = 2;
            const PRESETS: &'static [Preset<Self>] = &[Preset {
                name: "squad",
                matches: "SQuAD 2.0's evaluation script",
                by_default: true,
                config: || Self {
                    nfc: false,
                    remove_punctuation: RemovePunctuation::Ascii,
                    split_unspaced: false,
                    keep_something: false,
                    ..Self::default()
                },
            }];
            const DEPENDENCIES: &'static [Dependency<Self>] = &[
                Dependency::new("keep_something", "remove_articles or remove_punctuation", |config| {
                    config.remove_articles || config.remove_punctuation != RemovePunctuation::None
                }),
            ];
        }

        impl TextConfig for $config {
            type Metric = Answers;

            fn build(&self) -> Result<Answers> {
                let rules = Rules {
                    lowercase: self.lowercase,
                    nfc: self.nfc,
                    punctuation: self.remove_punctuation,
                    remove_articles: self.remove_articles,
                    split_unspaced: self.split_unspaced,
                    keep_something: self.keep_something,
                };
                Ok(Answers::new(self, $comparison, rules))
            }
        }
    };
}

answer_config! {
    /// Exact match: the share of answers that equal one of their references, once normalised.
    ///
    /// From SQuAD (Rajpurkar et al., 2016). Case, punctuation, articles and spacing do not count, but
    /// the marks in numbers and formulas do.
    ExactMatchConfig, "exact_match", Comparison::Equal
}

answer_config! {
    /// Token F1: the mean F1 of the words that an answer shares with its best reference.
    ///
    /// From SQuAD (Rajpurkar et al., 2016). Answers are normalised as for exact match, and Chinese
    /// is counted by character. An empty answer scores 1 against an empty reference, and else 0.
    TokenF1Config, "token_f1", Comparison::SharedWords
}
