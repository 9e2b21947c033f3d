//! What a thread has learnt about words: their stems, and their senses once those are asked for.

use std::ops::Range;

use textgauge_core::Pace;
use textgauge_text::{Id, Interner, Tokens, Vocabulary};

use super::align::Side;
use super::{Meteor, SynonymLookup};
use crate::words::{Owner, Words};

#[derive(Default)]
pub(super) struct Lexicon {
    words: Words,
    stems: Vocabulary,
    /// By word id from 1, as are the next two.
    stem_ids: Vec<Id>,
    /// Where in `spellings` lies what is looked up for synonyms.
    spans: Vec<Range<usize>>,
    /// Where in `senses` lie its senses, as a word of each side.
    sense_spans: Vec<[Option<Range<u32>>; 2]>,
    spellings: String,
    senses: Vec<Id>,
    /// Small ids for the senses met so far.
    sense_ids: Interner<u32>,
    found: Vec<u32>,
    stem: String,
    new_stems: Tokens,
    pace: Pace,
}

impl Lexicon {
    /// Starts afresh if it is full or another metric's. No id may be in use.
    pub(super) fn renew(&mut self, owner: Owner) {
        if self.words.renew(owner) {
            *self = Self { words: std::mem::take(&mut self.words), ..Self::default() };
        }
    }

    /// One more than the highest id of a word or a stem.
    pub(super) fn id_limit(&self) -> usize {
        self.words.id_limit()
    }

    /// Appends the id of each token to `ids`.
    pub(super) fn intern(&mut self, meteor: &Meteor, tokens: &Tokens, ids: &mut Vec<Id>) {
        self.words.intern(tokens, ids, |word| {
            self.pace.advance(word.len());
            word.clone_into(&mut self.stem);
            meteor.config.stemmer.stem(&mut self.stem);
            self.new_stems.push_word(&self.stem);
            let start = self.spellings.len();
            self.spellings.push_str(match meteor.config.synonym_lookup {
                SynonymLookup::Words => word,
                SynonymLookup::Stems => &self.stem,
            });
            self.spans.push(start..self.spellings.len());
            self.sense_spans.push([None, None]);
        });
        if !self.new_stems.is_empty() {
            self.stems.intern(&self.new_stems, &mut self.stem_ids);
            self.new_stems.reset("");
        }
    }

    #[inline]
    pub(super) fn stem_of(&self, word: Id) -> Id {
        self.stem_ids[word as usize - 1]
    }

    /// The senses of a word on one side, and one more than the highest id of any sense so far. Two
    /// words are synonyms if they share one.
    #[inline]
    pub(super) fn senses(&mut self, meteor: &Meteor, word: Id, side: Side) -> (&[Id], usize) {
        let span = match &self.sense_spans[word as usize - 1][side as usize] {
            Some(span) => span.clone(),
            None => self.look_up(meteor, word as usize - 1, side),
        };
        (&self.senses[span.start as usize..span.end as usize], self.sense_ids.len() + 1)
    }

    #[inline(never)]
    fn look_up(&mut self, meteor: &Meteor, index: usize, side: Side) -> Range<u32> {
        let (word, lookup) =
            (&self.spellings[self.spans[index].clone()], meteor.config.synonym_lookup);
        self.pace.advance(word.len());
        self.found.clear();
        if let Some(synonyms) = &meteor.synonyms {
            synonyms.senses(word, lookup, side, &mut self.found);
        }
        let start = self.senses.len() as u32;
        self.sense_ids.intern(self.found.iter().copied(), &mut self.senses);
        let span = start..self.senses.len() as u32;
        match lookup {
            SynonymLookup::Words => self.sense_spans[index].fill(Some(span.clone())),
            SynonymLookup::Stems => self.sense_spans[index][side as usize] = Some(span.clone()),
        }
        span
    }
}
