//! Word ids that last across segments, so that each distinct word is looked up once.

use std::sync::atomic::{AtomicU64, Ordering};

use textgauge_text::{Id, Tokens, Vocabulary};

/// Past this many words or bytes a thread starts afresh, so that memory does not grow with the input.
const MOST_WORDS: usize = 1 << 17;
const MOST_BYTES: usize = 4 << 20;

/// Tells one built metric from another, as what a thread remembers of words holds for one only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Owner(u64);

impl Owner {
    pub(crate) fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A vocabulary that reports each word when it first meets it.
#[derive(Default)]
pub(crate) struct Words {
    vocabulary: Vocabulary,
    bytes: usize,
    owner: Owner,
}

impl Words {
    pub(crate) fn id_limit(&self) -> usize {
        self.vocabulary.id_limit()
    }

    /// Forgets all words if they are too many or another's, and says whether it did.
    pub(crate) fn renew(&mut self, owner: Owner) -> bool {
        let is_stale =
            self.owner != owner || self.id_limit() > MOST_WORDS || self.bytes > MOST_BYTES;
        if is_stale {
            self.vocabulary.clear();
            (self.bytes, self.owner) = (0, owner);
        }
        is_stale
    }

    /// Appends the id of each token to `ids`, and gives `meet` the new words in the order of theirs.
    #[inline]
    pub(crate) fn intern(
        &mut self,
        tokens: &Tokens,
        ids: &mut Vec<Id>,
        mut meet: impl FnMut(&str),
    ) {
        let (start, mut next) = (ids.len(), self.id_limit());
        self.vocabulary.intern(tokens, ids);
        if next == self.id_limit() {
            return;
        }
        for (position, &id) in ids[start..].iter().enumerate() {
            if id as usize == next {
                let word = tokens.get(position);
                meet(word);
                self.bytes += word.len();
                next += 1;
            }
        }
    }
}
