//! Jaro and Jaro-Winkler similarity, in linear time.

use super::bits::below;
use super::{Pair, Workspace, short};

const NONE: u32 = u32::MAX;
/// Winkler's bonus counts this many leading symbols at most, and only above this similarity.
const BONUS_SYMBOLS: usize = 4;
const BONUS_THRESHOLD: f64 = 0.7;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    /// For each id, its first position in the target that is still free; `NONE` between calls.
    first_free: Vec<u32>,
    /// For each position in the target, the next one with the same id.
    next_alike: Vec<u32>,
    taken: Vec<bool>,
    matched: Vec<u32>,
}

/// The similarity with Winkler's bonus; a `prefix_weight` of 0 gives Jaro's own.
pub(crate) fn similarity(pair: Pair, prefix_weight: f64, work: &mut Workspace) -> f64 {
    let Pair { source, target, id_limit } = pair;
    let counts = if pair.longest() <= 64 {
        work.masks.with::<1, _>(target, id_limit, |masks| {
            count_by_bits(source, target, |id| masks[id as usize][0])
        })
    } else {
        count_by_links(pair, &mut work.jaro)
    };
    score(source, target, counts, prefix_weight)
}

/// [`similarity`] for ASCII words that fit a register.
#[inline]
pub(crate) fn of_words(source: &[u8], target: &[u8], prefix_weight: f64) -> Option<f64> {
    let (_, word) = short::pack_pair(source, target)?;
    let counts = count_by_bits(source, target, |byte| short::positions(word, byte));
    Some(score(source, target, counts, prefix_weight))
}

/// How many symbols have a partner nearby, and how many of those are out of order.
type Counts = (usize, usize);

#[inline(always)]
pub(super) fn window(source_len: usize, target_len: usize) -> usize {
    (source_len.max(target_len) / 2).saturating_sub(1)
}

/// For up to 64 symbols, where `positions` gives a symbol's places in the target.
#[inline(always)]
fn count_by_bits<T: Copy + Eq>(source: &[T], target: &[T], positions: impl Fn(T) -> u64) -> Counts {
    let window = window(source.len(), target.len());
    let (mut near, mut free, mut matched) = (below(window + 1), below(target.len()), 0u64);
    for (at, &symbol) in source.iter().enumerate() {
        let partners = positions(symbol) & near & free;
        free ^= partners & partners.wrapping_neg();
        matched |= u64::from(partners != 0) << at;
        near = near << 1 | u64::from(at < window);
    }
    let (mut taken, mut matches, mut misplaced) = (!free, 0, 0);
    while matched != 0 {
        let (from, to) = (matched.trailing_zeros() as usize, taken.trailing_zeros() as usize);
        (matches, misplaced) = (matches + 1, misplaced + usize::from(source[from] != target[to]));
        (matched, taken) = (matched & (matched - 1), taken & (taken - 1));
    }
    (matches, misplaced)
}

fn count_by_links(pair: Pair, buffers: &mut Buffers) -> Counts {
    let Pair { source, target, id_limit } = pair;
    let Buffers { first_free, next_alike, taken, matched } = buffers;
    if first_free.len() < id_limit {
        first_free.resize(id_limit, NONE);
    }
    next_alike.resize(target.len(), NONE);
    for (at, &id) in target.iter().enumerate().rev() {
        next_alike[at] = std::mem::replace(&mut first_free[id as usize], at as u32);
    }
    taken.clear();
    taken.resize(target.len(), false);
    matched.clear();

    // The window only moves on, so a position that it has passed is never needed again.
    let window = window(source.len(), target.len());
    for (at, &id) in source.iter().enumerate() {
        let free = &mut first_free[id as usize];
        while (*free as usize) < at.saturating_sub(window) {
            *free = next_alike[*free as usize];
        }
        if *free as usize <= at + window {
            taken[*free as usize] = true;
            matched.push(id);
            *free = next_alike[*free as usize];
        }
    }
    let (mut matches, mut misplaced) = (0, 0);
    for (&id, &taken) in target.iter().zip(taken.iter()) {
        first_free[id as usize] = NONE;
        misplaced += usize::from(taken & (matched.get(matches) != Some(&id)));
        matches += usize::from(taken);
    }
    (matches, misplaced)
}

#[inline(always)]
pub(super) fn score<T: Eq>(
    source: &[T],
    target: &[T],
    (matches, misplaced): Counts,
    prefix_weight: f64,
) -> f64 {
    if matches == 0 {
        return if source.is_empty() && target.is_empty() { 1.0 } else { 0.0 };
    }

    let share = |part: usize, whole: usize| part as f64 / whole as f64;
    let in_order = share(matches - misplaced / 2, matches);
    let jaro = (share(matches, source.len()) + share(matches, target.len()) + in_order) / 3.0;
    if prefix_weight == 0.0 || jaro <= BONUS_THRESHOLD {
        return jaro;
    }
    let prefix = source.iter().zip(target).take(BONUS_SYMBOLS).take_while(|(a, b)| a == b).count();
    jaro + prefix as f64 * prefix_weight * (1.0 - jaro)
}
