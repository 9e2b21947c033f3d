//! Inverse document frequencies, where each reference is a document.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use textgauge_core::{Batch, BlankReferences, Error, Result, SavedFormat, files};
use xxhash_rust::xxh3::xxh3_64;

use super::embedder::Embedder;

const FORMAT: SavedFormat = SavedFormat {
    name: "table of BERTScore weights",
    version: 1,
    remedy: || "make one with textgauge fit bertscore".into(),
};

/// In how many references each of a model's tokens occurs.
/// [`BertScoreConfig::fit_table`](super::BertScoreConfig::fit_table) makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdfTable {
    /// The model and options that gave the ids.
    reading: String,
    documents: usize,
    frequencies: BTreeMap<u32, usize>,
}

impl IdfTable {
    pub(super) fn count(
        embedder: &Embedder,
        corpus: &Batch,
        blank: BlankReferences,
    ) -> Result<Self> {
        let mut table =
            Self { reading: embedder.reading(), documents: 0, frequencies: BTreeMap::new() };
        let mut kept = Vec::new();
        let mut count = |segment| {
            for reference in blank.select(corpus.references(segment), &mut kept)? {
                let mut ids = embedder.tokenize(reference)?.ids;
                ids.sort_unstable();
                ids.dedup();
                ids.into_iter().for_each(|id| *table.frequencies.entry(id).or_default() += 1);
                table.documents += 1;
            }
            Ok(())
        };
        (0..corpus.len()).try_for_each(|at| count(at).map_err(|e: Error| e.in_segment(at)))?;
        if corpus.is_empty() { Err(Error::no_segments()) } else { Ok(table) }
    }

    pub(super) fn read(path: &Path, embedder: &Embedder) -> Result<Self> {
        let table: Self = FORMAT.parse(&files::read_text(path)?, path.display())?;
        if table.frequencies.values().any(|&frequency| frequency > table.documents) {
            return Err(
                FORMAT.damaged(path.display(), "a token is in more documents than there are")
            );
        }
        if table.reading != embedder.reading() {
            let (fitted, now) = (&table.reading, embedder.reading());
            let problem = format!("the table was fitted with {fitted:?}, but this run has {now:?}");
            return Err(Error::file(path.display(), None, problem));
        }
        Ok(table)
    }

    /// Writes the file that the option `table` takes.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, out: impl Write) -> std::io::Result<()> {
        FORMAT.write(self, out)
    }

    /// The number of references that were counted.
    pub fn documents(&self) -> usize {
        self.documents
    }

    /// The number of distinct tokens in them.
    pub fn terms(&self) -> usize {
        self.frequencies.len()
    }

    /// What stands for the table in signatures.
    pub fn hash(&self) -> String {
        let json = serde_json::to_vec(self).expect("a table is plain data");
        files::hash_label(xxh3_64(&json))
    }

    pub(super) fn weight(&self, id: u32) -> f64 {
        let frequency = self.frequencies.get(&id).copied().unwrap_or(0);
        ((self.documents as f64 + 1.0) / (frequency as f64 + 1.0)).ln()
    }
}
