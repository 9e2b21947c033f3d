//! Cuts lines into words: at spaces, or by a tokenizer where the script has none.

use std::ops::Range;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{CHUNK_BYTES, Error, MAX_SEGMENT_BYTES, Result, checkpoint};
use textgauge_text::{ModelKind, ScriptCounts, Tokenizer, TokenizerModel, Tokens};

use crate::vocabulary::{END, START, UNKNOWN, UNKNOWN_IN_CAPITALS};
use crate::words::{self, Words};

/// How a line is cut into words. Only SentencePiece may change case or normalise the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tokenize {
    /// In training, whichever suits the text. In scoring, what the model was trained with.
    #[default]
    Auto,
    /// At spaces and tabs: the text is taken as it is.
    #[serde(alias = "none")]
    Whitespace,
    /// Into Chinese words, by jieba.
    Jieba,
    /// Into characters.
    Char,
    /// At whitespace and the dividers of Tibetan and Ethiopic, and Chinese or Thai by character.
    Mixed,
    /// Into Japanese words, by MeCab.
    JaMecab,
    /// Into Korean morphemes, by MeCab.
    KoMecab,
    /// Into the pieces of the SentencePiece model in tokenizer_model.
    Sentencepiece,
}

impl Tokenize {
    /// Those that a model may record.
    pub(crate) const RECORDED: [Self; 7] = [
        Self::Whitespace,
        Self::Jieba,
        Self::Char,
        Self::Mixed,
        Self::JaMecab,
        Self::KoMecab,
        Self::Sentencepiece,
    ];

    /// The name that options and model files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Whitespace => "whitespace",
            Self::Jieba => "jieba",
            Self::Char => "char",
            Self::Mixed => "mixed",
            Self::JaMecab => "ja-mecab",
            Self::KoMecab => "ko-mecab",
            Self::Sentencepiece => "sentencepiece",
        }
    }

    /// What suits a training text, judged on lines from all over it.
    pub(crate) fn suiting(lines: &[&str]) -> Self {
        const SAMPLES: usize = 1000;
        const SAMPLE_BYTES: usize = 1000;
        // Steps of the golden ratio never fall in with a pattern, such as every other line blank.
        let scattered = (0..SAMPLES).map(|n| (n as f64 * 0.618_033_988_749_895).fract());
        let sample: Vec<_> = if lines.len() <= SAMPLES {
            let bytes = SAMPLES * SAMPLE_BYTES / lines.len().max(1);
            lines.iter().map(|line| &line[..line.floor_char_boundary(bytes)]).collect()
        } else {
            let lines = scattered.map(|share| lines[(share * lines.len() as f64) as usize]);
            lines.map(|line| &line[..line.floor_char_boundary(SAMPLE_BYTES)]).collect()
        };
        // Short phrases are no longer than words, and show only by standing alone on their lines.
        let with_words = |least: usize| {
            sample.iter().filter(|line| words::split(line).nth(least - 1).is_some()).count()
        };
        let scripts = match 5 * with_words(2) <= with_words(1) {
            true => ScriptCounts::if_mostly_unspaced(&sample),
            false => unsegmented(&sample),
        };
        match scripts {
            None => Self::Whitespace,
            Some(counts) if counts.is_chinese() => Self::Jieba,
            Some(counts) if counts.is_divided() => Self::Mixed,
            Some(_) => Self::Char,
        }
    }

    /// Reads the `model` that it needs, which is the option `tokenizer_model`.
    pub(crate) fn open(self, model: Option<&Path>) -> Result<Cutter> {
        let open = |kind| TokenizerModel::open(kind, model).map(Tokenizer::Model);
        let tokenizer = match self {
            Self::JaMecab => open(ModelKind::JaMecab)?,
            Self::KoMecab => open(ModelKind::KoMecab)?,
            Self::Sentencepiece => open(ModelKind::Sentencepiece)?,
            _ if model.is_some() => return Err(TokenizerModel::unused()),
            Self::Auto | Self::Whitespace => return Ok(Cutter(None)),
            Self::Jieba => Tokenizer::Jieba,
            Self::Char => Tokenizer::Char,
            Self::Mixed => Tokenizer::Mixed,
        };
        tokenizer.check_available()?;
        Ok(Cutter(Some(tokenizer)))
    }
}

/// A [`Tokenize`] that is ready for use. Without a tokenizer, it cuts at spaces and tabs.
#[derive(Clone, Copy)]
pub(crate) struct Cutter(Option<Tokenizer>);

impl Cutter {
    /// The hash of the tokenizer's dictionary or model, if it has one.
    pub(crate) fn model_hash(self) -> Option<&'static str> {
        self.0?.model_hash()
    }

    /// Replaces `words` with those of the lines at `range`. One with line breaks in it becomes
    /// [several](sentences_in).
    pub(crate) fn cut(self, lines: &[&str], range: Range<usize>, words: &mut Words) -> Result<()> {
        for at in range.clone() {
            Error::check_limit("the size of a line in bytes", lines[at].len(), MAX_SEGMENT_BYTES)
                .map_err(|error| error.in_segment(at))?;
        }
        let mut tokens = Tokens::default();
        words.fill(|text| {
            for line in &lines[range] {
                let line = without_last_break(line);
                let Some(tokenizer) = self.0 else {
                    text.extend([line, "\n"]);
                    continue;
                };
                for sentence in line.split('\n') {
                    checkpoint();
                    push_tokens(tokenizer, sentence.trim_end_matches('\r'), &mut tokens, text);
                    text.push('\n');
                }
            }
        });
        Ok(())
    }
}

/// A line break at the very end starts no further sentence, as in a file.
fn without_last_break(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}

/// How many sentences a text is cut into: one for each of its lines.
pub(crate) fn sentences_in(text: &str) -> usize {
    1 + memchr::memchr_iter(b'\n', without_last_break(text).as_bytes()).count()
}

/// Appends the tokens with spaces between them. Symbols such as `<unk>` stay whole.
fn push_tokens(tokenizer: Tokenizer, mut line: &str, tokens: &mut Tokens, text: &mut String) {
    while !line.is_empty() {
        let symbol_at = |(at, _)| {
            let symbols = [UNKNOWN, UNKNOWN_IN_CAPITALS, START, END];
            Some((at, symbols.into_iter().find(|symbol| line[at..].starts_with(symbol))?))
        };
        let (at, symbol) = line.match_indices('<').find_map(symbol_at).unwrap_or((line.len(), ""));
        tokenizer.split(&line[..at], tokens);
        for token in tokens.iter().chain([symbol]) {
            text.push_str(token);
            text.push(' ');
        }
        line = &line[at + symbol.len()..];
    }
}

/// The scripts of `texts`, if splitting them at spaces would give phrases and not words.
pub(crate) fn unsegmented(texts: &[&str]) -> Option<ScriptCounts> {
    let mut counts = ScriptCounts::if_mostly_unspaced(texts)?;
    // Ideographic spaces do not separate words here.
    counts.spaced_pieces = texts.iter().map(|text| words::split(text).count()).sum();
    counts.is_unsegmented().then_some(counts)
}

/// Runs of `lines` that each make one unit of work.
pub(crate) fn chunks(lines: &[&str]) -> impl Iterator<Item = Range<usize>> + Send {
    // Even a blank line takes some work.
    const BYTES_PER_LINE: usize = 8;
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, mut size) = (end, 0);
        while end < lines.len() && size < CHUNK_BYTES {
            size += lines[end].len() + BYTES_PER_LINE;
            end += 1;
        }
        (start < end).then_some(start..end)
    })
}
