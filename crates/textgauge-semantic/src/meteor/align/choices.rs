//! What a stage has left to decide, and which search decides it.

use super::assign::Assigner;
use super::choice::{Choice, ChoiceList};
use super::exact::BranchAndBound;
use super::links::{Links, NONE, Position, Side};

/// How often the fallback goes over all the choices.
const MOST_ROUNDS: usize = 6;

/// The choices of one stage, and the searches that make them.
#[derive(Default)]
pub(super) struct Choices {
    list: ChoiceList,
    /// Where choices compete for candidates, one way to fill all slots, as (hypothesis, reference).
    pub(super) feasible: Vec<(Position, Position)>,
    search: BranchAndBound,
    assigner: Assigner,
}

impl Choices {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.feasible.clear();
    }

    /// Adds a choice, whose positions may come in any order.
    #[inline]
    pub(super) fn add(
        &mut self,
        side: Side,
        slots: impl Iterator<Item = Position>,
        candidates: impl Iterator<Item = Position>,
    ) {
        self.list.add(side, slots, candidates);
    }

    pub(super) fn slots(&self) -> usize {
        self.list.iter().map(|choice| choice.slots.len()).sum()
    }

    /// Links every slot, and says whether no other way is better.
    pub(super) fn make(&mut self, links: &mut Links) -> bool {
        if self.list.iter().len() == 1 {
            return self.list.iter().all(|choice| self.assigner.assign(choice, false, links));
        }
        self.search.solve(&self.list, links) || {
            self.improve(links);
            false
        }
    }

    /// Makes each choice anew given the others, those with the fewest options first.
    pub(super) fn improve(&mut self, links: &mut Links) {
        let mut choices: Vec<_> = self.list.iter().collect();
        choices.sort_by_key(|choice| choice.slots.len() * choice.spare());
        let is_blank = |choice: &Choice| links.of(choice.side)[choice.slots[0] as usize] == NONE;
        if choices.iter().all(is_blank) {
            self.feasible.iter().for_each(|&(at, to)| links.link(Side::Hypothesis, at, to));
        }
        let (mut before, mut free) = (Vec::new(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            let mut has_changed = false;
            for &Choice { side, slots, candidates } in &choices {
                before.clear();
                before.extend(slots.iter().map(|&at| links.unlink(side, at)));
                free.clear();
                free.extend(
                    candidates.iter().filter(|&&to| links.of(side.other())[to as usize] == NONE),
                );
                self.assigner.assign(
                    Choice { side, slots, candidates: &free },
                    before[0] == NONE,
                    links,
                );
                has_changed |=
                    slots.iter().zip(&before).any(|(&at, &to)| links.of(side)[at as usize] != to);
            }
            if !has_changed {
                break;
            }
        }
    }
}
