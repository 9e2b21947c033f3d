//! Jaro and Jaro-Winkler similarity, in linear time.

use super::{Pair, Workspace};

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
    let Buffers { first_free, next_alike, taken, matched } = &mut work.jaro;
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
    let window = (pair.longest() / 2).saturating_sub(1);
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
    if matches == 0 {
        return if pair.longest() == 0 { 1.0 } else { 0.0 };
    }

    let share = |part: usize, whole: usize| part as f64 / whole as f64;
    let in_order = share(matches - misplaced / 2, matches);
    let jaro = (share(matches, source.len()) + share(matches, target.len()) + in_order) / 3.0;
    let prefix = source.iter().zip(target).take(BONUS_SYMBOLS).take_while(|(a, b)| a == b).count();
    if jaro > BONUS_THRESHOLD { jaro + prefix as f64 * prefix_weight * (1.0 - jaro) } else { jaro }
}
