//! Texts as word ids, for BLEU and its relatives.

use std::path::{Path, PathBuf};

use textgauge_core::{ComparedToken, Error, Pace, Result};
use textgauge_text::{
    Id, Normalizer, ScriptCounts, Sequences, Tokenizer, Tokens, Vocabulary, append_characters,
};

use crate::OverlapTokenizer;
use crate::ngrams::Texts;
use crate::spacing::spans_with_other_whitespace;

/// The most tokens of a whole corpus that is numbered at once, so that ids fit 32 bits.
const MAX_CORPUS_TOKENS: usize = 1_000_000_000;

/// How a metric turns text into tokens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    tokenize: OverlapTokenizer,
    /// The tokenizer, unless each segment's references choose one.
    pinned: Option<Tokenizer>,
    normalizer: Normalizer,
    /// Whether the tokens are all the characters, whitespace included.
    pub(crate) every_character: bool,
    /// Whether whitespace other than the space makes tokens too.
    pub(crate) other_whitespace: bool,
}

impl Reading {
    pub(crate) fn new(
        tokenize: OverlapTokenizer,
        model: Option<&Path>,
        lowercase: bool,
        nfc: bool,
    ) -> Result<Self> {
        let normalizer = Normalizer { nfc, lowercase };
        Ok(Self {
            tokenize,
            pinned: tokenize.open(model)?,
            normalizer,
            every_character: false,
            other_whitespace: false,
        })
    }

    /// The option `tokenizer_model` as a signature has it: a hash in place of the path.
    pub(crate) fn signed_model(self) -> Option<PathBuf> {
        self.pinned?.model_hash().map(PathBuf::from)
    }

    #[inline]
    fn split(self, tokenizer: Tokenizer, text: &str, tokens: &mut Tokens) {
        tokenizer.split(text, tokens);
        if self.other_whitespace {
            let spans = spans_with_other_whitespace(tokens);
            tokens.reset(text);
            spans.into_iter().for_each(|span| tokens.push(span));
        }
    }

    #[inline]
    pub(crate) fn tokenizer(self, references: &[&str]) -> Tokenizer {
        self.pinned.unwrap_or_else(|| ScriptCounts::bleu_tokenizer(references))
    }

    /// The same, but with this `tokenizer` whatever the references are.
    pub(crate) fn pinned_to(self, tokenizer: Tokenizer) -> Self {
        Self { pinned: Some(tokenizer), ..self }
    }

    pub(crate) fn compared_tokens(self, text: &str, references: &[&str]) -> Vec<ComparedToken> {
        let tokenizer =
            if self.every_character { Tokenizer::Char } else { self.tokenizer(references) };
        tokens_of(self.normalizer.apply(text, &mut String::new()), tokenizer)
    }
}

/// The tokens of a `text` that is already normalised.
pub(crate) fn tokens_of(text: &str, tokenizer: Tokenizer) -> Vec<ComparedToken> {
    let mut tokens = Tokens::default();
    tokenizer.split(text, &mut tokens);
    tokens.iter().map(ComparedToken::from).collect()
}

/// A segment's references, and the hypothesis last measured against them.
pub(crate) struct Words {
    tokenizer: Tokenizer,
    buffer: String,
    tokens: Tokens,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) references: Sequences,
    hypothesis: Vec<Id>,
    /// Whether a pinned tokenizer cannot read the references that were added last.
    pub(crate) misread: bool,
    pace: Pace,
}

impl Default for Words {
    fn default() -> Self {
        let (buffer, tokens, vocabulary, references, hypothesis, pace) = Default::default();
        let (tokenizer, misread) = (Tokenizer::Whitespace, false);
        Self { tokenizer, buffer, tokens, vocabulary, references, hypothesis, misread, pace }
    }
}

impl Words {
    /// Starts a segment that `tokenizer` is to cut.
    pub(crate) fn reset(&mut self, tokenizer: Tokenizer) {
        self.tokenizer = tokenizer;
        self.vocabulary.clear();
        self.references.clear();
    }

    /// Adds a reference that is already normalised.
    pub(crate) fn add_reference(&mut self, text: &str) {
        self.tokenizer.split(text, &mut self.tokens);
        self.references.push(|ids| self.vocabulary.intern(&self.tokens, ids));
    }

    /// The references with a hypothesis that is already normalised.
    pub(crate) fn with_hypothesis(&mut self, text: &str) -> Texts<'_> {
        self.tokenizer.split(text, &mut self.tokens);
        self.look_up_hypothesis()
    }

    /// Starts a segment with these `references`.
    pub(crate) fn read_references(&mut self, reading: Reading, references: &[&str]) -> Result<()> {
        self.reset(Tokenizer::Whitespace);
        self.read_more(reading, references, |_, _| {})
    }

    /// Adds a segment's `references` to those of earlier ones, for work on a whole corpus.
    /// `observe` sees the tokens of each, and their ids.
    pub(crate) fn read_into_corpus(
        &mut self,
        reading: Reading,
        references: &[&str],
        observe: impl FnMut(&Tokens, &[Id]),
    ) -> Result<()> {
        self.pace.advance(references.iter().map(|text| text.len()).sum());
        self.read_more(reading, references, observe)?;
        let tokens = self.references.joined().len();
        Error::check_limit("the number of tokens in the corpus", tokens, MAX_CORPUS_TOKENS)
    }

    #[inline]
    fn read_more(
        &mut self,
        reading: Reading,
        references: &[&str],
        mut observe: impl FnMut(&Tokens, &[Id]),
    ) -> Result<()> {
        self.misread = reading.tokenize.misreads(references);
        self.tokenizer = reading.tokenizer(references);
        self.tokenizer.check_available()?;
        for reference in references {
            let text = reading.normalizer.apply(reference, &mut self.buffer);
            self.references.push(|ids| {
                if reading.every_character {
                    return append_characters(text, true, ids);
                }
                let start = ids.len();
                reading.split(self.tokenizer, text, &mut self.tokens);
                self.vocabulary.intern(&self.tokens, ids);
                observe(&self.tokens, &ids[start..]);
            });
        }
        Ok(())
    }

    /// The references with a hypothesis, read as they were.
    pub(crate) fn read_hypothesis(&mut self, reading: Reading, text: &str) -> Texts<'_> {
        let text = reading.normalizer.apply(text, &mut self.buffer);
        if reading.every_character {
            self.hypothesis.clear();
            append_characters(text, true, &mut self.hypothesis);
            return Texts::of_characters(&self.hypothesis, &self.references);
        }
        reading.split(self.tokenizer, text, &mut self.tokens);
        self.look_up_hypothesis()
    }

    /// As [`read_hypothesis`](Self::read_hypothesis), but words that no reference has get ids too.
    pub(crate) fn intern_hypothesis(&mut self, reading: Reading, text: &str) -> Texts<'_> {
        self.tokenizer.split(reading.normalizer.apply(text, &mut self.buffer), &mut self.tokens);
        self.hypothesis.clear();
        self.vocabulary.intern(&self.tokens, &mut self.hypothesis);
        self.texts()
    }

    /// The words that have been read.
    pub(crate) fn texts(&self) -> Texts<'_> {
        let id_limit = self.vocabulary.id_limit();
        Texts { hypothesis: &self.hypothesis, references: &self.references, id_limit }
    }

    fn look_up_hypothesis(&mut self) -> Texts<'_> {
        self.hypothesis.clear();
        self.vocabulary.look_up(&self.tokens, &mut self.hypothesis);
        self.texts()
    }
}
