//! The `tokenize` option that the metrics share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_text::{ScriptCounts, Tokenizer};

/// How text is cut into tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tokenize {
    /// What suits the metric and the script. ROUGE takes unicode; the others pick 13a, zh or char
    /// for each segment from its references.
    #[default]
    Auto,
    /// WMT's standard: ASCII punctuation apart, except inside numbers.
    #[serde(rename = "13a")]
    Mteval13a,
    /// All Unicode punctuation and symbols apart.
    Intl,
    /// sacreBLEU's for Chinese: each Han character apart, and punctuation as in 13a.
    Zh,
    /// Each character but whitespace.
    Char,
    /// Only at whitespace, for text that is already tokenized. Also called none.
    #[serde(alias = "none")]
    Whitespace,
    /// Words of any script, Chinese, Japanese and Thai by character; punctuation is dropped.
    Unicode,
    /// Runs of ASCII letters and digits; all else is dropped.
    Ascii,
    /// Chinese words by jieba, with punctuation.
    Jieba,
    /// The COCO caption tool's: lower-case Penn Treebank tokens, without most punctuation.
    Ptb,
}

impl Tokenize {
    /// The tokenizer, unless the metric is to choose.
    pub(crate) fn pinned(self) -> Option<Tokenizer> {
        Some(match self {
            Self::Auto => return None,
            Self::Mteval13a => Tokenizer::Mteval13a,
            Self::Intl => Tokenizer::Intl,
            Self::Zh => Tokenizer::Zh,
            Self::Char => Tokenizer::Char,
            Self::Whitespace => Tokenizer::Whitespace,
            Self::Unicode => Tokenizer::UnicodeWords,
            Self::Ascii => Tokenizer::AsciiWords,
            Self::Jieba => Tokenizer::Jieba,
            Self::Ptb => Tokenizer::Ptb,
        })
    }

    /// Whether this tokenizer makes a score against `references` meaningless, by taking whole
    /// phrases of an unspaced script for words or by dropping most letters.
    pub(crate) fn misreads(self, references: &[&str]) -> bool {
        match self {
            Self::Mteval13a | Self::Intl | Self::Whitespace | Self::Ptb => {
                is_unsegmented(references)
            }
            Self::Ascii => {
                references.iter().any(|text| !text.is_ascii()) && {
                    let letters = references.iter().flat_map(|text| text.chars());
                    let letters = letters.filter(|c| c.is_alphabetic());
                    letters.map(|c| if c.is_ascii() { -1 } else { 1 }).sum::<i64>() > 0
                }
            }
            _ => false,
        }
    }

    /// The warning for `segments` segments that this tokenizer [`misreads`](Self::misreads).
    pub(crate) fn warning(self, metric: &str, segments: u64) -> Option<String> {
        let fault = match self {
            Self::Ascii => "drops most of their letters, as they are not ASCII",
            _ => "takes whole phrases for words, as they are in Chinese or another unspaced script",
        };
        let remedy = if self == Self::Whitespace { ", or to jieba for Chinese words" } else { "" };
        (segments > 0).then(|| {
            format!(
                "{metric} means little for {segments} of the segments: its tokenizer {fault}; set \
                 tokenize to auto{remedy}"
            )
        })
    }
}

/// Whether `references` are in an unspaced script and not cut into words.
pub(crate) fn is_unsegmented(references: &[&str]) -> bool {
    ScriptCounts::if_mostly_unspaced(references).is_some_and(|counts| counts.is_unsegmented())
}
