//! Links the words of two texts, one stage at a time.
//!
//! A stage first makes the links that every largest alignment has, and describes the rest as
//! [`Choices`]. A single choice is solved by dynamic programming ([`assign`]), several by branch and
//! bound ([`exact`]) over the [`offers`] that pruning leaves, and past its work bound by solving each in turn until none improves.
//!
//! Positions count from 1 here, so that 0 can mean none.

mod assign;
mod choice;
mod choices;
mod exact;
mod links;
mod matching;
mod occurrences;
mod offers;
mod synonyms;
#[cfg(test)]
mod tests;

use textgauge_core::{Pace, Result};
use textgauge_text::{Id, UNKNOWN};

use super::lexicon::Lexicon;
use super::{Meteor, MeteorSearch, Stage};
use choices::Choices;
pub(super) use links::Side;
use links::{Links, NONE};
use occurrences::Occurrences;
use synonyms::{SynonymFinder, check_pairs};

/// The links between two texts, and the space to find them in.
#[derive(Default)]
pub(super) struct Aligner {
    links: Links,
    /// Whether a search since the start met its work bound.
    pub(super) is_approximate: bool,
    free: [Occurrences; 2],
    choices: Choices,
    /// The ids of which the two sides have different numbers.
    uneven: Vec<Id>,
    /// The free words of the hypothesis and of the reference that are synonyms.
    pairs: Vec<(Id, Id)>,
    pub(super) synonyms: SynonymFinder,
}

impl Aligner {
    /// Starts on a hypothesis and a reference, with no links.
    pub(super) fn start(&mut self, texts: [&[Id]; 2]) {
        self.links.reset(texts.map(<[_]>::len));
        self.is_approximate = false;
    }

    /// The linked positions, from 0.
    pub(super) fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        let partners = self.links.of(Side::Hypothesis).iter().enumerate();
        partners.filter(|&(_, &to)| to != NONE).map(|(at, &to)| (at - 1, to as usize - 1))
    }

    pub(super) fn chunks(&self) -> usize {
        self.links.chunks()
    }

    /// Links the free words that match in this stage, and says how many pairs those are.
    pub(super) fn run(
        &mut self,
        meteor: &Meteor,
        stage: Stage,
        texts: [&[Id]; 2],
        lexicon: &mut Lexicon,
    ) -> Result<usize> {
        for side in Side::BOTH {
            let (free, text) = (&mut self.free[side as usize], texts[side as usize]);
            let partners = self.links.of(side);
            match stage {
                Stage::Stem => {
                    free.fill(text, partners, lexicon.id_limit(), |id| lexicon.stem_of(id))
                }
                _ => free.fill(text, partners, lexicon.id_limit(), |id| id),
            }
        }
        if stage != Stage::Synonym {
            return Ok(self.link_equals(meteor.config.search));
        }
        self.synonyms.find(&self.free, meteor, lexicon, &mut self.pairs)?;
        self.link_pairs(meteor.config.search)
    }

    /// Links the free positions that have the same id.
    fn link_equals(&mut self, search: MeteorSearch) -> usize {
        let [ours, theirs] = &mut self.free;
        let mut added = 0;
        self.uneven.clear();
        for &(at, id) in ours.listed().iter().rev() {
            let (mine, others) = (ours.count(id), theirs.count(id));
            let is_settled = (search == MeteorSearch::Greedy) | (mine == others);
            if !is_settled & (others > 0) & (ours.last(id) == at) {
                self.uneven.push(id);
            }
            let to = theirs.pop(if is_settled { id } else { UNKNOWN });
            self.links.link(Side::Hypothesis, at, to);
            added += usize::from(to != NONE);
        }
        if self.uneven.is_empty() {
            return added;
        }
        self.choices.clear();
        for &id in self.uneven.iter().rev() {
            let has_fewer = self.free[0].count(id) < self.free[1].count(id);
            let side = if has_fewer { Side::Hypothesis } else { Side::Reference };
            let (fewer, more) = (&self.free[side as usize], &self.free[side.other() as usize]);
            self.choices.add(side, fewer.positions(id), more.positions(id));
        }
        added + self.choose()
    }

    /// Links the free positions whose ids are among the `pairs`.
    fn link_pairs(&mut self, search: MeteorSearch) -> Result<usize> {
        if self.pairs.is_empty() {
            return Ok(0);
        }
        // In the order of the texts: ids depend on what a thread has read, and must not break ties.
        let [ours, theirs] = &mut self.free;
        let mut pace = Pace::default();
        self.pairs.sort_unstable_by_key(|&(a, b)| {
            pace.advance(1);
            (ours.last(a), theirs.last(b))
        });
        self.pairs.dedup();
        if search == MeteorSearch::Best {
            let ways = self.pairs.iter().map(|&(a, b)| ours.count(a) + theirs.count(b));
            check_pairs(ways.map(|count| count as usize).sum())?;
            matching::describe(&self.pairs, &self.free, &mut self.choices);
            return Ok(self.choose());
        }
        let mut added = 0;
        for &(at, id) in ours.listed().iter().rev() {
            let first = self.pairs.partition_point(|pair| ours.last(pair.0) < ours.last(id));
            let pairs = &self.pairs[first..];
            let synonyms = pairs.iter().take_while(|pair| pair.0 == id).map(|pair| pair.1);
            let synonyms = synonyms.inspect(|_| pace.advance(1));
            let latest = synonyms.max_by_key(|&synonym| theirs.last(synonym));
            let to = theirs.pop(latest.unwrap_or(UNKNOWN));
            self.links.link(Side::Hypothesis, at, to);
            added += usize::from(to != NONE);
        }
        Ok(added)
    }

    /// Makes the `choices`, and says how many links that adds.
    fn choose(&mut self) -> usize {
        let added = self.choices.slots();
        self.is_approximate |= !self.choices.make(&mut self.links);
        added
    }
}
