//! Reading a corpus into something that can be compared.

use std::path::{Path, PathBuf};

use textgauge_core::Result;
use textgauge_io::{Corpus, ReadOptions};

/// Everything that a corpus gives.
#[derive(Debug, Default)]
pub(crate) struct Read {
    pub(crate) systems: Vec<String>,
    pub(crate) ids: Vec<String>,
    pub(crate) groups: Vec<Option<String>>,
    /// For each segment, its hypotheses and its references.
    pub(crate) segments: Vec<(Vec<String>, Vec<String>)>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn read(
    hypotheses: &[PathBuf],
    references: &[PathBuf],
    options: &ReadOptions,
) -> Result<Read> {
    let mut corpus = Corpus::open(hypotheses, references, options)?;
    let mut read = Read { systems: corpus.systems().to_vec(), ..Read::default() };
    let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
    for chunk in &mut corpus {
        let chunk = chunk?;
        let batch = chunk.batch();
        for segment in 0..chunk.len() {
            read.ids.push(chunk.id(segment).into());
            read.groups.push(chunk.group(segment).map(String::from));
            read.segments
                .push((owned(batch.hypotheses(segment)), owned(batch.references(segment))));
        }
    }
    Ok(Read { notes: corpus.notes(), warnings: corpus.warnings(), ..read })
}

pub(crate) fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/text").join(name)
}
