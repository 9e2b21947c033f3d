//! Numbers characters.

use crate::{CharClass, Id, Interner, UNKNOWN};

/// Characters below this, which covers Latin, Greek, Cyrillic and Arabic, need no table.
const DIRECT: u32 = 0x800;

/// Ids for characters: equal characters, and only they, get the same one. The ids are small
/// enough to index a table, but not consecutive.
#[derive(Clone, Debug, Default)]
pub struct Alphabet {
    others: Interner<u32>,
    keys: Vec<u32>,
    other_ids: Vec<Id>,
}

impl Alphabet {
    /// One more than the highest id, so the length of a table indexed by id.
    #[inline]
    pub fn id_limit(&self) -> usize {
        DIRECT as usize + self.others.len() + 1
    }

    /// Forgets all characters, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.others.clear();
    }

    /// Appends the id of each character to `ids`, leaving out whitespace unless `keep_spaces`.
    pub fn intern(&mut self, text: &str, keep_spaces: bool, ids: &mut Vec<Id>) {
        self.number(text, keep_spaces, ids, |others, keys, ids| {
            others.intern(keys.iter().copied(), ids)
        });
    }

    /// Like [`intern`](Self::intern), but a new character may get [`UNKNOWN`].
    pub fn look_up(&mut self, text: &str, keep_spaces: bool, ids: &mut Vec<Id>) {
        self.number(text, keep_spaces, ids, |others, keys, ids| {
            others.look_up(keys.iter().copied(), ids)
        });
    }

    #[inline(always)]
    fn number(
        &mut self,
        text: &str,
        keep_spaces: bool,
        ids: &mut Vec<Id>,
        number_others: impl FnOnce(&mut Interner<u32>, &[u32], &mut Vec<Id>),
    ) {
        let start = ids.len();
        ids.resize(start + text.len(), UNKNOWN);
        let (mut end, mut highest) = (start, 0);
        for c in text.chars() {
            // Writing before deciding to keep spares a mispredicted branch at every space.
            ids[end] = c as Id + 1;
            end += usize::from(keep_spaces | !CharClass::of(c).contains(CharClass::SPACE));
            highest |= c as u32;
        }
        ids.truncate(end);
        if highest < DIRECT {
            return;
        }
        let is_other = |id: Id| id > DIRECT;
        self.keys.clear();
        self.keys.extend(ids[start..].iter().filter(|&&id| is_other(id)));
        self.other_ids.clear();
        number_others(&mut self.others, &self.keys, &mut self.other_ids);
        let others = ids[start..].iter_mut().filter(|id| is_other(**id));
        for (id, &other) in others.zip(&self.other_ids) {
            *id = std::hint::select_unpredictable(other == UNKNOWN, UNKNOWN, DIRECT + other);
        }
    }
}
