//! Several lists of ids in one buffer.

use crate::Id;

/// Lists of ids, such as one per reference or per sentence, that lie end to end.
#[derive(Clone, Debug, Default)]
pub struct Sequences {
    ids: Vec<Id>,
    ends: Vec<usize>,
}

impl Sequences {
    /// Drops all lists, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.ids.clear();
        self.ends.clear();
    }

    /// Adds the list of the ids that `append` appends.
    #[inline]
    pub fn push(&mut self, append: impl FnOnce(&mut Vec<Id>)) {
        append(&mut self.ids);
        self.ends.push(self.ids.len());
    }

    /// The ids of all lists.
    #[inline]
    pub fn joined(&self) -> &[Id] {
        &self.ids
    }

    /// The same, to change them.
    #[inline]
    pub fn joined_mut(&mut self) -> &mut [Id] {
        &mut self.ids
    }

    /// The lists, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Id]> + Clone {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.ids[std::mem::replace(&mut start, end)..end])
    }
}
