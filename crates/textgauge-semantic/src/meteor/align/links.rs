//! The links made so far, and what another one would cost.

/// The place of a word in its text, from 1.
pub(super) type Position = u32;

pub(super) const NONE: Position = 0;

/// The cost of a crossing. Each two links that continue one another take 1 off, and no text has
/// enough of those to pay for a crossing.
pub(super) const CROSSING: i64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::meteor) enum Side {
    Hypothesis,
    Reference,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Hypothesis, Self::Reference];

    pub(super) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// For each side, the partner of each position, with [`NONE`] before the first and after the last.
#[derive(Clone, Debug, Default)]
pub(super) struct Links([Vec<Position>; 2]);

impl Links {
    #[inline]
    pub(super) fn reset(&mut self, lengths: [usize; 2]) {
        for (partners, length) in self.0.iter_mut().zip(lengths) {
            partners.clear();
            partners.resize(length + 2, NONE);
        }
    }

    #[inline]
    pub(super) fn of(&self, side: Side) -> &[Position] {
        &self.0[side as usize]
    }

    /// Links a free position of `side` to one of the other, or to [`NONE`], which changes nothing.
    #[inline]
    pub(super) fn link(&mut self, side: Side, at: Position, to: Position) {
        self.0[side as usize][at as usize] = to;
        self.0[side.other() as usize][to as usize] = at * u32::from(to != NONE);
    }

    /// Frees a position and its partner, which it returns.
    pub(super) fn unlink(&mut self, side: Side, at: Position) -> Position {
        let to = std::mem::take(&mut self.0[side as usize][at as usize]);
        self.0[side.other() as usize][to as usize] = NONE;
        to
    }

    pub(super) fn chunks(&self) -> usize {
        let partners = self.of(Side::Hypothesis);
        let starts = |(&before, &to)| (to != NONE) & ((before == NONE) | (before + 1 != to));
        partners.iter().zip(&partners[1..]).map(|pair| usize::from(starts(pair))).sum()
    }

    /// The cost of linking `at` to each of the rising `candidates`, but for a constant.
    #[inline]
    pub(super) fn costs(
        &self,
        side: Side,
        at: Position,
        candidates: &[Position],
    ) -> impl Iterator<Item = i64> {
        let (ours, theirs) = (self.of(side), self.of(side.other()));
        let (before, after) = (ours[at as usize - 1], ours[at as usize + 1]);
        let (mut passed, mut crossings) = (candidates[0] as usize, 0);
        candidates.iter().map(move |&to| {
            // Passing a link's far end makes or undoes one crossing, by where its near end lies.
            let change =
                |&near: &Position| i32::from(near > at) - i32::from(near.wrapping_sub(1) < at);
            crossings += theirs[passed..to as usize].iter().map(change).sum::<i32>();
            passed = to as usize;
            let continued =
                i64::from((before != NONE) & (before + 1 == to)) + i64::from(after == to + 1);
            i64::from(crossings) * CROSSING - continued
        })
    }
}
