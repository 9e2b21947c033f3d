//! The Unicode normal form of a dictionary, in which a query is then spelled too.
//!
//! The entries stay as they are: their owner looks them up again, and some decompose Korean on
//! purpose, to count edits by the letter.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Composed,
    Decomposed,
    Mixed,
}

impl Form {
    pub(super) fn of<'a, I: Iterator<Item = &'a str>>(entries: impl Fn() -> I) -> Self {
        let beyond_ascii = || entries().filter(|entry| !entry.is_ascii());
        if beyond_ascii().all(is_nfc) {
            Self::Composed
        } else if beyond_ascii().all(is_nfd) {
            Self::Decomposed
        } else {
            Self::Mixed
        }
    }

    #[inline]
    pub(super) fn spell(self, query: &str) -> Cow<'_, str> {
        match self {
            _ if query.is_ascii() => query.into(),
            Self::Composed if !is_nfc(query) => query.nfc().collect(),
            Self::Decomposed => query.nfd().collect(),
            _ => query.into(),
        }
    }
}
