//! The options of exact match and token F1, which are the same.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Preset, Result, TextConfig};

use super::normalize::Rules;
use super::{Answers, Comparison};

/// Which punctuation is deleted from answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RemovePunctuation {
    /// ASCII's and the full-width marks; all, where a reference has Chinese or the like.
    Auto,
    /// ASCII punctuation and symbols, as in SQuAD.
    Ascii,
    /// Those, and all Unicode punctuation.
    All,
    /// None, so that -1.5 and 15 differ.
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
            pub nfc: bool,
            /// Which punctuation is deleted.
            pub remove_punctuation: RemovePunctuation,
            /// Delete the words a, an and the.
            pub remove_articles: bool,
            /// Take each character of Chinese, Japanese or Thai for a word.
            pub split_unspaced: bool,
            /// Delete less where nothing would be left of any reference, as of the choice A.
            pub keep_something: bool,
        }

        impl Default for $config {
            fn default() -> Self {
                Self {
                    lowercase: true,
                    nfc: true,
                    remove_punctuation: RemovePunctuation::Auto,
                    remove_articles: true,
                    split_unspaced: true,
                    keep_something: true,
                }
            }
        }

        impl Config for $config {
            const NAME: &'static str = $name;
            const REVISION: u32 = 1;
            const PRESETS: &'static [Preset<Self>] = &[];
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
                };
                Ok(Answers::new(self, $comparison, rules, self.keep_something))
            }
        }
    };
}

answer_config! {
    /// Exact match: the share of answers that equal one of their references, once normalised.
    ///
    /// As in SQuAD (Rajpurkar et al., 2016), case, punctuation, articles and spacing do not count.
    ExactMatchConfig, "exact_match", Comparison::Equal
}

answer_config! {
    /// Token F1: the mean F1 of the words that an answer shares with its best reference.
    ///
    /// Answers are normalised as in SQuAD (Rajpurkar et al., 2016), and Chinese is counted by
    /// character. An empty answer scores 1 against an empty reference, and else 0.
    TokenF1Config, "token_f1", Comparison::SharedWords
}
