//! Finds the words of two texts that share a sense.

use textgauge_core::{Error, Result};
use textgauge_text::Id;

use super::occurrences::Occurrences;
use super::{Lexicon, Meteor, Side};

/// Refuses more ways to pair synonyms than one stage considers.
pub(super) fn check_pairs(count: usize) -> Result<()> {
    Error::check_limit("the number of ways to pair synonyms in one segment", count, 10_000_000)
}

/// A list of words for each id, all in one vector.
#[derive(Default)]
struct WordLists {
    /// By id, the last item of its list, from 1.
    last: Vec<u32>,
    /// An id, a word of its list, and the list's item before.
    items: Vec<(Id, Id, u32)>,
}

impl WordLists {
    fn clear(&mut self) {
        self.items.drain(..).for_each(|(id, ..)| self.last[id as usize] = 0);
    }

    /// Adds `word` to the lists of some `ids`, which are below `id_limit`.
    #[inline]
    fn add(&mut self, word: Id, ids: impl Iterator<Item = Id>, id_limit: usize) {
        if self.last.len() < id_limit {
            self.last.resize(2 * id_limit, 0);
        }
        let last = &mut self.last[..];
        let numbered = ids.zip(self.items.len() as u32 + 1..);
        self.items.extend(
            numbered.map(|(id, item)| (id, word, std::mem::replace(&mut last[id as usize], item))),
        );
    }

    #[inline]
    fn of(&self, id: Id) -> impl Iterator<Item = Id> {
        let mut item = self.last.get(id as usize).copied().unwrap_or_default();
        std::iter::from_fn(move || {
            let (_, word, before) = self.items[item.checked_sub(1)? as usize];
            item = before;
            Some(word)
        })
    }
}

/// Pairs synonyms, either of any two texts or of the texts of one matrix.
#[derive(Default)]
pub(in crate::meteor) struct SynonymFinder {
    /// The words of hypotheses that have each sense.
    by_sense: WordLists,
    /// In a matrix, the synonyms that each word of a hypothesis has in the column's reference. Most
    /// words have many senses and no synonym there, so a pair of texts need not go through senses.
    in_column: Option<WordLists>,
}

impl SynonymFinder {
    /// Takes the different `words` of one hypothesis, or of all that a matrix has.
    pub(in crate::meteor) fn index_hypotheses(
        &mut self,
        words: impl Iterator<Item = Id>,
        meteor: &Meteor,
        lexicon: &mut Lexicon,
    ) {
        self.by_sense.clear();
        for word in words {
            let (senses, limit) = lexicon.senses(meteor, word, Side::Hypothesis);
            self.by_sense.add(word, senses.iter().copied(), limit);
        }
    }

    /// Takes the different `words` of a reference, which the indexed hypotheses will meet in turn.
    pub(in crate::meteor) fn start_column(
        &mut self,
        words: impl Iterator<Item = Id>,
        meteor: &Meteor,
        lexicon: &mut Lexicon,
    ) -> Result<()> {
        let mut pairs = Vec::new();
        self.pair_with_indexed(words, meteor, lexicon, &mut pairs)?;
        let in_column = self.in_column.get_or_insert_default();
        in_column.clear();
        for (word, synonym) in pairs {
            in_column.add(synonym, std::iter::once(word), lexicon.id_limit());
        }
        Ok(())
    }

    /// Lists the `pairs` of `free` words that share a sense, once for each such sense.
    #[inline]
    pub(super) fn find(
        &mut self,
        free: &[Occurrences; 2],
        meteor: &Meteor,
        lexicon: &mut Lexicon,
        pairs: &mut Vec<(Id, Id)>,
    ) -> Result<()> {
        let [ours, theirs] = free;
        pairs.clear();
        if theirs.listed().is_empty() {
            return Ok(());
        }
        if let Some(in_column) = &self.in_column {
            for word in ours.ids() {
                let synonyms = in_column.of(word).filter(|&synonym| theirs.count(synonym) > 0);
                synonyms.for_each(|synonym| pairs.push((word, synonym)));
            }
            return Ok(());
        }
        self.index_hypotheses(ours.ids(), meteor, lexicon);
        if self.by_sense.items.is_empty() {
            return Ok(());
        }
        self.pair_with_indexed(theirs.ids(), meteor, lexicon, pairs)
    }

    /// Appends to `pairs` each indexed word with each of a reference's `words` that shares a sense.
    #[inline]
    fn pair_with_indexed(
        &self,
        words: impl Iterator<Item = Id>,
        meteor: &Meteor,
        lexicon: &mut Lexicon,
        pairs: &mut Vec<(Id, Id)>,
    ) -> Result<()> {
        for word in words {
            for &sense in lexicon.senses(meteor, word, Side::Reference).0 {
                self.by_sense.of(sense).for_each(|synonym| pairs.push((synonym, word)));
            }
            check_pairs(pairs.len())?;
        }
        Ok(())
    }
}
