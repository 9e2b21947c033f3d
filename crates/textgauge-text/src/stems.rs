//! Numbers tokens by their stems, stemming each distinct word once.

use crate::{Id, Tokens, UNKNOWN, Vocabulary};

/// Past this many words or bytes the memory starts afresh, so that it cannot grow without bound.
const MOST_WORDS: usize = 1 << 17;
const MOST_BYTES: usize = 4 << 20;

/// Ids for tokens that are equal when their stems are. They last across segments.
///
/// One value serves one stemmer, since it remembers that stemmer's answers.
#[derive(Clone, Debug, Default)]
pub struct Stems {
    words: Vocabulary,
    stems: Vocabulary,
    /// The stem id of each word, by word id from 1.
    stem_ids: Vec<Id>,
    bytes: usize,
    word: String,
    new_stems: Tokens,
}

impl Stems {
    /// One more than the highest id, so the length of a table indexed by id.
    #[inline]
    pub fn id_limit(&self) -> usize {
        self.stems.id_limit()
    }

    /// Whether it remembers so much that the owner should start afresh, once no id is in use.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.stem_ids.len() > MOST_WORDS || self.bytes > MOST_BYTES
    }

    /// Appends the id of each token's stem to `ids`. `stem` turns a word into its stem.
    pub fn intern(&mut self, tokens: &Tokens, stem: impl Fn(&mut String), ids: &mut Vec<Id>) {
        let start = ids.len();
        self.words.intern(tokens, ids);
        if self.words.id_limit() > self.stem_ids.len() + 1 {
            self.new_stems.reset("");
            for (position, &id) in ids[start..].iter().enumerate() {
                // New words are numbered in order of appearance.
                if id as usize > self.stem_ids.len() + self.new_stems.len() {
                    tokens.get(position).clone_into(&mut self.word);
                    self.bytes += self.word.len();
                    stem(&mut self.word);
                    self.new_stems.push_word(&self.word);
                }
            }
            self.stems.intern(&self.new_stems, &mut self.stem_ids);
        }
        for id in &mut ids[start..] {
            debug_assert_ne!(*id, UNKNOWN);
            *id = self.stem_ids[*id as usize - 1];
        }
    }
}
