//! Turns texts and tokens into ids, and keeps each thread's buffers.

use std::cell::Cell;
use std::hash::Hash;

use foldhash::HashMap;
use textgauge_text::{Alphabet, Id, Sequences};
use unicode_segmentation::UnicodeSegmentation;

use crate::kernels::{Pair, Workspace, common_affixes};

/// Buffers that have served longer input than this are freed.
const LONGEST_KEPT: usize = 1 << 16;
const ASCII_ID_LIMIT: usize = 128;

/// The code points of `text`, or its grapheme clusters: the symbols that an alignment counts.
///
/// ```
/// assert_eq!(textgauge_edit::symbols("e\u{301}!", false), ["e", "\u{301}", "!"]);
/// assert_eq!(textgauge_edit::symbols("e\u{301}!", true), ["e\u{301}", "!"]);
/// ```
pub fn symbols(text: &str, graphemes: bool) -> Vec<&str> {
    if graphemes {
        text.graphemes(true).collect()
    } else {
        text.split_inclusive(|_| true).collect()
    }
}

/// The texts without the characters that both start or end with.
#[inline]
pub(crate) fn trim_common<'a>(a: &'a str, b: &'a str) -> (&'a str, &'a str) {
    let (prefix, suffix) = common_affixes(a.as_bytes(), b.as_bytes());
    let prefix = a.floor_char_boundary(prefix);
    let suffix = a.len() - a.ceil_char_boundary(a.len() - suffix);
    (&a[prefix..a.len() - suffix], &b[prefix..b.len() - suffix])
}

/// A pair's ids, and the kernels' buffers.
#[derive(Default)]
pub(crate) struct Scratch {
    alphabet: Alphabet,
    ids: Vec<Id>,
    work: Workspace,
}

impl Scratch {
    /// Lends this thread's scratch space to `job`.
    #[inline]
    pub(crate) fn with<T>(job: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static KEPT: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
        let mut scratch = KEPT.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let outcome = job(&mut scratch);
        if scratch.ids.capacity() <= LONGEST_KEPT {
            // This fails only while the thread ends.
            let _ = KEPT.try_with(|kept| kept.set(Some(scratch)));
        }
        outcome
    }

    pub(crate) fn texts(
        &mut self,
        source: &str,
        target: &str,
        graphemes: bool,
    ) -> (Pair<'_>, &mut Workspace) {
        if graphemes {
            return self.tokens(source.graphemes(true), target.graphemes(true));
        }
        self.ids.clear();
        if source.is_ascii() && target.is_ascii() {
            self.ids.extend(source.bytes().map(Id::from));
            self.ids.extend(target.bytes().map(Id::from));
            return self.split(source.len(), ASCII_ID_LIMIT);
        }
        self.alphabet.clear();
        self.alphabet.intern(source, true, &mut self.ids);
        let source_len = self.ids.len();
        self.alphabet.look_up(target, true, &mut self.ids);
        self.split(source_len, self.alphabet.id_limit())
    }

    pub(crate) fn tokens<T: Hash + Eq>(
        &mut self,
        source: impl IntoIterator<Item = T>,
        target: impl IntoIterator<Item = T>,
    ) -> (Pair<'_>, &mut Workspace) {
        let mut known = HashMap::default();
        self.ids.clear();
        number(source, &mut known, &mut self.ids);
        let source_len = self.ids.len();
        number(target, &mut known, &mut self.ids);
        self.split(source_len, known.len())
    }

    fn split(&mut self, source_len: usize, id_limit: usize) -> (Pair<'_>, &mut Workspace) {
        let (source, target) = self.ids.split_at(source_len);
        (Pair { source, target, id_limit }, &mut self.work)
    }
}

/// The ids of many texts, and one more than the highest.
pub(crate) fn number_texts<'a>(
    texts: impl Iterator<Item = &'a str>,
    graphemes: bool,
) -> (Sequences, usize) {
    let mut sequences = Sequences::default();
    if graphemes {
        let mut known = HashMap::default();
        texts.for_each(|text| sequences.push(|ids| number(text.graphemes(true), &mut known, ids)));
    } else {
        let mut alphabet = Alphabet::default();
        texts.for_each(|text| sequences.push(|ids| alphabet.intern(text, true, ids)));
    }
    let id_limit = sequences.joined().iter().max().map_or(0, |&id| id as usize + 1);
    (sequences, id_limit)
}

fn number<T: Hash + Eq>(
    tokens: impl IntoIterator<Item = T>,
    known: &mut HashMap<T, Id>,
    ids: &mut Vec<Id>,
) {
    ids.extend(tokens.into_iter().map(|token| {
        let next = known.len() as Id;
        *known.entry(token).or_insert(next)
    }));
}
