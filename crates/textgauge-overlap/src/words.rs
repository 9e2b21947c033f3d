//! One segment's texts as word ids.

use textgauge_text::{Id, Sequences, Tokenizer, Tokens, Vocabulary};

use crate::ngrams::Texts;

/// A segment's references, and the hypothesis last measured against them.
pub(crate) struct Words {
    tokenizer: Tokenizer,
    tokens: Tokens,
    vocabulary: Vocabulary,
    references: Sequences,
    hypothesis: Vec<Id>,
}

impl Default for Words {
    fn default() -> Self {
        let (tokens, vocabulary, references, hypothesis) = Default::default();
        Self { tokenizer: Tokenizer::Whitespace, tokens, vocabulary, references, hypothesis }
    }
}

impl Words {
    /// Starts a segment that `tokenizer` is to cut.
    pub(crate) fn reset(&mut self, tokenizer: Tokenizer) {
        self.tokenizer = tokenizer;
        self.vocabulary.clear();
        self.references.clear();
    }

    pub(crate) fn add_reference(&mut self, text: &str) {
        self.tokenizer.split(text, &mut self.tokens);
        self.references.push(|ids| self.vocabulary.intern(&self.tokens, ids));
    }

    pub(crate) fn with_hypothesis(&mut self, text: &str) -> Texts<'_> {
        self.tokenizer.split(text, &mut self.tokens);
        self.hypothesis.clear();
        self.vocabulary.look_up(&self.tokens, &mut self.hypothesis);
        let id_limit = self.vocabulary.id_limit();
        Texts { hypothesis: &self.hypothesis, references: &self.references, id_limit }
    }
}
