//! A table, arranged for looking n-grams up.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use textgauge_core::{Error, MAX_ORDER, Result, paced_blocks};
use textgauge_text::{Id, Interner, Tokens, UNKNOWN, Vocabulary};
use xxhash_rust::xxh3::xxh3_128;

use super::count::Counts;
use super::key;
use super::table::{FrequencyTable, Header};
use crate::recent::Recent;

/// What the index knows of an n-gram. The default stands for one that is not kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub(super) id: Id,
    /// The position of its frequency in [`Index::frequencies`].
    pub(super) class: u32,
}

#[derive(Debug)]
pub(crate) struct Index {
    pub(super) header: Header,
    /// The distinct frequencies, from 0. They are few, so a metric weighs them all when it is built.
    pub(super) frequencies: Vec<u32>,
    pub(super) kept_by_order: [usize; MAX_ORDER],
    /// All words, also those that are not kept.
    pub(super) vocabulary: Vocabulary,
    /// By a word's id in `vocabulary`.
    words: Vec<Entry>,
    keys: Interner<u64>,
    /// By the number of an n-gram's key in `keys`.
    ngrams: Vec<Entry>,
}

impl Index {
    /// The index of the n-grams that `least` documents have.
    pub(super) fn new(table: &FrequencyTable, least: u32) -> Self {
        let mut vocabulary = Vocabulary::default();
        let mut tokens = Tokens::default();
        let mut ids = Vec::new();
        for block in paced_blocks(table.words.len()) {
            tokens.reset("");
            table.words[block].iter().for_each(|(word, _)| tokens.push_word(word));
            vocabulary.intern(&tokens, &mut ids);
        }
        let words = ids.into_iter().zip(table.words.iter().map(|word| word.1));
        let mut index = Self::of_words(table.header.clone(), vocabulary);
        index.fill(words, table.ngrams.len(), |at| table.ngrams[at], least);
        index
    }

    /// The same, of n-grams whose words have their ids in `vocabulary`.
    pub(super) fn of_counts(
        header: Header,
        vocabulary: Vocabulary,
        counts: &Counts,
        least: u32,
    ) -> Self {
        let (of_words, of_ngrams) = counts.frequencies.split_at(vocabulary.id_limit());
        let words = (1..).zip(of_words[1..].iter().copied());
        let ngram = |at: usize| (counts.ngrams[at].0, counts.ngrams[at].1, of_ngrams[at]);
        let mut index = Self::of_words(header, vocabulary);
        index.fill(words, of_ngrams.len(), ngram, least);
        index
    }

    fn of_words(header: Header, vocabulary: Vocabulary) -> Self {
        Self {
            header,
            frequencies: vec![0],
            kept_by_order: [0; MAX_ORDER],
            words: vec![Entry::default(); vocabulary.id_limit()],
            vocabulary,
            keys: Interner::default(),
            ngrams: Vec::new(),
        }
    }

    fn fill(
        &mut self,
        words: impl Iterator<Item = (Id, u32)>,
        ngrams: usize,
        ngram: impl Fn(usize) -> (Id, Id, u32),
        least: u32,
    ) {
        let mut classes = HashMap::default();
        // By id in the table, one less than each n-gram's order.
        let mut shorter: Vec<u8> = vec![0];
        let mut keep = |id: usize, shorter: u8, frequency: u32| {
            self.kept_by_order[usize::from(shorter)] += 1;
            let class = *classes.entry(frequency).or_insert_with(|| {
                self.frequencies.push(frequency);
                self.frequencies.len() as u32 - 1
            });
            Entry { id: id as Id, class }
        };
        for (word, frequency) in words {
            if frequency >= least {
                self.words[word as usize] = keep(shorter.len(), 0, frequency);
            }
            shorter.push(0);
        }
        self.keys.reserve((0..ngrams).filter(|&at| ngram(at).2 >= least).count());
        let (mut keys, mut entries, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        self.ngrams.push(Entry::default());
        for block in paced_blocks(ngrams) {
            for (prefix, word, frequency) in block.map(&ngram) {
                let id = shorter.len();
                shorter.push(shorter[prefix as usize] + 1);
                if frequency >= least {
                    keys.push(key(prefix, word));
                    entries.push(keep(id, shorter[id], frequency));
                }
            }
            self.keys.intern(keys.drain(..), &mut numbers);
            self.ngrams.resize(self.keys.len() + 1, Entry::default());
            for (number, entry) in numbers.drain(..).zip(entries.drain(..)) {
                self.ngrams[number as usize] = entry;
            }
        }
    }

    /// The index of a saved table, which is read only once while the file stays the same.
    pub(super) fn load(path: &Path, least: u32) -> Result<Arc<Self>> {
        /// Enough to hold the table's hash.
        const HEAD_BYTES: u64 = 256;
        static LOADED: Recent<Index> = Recent::new();

        let failed = |cause| Error::io(path.display(), cause);
        let (mut file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
        let metadata = file.metadata().map_err(failed)?;
        (&mut file).take(HEAD_BYTES).read_to_end(&mut bytes).map_err(failed)?;
        let state = format!("{least} {} {:?}", metadata.len(), metadata.modified().ok());
        LOADED.get_or(xxh3_128(&[state.as_bytes(), &bytes].concat()), || {
            file.read_to_end(&mut bytes).map_err(failed)?;
            Ok(Self::new(&FrequencyTable::from_bytes(&bytes, path.display())?, least))
        })
    }

    /// The word with this id, which may be past those of the vocabulary.
    #[inline(always)]
    pub(super) fn word(&self, id: Id) -> Entry {
        self.words.get(id as usize).copied().unwrap_or_default()
    }

    /// The n-gram that starts with `prefix` and ends with `suffix`, whose last word is `word`.
    #[inline(always)]
    pub(super) fn longer(&self, prefix: Entry, suffix: Entry, word: Entry) -> Entry {
        // Looking for one key that stays in the cache costs less than a branch that is a coin toss.
        let is_possible = (prefix.id != UNKNOWN) & (suffix.id != UNKNOWN);
        self.ngrams[self.keys.find(key(prefix.id, word.id) * u64::from(is_possible)) as usize]
    }
}
