//! Longest common subsequences, bit-parallel, for ROUGE-L and ROUGE-Lsum.
//!
//! The reference is cut into strips of 64 tokens. Within a strip one word holds a column of the
//! usual table: a zero bit is a reference position at which the length grows (Hyyrö, 2004). Only a
//! carry bit per hypothesis token passes from strip to strip, so memory stays small.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use textgauge_core::Pace;
use textgauge_text::{Id, PositionMasks};

/// A text's tokens, and which of them make each sentence.
#[derive(Clone, Copy)]
pub(super) struct Summary<'a> {
    pub(super) ids: &'a [Id],
    pub(super) sentences: &'a [Range<usize>],
}

impl Summary<'_> {
    pub(super) fn sentence_tokens(&self) -> usize {
        self.sentences.iter().map(Range::len).sum()
    }
}

/// Finds subsequences, with buffers that it reuses.
#[derive(Default)]
pub(super) struct Lcs {
    masks: PositionMasks,
    /// One bit per hypothesis token for each strip: the carry into it.
    carries: Vec<u64>,
    /// For each hypothesis token, the reference positions at which the walk back can leave it.
    exits: Vec<u64>,
    /// What the walk back has left of each hypothesis sentence.
    unwalked: Vec<Range<usize>>,
    /// By id, how often the hypothesis can still match it. All zeros between calls.
    budget: Vec<u32>,
    pace: Pace,
}

/// The next column, and the carry into the next strip.
#[inline(always)]
fn step(column: u64, matches: u64, carry: bool) -> (u64, bool) {
    let (sum, carry) = column.carrying_add(column & matches, carry);
    (sum | column & !matches, carry)
}

/// Runs one strip over the tokens `within` the hypothesis, replacing their `carries`.
#[inline(always)]
fn run_strip(
    places: &[[u64; 1]],
    hypothesis: &[Id],
    within: Range<usize>,
    carries: &mut [u64],
) -> u64 {
    let (mut column, mut at) = (u64::MAX, within.start);
    while at < within.end {
        let (word, end) = (&mut carries[at / 64], within.end.min((at | 63) + 1));
        let (carries_in, mut changes, mut bit) = (*word, 0, 1u64 << (at % 64));
        for &id in &hypothesis[at..end] {
            let carry_in = carries_in & bit != 0;
            let carry_out;
            (column, carry_out) = step(column, places[id as usize][0], carry_in);
            changes |= bit * u64::from(carry_out != carry_in);
            bit <<= 1;
        }
        *word ^= changes;
        at = end;
    }
    column
}

impl Lcs {
    /// The length of a longest common subsequence.
    pub(super) fn length(&mut self, hypothesis: &[Id], reference: &[Id], id_limit: usize) -> u64 {
        if reference.len() <= 64 {
            return self.masks.with::<1, _>(reference, id_limit, |places| {
                let next = |column, &id: &Id| step(column, places[id as usize][0], false).0;
                hypothesis.iter().fold(u64::MAX, next).count_zeros().into()
            });
        }
        self.carries.clear();
        self.carries.resize(hypothesis.len().div_ceil(64), 0);
        let mut length = 0;
        for strip in reference.chunks(64) {
            self.pace.advance(hypothesis.len());
            let run =
                |places: &_| run_strip(places, hypothesis, 0..hypothesis.len(), &mut self.carries);
            length += u64::from(self.masks.with(strip, id_limit, run).count_zeros());
        }
        length
    }

    /// ROUGE-Lsum's hits: the reference tokens that lie on the subsequence of their sentence with
    /// any hypothesis sentence, each word at most as often as the hypothesis has it.
    pub(super) fn union_hits(
        &mut self,
        hypothesis: Summary,
        reference: Summary,
        id_limit: usize,
    ) -> u64 {
        self.budget.resize(self.budget.len().max(id_limit), 0);
        for sentence in hypothesis.sentences {
            hypothesis.ids[sentence.clone()].iter().for_each(|&id| self.budget[id as usize] += 1);
        }
        self.spend_budget(hypothesis, reference, id_limit)
    }

    /// As the package rouge has it: how many distinct words lie on the subsequence of any two
    /// sentences, and how many the hypothesis and the reference have.
    pub(super) fn distinct_union_hits(
        &mut self,
        hypothesis: Summary,
        reference: Summary,
        id_limit: usize,
    ) -> (u64, [u64; 2]) {
        self.budget.resize(self.budget.len().max(id_limit), 0);
        let in_hypothesis = self.allow_each_once(hypothesis.ids);
        hypothesis.ids.iter().for_each(|&id| self.budget[id as usize] = 0);
        let in_reference = self.allow_each_once(reference.ids);
        // On a tie that package lets the hypothesis's token go, so the two texts change places.
        (self.spend_budget(reference, hypothesis, id_limit), [in_hypothesis, in_reference])
    }

    /// Gives each word of `ids` a budget of one, and says how many words those are.
    fn allow_each_once(&mut self, ids: &[Id]) -> u64 {
        let is_new = |id: &&Id| std::mem::replace(&mut self.budget[**id as usize], 1) == 0;
        ids.iter().filter(is_new).count() as u64
    }

