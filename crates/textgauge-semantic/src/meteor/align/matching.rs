//! Turns pairs of synonyms into choices.
//!
//! Unlike equality, synonymy does not sort words into classes, so the most links take a maximum
//! matching. By König's theorem it yields a set of positions that every largest alignment links, one
//! to each link. Those are the slots.

use textgauge_core::Pace;
use textgauge_text::Id;

use super::choices::Choices;
use super::links::{Position, Side};
use super::occurrences::Occurrences;

/// A word of the hypothesis that has synonyms in the reference.
struct Seeker {
    word: Id,
    /// Where they are.
    candidates: Vec<Position>,
    /// How many of those, from the first, are known to be taken.
    taken: usize,
    /// The seeker that reached this one in a search, and the position that it wants of it.
    reached: Option<(usize, Position)>,
}

struct Matching {
    seekers: Vec<Seeker>,
    /// The seeker that holds each position of the reference.
    holders: Vec<Option<u32>>,
    pace: Pace,
}

/// Replaces `choices` with those among the `pairs` of `free` words, where those of one word of the
/// hypothesis lie together.
pub(super) fn describe(pairs: &[(Id, Id)], free: &[Occurrences; 2], choices: &mut Choices) {
    let [ours, theirs] = free;
    choices.clear();
    if let [(a, b)] = *pairs {
        return match ours.count(a) <= theirs.count(b) {
            true => choices.add(Side::Hypothesis, ours.positions(a), theirs.positions(b)),
            false => choices.add(Side::Reference, theirs.positions(b), ours.positions(a)),
        };
    }
    let by_word = || pairs.chunk_by(|a, b| a.0 == b.0);
    let seekers = by_word().map(|pairs| {
        let candidates = pairs.iter().flat_map(|pair| theirs.positions(pair.1)).collect();
        Seeker { word: pairs[0].0, candidates, taken: 0, reached: None }
    });
    let last = theirs.listed().last().map_or(0, |&(at, _)| at as usize);
    let mut matching = Matching {
        seekers: seekers.collect(),
        holders: vec![None; last + 1],
        pace: Pace::default(),
    };
    let mut queue = Vec::new();
    for seeker in 0..matching.seekers.len() {
        let wanted = ours.count(matching.seekers[seeker].word);
        (0..wanted).all(|_| matching.augment(seeker, &mut queue));
    }

    // Those that a failed search reached are too many for their synonyms, which become the slots.
    let is_crowded = |seeker: u32| matching.seekers[seeker as usize].reached.is_some();
    let mut crowded = Vec::new();
    for ((number, seeker), pairs) in (0..).zip(&matching.seekers).zip(by_word()) {
        let (candidates, holder) =
            (seeker.candidates.iter().copied(), |to| matching.holders[to as usize]);
        let held = candidates.clone().filter(|&to| holder(to) == Some(number));
        choices.feasible.extend(ours.positions(seeker.word).zip(held));
        if is_crowded(number) {
            crowded.extend(pairs.iter().map(|&(ours, theirs)| (theirs, ours)));
        } else {
            let open = candidates.filter(|&to| !holder(to).is_some_and(is_crowded));
            choices.add(Side::Hypothesis, ours.positions(seeker.word), open);
        }
    }
    crowded.sort_unstable_by_key(|pair| theirs.last(pair.0));
    for pairs in crowded.chunk_by(|a, b| a.0 == b.0) {
        let candidates = pairs.iter().flat_map(|pair| ours.positions(pair.1));
        choices.add(Side::Reference, theirs.positions(pairs[0].0), candidates);
    }
}

impl Matching {
    /// Gives `root` one more position, if others can move to make room. If they cannot, all that it
    /// reached stay marked, as no later search can succeed through them.
    fn augment(&mut self, root: usize, queue: &mut Vec<usize>) -> bool {
        queue.clear();
        self.seekers[root].reached = Some((root, 0));
        queue.push(root);
        let Some((mut seeker, mut position)) = self.search(queue) else { return false };
        loop {
            self.holders[position as usize] = Some(seeker as u32);
            match self.seekers[seeker].reached {
                Some(wish) if seeker != root => (seeker, position) = wish,
                _ => break,
            }
        }
        queue.iter().for_each(|&seeker| self.seekers[seeker].reached = None);
        true
    }

    /// Searches breadth first for a seeker with a free candidate.
    fn search(&mut self, queue: &mut Vec<usize>) -> Option<(usize, Position)> {
        if let Some(found) = self.free_candidate(queue[0]) {
            return Some(found);
        }
        let mut next = 0;
        while let Some(&seeker) = queue.get(next) {
            self.pace.advance(self.seekers[seeker].candidates.len());
            for index in 0..self.seekers[seeker].candidates.len() {
                let position = self.seekers[seeker].candidates[index];
                let holder = self.holders[position as usize]? as usize;
                if self.seekers[holder].reached.is_none() {
                    self.seekers[holder].reached = Some((seeker, position));
                    queue.push(holder);
                    if let Some(found) = self.free_candidate(holder) {
                        return Some(found);
                    }
                }
            }
            next += 1;
        }
        None
    }

    fn free_candidate(&mut self, index: usize) -> Option<(usize, Position)> {
        let Seeker { candidates, taken, .. } = &mut self.seekers[index];
        *taken += candidates[*taken..]
            .iter()
            .take_while(|&&to| self.holders[to as usize].is_some())
            .count();
        Some((index, *candidates.get(*taken)?))
    }
}
