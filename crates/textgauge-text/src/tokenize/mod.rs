//! The tokenizers.

#[cfg(feature = "jieba")]
mod jieba;
mod mecab;
mod model;
mod mteval;
mod places;
mod ptb;
mod rules;
mod scan;

use textgauge_core::{Error, Result};
use unicode_segmentation::UnicodeSegmentation;

use crate::{Tokens, is_space};
pub use model::{ModelKind, TokenizerModel};
pub use places::find_packages_with;
use scan::scan;

/// A way to cut text into tokens. Only the PTB ones change case; see [`Normalizer`](crate::Normalizer).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tokenizer {
    /// WMT's mteval-v13a, as in sacreBLEU: ASCII punctuation apart, except inside numbers.
    Mteval13a,
    /// [`Mteval13a`](Self::Mteval13a), with the dividers of Tibetan and Ethiopic as spaces.
    Divided13a,
    /// [`Mteval13a`](Self::Mteval13a), with unspaced scripts cut as by [`Mixed`](Self::Mixed).
    Mixed13a,
    /// mteval-v14's international one: all Unicode punctuation and symbols apart.
    Intl,
    /// sacreBLEU's for Chinese: each Han character apart, and punctuation as in 13a.
    Zh,
    /// Each character but whitespace.
    Char,
    /// Runs between whitespace.
    Whitespace,
    /// Runs between whitespace, but each character of an unspaced script (Han, kana, Thai) apart,
    /// and CJK punctuation too. The dividers of Tibetan and Ethiopic are spaces.
    Mixed,
    /// chrF++'s words: one ASCII punctuation mark comes off a word's end, or else its start.
    ChrfWords,
    /// [`ChrfWords`](Self::ChrfWords) of the pieces that [`Mixed`](Self::Mixed) gives.
    ChrfMixed,
    /// ROUGE's: runs of ASCII letters and digits. All else is dropped.
    AsciiWords,
    /// Runs of letters, marks and digits of any script, with each character of an unspaced script
    /// apart. All else is dropped, unless the text has no word: then each symbol is a token.
    UnicodeWords,
    /// Chinese words by jieba's default cut, with punctuation kept. Needs the `jieba` feature.
    Jieba,
    /// The COCO caption tool's: Penn Treebank tokens, lower-cased, without most punctuation.
    Ptb,
    /// [`Ptb`](Self::Ptb) as that tool's ROUGE-L sees it: `1 1/2` is one token, and an empty text
    /// is one empty token.
    PtbJoined,
    /// The words of MeCab, or the pieces of SentencePiece.
    Model(&'static TokenizerModel),
}

impl Tokenizer {
    /// Refuses a tokenizer that cannot cut text. Call it before any is measured.
    ///
    /// # Errors
    /// If its cargo feature is off, or its model is known only by a hash.
    #[inline]
    pub fn check_available(self) -> Result<()> {
        match self {
            Self::Jieba if !cfg!(feature = "jieba") => {
                Err(Error::usage("the jieba tokenizer needs the cargo feature jieba"))
            }
            Self::Model(model) => model.check_available(),
            _ => Ok(()),
        }
    }

    /// The hash of its model, if it has one, which a signature holds in place of the path.
    pub fn model_hash(self) -> Option<&'static str> {
        if let Self::Model(model) = self { Some(model.hash()) } else { None }
    }

    /// Replaces `tokens` with those of `text`.
    ///
    /// # Panics
    /// If [`check_available`](Self::check_available) refuses this tokenizer.
    pub fn split(self, text: &str, tokens: &mut Tokens) {
        match self {
            Self::Mteval13a => mteval::split_13a::<rules::Mteval13a>(text, tokens),
            Self::Divided13a => mteval::split_13a::<rules::Divided13a>(text, tokens),
            Self::Mixed13a => mteval::split_13a::<rules::Mixed13a>(text, tokens),
            Self::Intl => scan::<rules::Intl>(text.trim_end_matches(is_space), tokens),
            Self::Zh => scan::<rules::Zh>(text.trim_matches(is_space), tokens),
            Self::Char => scan::<rules::Char>(text, tokens),
            Self::Whitespace => scan::<rules::Whitespace>(text, tokens),
            Self::Mixed => scan::<rules::Mixed>(text, tokens),
            Self::ChrfWords | Self::ChrfMixed => {
                if self == Self::ChrfWords { Self::Whitespace } else { Self::Mixed }
                    .split(text, tokens);
                detach_one_mark(tokens);
            }
            Self::AsciiWords => scan::<rules::AsciiWords>(text, tokens),
            Self::UnicodeWords => {
                scan::<rules::UnicodeWords>(text, tokens);
                if tokens.is_empty() {
                    push_symbols(text, tokens);
                }
            }
            Self::Ptb | Self::PtbJoined => ptb::split(text, self == Self::PtbJoined, tokens),
            Self::Model(model) => model.split(text, tokens),
            #[cfg(feature = "jieba")]
            Self::Jieba => jieba::split(text, tokens),
            #[cfg(not(feature = "jieba"))]
            Self::Jieba => panic!("the jieba tokenizer needs the cargo feature jieba"),
        }
    }

    /// The tokens of `text` as new strings, to show them. Metrics use [`split`](Self::split).
    ///
    /// ```
    /// use textgauge_text::Tokenizer;
    /// assert_eq!(Tokenizer::Mixed.to_strings("我用 Python"), ["我", "用", "Python"]);
    /// ```
    pub fn to_strings(self, text: &str) -> Vec<String> {
        let mut tokens = Tokens::default();
        self.split(text, &mut tokens);
        tokens.iter().map(str::to_owned).collect()
    }
}

/// Makes a token of each symbol as a reader sees it, so that a flag or a family of emoji is one.
#[cold]
fn push_symbols(text: &str, tokens: &mut Tokens) {
    for (at, cluster) in text.grapheme_indices(true) {
        // These selectors only choose between the plain and the coloured form.
        let symbol = cluster.trim_end_matches(['\u{FE0E}', '\u{FE0F}']);
        if symbol.starts_with(|c| !is_space(c)) {
            tokens.push(at..at + symbol.len());
        }
    }
}

/// Splits one ASCII punctuation mark off each token's end or, failing that, its start.
fn detach_one_mark(tokens: &mut Tokens) {
    let words = tokens.len();
    for word in 0..words {
        let (start, end) = (tokens.starts[word] as usize, tokens.ends[word] as usize);
        let cut = match tokens.padded.as_bytes()[start..end] {
            [_, .., last] if last.is_ascii_punctuation() => end - 1,
            [first, _, ..] if first.is_ascii_punctuation() => start + 1,
            _ => end,
        };
        tokens.push(start..cut);
        if cut < end {
            tokens.push(cut..end);
        }
    }
    tokens.starts.drain(..words);
    tokens.ends.drain(..words);
}
