//! The links that each slot could make, less those that no best alignment needs.

use std::ops::Range;

use super::choice::ChoiceList;
use super::links::{CROSSING, Links, Position, Side};

/// The cost of two links that no alignment, or no best one, has together.
pub(super) const FORBIDDEN: i64 = 1 << 51;

/// A link that a slot could make.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    /// Its position on each side.
    ends: [i32; 2],
    choice: u32,
    /// Its cost given the links that are settled.
    pub(super) cost: i64,
}

impl Offer {
    /// What two links cost together.
    #[inline]
    pub(super) fn cost_with(&self, other: &Self) -> i64 {
        let (across, down) = (self.ends[0] - other.ends[0], self.ends[1] - other.ends[1]);
        let crosses = (across ^ down) < 0;
        let clashes = (across == 0) | (down == 0) | (crosses & (self.choice == other.choice));
        let continues = (across == down) & (across.abs() == 1);
        if clashes { FORBIDDEN } else { i64::from(crosses) * CROSSING - i64::from(continues) }
    }

    pub(super) fn link(&self, links: &mut Links) {
        links.link(Side::Hypothesis, self.ends[0] as Position, self.ends[1] as Position);
    }
}

/// The offers of the slots that are still open.
#[derive(Default)]
pub(super) struct Offers {
    pub(super) all: Vec<Offer>,
    /// Where those of each slot lie. They rise.
    pub(super) slots: Vec<Range<usize>>,
    /// The one offer of each slot that had no other left.
    pub(super) settled: Vec<Offer>,
}

impl Offers {
    pub(super) fn list(&mut self, choices: &ChoiceList, links: &Links) {
        self.all.clear();
        self.slots.clear();
        self.settled.clear();
        for (number, choice) in (0..).zip(choices.iter()) {
            for (index, &at) in choice.slots.iter().enumerate() {
                let (start, options) = (self.all.len(), choice.options(index));
                let costs = options.iter().zip(links.costs(choice.side, at, options));
                self.all.extend(costs.map(|(&to, cost)| {
                    let ends = if choice.side == Side::Hypothesis { [at, to] } else { [to, at] };
                    Offer { ends: ends.map(|end| end as i32), choice: number, cost }
                }));
                self.slots.push(start..self.all.len());
            }
        }
    }

    /// Drops offers that another of their slot equals or beats whatever the other slots do, until
    /// there is none or `work` passes `most_work`.
    pub(super) fn prune(&mut self, work: &mut usize, most_work: usize) {
        let (mut slot, mut unchanged) = (0, 0);
        while unchanged < self.slots.len() && *work <= most_work {
            slot %= self.slots.len();
            unchanged = if self.prune_slot(slot, work) { 0 } else { unchanged + 1 };
            if self.slots[slot].len() > 1 {
                slot += 1;
                continue;
            }
            let link = self.all[self.slots.remove(slot).start];
            for span in &self.slots {
                self.all[span.clone()]
                    .iter_mut()
                    .for_each(|offer| offer.cost += link.cost_with(offer));
                *work += span.len();
            }
            self.settled.push(link);
            unchanged = 0;
        }
        let mut end = 0;
        for span in &mut self.slots {
            self.all.copy_within(span.clone(), end);
            *span = end..end + span.len();
            end = span.end;
        }
        self.all.truncate(end);
    }

    /// Tries each offer against the cheapest and against its neighbour on that side.
    fn prune_slot(&mut self, slot: usize, work: &mut usize) -> bool {
        let span = self.slots[slot].clone();
        let Some(cheapest) = span.clone().min_by_key(|&index| self.all[index].cost) else {
            return false;
        };
        let (best, mut kept) = (self.all[cheapest], span.start);
        for index in span.clone() {
            let offer = self.all[index];
            let mut yields_to = |rival: &Offer| self.yields(slot, &offer, rival, work);
            let is_needless = index != cheapest
                && (offer.cost > FORBIDDEN / 2
                    || yields_to(&best)
                    || index + 1 < cheapest && yields_to(&self.all[index + 1])
                    || index > cheapest + 1 && yields_to(&self.all[kept - 1]));
            self.all[kept] = offer;
            kept += usize::from(!is_needless);
        }
        self.slots[slot].end = kept;
        kept < span.end
    }

    /// Whether an alignment with `offer` is always as good with `rival` in its place.
    fn yields(&self, slot: usize, offer: &Offer, rival: &Offer, work: &mut usize) -> bool {
        let axis = usize::from(offer.ends[0] == rival.ends[0]);
        let (a, b) = (offer.ends[axis], rival.ends[axis]);
        let (low, high) = (a.min(b) - 1, a.max(b) + 1);
        let mut gain = offer.cost - rival.cost;
        *work += self.slots.len();
        for (_, span) in self.slots.iter().enumerate().filter(|&(other, _)| other != slot) {
            let others = &self.all[span.clone()];
            // Only a link that ends between the two, or next to them, can tell them apart.
            if others[0].ends[axis] > high || others[others.len() - 1].ends[axis] < low {
                continue;
            }
            *work += others.len();
            // What clashes with the offer is in no alignment with it.
            let least = others.iter().map(|other| match offer.cost_with(other) {
                FORBIDDEN => FORBIDDEN,
                cost => cost - rival.cost_with(other),
            });
            match least.fold(FORBIDDEN, i64::min) {
                FORBIDDEN => return true,
                least if least < -FORBIDDEN / 2 => return false,
                least => gain += least,
            }
        }
        gain >= 0
    }
}
