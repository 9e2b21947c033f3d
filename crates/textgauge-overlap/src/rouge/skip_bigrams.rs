//! Ordered pairs of words, for ROUGE-S.

use textgauge_core::Pace;
use textgauge_text::Id;

/// How many pairs a text of `len` tokens has, if the second is at most `reach` after the first.
pub(super) fn pair_count(len: usize, reach: usize) -> u64 {
    let (len, reach) = (len as u64, reach.min(len) as u64);
    reach * len - reach * (reach + 1) / 2
}

/// Counts clipped matches of pairs, one first word at a time, so that no table of pairs is kept.
#[derive(Default)]
pub(super) struct SkipBigrams {
    /// The id and position of each token, sorted, for the hypothesis and the reference.
    places: [Vec<(Id, usize)>; 2],
    /// By id, how often it follows the current first word in the hypothesis. Zeros between calls.
    followers: Vec<u64>,
}

impl SkipBigrams {
    pub(super) fn matches(
        &mut self,
        hypothesis: &[Id],
        reference: &[Id],
        id_limit: usize,
        reach: usize,
    ) -> u64 {
        let Self { places, followers } = self;
        followers.resize(followers.len().max(id_limit), 0);
        for (places, ids) in places.iter_mut().zip([hypothesis, reference]) {
            places.clear();
            places.extend(ids.iter().copied().zip(0..));
            places.sort_unstable();
        }
        let mut matches = 0;
        let mut pace = Pace::default();
        let mut in_reference = places[1].chunk_by(|a, b| a.0 == b.0).peekable();
        for firsts in places[0].chunk_by(|a, b| a.0 == b.0) {
            while in_reference.next_if(|others| others[0].0 < firsts[0].0).is_some() {}
            let Some(others) = in_reference.next_if(|others| others[0].0 == firsts[0].0) else {
                continue;
            };
            pace.advance(reach.min(hypothesis.len() + reference.len()));
            for_each_follower(hypothesis, firsts, reach, |id, times| followers[id] += times);
            for_each_follower(reference, others, reach, |id, times| {
                let matched = followers[id].min(times);
                followers[id] -= matched;
                matches += matched;
            });
            for_each_follower(hypothesis, firsts, reach, |id, _| followers[id] = 0);
        }
        matches
    }
}

/// Visits each token within `reach` after any of `firsts`, once, with how many of them it follows.
#[inline(always)]
fn for_each_follower(
    ids: &[Id],
    firsts: &[(Id, usize)],
    reach: usize,
    mut visit: impl FnMut(usize, u64),
) {
    let opens = |first: usize| firsts.get(first).map_or(ids.len(), |(_, at)| at + 1);
    let closes = |first: usize| opens(first).saturating_add(reach).min(ids.len());
    // The windows of `firsts[closed..opened]` cover the tokens from `at`, up to the next change.
    let (mut opened, mut closed, mut at) = (0, 0, 0);
    while at < ids.len() {
        let next = opens(opened).min(closes(closed));
        if opened > closed {
            ids[at..next].iter().for_each(|&id| visit(id as usize, (opened - closed) as u64));
        }
        (at, opened, closed) = if next == opens(opened) {
            (next, opened + 1, closed)
        } else {
            (next, opened, closed + 1)
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::naive;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn matches_equal_those_of_hash_maps(
            h in crate::ids_around(&[40]),
            r in crate::ids_around(&[40]),
            reach in prop_oneof![1..8usize, Just(usize::MAX)],
        ) {
            let expected = naive::skip_matches(&h, &r, reach);
            let mut pairs = SkipBigrams::default();
            for _ in 0..2 {
                prop_assert_eq!(pairs.matches(&h, &r, 8, reach), expected);
            }
            prop_assert_eq!(pair_count(h.len(), reach), naive::skip_bigrams(&h, reach).values().sum::<u64>());
        }
    }
}
