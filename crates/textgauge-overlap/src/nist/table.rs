//! The n-gram counts from which NIST's weights follow.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use foldhash::fast::RandomState;
use serde::{Deserialize, Serialize};
use textgauge_core::{Batch, Error, Result, SavedFormat};
use textgauge_text::{Id, Interner, Tokens, UNKNOWN};

use super::NistConfig;
use crate::Tokenize;
use crate::files::{content_hash, read_text};
use crate::numbering::{pair_key, zero};
use crate::words::Words;

const FORMAT: SavedFormat = SavedFormat {
    name: "table of NIST weights",
    version: 1,
    remedy: "make one with textgauge fit nist",
};

/// How often each n-gram occurs in some references.
///
/// [`NistConfig::fit_table`] makes one. Saved, it is what the option `table` names. It holds only
/// the n-grams that occur more than once, and takes any other to occur once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NistTable {
    /// The hash of all the rest; empty if the table serves only the run that fitted it.
    hash: String,
    tokenize: Tokenize,
    lowercase: bool,
    nfc: bool,
    max_order: usize,
    segments: usize,
    tokens: u32,
    /// Each word and its count. Ids count from 1, through these and on through the n-grams.
    words: Vec<(String, u32)>,
    /// For each longer n-gram: the id of all its words but the last, that word's, and its count.
    ngrams: Vec<(Id, Id, u32)>,
}

impl NistTable {
    /// The counts of the references in `corpus`, as yet without a hash.
    pub(super) fn count(config: &NistConfig, corpus: &Batch) -> Result<Self> {
        if corpus.is_empty() {
            return Err(Error::no_segments());
        }
        let (reading, mut words) = (config.reading()?, Words::default());
        let mut spellings = Tokens::default();
        let mut kept = Vec::new();
        for segment in 0..corpus.len() {
            let mut read = || {
                Error::check_sizes(corpus.references(segment))?;
                let references =
                    config.blank_references.select(corpus.references(segment), &mut kept)?;
                words.read_into_corpus(reading, references, |tokens, ids| {
                    for (position, &id) in ids.iter().enumerate() {
                        // New words are numbered in order of appearance.
                        if id as usize > spellings.len() {
                            spellings.push_word(tokens.get(position));
                        }
                    }
                })
            };
            read().map_err(|error| error.in_segment(segment))?;
        }
        let NistConfig { tokenize, lowercase, nfc, max_order, .. } = *config;
        let mut table = Self {
            hash: String::new(),
            tokenize,
            lowercase,
            nfc,
            max_order,
            segments: corpus.len(),
            tokens: words.references.joined().len() as u32,
            words: Vec::new(),
            ngrams: Vec::new(),
        };
        let text = table.add_words(&words, &spellings);
        table.add_ngrams(&text);
        Ok(table)
    }

    /// Keeps the repeated words. Gives all references end to end in the table's ids, with
    /// `UNKNOWN` for any other word and after each reference.
    fn add_words(&mut self, words: &Words, spellings: &Tokens) -> Vec<Id> {
        let mut counts = vec![0; spellings.len()];
        words.references.joined().iter().for_each(|&id| counts[id as usize - 1] += 1);
        let mut keep = |(word, count): (&str, u32)| {
            if count < 2 {
                return UNKNOWN;
            }
            self.words.push((word.into(), count));
            self.words.len() as Id
        };
        let new_ids: Vec<_> = spellings.iter().zip(counts).map(&mut keep).collect();
        let mut text = Vec::with_capacity(self.tokens as usize + words.references.iter().len());
        for reference in words.references.iter() {
            text.extend(reference.iter().map(|&id| new_ids[id as usize - 1]));
            text.push(UNKNOWN);
        }
        text
    }

