//! Turns ROUGE's texts into ids and sentences.

use std::ops::Range;

use textgauge_core::{ComparedToken, Error, Result};
use textgauge_text::{
    Normalizer, Sequences, Stems, Tokenizer, Tokens, Vocabulary, classic_porter_stem,
    for_each_sentence, porter_stem,
};

use super::lcs::Summary;
use super::quirks::cuts::{self, Cutter};
use super::quirks::script;
use super::{Rouge, RougeConfig, RougeStemmer, RougeType};

/// The longest text for ROUGE-L and Lsum, which take quadratic time but handle 64 tokens a step.
const MAX_LCS_TOKENS: usize = 200_000;
/// The most sentences of a text for ROUGE-Lsum, where each takes at least one step per token.
const MAX_SENTENCES: usize = 20_000;
/// The longest text for ROUGE-W, S and SU, which take quadratic time.
const MAX_QUADRATIC_TOKENS: usize = 50_000;
/// The longest text for ROUGE-W by sentence, which keeps a byte for each pair of tokens.
const MAX_TABLE_TOKENS: usize = 10_000;

/// Texts as ids, each with its sentences if a type needs them.
#[derive(Default)]
pub(super) struct Summaries {
    pub(super) ids: Sequences,
    sentences: Vec<Range<usize>>,
    /// Where each text's sentences end in `sentences`.
    ends: Vec<usize>,
}

impl Summaries {
    pub(super) fn clear(&mut self) {
        self.ids.clear();
        self.sentences.clear();
        self.ends.clear();
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Summary<'_>> {
        let mut start = 0;
        self.ids.iter().zip(&self.ends).map(move |(ids, &end)| Summary {
            ids,
            sentences: &self.sentences[std::mem::replace(&mut start, end)..end],
        })
    }

    /// The first text, or an empty one.
    pub(super) fn first(&self) -> Summary<'_> {
        self.iter().next().unwrap_or(Summary { ids: &[], sentences: &[] })
    }
}

/// Whose text is encoded. Words that only a hypothesis has need no id of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Reference,
    Hypothesis,
}

#[derive(Default)]
pub(super) struct Encoder {
    buffer: String,
    tokens: Tokens,
    vocabulary: Vocabulary,
    stems: Stems,
    cutter: Cutter,
    spare: Tokens,
}

impl Encoder {
    /// Starts a segment.
    pub(super) fn reset(&mut self) {
        self.vocabulary.clear();
        if self.stems.is_full() {
            self.stems = Stems::default();
        }
    }

    pub(super) fn id_limit(&self) -> usize {
        self.vocabulary.id_limit().max(self.stems.id_limit())
    }

    pub(super) fn encode(
        &mut self,
        rouge: &Rouge,
        text: &str,
        side: Side,
        into: &mut Summaries,
    ) -> Result<()> {
        self.split(rouge, text);
        let (Self { tokens, vocabulary, stems, .. }, config) = (self, &rouge.config);
        if tokens.len() > MAX_TABLE_TOKENS {
            config.types.iter().try_for_each(|&kind| check_length(kind, config, tokens.len()))?;
        }
        into.ids.push(|ids| match side {
            _ if config.stem => stems.intern(tokens, |word| stem(config.stemmer, word), ids),
            Side::Hypothesis if !(config.count_once || config.count_words_once) => {
                vocabulary.look_up(tokens, ids)
            }
            _ => vocabulary.intern(tokens, ids),
        });
        let known = into.sentences.len();
        if config.needs_sentences() {
            let mut taken = 0;
            for_each_sentence(tokens.text(), config.sentences, |bytes| {
                let within = tokens.overlapping(bytes);
                if within.end > within.start.max(taken) {
                    into.sentences.push(within.start.max(taken)..within.end);
                    taken = within.end;
                }
            });
        }
        into.ends.push(into.sentences.len());
        let what = "the number of sentences in a text for rougeLsum";
        Error::check_limit(what, into.sentences.len() - known, MAX_SENTENCES)
    }

