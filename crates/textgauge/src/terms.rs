//! The words that set each document apart.

use crate::io::Chunk;
use crate::semantic::{Term, TfidfConfig};
use crate::{Control, Result, Settings, TextConfig, TextMetric};

/// Each document's id, and up to `count` of its terms by falling TF-IDF weight. The documents are
/// the references of `chunks`, and are cleaned as the `settings` say.
///
/// # Errors
/// If an option is faulty, or the documents are too few or too long to weigh.
pub fn top_terms(
    settings: &Settings,
    mut chunks: Vec<Chunk>,
    count: usize,
    control: Control,
) -> Result<Vec<(String, Vec<Term>)>> {
    let model = settings.config::<TfidfConfig>()?.build()?;
    chunks.iter_mut().for_each(|chunk| settings.cleaning().rewrite(chunk));
    let model = Chunk::as_one_batch(&chunks, |batch| model.fit(batch, control))?.unwrap_or(model);

    let mut found = Vec::new();
    for chunk in &chunks {
        let batch = chunk.batch();
        let mut ids = Vec::new();
        let mut texts = Vec::new();
        for at in 0..batch.len() {
            texts.extend(batch.references(at));
            ids.resize(texts.len(), chunk.id(at).into_owned());
        }
        found.extend(ids.into_iter().zip(model.top_terms_of_each(&texts, count)?));
    }
    Ok(found)
}