    /// Only a repeated n-gram followed by a repeated word can make a longer one that repeats.
    fn add_ngrams(&mut self, text: &[Id]) {
        // Where each repeated n-gram of the last order ends, and its id.
        let mut ends: Vec<(usize, Id)> = text.iter().copied().enumerate().collect();
        let (mut numbers, mut grams) = (Interner::default(), Vec::new());
        // By number: the count, and the id if it is kept.
        let mut found: Vec<(u32, Id)> = Vec::new();
        for _ in 1..self.max_order {
            ends.retain(|&(end, id)| id != UNKNOWN && text[end + 1] != UNKNOWN);
            numbers.clear();
            grams.clear();
            numbers.intern(ends.iter().map(|&(end, id)| pair_key(id, text[end + 1])), &mut grams);
            zero(&mut found, numbers.len() + 1);
            grams.iter().for_each(|&gram| found[gram as usize].0 += 1);
            for ((end, id), &gram) in ends.iter_mut().zip(&grams) {
                let (count, new_id) = &mut found[gram as usize];
                *end += 1;
                if *count > 1 && *new_id == UNKNOWN {
                    self.ngrams.push((*id, text[*end], *count));
                    *new_id = self.terms() as Id;
                }
                *id = *new_id;
            }
        }
    }

    /// The number of segments that it was fitted on.
    pub fn documents(&self) -> usize {
        self.segments
    }

    /// The number of n-grams that it holds.
    pub fn terms(&self) -> usize {
        self.words.len() + self.ngrams.len()
    }

    /// What stands for it in signatures.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Writes it to a file, as JSON with a format version.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let write = || {
            let mut file = BufWriter::new(File::create(&path)?);
            self.write(&mut file).and_then(|()| file.flush())
        };
        write().map_err(|cause| Error::io(path.as_ref().display(), cause))
    }

    /// Writes what [`save`](Self::save) does.
    pub fn write(&self, out: impl Write) -> std::io::Result<()> {
        FORMAT.write(self, out)
    }

    /// Reads a saved table, and checks its version and its hash.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&read_text(path)?, path.display())
    }

    fn parse(text: &str, file: impl Display) -> Result<Self> {
        let saved: Self = FORMAT.parse(text, &file)?;
        let claimed = saved.hash.clone();
        let table = saved.with_hash();
        if table.hash != claimed {
            return Err(FORMAT.damaged(file, "it does not match its hash"));
        }
        Ok(table)
    }

    pub(super) fn with_hash(mut self) -> Self {
        self.hash.clear();
        self.hash = content_hash(&serde_json::to_vec(&self).expect("a table is plain data"));
        self
    }

    /// Says what keeps a metric with these options from using the table.
    pub(super) fn check_serves(&self, config: &NistConfig) -> Result<(), String> {
        use serde_json::json;
        let options = [
            ("tokenize", json!(self.tokenize), json!(config.tokenize)),
            ("lowercase", json!(self.lowercase), json!(config.lowercase)),
            ("nfc", json!(self.nfc), json!(config.nfc)),
            ("max_order", json!(self.max_order.min(config.max_order)), json!(config.max_order)),
        ];
        match options.iter().find(|(_, made, wanted)| made != wanted) {
            Some((option, made, wanted)) => Err(format!(
                "the table was fitted with {option} = {made}, but this run has {wanted}; give \
                 fitting and scoring the same preset and options"
            )),
            None => Ok(()),
        }
    }
}

/// What a table says of one n-gram.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) id: Id,
    pub(super) count: u32,
}

impl Entry {
    pub(super) const RARE: Self = Self { id: UNKNOWN, count: 1 };
}

/// A table, ready for look-up.
#[derive(Debug)]
pub(super) struct Index {
    /// The n-gram of no words, which every token extends.
    pub(super) root: Entry,
    words: HashMap<String, Entry, RandomState>,
    ngrams: HashMap<u64, Entry, RandomState>,
}

impl Index {
    pub(super) fn new(table: NistTable) -> Self {
        let first_ngram = table.words.len() as Id + 1;
        let word = |((word, count), id)| (word, Entry { id, count });
        let ngram = |((prefix, last, count), id)| (pair_key(prefix, last), Entry { id, count });
        Self {
            root: Entry { id: UNKNOWN, count: table.tokens.max(1) },
            words: table.words.into_iter().zip(1..).map(word).collect(),
            ngrams: table.ngrams.into_iter().zip(first_ngram..).map(ngram).collect(),
        }
    }

    #[inline]
    pub(super) fn word(&self, word: &str) -> Entry {
        self.words.get(word).copied().unwrap_or(Entry::RARE)
    }

    #[inline]
    pub(super) fn extend(&self, prefix: Entry, word: Entry) -> Entry {
        if prefix.id == UNKNOWN || word.id == UNKNOWN {
            return Entry::RARE;
        }
        self.ngrams.get(&pair_key(prefix.id, word.id)).copied().unwrap_or(Entry::RARE)
    }
}
