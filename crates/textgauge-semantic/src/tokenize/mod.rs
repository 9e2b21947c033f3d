//! The `tokenize` option, and the step from a text to its tokens.

mod doubts;
mod treebank;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::Result;
use textgauge_text::{CharClass, Normalizer, Tokenizer, Tokens};

pub(crate) use doubts::Doubts;

/// How text is cut into tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SemanticTokenizer {
    /// As unicode; in METEOR, tokens that spell an entry of the synonym file are joined.
    #[default]
    Auto,
    /// Words of any script, Chinese, Japanese and Thai by character; punctuation is dropped,
    /// unless a text has nothing else.
    Unicode,
    /// Only at whitespace, for text that is already tokenized. Also called none.
    #[serde(alias = "none")]
    Whitespace,
    /// WMT's standard: ASCII punctuation apart, except inside numbers.
    #[serde(rename = "13a")]
    Mteval13a,
    /// Each character but whitespace.
    Char,
    /// Chinese words by jieba, with punctuation.
    Jieba,
    /// The COCO caption tool's: lower-case Penn Treebank tokens, without most punctuation.
    Ptb,
    /// NLTK's word_tokenize, which Hugging Face evaluate applies, taking the text as one sentence.
    Treebank,
    /// Runs of two or more letters, digits or underscores, as in scikit-learn.
    LongWords,
}

impl SemanticTokenizer {
    /// The shared tokenizer of this name, if there is one.
    fn shared(self) -> Option<Tokenizer> {
        Some(match self {
            Self::Auto | Self::Unicode => Tokenizer::UnicodeWords,
            Self::Whitespace => Tokenizer::Whitespace,
            Self::Mteval13a => Tokenizer::Mteval13a,
            Self::Char => Tokenizer::Char,
            Self::Jieba => Tokenizer::Jieba,
            Self::Ptb => Tokenizer::Ptb,
            Self::Treebank | Self::LongWords => return None,
        })
    }

    pub(crate) fn check_available(self) -> Result<()> {
        self.shared().map_or(Ok(()), Tokenizer::check_available)
    }
}

/// The options that decide what a text's tokens are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Splitter {
    pub(crate) tokenize: SemanticTokenizer,
    pub(crate) lowercase: bool,
    pub(crate) nfc: bool,
}

/// A text's tokens, and the space to make them in.
#[derive(Default)]
pub(crate) struct Split {
    normalized: String,
    pub(crate) tokens: Tokens,
    earlier: Tokens,
}

impl Split {
    /// Has `revise` push new tokens of the same text, given the present ones.
    pub(crate) fn revise(&mut self, revise: impl FnOnce(&Tokens, &mut Tokens)) {
        std::mem::swap(&mut self.tokens, &mut self.earlier);
        self.tokens.reset(self.earlier.text());
        revise(&self.earlier, &mut self.tokens);
    }
}

impl Splitter {
    pub(crate) fn normalizer(self) -> Normalizer {
        Normalizer {
            nfc: self.nfc,
            lowercase: self.lowercase || self.tokenize == SemanticTokenizer::Ptb,
        }
    }

    pub(crate) fn split<'a>(self, text: &str, into: &'a mut Split) -> &'a Tokens {
        // The PTB tokenizer goes by case, and then lower-cases by itself.
        let lowercase = self.lowercase && self.tokenize != SemanticTokenizer::Ptb;
        let text = Normalizer { nfc: self.nfc, lowercase }.apply(text, &mut into.normalized);
        match self.tokenize.shared() {
            Some(tokenizer) => tokenizer.split(text, &mut into.tokens),
            None if self.tokenize == SemanticTokenizer::Treebank => {
                treebank::split(text, &mut into.tokens)
            }
            None if text.is_ascii() && !text.contains('_') => {
                Tokenizer::AsciiWords.split(text, &mut into.tokens);
                into.revise(|words, long| {
                    words.spans().filter(|span| span.len() > 1).for_each(|span| long.push(span));
                });
            }
            None => split_long_words(text, &mut into.tokens),
        }
        &into.tokens
    }
}

/// Python's `\w`, which takes in no accent or vowel sign.
fn is_word_character(c: char) -> bool {
    c == '_' || CharClass::of(c).intersects(CharClass::LETTER | CharClass::NUMBER)
}

fn split_long_words(text: &str, tokens: &mut Tokens) {
    tokens.reset(text);
    let (mut start, mut characters) = (0, 0);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if is_word_character(c) {
            characters += 1;
            continue;
        }
        if characters > 1 {
            tokens.push(start..at);
        }
        (start, characters) = (at + c.len_utf8(), 0);
    }
}
