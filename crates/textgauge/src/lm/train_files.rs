//! Trains an n-gram model on files.

use super::{Control, NgramModel, Summary, TextChunk, TextFile, TrainConfig};
use crate::{Error, Result};

/// Trains a model on the texts of all `files`, which are read into memory.
///
/// # Errors
/// If an option or a file is faulty, the files hold no word, or `control` stops the work.
pub fn train_on_files(
    files: impl IntoIterator<Item = Result<TextFile>>,
    config: &TrainConfig,
    control: Control,
) -> Result<(NgramModel, Summary)> {
    config.check()?;
    let (mut chunks, mut names) = (Vec::new(), Vec::new());
    for file in files {
        let file = file?;
        names.push(file.records().name().to_owned());
        for chunk in file {
            chunks.push(chunk?);
            control.check()?;
        }
    }
    let texts: Vec<_> = chunks.iter().flat_map(TextChunk::texts).collect();
    config.train(&texts, control).map_err(|error| match error {
        Error::Input(problem) => Error::file(names.join(", "), None, problem),
        other => other,
    })
}