    #[inline]
    fn split(&mut self, rouge: &Rouge, text: &str) {
        let (Self { buffer, tokens, cutter, spare, .. }, config) = (self, &rouge.config);
        let mut text = config.max_words.map_or(text, |limit| script::first_words(text, limit));
        let ascii_lower;
        if config.lowercase && config.ascii_case && !text.is_ascii() {
            ascii_lower = text.to_ascii_lowercase();
            text = Normalizer { nfc: config.nfc, lowercase: false }.apply(&ascii_lower, buffer);
        } else {
            text = Normalizer { nfc: config.nfc, lowercase: config.lowercase }.apply(text, buffer);
        }
        let tokenizer = rouge.tokenizer;
        let with_breaks;
        if tokenizer == Tokenizer::UnicodeWords {
            // Or the n of a marker of sentences would count as a word.
            with_breaks = config.sentences.markers_as_line_breaks(text);
            text = &with_breaks;
        }
        if config.cut_at_stops {
            cutter.split(tokenizer, text, tokens);
        } else if config.cut_at_periods {
            cutter.split_at_periods(tokenizer, text, tokens);
        } else if config.single_spaces {
            cuts::split_at_single_spaces(text, tokens);
        } else {
            tokenizer.split(text, tokens);
        }
        if let Some(stop_words) = &rouge.stop_words {
            stop_words.filter(tokens, spare);
            std::mem::swap(tokens, spare);
        }
    }
}

pub(super) fn compared_tokens(rouge: &Rouge, text: &str) -> Vec<ComparedToken> {
    let mut encoder = Encoder::default();
    encoder.split(rouge, text);
    let compared = |token: &str| {
        let mut stemmed = rouge.config.stem.then(|| String::from(token));
        stemmed.iter_mut().for_each(|word| stem(rouge.config.stemmer, word));
        ComparedToken { text: token.into(), stem: stemmed }
    };
    encoder.tokens.iter().map(compared).collect()
}

pub(super) fn tokenizer(config: &RougeConfig) -> Result<Tokenizer> {
    Ok(match config.tokenize.open(config.tokenizer_model.as_deref())? {
        None => Tokenizer::UnicodeWords,
        Some(Tokenizer::Ptb) => Tokenizer::PtbJoined,
        Some(pinned) => pinned,
    })
}

fn stem(stemmer: RougeStemmer, word: &mut String) {
    if word.len() > 3 && word.is_ascii() {
        match stemmer {
            RougeStemmer::Porter => porter_stem(word),
            RougeStemmer::Classic => classic_porter_stem(word),
            RougeStemmer::ClassicWordnet => match script::irregular_base(word) {
                Some(base) => base.clone_into(word),
                None => classic_porter_stem(word),
            },
        }
    }
}

fn check_length(kind: RougeType, config: &RougeConfig, tokens: usize) -> Result<()> {
    // With a short skip limit, pairs take linear time.
    let has_short_skips = config.max_skip.is_some_and(|skip| skip <= 100);
    match kind {
        RougeType::N(_) => Ok(()),
        RougeType::S | RougeType::Su if has_short_skips => Ok(()),
        RougeType::L | RougeType::Lsum => Error::check_limit(
            "the number of tokens in a text for rougeL or rougeLsum",
            tokens,
            MAX_LCS_TOKENS,
        ),
        RougeType::W if config.by_sentence => {
            let what = "the number of tokens in a text for rougeW by sentence";
            Error::check_limit(what, tokens, MAX_TABLE_TOKENS)
        }
        RougeType::W | RougeType::S | RougeType::Su => {
            let what = "the number of tokens in a text for rougeW, rougeS or rougeSU";
            Error::check_limit(what, tokens, MAX_QUADRATIC_TOKENS)
        }
    }
}
