//! Turns texts and tokens into ids, and keeps each thread's buffers.

use std::cell::Cell;
use std::hash::Hash;

use foldhash::HashMap;
use textgauge_core::paced;
use textgauge_text::{
    DIRECT_IDS, Id, Sequences, append_characters, append_code_points, id_limit, number_code_points,
};
use unicode_segmentation::UnicodeSegmentation;

use crate::kernels::{Pair, Workspace, common_affixes, pairs};

/// Buffers that have served longer input than this are freed.
const LONGEST_KEPT: usize = 1 << 16;
/// Larger numbers are too sparse to index a table.
const CODE_POINT_LIMIT: usize = char::MAX as usize + 1;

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
    ids: Vec<Id>,
    work: Workspace,
    pub(crate) pairs: pairs::Buffers,
    /// The most symbols of a pair so far.
    longest: usize,
}

impl Scratch {
    /// Lends this thread's scratch space to `job`.
    #[inline]
    pub(crate) fn with<T>(job: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static KEPT: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
        let mut scratch = KEPT.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let outcome = job(&mut scratch);
        if scratch.longest <= LONGEST_KEPT {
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
        append_characters(source, true, &mut self.ids);
        let source_len = self.ids.len();
        append_characters(target, true, &mut self.ids);
        self.split(source_len, id_limit(&self.ids))
    }

    #[inline]
    pub(crate) fn code_points<'a>(
        &'a mut self,
        source: &'a [u32],
        target: &'a [u32],
    ) -> (Pair<'a>, &'a mut Workspace) {
        let limit = id_limit(source).max(id_limit(target));
        if limit <= DIRECT_IDS {
            self.longest = self.longest.max(source.len() + target.len());
            return (Pair { source, target, id_limit: limit }, &mut self.work);
        }
        if limit > CODE_POINT_LIMIT {
            return self.tokens(source, target);
        }
        self.ids.clear();
        self.ids.extend_from_slice(source);
        self.ids.extend_from_slice(target);
        number_code_points(&mut self.ids);
        self.split(source.len(), id_limit(&self.ids))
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
        self.longest = self.longest.max(self.ids.len());
        let (source, target) = self.ids.split_at(source_len);
        (Pair { source, target, id_limit }, &mut self.work)
    }
}

/// The code points of many texts, or the ids of their grapheme clusters.
pub(crate) fn number_characters<'a>(
    texts: impl Iterator<Item = &'a str>,
    graphemes: bool,
) -> Sequences {
    let mut sequences = Sequences::default();
    let mut known = HashMap::default();
    for text in paced(texts) {
        if graphemes {
            sequences.push(|ids| number(text.graphemes(true), &mut known, ids));
        } else {
            sequences.push(|ids| append_code_points(text, ids));
        }
    }
    sequences
}

/// Renumbers the ids densely, to keep tables small. All that the first `known` texts lack share one.
pub(crate) fn compact(texts: &mut Sequences, known: usize) {
    let limit = id_limit(texts.joined());
    if limit <= 256 {
        return;
    }
    let symbols = texts.iter().take(known).map(<[Id]>::len).sum();
    let ids = texts.joined_mut();
    if limit > CODE_POINT_LIMIT {
        let mut dense = Vec::new();
        number(ids.iter().copied(), &mut HashMap::default(), &mut dense);
        return ids.copy_from_slice(&dense);
    }
    let (mut dense, mut last) = (vec![0; limit], 0);
    for &id in &ids[..symbols] {
        if dense[id as usize] == 0 {
            last += 1;
            dense[id as usize] = last;
        }
    }
    ids.iter_mut().for_each(|id| *id = dense[*id as usize]);
}

fn number<T: Hash + Eq>(
    tokens: impl IntoIterator<Item = T>,
    known: &mut HashMap<T, Id>,
    ids: &mut Vec<Id>,
) {
    ids.extend(paced(tokens.into_iter()).map(|token| {
        let next = known.len() as Id;
        *known.entry(token).or_insert(next)
    }));
}
