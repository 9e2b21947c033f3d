//! Turns ROUGE's texts into ids and sentences.

use std::ops::Range;

use textgauge_core::{Error, Result};
use textgauge_text::{
    Normalizer, Sequences, Stems, Tokenizer, Tokens, Vocabulary, for_each_sentence, porter_stem,
};

use super::lcs::Summary;
use super::{RougeConfig, RougeType, Stemmer};

/// The longest text for ROUGE-L and Lsum, which take quadratic time but handle 64 tokens a step.
const MAX_LCS_TOKENS: usize = 200_000;
/// The most sentences of a text for ROUGE-Lsum, where each takes at least one step per token.
const MAX_SENTENCES: usize = 20_000;
/// The longest text for ROUGE-W, S and SU, which take quadratic time.
const MAX_QUADRATIC_TOKENS: usize = 50_000;

/// Texts as ids, each with its sentences if ROUGE-Lsum needs them.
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
        config: &RougeConfig,
        text: &str,
        side: Side,
        into: &mut Summaries,
    ) -> Result<()> {
        let Self { buffer, tokens, vocabulary, stems } = self;
        let normalizer = Normalizer { nfc: config.nfc, lowercase: config.lowercase };
        tokenizer(config).split(normalizer.apply(text, buffer), tokens);
        if tokens.len() > MAX_QUADRATIC_TOKENS {
            config.types.iter().try_for_each(|&kind| check_length(kind, config, tokens.len()))?;
        }
        into.ids.push(|ids| match side {
            _ if config.stem => stems.intern(tokens, |word| stem(config.stemmer, word), ids),
            Side::Reference => vocabulary.intern(tokens, ids),
            Side::Hypothesis => vocabulary.look_up(tokens, ids),
        });
        let known = into.sentences.len();
        if config.types.contains(&RougeType::Lsum) {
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
}

pub(super) fn tokenizer(config: &RougeConfig) -> Tokenizer {
    match config.tokenize.pinned() {
        None => Tokenizer::UnicodeWords,
        Some(Tokenizer::Ptb) => Tokenizer::PtbJoined,
        Some(pinned) => pinned,
    }
}

fn stem(stemmer: Stemmer, word: &mut String) {
    if word.len() > 3 && word.is_ascii() {
        match stemmer {
            Stemmer::Porter => porter_stem(word),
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
        RougeType::W | RougeType::S | RougeType::Su => {
            let what = "the number of tokens in a text for rougeW, rougeS or rougeSU";
            Error::check_limit(what, tokens, MAX_QUADRATIC_TOKENS)
        }
    }
}
