//! Document frequencies, as they are saved.

use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use textgauge_core::{MAX_ORDER, Pace, Result, SavedFormat, files};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Counting;
use crate::tokenize::Splitter;

const FORMAT: SavedFormat = SavedFormat {
    name: "table of document frequencies",
    version: 1,
    remedy: || "make one with textgauge fit".into(),
};

/// In how many documents each n-gram occurs.
///
/// [`CiderConfig::fit_table`](crate::CiderConfig::fit_table) and
/// [`TfidfConfig::fit_table`](crate::TfidfConfig::fit_table) make one. Saved, it is what the option
/// `table` names.
#[derive(Clone, Debug, PartialEq)]
pub struct FrequencyTable {
    pub(super) header: Header,
    /// Each word and its frequency. Ids count from 1, through these and on through the n-grams.
    pub(super) words: Vec<(String, u32)>,
    /// For each longer n-gram: the id of all its words but the last, that word's, and its frequency.
    pub(super) ngrams: Vec<(u32, u32, u32)>,
}

/// How a table was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    /// The hash of all the rest. A table that serves only the run that fitted it has none.
    pub(super) hash: Option<String>,
    metric: String,
    tokens: Splitter,
    max_order: usize,
    pub(super) documents: u32,
}

impl Header {
    pub(super) fn new(counting: &Counting, documents: u32) -> Self {
        let Counting { metric, splitter, max_order, .. } = *counting;
        Self { hash: None, metric: metric.into(), tokens: splitter, max_order, documents }
    }

    /// Says what keeps a metric that counts in this way from using the table.
    pub(super) fn check_serves(&self, counting: &Counting) -> Result<(), String> {
        let (made, wanted) = (self.tokens, counting.splitter);
        let name = |splitter: Splitter| serde_json::json!(splitter.tokenize);
        let (option, made, wanted) = if self.metric != counting.metric {
            let (made, wanted) = (self.metric.escape_debug(), counting.metric);
            return Err(format!("the table was fitted for {made}, not for {wanted}; fit another"));
        } else if made.tokenize != wanted.tokenize {
            ("tokenize", name(made), name(wanted))
        } else if made.normalizer().lowercase != wanted.normalizer().lowercase {
            ("lowercase", made.lowercase.into(), wanted.lowercase.into())
        } else if made.nfc != wanted.nfc {
            ("nfc", made.nfc.into(), wanted.nfc.into())
        } else if self.max_order < counting.max_order {
            ("max_order", self.max_order.into(), counting.max_order.into())
        } else {
            return Ok(());
        };
        Err(format!(
            "the table was fitted with {option} = {made}, but this run has {wanted}; give fitting \
             and scoring the same preset and options"
        ))
    }
}

impl FrequencyTable {
    /// The number of documents that it was fitted on.
    pub fn documents(&self) -> usize {
        self.header.documents as usize
    }

    /// The number of distinct n-grams in them.
    pub fn terms(&self) -> usize {
        self.words.len() + self.ngrams.len()
    }

    /// What stands for it in signatures. The order of the documents does not change it.
    pub fn hash(&self) -> &str {
        self.header.hash.as_deref().unwrap_or_default()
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
        FORMAT.write(&(&self.header, &self.words, &self.ngrams), out)
    }

    /// Reads a saved table, and checks its version and its hash.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is of another format or version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&files::read(path.as_ref())?, path.as_ref().display())
    }

    /// As [`load`](Self::load), from the content of a file that errors call `name`.
    ///
    /// # Errors
    /// If the content is damaged, or is of another format or version.
    pub fn from_bytes(bytes: &[u8], name: impl std::fmt::Display) -> Result<Self> {
        let bytes = files::unpacked(bytes, &name)?;
        let (header, words, ngrams) = FORMAT.parse(&encoding_rs::UTF_8.decode(&bytes).0, &name)?;
        let table = Self { header, words, ngrams };
        if table.header.hash.is_none() || table.content_hash() != table.header.hash {
            return Err(FORMAT.damaged(name, "it does not match its hash"));
        }
        Ok(table)
    }

    pub(super) fn with_hash(mut self) -> Self {
        self.header.hash = self.content_hash();
        self
    }

    /// A sum over the n-grams, so that their numbering does not matter. `None` if they make no sense.
    fn content_hash(&self) -> Option<String> {
        let mix = |a: u64, b: u64| xxh3_64_with_seed(&a.to_le_bytes(), b);
        let mut spellings: Vec<_> = self.words.iter().map(|(w, _)| xxh3_64(w.as_bytes())).collect();
        let mut orders = vec![1; spellings.len()];
        let mut pace = Pace::default();
        for &(prefix, word, _) in &self.ngrams {
            pace.advance(1);
            let (prefix, word) =
                ((prefix as usize).checked_sub(1)?, (word as usize).checked_sub(1)?);
            spellings.push(mix(*spellings.get(prefix)?, *spellings[..self.words.len()].get(word)?));
            orders.push(Some(orders[prefix] + 1).filter(|&order| order <= MAX_ORDER)?);
        }
        let frequencies = self.words.iter().map(|w| w.1).chain(self.ngrams.iter().map(|n| n.2));
        let mut sum = 0u64;
        for (&spelling, frequency) in spellings.iter().zip(frequencies) {
            pace.advance(1);
            let frequency =
                Some(frequency).filter(|df| (1..=self.header.documents).contains(df))?;
            sum = sum.wrapping_add(mix(spelling, frequency.into()));
        }
        let header = serde_json::to_vec(&Header { hash: None, ..self.header.clone() }).ok()?;
        (!self.words.is_empty()).then(|| files::hash_label(xxh3_64_with_seed(&header, sum)))
    }
}
