//! The stemmers of METEOR's second stage.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use snowball_stemmers_rs::Algorithm;
use textgauge_text::porter_stem;

/// No word is longer, and some Snowball stemmers take quadratic time.
pub(super) const MOST_BYTES: usize = 1024;

macro_rules! stemmers {
    ($($language:ident)+) => {
        /// A stemming algorithm: Porter's for English with NLTK's extensions, or Snowball 3.2's for
        /// a language.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        #[expect(missing_docs, reason = "the names say it all, and would fill the help")]
        #[non_exhaustive]
        pub enum MeteorStemmer {
            Porter,
            $($language),+
        }

        impl MeteorStemmer {
            fn snowball(self) -> Option<Algorithm> {
                match self {
                    Self::Porter => None,
                    $(Self::$language => Some(Algorithm::$language)),+
                }
            }
        }
    };
}

stemmers! {
    Arabic Armenian Basque Catalan Czech Danish Dutch English Esperanto Estonian Finnish French
    German Greek Hindi Hungarian Indonesian Irish Italian Lithuanian Nepali Norwegian
    Persian Polish Portuguese Romanian Russian Serbian Sesotho Spanish Swedish Tamil Turkish
    Ukrainian Yiddish
}

impl MeteorStemmer {
    pub(super) fn is_english(self) -> bool {
        matches!(self, Self::Porter | Self::English)
    }

    /// Replaces a word with its stem.
    pub(super) fn stem(self, word: &mut String) {
        let Some(algorithm) = self.snowball() else { return porter_stem(word) };
        if word.len() <= MOST_BYTES
            && let Cow::Owned(stem) = snowball_stemmers_rs::Stemmer::create(algorithm).stem(word)
        {
            *word = stem;
        }
    }
}
