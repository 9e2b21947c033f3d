//! A model that was trained or read from text: its words and n-grams as lists in memory.

use std::hash::Hasher;
use std::sync::OnceLock;

use prefetch_index::prefetch_index;
use textgauge_core::{Result, checkpoint, parallel};
use twox_hash::XxHash3_64;

use crate::Control;
use crate::backoff::{self, Candidate, Entry, Lookup, Position};
use crate::index::{BATCH, Id, Index, Keyed, NONE};
use crate::vocabulary::Vocabulary;

/// An n-gram: the id of all its words but the last in the order below, and its last word.
#[derive(Clone, Copy)]
pub(crate) struct Ngram {
    pub(crate) context: Id,
    pub(crate) word: Id,
    pub(crate) log10: f32,
    pub(crate) backoff: f32,
}

#[inline(always)]
pub(crate) fn ngram_key(context: Id, word: Id) -> u64 {
    u64::from(word) << 32 | u64::from(context)
}

impl Keyed for Ngram {
    type Key = u64;

    #[inline(always)]
    fn key(&self) -> u64 {
        ngram_key(self.context, self.word)
    }
}

/// The n-grams of one order. A unigram's id is that of its word, and its context is 0.
#[derive(Clone, Default)]
pub(crate) struct Level {
    pub(crate) ngrams: Vec<Ngram>,
    /// Built on first use: a model that is only trained and saved never needs it.
    pub(crate) index: OnceLock<Index>,
}

impl Level {
    /// Appends the id of the n-gram with each key, or `NONE`.
    pub(crate) fn find_all(&self, keys: &[u64], ids: &mut Vec<Id>) {
        self.index().find_all(&self.ngrams, keys, ids);
    }

    fn index(&self) -> &Index {
        let build = || Index::of(&self.ngrams).expect("training counts each n-gram once");
        self.index.get_or_init(build)
    }
}

/// Builds the indexes that a search of `levels` needs. Were one built on first use, the threads
/// that wait for it could not be stopped.
pub(crate) fn build_indexes(levels: &[Level], control: Control) -> Result<()> {
    let lacking = levels.iter().skip(1).filter(|level| level.index.get().is_none());
    let build = |(): &mut (), level: &Level| {
        level.index();
        Ok(())
    };
    parallel::run(control, lacking.map(Ok), || (), build, Ok)
}

/// The words of some n-grams of the last of `levels`: one list for each position in them.
pub(crate) fn words_of(levels: &[Level], mut ids: Vec<Id>) -> Vec<Vec<Id>> {
    let mut columns = Vec::with_capacity(levels.len());
    for level in levels[1..].iter().rev() {
        const AHEAD: usize = 16;
        let mut words = Vec::with_capacity(ids.len());
        for at in 0..ids.len() {
            prefetch_index(&level.ngrams, ids.get(at + AHEAD).map_or(0, |&id| id as usize));
            let ngram = &level.ngrams[ids[at] as usize];
            words.push(ngram.word);
            ids[at] = ngram.context;
        }
        columns.push(words);
    }
    columns.push(ids);
    columns.reverse();
    columns
}

#[derive(Clone)]
pub(crate) struct Listed {
    pub(crate) vocabulary: Vocabulary,
    /// The n-grams of each order, from 1.
    pub(crate) levels: Vec<Level>,
}

impl Listed {
    pub(crate) fn new(mut vocabulary: Vocabulary, levels: Vec<Level>) -> Self {
        vocabulary.shrink_to_fit();
        Self { vocabulary, levels }
    }

    /// See [`backoff::score`]. `ids` is only a buffer.
    pub(crate) fn score(
        &self,
        positions: &mut [Position],
        candidates: &mut Vec<Candidate>,
        ids: &mut Vec<Id>,
    ) {
        let lookup = ListedLookup { unigrams: &self.levels[0].ngrams, levels: &self.levels, ids };
        backoff::score(lookup, self.levels.len(), positions, candidates);
    }

    /// `markers` is how many stand on each side of a sentence.
    pub(crate) fn hash(&self, markers: usize) -> u64 {
        let (mut hasher, mut bytes) = (XxHash3_64::new(), Vec::new());
        for id in 0..self.vocabulary.len() {
            self.vocabulary.spell(id as Id, &mut bytes);
            bytes.push(b' ');
        }
        bytes.push(markers as u8);
        hasher.write(&bytes);
        let mut block = [[0; 16]; 1024];
        for level in &self.levels {
            hasher.write(&(level.ngrams.len() as u64).to_le_bytes());
            for ngrams in level.ngrams.chunks(block.len()) {
                checkpoint();
                for (bytes, ngram) in block.iter_mut().zip(ngrams) {
                    let fields =
                        [ngram.context, ngram.word, ngram.log10.to_bits(), ngram.backoff.to_bits()];
                    bytes.copy_from_slice(fields.map(u32::to_le_bytes).as_flattened());
                }
                hasher.write(block[..ngrams.len()].as_flattened());
            }
        }
        hasher.finish()
    }
}

/// The entry with this `id` among some `ngrams`, of which there is at least one.
#[inline(always)]
fn entry(ngrams: &[Ngram], id: Id) -> Entry {
    let Ngram { log10, backoff, .. } = ngrams[(ngrams.len() - 1).min(id as usize)];
    Entry { exists: id != NONE, is_context: id != NONE, id, log10, backoff }
}

struct ListedLookup<'a> {
    unigrams: &'a [Ngram],
    levels: &'a [Level],
    ids: &'a mut Vec<Id>,
}

impl<'m> Lookup for ListedLookup<'m> {
    #[inline(always)]
    fn unigram(&mut self, _at: usize, word: Id) -> Entry {
        entry(self.unigrams, word)
    }

    #[inline(always)]
    fn ngrams<'a>(
        &'a mut self,
        order: u32,
        candidates: &[Candidate],
        positions: &[Position],
    ) -> impl Iterator<Item = Entry> + use<'a, 'm> {
        let level = &self.levels[order as usize - 1];
        let mut keys = [0; BATCH];
        for (key, candidate) in keys.iter_mut().zip(candidates) {
            *key = ngram_key(candidate.context, positions[candidate.at as usize].word);
        }
        self.ids.clear();
        level.find_all(&keys[..candidates.len()], self.ids);
        // In an empty order nothing is found, and any numbers will do.
        let ngrams = if level.ngrams.is_empty() { self.unigrams } else { &level.ngrams };
        self.ids.iter().map(move |&id| entry(ngrams, id))
    }
}
