//! Where each id occurs among the free words of a text.

use textgauge_text::{Id, UNKNOWN};

use super::links::{NONE, Position};

#[derive(Clone, Copy, Default)]
struct Stack {
    last: Position,
    /// Its height when it was filled.
    count: u32,
}

/// A stack of positions for each id. That of [`UNKNOWN`] is always empty.
#[derive(Default)]
pub(super) struct Occurrences {
    stacks: Vec<Stack>,
    /// By position, the one below it in its stack.
    below: Vec<Position>,
    /// The free positions with their ids, in the first `len` items.
    listed: Vec<(Position, Id)>,
    len: usize,
}

impl Occurrences {
    /// Takes the words of `text` that have no partner, under the ids that `id_of` gives them.
    #[inline]
    pub(super) fn fill(
        &mut self,
        text: &[Id],
        partners: &[Position],
        id_limit: usize,
        id_of: impl Fn(Id) -> Id,
    ) {
        for &(_, id) in &self.listed[..self.len] {
            self.stacks[id as usize] = Stack::default();
        }
        if self.stacks.len() < id_limit {
            self.stacks.resize(2 * id_limit, Stack::default());
        }
        if self.below.len() <= text.len() {
            self.below.resize(text.len() + 1, NONE);
            self.listed.resize(text.len(), (NONE, UNKNOWN));
        }
        let (listed, mut len) = (&mut self.listed[..], 0);
        for (at, (&word, &partner)) in (1..).zip(text.iter().zip(&partners[1..])) {
            listed[len] = (at, id_of(word));
            len += usize::from(partner == NONE);
        }
        let (stacks, below) = (&mut self.stacks[..], &mut self.below[..]);
        for &(at, id) in &listed[..len] {
            let stack = &mut stacks[id as usize];
            below[at as usize] = std::mem::replace(&mut stack.last, at);
            stack.count += 1;
        }
        self.len = len;
    }

    /// The free positions, rising, with their ids.
    #[inline]
    pub(super) fn listed(&self) -> &[(Position, Id)] {
        &self.listed[..self.len]
    }

    /// Each id once, as long as none was popped.
    #[inline]
    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        self.listed().iter().filter(|&&(at, id)| self.last(id) == at).map(|&(_, id)| id)
    }

    #[inline]
    pub(super) fn count(&self, id: Id) -> u32 {
        self.stacks[id as usize].count
    }

    /// The last position of `id` that was not popped, or [`NONE`].
    #[inline]
    pub(super) fn last(&self, id: Id) -> Position {
        self.stacks[id as usize].last
    }

    #[inline]
    pub(super) fn pop(&mut self, id: Id) -> Position {
        let last = &mut self.stacks[id as usize].last;
        std::mem::replace(last, self.below[*last as usize])
    }

    /// The positions of `id`, falling.
    #[inline]
    pub(super) fn positions(&self, id: Id) -> impl Iterator<Item = Position> {
        let falling =
            std::iter::successors(Some(self.last(id)), |&at| Some(self.below[at as usize]));
        falling.take_while(|&at| at != NONE)
    }
}
