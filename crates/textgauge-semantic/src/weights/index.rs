//! A table, arranged for looking n-grams up.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use textgauge_core::{Error, MAX_ORDER, Result};
use textgauge_text::{Id, UNKNOWN};
use xxhash_rust::xxh3::xxh3_128;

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
    words: HashMap<Box<str>, Entry>,
    ngrams: HashMap<u64, Entry>,
}

impl Index {
    /// The index of the n-grams that `least` documents have.
    pub(super) fn new(table: &FrequencyTable, least: u32) -> Self {
        let (mut frequencies, mut classes) = (vec![0], HashMap::new());
        let mut kept_by_order = [0; MAX_ORDER];
        let mut keep = |id: usize, shorter: u8, frequency: u32| {
            kept_by_order[usize::from(shorter)] += 1;
            let class = *classes.entry(frequency).or_insert_with(|| {
                frequencies.push(frequency);
                frequencies.len() as u32 - 1
            });
            Entry { id: id as Id, class }
        };
        let mut words = HashMap::with_capacity(table.words.len());
        for (id, (word, frequency)) in (1..).zip(&table.words).filter(|(_, word)| word.1 >= least) {
            words.insert(word.as_str().into(), keep(id, 0, *frequency));
        }
        let kept = table.ngrams.iter().filter(|ngram| ngram.2 >= least).count();
        let mut ngrams = HashMap::with_capacity(kept);
        // By id, one less than each n-gram's order.
        let mut shorter = vec![0; table.words.len() + 1];
        for &(prefix, word, frequency) in &table.ngrams {
            let id = shorter.len();
            shorter.push(shorter[prefix as usize] + 1);
            if frequency >= least {
                ngrams.insert(key(prefix, word), keep(id, shorter[id], frequency));
            }
        }
        Self { header: table.header.clone(), frequencies, kept_by_order, words, ngrams }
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

    pub(super) fn word(&self, word: &str) -> Entry {
        self.words.get(word).copied().unwrap_or_default()
    }

    /// The n-gram that starts with `prefix` and ends with `suffix`, whose last word is `word`.
    #[inline(always)]
    pub(super) fn longer(&self, prefix: Entry, suffix: Entry, word: Entry) -> Entry {
        if (prefix.id == UNKNOWN) | (suffix.id == UNKNOWN) {
            return Entry::default();
        }
        self.ngrams.get(&key(prefix.id, word.id)).copied().unwrap_or_default()
    }
}
