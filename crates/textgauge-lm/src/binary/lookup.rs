//! Serves the back-off rule from the tables of a file.

use super::tables::{Node, Query, Searches, Tables};
use crate::backoff::{Candidate, Entry, Lookup, Position};
use crate::index::Id;

/// What one thread reuses while it scores with a mapped model.
#[derive(Default)]
pub(crate) struct Buffers {
    pub(super) hashes: Vec<u64>,
    pub(super) searches: Searches,
    /// For each position, that of the longest n-gram found so far that ends there.
    nodes: Vec<Node>,
    queries: Vec<Query>,
    entries: Vec<Entry>,
}

pub(super) struct MappedLookup<'a, T> {
    file: &'a [u8],
    tables: &'a T,
    buffers: &'a mut Buffers,
}

impl<'a, T> MappedLookup<'a, T> {
    pub(super) fn new(
        file: &'a [u8],
        tables: &'a T,
        buffers: &'a mut Buffers,
        positions: usize,
    ) -> Self {
        buffers.nodes.resize(positions, Node::default());
        Self { file, tables, buffers }
    }
}

impl<'m, T: Tables> Lookup for MappedLookup<'m, T> {
    #[inline(always)]
    fn unigram(&mut self, at: usize, word: Id) -> Entry {
        let stored = self.tables.unigram(self.file, word);
        self.buffers.nodes[at] = stored.node;
        stored.entry()
    }

    fn ngrams<'a>(
        &'a mut self,
        order: u32,
        candidates: &[Candidate],
        positions: &[Position],
    ) -> impl Iterator<Item = Entry> + use<'a, 'm, T> {
        let Buffers { searches, nodes, queries, entries, .. } = self.buffers;
        queries.resize(candidates.len(), Query::default());
        let mut kept = 0;
        for (index, candidate) in (0..).zip(candidates) {
            let at = candidate.at as usize;
            let word = positions[at + 1 - order as usize].word;
            queries[kept] = Query { index, word, suffix: nodes[at] };
            let has_suffix = positions[at].ngram_length == order - 1;
            kept += usize::from(has_suffix & (nodes[at].longer > 0));
        }
        self.tables.find_ngrams(self.file, order, &queries[..kept], searches);

        entries.clear();
        entries.resize(candidates.len(), Entry::default());
        for hit in &searches.hits {
            let stored = self.tables.ngram(self.file, order, hit.place);
            nodes[candidates[hit.index as usize].at as usize] = stored.node;
            entries[hit.index as usize] = stored.entry();
        }
        entries.iter().copied()
    }
}
