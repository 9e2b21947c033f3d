//! The `tokenize` option that the metrics share.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::message::{set_to, switch};
use textgauge_core::{Result, Warning, message, warning};
use textgauge_text::{ModelKind, ScriptCounts, Tokenizer, TokenizerModel};

/// How text is cut into tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OverlapTokenizer {
    /// What suits the metric and the script. ROUGE takes unicode; the others pick 13a, zh or char
    /// for each segment from its references, and split any script without spaces that those have.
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
    /// Words of any script, Chinese, Japanese and Thai by character; punctuation is dropped,
    /// unless a text has nothing else.
    Unicode,
    /// Runs of ASCII letters and digits; all else is dropped.
    Ascii,
    /// Chinese words by jieba, with punctuation.
    Jieba,
    /// The COCO caption tool's: lower-case Penn Treebank tokens, without most punctuation.
    Ptb,
    /// Japanese words by MeCab, with the IPA dictionary.
    JaMecab,
    /// Korean morphemes by MeCab, with mecab-ko-dic.
    KoMecab,
    /// The pieces of the SentencePiece model in tokenizer_model.
    Sentencepiece,
    /// SentencePiece with sacreBLEU's copy of the FLORES-101 model. Also called spm.
    #[serde(alias = "spm")]
    Flores101,
    /// The same with that of FLORES-200.
    Flores200,
    /// The same with that of spBLEU-1K.
    #[serde(rename = "spBLEU-1K")]
    SpBleu1k,
}

impl OverlapTokenizer {
    /// The tokenizer, unless the metric is to choose. `model` is the option `tokenizer_model`.
    pub(crate) fn open(self, model: Option<&Path>) -> Result<Option<Tokenizer>> {
        let open = |kind, usual: Option<&'static str>| {
            let model = TokenizerModel::open(kind, model.or(usual.map(Path::new)))?;
            Ok(Some(Tokenizer::Model(model)))
        };
        let tokenizer = match self {
            Self::JaMecab => return open(ModelKind::JaMecab, None),
            Self::KoMecab => return open(ModelKind::KoMecab, None),
            Self::Sentencepiece => return open(ModelKind::Sentencepiece, None),
            Self::Flores101 => return open(ModelKind::Sentencepiece, Some("flores101")),
            Self::Flores200 => return open(ModelKind::Sentencepiece, Some("flores200")),
            Self::SpBleu1k => return open(ModelKind::Sentencepiece, Some("spBLEU-1K")),
            _ if model.is_some() => return Err(TokenizerModel::unused()),
            Self::Auto => return Ok(None),
            Self::Mteval13a => Tokenizer::Mteval13a,
            Self::Intl => Tokenizer::Intl,
            Self::Zh => Tokenizer::Zh,
            Self::Char => Tokenizer::Char,
            Self::Whitespace => Tokenizer::Whitespace,
            Self::Unicode => Tokenizer::UnicodeWords,
            Self::Ascii => Tokenizer::AsciiWords,
            Self::Jieba => Tokenizer::Jieba,
            Self::Ptb => Tokenizer::Ptb,
        };
        tokenizer.check_available()?;
        Ok(Some(tokenizer))
    }

    /// Whether this tokenizer makes a score against `references` meaningless, by taking whole
    /// phrases of an unspaced script for words or by dropping most letters.
    pub(crate) fn misreads(self, references: &[&str]) -> bool {
        match self {
            Self::Mteval13a | Self::Whitespace => ScriptCounts::has_phrases(references),
            Self::Intl | Self::Ptb => ScriptCounts::has_phrases_between_marks(references),
            Self::Zh => ScriptCounts::if_mostly_unspaced(references)
                .is_some_and(|counts| !counts.is_chinese() && counts.is_unsegmented()),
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
    pub(crate) fn warning(self, metric: &str, segments: u64) -> Option<Warning> {
        let fault = match self {
            Self::Ascii => "drops most of their letters, as they are not ASCII",
            Self::Zh => {
                "takes whole phrases for words, as it splits no unspaced script but Chinese"
            }
            _ => "takes whole phrases for words, as they are in Chinese or another unspaced script",
        };
        (segments > 0).then(|| {
            let mut warning = warning!(Tokenization, "{metric} means little for {segments} of the segments: its tokenizer {fault}; set {}", set_to("tokenize", "auto"));
            if self == Self::Whitespace {
                warning.message.push(message!(", or {} for Chinese words", set_to("tokenize", "jieba")));
            }
            warning
        })
    }
}

/// The warning for `segments` segments in which `words` are phrases, as `split_unspaced` is off.
pub(crate) fn unsplit_warning(words: &str, segments: u64) -> Option<Warning> {
    (segments > 0).then(|| {
        warning!(
            Tokenization,
            "{words} mean little for {segments} of the segments, which are in Chinese or another \
             unspaced script; set {}",
            switch("split_unspaced")
        )
    })
}