    /// The hits that the budget of the `hypothesis` allows, after which it is all zeros again.
    #[inline(always)]
    fn spend_budget(&mut self, hypothesis: Summary, reference: Summary, id_limit: usize) -> u64 {
        self.exits.resize(self.exits.len().max(hypothesis.ids.len()), 0);
        let mut hits = 0;
        dispatch!(Level::new(), _simd => for sentence in reference.sentences {
            hits += self.sentence_hits(hypothesis, &reference.ids[sentence.clone()], id_limit);
        });
        hypothesis.ids.iter().for_each(|&id| self.budget[id as usize] = 0);
        hits
    }

    #[inline(always)]
    fn sentence_hits(&mut self, hypothesis: Summary, sentence: &[Id], id_limit: usize) -> u64 {
        let Self { masks, carries, exits, unwalked, budget, pace } = self;
        let width = hypothesis.ids.len().div_ceil(64);
        carries.clear();
        carries.resize(width, 0);
        for (index, strip) in
            sentence.chunks(64).take(sentence.len().saturating_sub(1) / 64).enumerate()
        {
            pace.advance(hypothesis.ids.len());
            carries.extend_from_within(index * width..);
            masks.with(strip, id_limit, |places| {
                for within in hypothesis.sentences {
                    run_strip(
                        places,
                        hypothesis.ids,
                        within.clone(),
                        &mut carries[(index + 1) * width..],
                    );
                }
            });
        }

        unwalked.clear();
        unwalked.extend_from_slice(hypothesis.sentences);
        let mut hits = 0;
        for (index, strip) in sentence.chunks(64).enumerate().rev() {
            pace.advance(hypothesis.ids.len());
            let carries = &carries[index * width..];
            let mut marked = 0;
            masks.with(
                strip,
                id_limit,
                #[inline(always)]
                |places| {
                    for within in unwalked.iter_mut() {
                        marked |= if index == 0 {
                            walk_back(places, hypothesis.ids, within, exits, |_| false)
                        } else {
                            walk_back(places, hypothesis.ids, within, exits, |at| {
                                carries[at / 64] >> (at % 64) & 1 != 0
                            })
                        };
                    }
                },
            );
            while marked != 0 {
                let left = &mut budget[strip[marked.trailing_zeros() as usize] as usize];
                hits += u64::from(*left > 0);
                *left = left.saturating_sub(1);
                marked &= marked - 1;
            }
        }
        hits
    }
}

/// Walks back through one strip, shortening `within`, and gives the reference positions paired.
///
/// Which subsequence is taken changes the score. As in rouge-score and the Perl script, equal
/// tokens always pair; otherwise the reference token goes, unless that shortens the subsequence.
#[inline(always)]
fn walk_back(
    places: &[[u64; 1]],
    hypothesis: &[Id],
    within: &mut Range<usize>,
    exits: &mut [u64],
    carry: impl Fn(usize) -> bool,
) -> u64 {
    let (ids, exits) = (&hypothesis[within.clone()], &mut exits[within.clone()]);
    let mut column = u64::MAX;
    for (at, (&id, exit)) in ids.iter().zip(exits.iter_mut()).enumerate() {
        let [matches] = places[id as usize];
        column = step(column, matches, carry(within.start + at)).0;
        *exit = matches | !column;
    }
    let (mut paired, mut reachable) = (0, u64::MAX);
    for (&id, exit) in ids.iter().zip(exits).rev() {
        let Some(position) = (*exit & reachable).checked_ilog2() else { break };
        let (here, [matches]) = (1 << position, places[id as usize]);
        paired |= here & matches;
        reachable = (here - 1) | here & !matches;
        within.end -= 1;
    }
    paired
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::naive;

    fn joined(sentences: &[Vec<Id>]) -> (Vec<Id>, Vec<Range<usize>>) {
        let mut end = 0;
        let range = |sentence: &Vec<Id>| {
            end += sentence.len();
            end - sentence.len()..end
        };
        (sentences.concat(), sentences.iter().map(range).collect())
    }

    fn distinct_union_hits(hypothesis: &[Vec<Id>], reference: &[Vec<Id>]) -> (u64, [u64; 2]) {
        let mut united = BTreeSet::new();
        for own in hypothesis {
            let positions = reference.iter().flat_map(|other| naive::subsequence(other, own));
            united.extend(positions.map(|at| own[at]));
        }
        let distinct = |text: &[Vec<Id>]| BTreeSet::from_iter(text.concat()).len() as u64;
        (united.len() as u64, [hypothesis, reference].map(distinct))
    }

    fn sentences() -> impl Strategy<Value = Vec<Vec<Id>>> {
        prop::collection::vec(crate::ids_around(&[64, 128, 192]), 1..4)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn subsequences_equal_those_of_the_whole_table(hypothesis in sentences(), reference in sentences()) {
            let mut lcs = Lcs::default();
            let expected = naive::subsequence(&hypothesis[0], &reference[0]).len() as u64;
            prop_assert_eq!(lcs.length(&hypothesis[0], &reference[0], 8), expected);

            let (h, r) = (joined(&hypothesis), joined(&reference));
            let [h, r] = [&h, &r].map(|(ids, sentences)| Summary { ids, sentences });
            for _ in 0..2 {
                let distinct = distinct_union_hits(&hypothesis, &reference);
                prop_assert_eq!(lcs.distinct_union_hits(h, r, 8), distinct);
                prop_assert_eq!(lcs.union_hits(h, r, 8), naive::union_hits(&hypothesis, &reference));
            }
        }
    }
}
