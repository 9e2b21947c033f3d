//! The n-gram counts from which NIST's weights follow, as they are saved.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use textgauge_core::{Batch, Result, SavedFormat, files};
use textgauge_text::{Tokens, Vocabulary};
use xxhash_rust::xxh3::xxh3_64;

use super::NistConfig;
use super::count::{Frequencies, count};
use super::index::Index;
use crate::OverlapTokenizer;
use crate::words::Reading;

const FORMAT: SavedFormat = SavedFormat {
    name: "table of NIST weights",
    version: 1,
    remedy: || "make one with textgauge fit nist".into(),
};

/// How often each n-gram occurs in some references.
///
/// [`NistConfig::fit_table`] makes one. Saved, it is what the option `table` names. It holds every
/// word, and the longer n-grams that repeat. Any other is taken to occur once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NistTable {
    /// The hash of all the rest.
    hash: String,
    tokenize: OverlapTokenizer,
    /// The hash of the tokenizer's model, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tokenizer_model: Option<PathBuf>,
    lowercase: bool,
    nfc: bool,
    max_order: usize,
    segments: usize,
    /// By id, from 1.
    words: Vec<String>,
    frequencies: Frequencies,
}

impl NistTable {
    pub(super) fn fit(config: &NistConfig, corpus: &Batch) -> Result<Self> {
        let mut words = Vec::new();
        let (frequencies, _) = count(config, corpus, |tokens, ids| {
            for (word, &id) in tokens.iter().zip(ids) {
                // New words are numbered in order of appearance.
                if id as usize > words.len() {
                    words.push(word.to_owned());
                }
            }
        })?;
        let table = Self {
            hash: String::new(),
            tokenize: config.tokenize,
            tokenizer_model: config.reading()?.signed_model(),
            lowercase: config.lowercase,
            nfc: config.nfc,
            max_order: config.max_order,
            segments: corpus.len(),
            words,
            frequencies,
        };
        Ok(table.with_hash())
    }

    pub(super) fn index(&self) -> Index {
        let (mut vocabulary, mut tokens) = (Vocabulary::default(), Tokens::default());
        for words in self.words.chunks(16) {
            tokens.reset("");
            words.iter().for_each(|word| tokens.push_word(word));
            vocabulary.intern(&tokens, &mut Vec::new());
        }
        Index::new(&self.frequencies, vocabulary)
    }

    /// The number of segments that it was fitted on.
    pub fn documents(&self) -> usize {
        self.segments
    }

    /// The number of n-grams that it holds.
    pub fn terms(&self) -> usize {
        self.words.len() + self.frequencies.ngrams.len()
    }

    /// What stands for it in signatures.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Writes it to a file, as JSON with a format version.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path.as_ref(), |out| self.write(out))
    }

    /// Writes what [`save`](Self::save) does.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, out: impl Write) -> std::io::Result<()> {
        FORMAT.write(self, out)
    }

    /// Reads a saved table, and checks its version and its hash.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is of another format or version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let file = path.as_ref().display();
        let saved: Self = FORMAT.parse(&files::read_text(path.as_ref())?, &file)?;
        let claimed = saved.hash.clone();
        let table = saved.with_hash();
        if table.hash != claimed {
            return Err(FORMAT.damaged(file, "it does not match its hash"));
        }
        if !table.has_sensible_counts() {
            return Err(FORMAT.damaged(file, "its counts make no sense"));
        }
        Ok(table)
    }

    /// Whether each word occurs, and each n-gram occurs no more often than its known beginning.
    fn has_sensible_counts(&self) -> bool {
        let Frequencies { words, ngrams } = &self.frequencies;
        let mut counts = [&[0], &words[..]].concat();
        words.len() == self.words.len()
            && !words.contains(&0)
            && ngrams.iter().all(|&(prefix, _, count)| {
                let most = counts.get(prefix as usize).copied().unwrap_or(0);
                counts.push(count);
                (1..=most).contains(&count)
            })
    }

    fn with_hash(mut self) -> Self {
        self.hash.clear();
        self.hash =
            files::hash_label(xxh3_64(&serde_json::to_vec(&self).expect("it is plain data")));
        self
    }

    /// Says what keeps a metric with these options from using the table.
    pub(super) fn check_serves(&self, config: &NistConfig, reading: Reading) -> Result<(), String> {
        use serde_json::json;
        let options = [
            ("tokenize", json!(self.tokenize), json!(config.tokenize)),
            ("tokenizer_model", json!(self.tokenizer_model), json!(reading.signed_model())),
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
