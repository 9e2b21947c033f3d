//! The best way to make one choice while all other links stay.

use textgauge_core::Pace;

use super::choice::Choice;
use super::links::Links;

/// The most options of one choice that are weighed together. A larger one is cut in halves.
const MOST_OPTIONS: usize = 1 << 23;

/// Dynamic programming over the slots, and how many candidates each has skipped.
#[derive(Default)]
pub(super) struct Assigner {
    /// By candidates skipped, the least cost of the slots so far.
    costs: Vec<i64>,
    /// For each option of each slot, how many candidates the slot before has then skipped.
    skipped_before: Vec<u32>,
    pace: Pace,
}

impl Assigner {
    /// Links the slots, and says whether no other way is better. If `is_guess`, other choices are
    /// still open, so it prefers candidates that lie as far through their text as the slot does.
    pub(super) fn assign(&mut self, choice: Choice, is_guess: bool, links: &mut Links) -> bool {
        let Choice { side, slots, candidates } = choice;
        let width = choice.spare() + 1;
        if slots.len() * width > MOST_OPTIONS {
            let (half, cut) = (slots.len() / 2, slots.len() / 2 + choice.spare() / 2);
            for (slots, candidates) in
                [(&slots[..half], &candidates[..cut]), (&slots[half..], &candidates[cut..])]
            {
                self.assign(Choice { side, slots, candidates }, is_guess, links);
            }
            return false;
        }

        self.costs.clear();
        self.costs.resize(width, 0);
        self.skipped_before.clear();
        for (index, &at) in slots.iter().enumerate() {
            let options = choice.options(index);
            // Their costs take a pass over all the words between them.
            self.pace.advance(1 + (options[width - 1] - options[0]) as usize);
            let follows = index > 0 && slots[index - 1] + 1 == at;
            let aim =
                is_guess.then(|| at as usize * links.of(side.other()).len() / links.of(side).len());
            let mut least = (i64::MAX, 0);
            let rows = self.costs.iter_mut().zip(links.costs(side, at, options)).enumerate();
            self.skipped_before.extend(rows.map(|(skipped, (total, cost))| {
                let to = options[skipped];
                let continues = follows && candidates[index + skipped - 1] + 1 == to;
                let best = least.min((*total - i64::from(continues), skipped as u32));
                least = least.min((*total, skipped as u32));
                *total = best.0 + cost + aim.map_or(0, |aim| aim.abs_diff(to as usize) as i64);
                best.1
            }));
        }
        let mut skipped = (0..width).min_by_key(|&skipped| self.costs[skipped]).unwrap_or_default();
        for (index, &at) in slots.iter().enumerate().rev() {
            links.link(side, at, candidates[index + skipped]);
            skipped = self.skipped_before[index * width + skipped] as usize;
        }
        true
    }
}
