//! Words that could be linked in more than one way.

use std::ops::Range;

use super::links::{Position, Side};

/// Alike words on one side, the slots, each of which takes one of the candidates on the other.
///
/// Both lists rise, and so do the links of a best alignment: undoing a crossing between two alike
/// words never makes another. So slot `i` takes one of the candidates `i..=i + spare`.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub(super) side: Side,
    pub(super) slots: &'a [Position],
    pub(super) candidates: &'a [Position],
}

impl<'a> Choice<'a> {
    /// How many candidates stay free.
    pub(super) fn spare(&self) -> usize {
        self.candidates.len() - self.slots.len()
    }

    /// The candidates open to the slot at `index`.
    pub(super) fn options(&self, index: usize) -> &'a [Position] {
        &self.candidates[index..=index + self.spare()]
    }
}

/// A list of [`Choice`]s.
#[derive(Default)]
pub(super) struct ChoiceList {
    positions: Vec<Position>,
    spans: Vec<(Side, Range<usize>, Range<usize>)>,
}

impl ChoiceList {
    pub(super) fn clear(&mut self) {
        self.positions.clear();
        self.spans.clear();
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        side: Side,
        slots: impl Iterator<Item = Position>,
        candidates: impl Iterator<Item = Position>,
    ) {
        let positions = &mut self.positions;
        let start = positions.len();
        positions.extend(slots);
        let middle = positions.len();
        positions.extend(candidates);
        positions[start..middle].sort_unstable();
        positions[middle..].sort_unstable();
        self.spans.push((side, start..middle, middle..positions.len()));
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Choice<'_>> {
        self.spans.iter().map(|(side, slots, candidates)| Choice {
            side: *side,
            slots: &self.positions[slots.clone()],
            candidates: &self.positions[candidates.clone()],
        })
    }
}
