//! What the fuzz targets share: how bytes become options, files and texts, and what any score obeys.

mod damage;
mod input;
mod unpack;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub use damage::damage;
pub use input::Input;
use textgauge::io::ReadOptions;
use textgauge::{
    AnyTextMetric, Batch, Cleaning, Keep, Measured, Result, Scores, Threads, open_corpus,
};

/// Writes a file in a folder of this process's own, and gives its path.
pub fn file(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder().join(name);
    // Some file systems wait for the disk when a file is overwritten.
    let _ = std::fs::remove_file(&path);
    std::fs::write(&path, content).unwrap();
    path
}

fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        tempfile::Builder::new().prefix("textgauge-fuzz").tempdir().unwrap().keep()
    });
    &FOLDER
}

/// Whether the options of a signature can name no file outside this process's folder, which becomes
/// the working folder.
pub fn stays_in_folder(signature: &textgauge::Signature) -> bool {
    std::env::set_current_dir(folder()).unwrap();
    let options = serde_json::to_string(&signature.options).unwrap();
    !options.contains('/') && !options.contains("..")
}

/// Reads files to their end, and hands each batch to `visit`.
pub fn read_corpus(
    hypotheses: &[PathBuf],
    references: &[PathBuf],
    options: &ReadOptions,
    mut visit: impl FnMut(&Batch),
) -> Result<()> {
    let mut corpus =
        open_corpus(hypotheses, references, options, &Cleaning::default(), Threads::ONE)?;
    for chunk in &mut corpus {
        let chunk = chunk?;
        assert!(!chunk.is_empty());
        (0..chunk.len()).for_each(|segment| drop((chunk.id(segment), chunk.group(segment))));
        visit(&chunk.batch());
    }
    drop((corpus.notes(), corpus.warnings()));
    Ok(())
}

/// Fits a text metric if it needs that, and measures the first system of a batch.
pub fn measure(metric: &Arc<dyn AnyTextMetric>, batch: &Batch) -> Result<Box<dyn Measured>> {
    let fitted = metric.fit(batch, Threads::ONE.into())?;
    let metric = fitted.as_ref().unwrap_or(metric);
    Ok(metric.measure(&metric.cleaning().apply(batch, 0..batch.len()), Keep::VALUES)?.remove(0))
}

/// Measures a batch, unless the metric refuses it. Every score of a text metric is a number.
pub fn check_text_metric(metric: &Arc<dyn AnyTextMetric>, batch: &Batch) {
    let scores = measure(metric, batch).and_then(|measured| measured.scores());
    for score in scores.unwrap_or_default() {
        let mut values = score.per_segment.iter().flatten().chain([&score.score]);
        assert!(values.all(|value| value.is_finite()), "{score:?}");
    }
}

/// A score that is no finite number comes with a warning that says why.
pub fn check_explained(scores: &Scores) {
    for score in scores.iter().filter(|score| !score.score.is_finite()) {
        assert!(score.warnings.iter().any(|warning| warning.explains(score.score)), "{score:?}");
    }
}

/// The text with no whitespace but spaces and line feeds, on which all tokenizers and twins agree.
pub fn with_plain_spaces(text: &str) -> String {
    text.replace(|c| c != '\n' && textgauge::text::is_space(c), " ")
}

/// `a` and `b`, and `b` and `a`, each with the same `len` distinct tokens in between. If those are
/// many, the two are as far apart as the sum of their ends, which no table need be filled to know.
pub fn far_apart(a: &str, b: &str, len: u32) -> (Vec<u32>, Vec<u32>) {
    let between = || (1..=len).map(|token| u32::from(char::MAX) + token);
    let join = |start: &str, end: &str| {
        start.chars().map(u32::from).chain(between()).chain(end.chars().map(u32::from)).collect()
    };
    (join(a, b), join(b, a))
}
