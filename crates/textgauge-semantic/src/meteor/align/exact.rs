//! The best way to make several choices together, by branch and bound.

use std::ops::Range;

use super::choice::ChoiceList;
use super::links::Links;
use super::offers::{FORBIDDEN, Offers};

/// The work bound of a stage: how many times it may compare a possible link with another.
const MOST_WORK: usize = 1 << 20;

#[derive(Default)]
pub(super) struct BranchAndBound {
    offers: Offers,
    /// For each offer, the least that it costs together with all later slots.
    ahead: Vec<i64>,
    /// A row for each slot reached: every offer's cost given the links before that slot.
    costs: Vec<i64>,
    taken: Vec<usize>,
    best: Vec<usize>,
    best_cost: i64,
    work: usize,
}

impl BranchAndBound {
    /// Links every slot in the best way found, or none, and says whether no other way is better.
    pub(super) fn solve(&mut self, choices: &ChoiceList, links: &mut Links) -> bool {
        let slots: usize = choices.iter().map(|choice| choice.slots.len()).sum();
        let offers = choices.iter().map(|choice| choice.slots.len() * (choice.spare() + 1));
        if offers.sum::<usize>().saturating_mul(slots) > MOST_WORK {
            return false;
        }
        self.work = 0;
        self.offers.list(choices, links);
        self.offers.prune(&mut self.work, MOST_WORK);
        self.work += self.offers.all.len().pow(2) / 2;
        if self.work > MOST_WORK {
            return false;
        }
        self.look_ahead();
        self.costs.clear();
        self.costs.extend(self.offers.all.iter().map(|offer| offer.cost));
        self.best_cost = FORBIDDEN / 2;
        self.descend(0, 0);
        if self.best_cost < FORBIDDEN / 2 {
            let found = self.best.iter().map(|&offer| &self.offers.all[offer]);
            found.chain(&self.offers.settled).for_each(|offer| offer.link(links));
        }
        self.work <= MOST_WORK
    }

    fn look_ahead(&mut self) {
        let Offers { all, slots, .. } = &self.offers;
        self.ahead.clear();
        for (slot, own) in slots.iter().enumerate() {
            self.ahead.extend(all[own.clone()].iter().map(|offer| {
                let least = |later: &Range<usize>| {
                    all[later.clone()]
                        .iter()
                        .map(|other| offer.cost_with(other))
                        .fold(FORBIDDEN, i64::min)
                };
                slots[slot + 1..].iter().map(least).sum::<i64>()
            }));
        }
    }

    /// Tries the offers of `slot`, the most promising first, after links that cost `spent`.
    fn descend(&mut self, slot: usize, spent: i64) {
        let Some(own) = self.offers.slots.get(slot).cloned() else {
            self.best_cost = spent;
            return self.best.clone_from(&self.taken);
        };
        let (width, row) = (self.offers.all.len(), slot * self.offers.all.len());
        let promise = |search: &Self, offer: usize| search.costs[row + offer] + search.ahead[offer];
        let least = |later: &Range<usize>| {
            later.clone().map(|offer| promise(self, offer)).fold(FORBIDDEN, i64::min)
        };
        let bound = spent + self.offers.slots[slot + 1..].iter().map(least).sum::<i64>();
        while let Some(offer) = own.clone().min_by_key(|&offer| promise(self, offer))
            && bound + promise(self, offer) < self.best_cost
        {
            self.work += width - own.start;
            if self.work > MOST_WORK {
                return;
            }
            // This also marks the offer as tried.
            let cost = std::mem::replace(&mut self.costs[row + offer], FORBIDDEN);
            self.costs.resize(self.costs.len().max(row + 2 * width), 0);
            let (this_row, next_row) = self.costs[row..].split_at_mut(width);
            let later = this_row[own.end..].iter().zip(&self.offers.all[own.end..]);
            for (next, (cost, other)) in next_row[own.end..].iter_mut().zip(later) {
                *next = cost + self.offers.all[offer].cost_with(other);
            }
            self.taken.push(offer);
            self.descend(slot + 1, spent + cost);
            self.taken.pop();
        }
    }
}
