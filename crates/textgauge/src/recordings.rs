//! Opens files whose hypotheses may have to be cut into the segments of their references. io pairs
//! the recordings, and the edit family finds the cuts.

use std::path::PathBuf;

use crate::io::{Corpus, ReadOptions};
use crate::{AsControl, Cleaning, Result};

/// As [`Corpus::open`], and heeds [`ReadOptions::resegment`]. The cuts are found between words as
/// `cleaning` will leave them.
///
/// # Errors
/// If the files cannot be read or paired, a recording is past the limits of an alignment, or
/// `control` stops the work.
pub fn open_corpus(
    hypotheses: &[PathBuf],
    references: &[PathBuf],
    options: &ReadOptions,
    cleaning: &Cleaning,
    control: impl AsControl,
) -> Result<Corpus> {
    let control = control.as_control();
    Corpus::open_cutting(hypotheses, references, options, &|hypothesis, segments| {
        control.check()?;
        cut(hypothesis, segments, cleaning)
    })
}

#[cfg(feature = "edit")]
fn cut(hypothesis: &str, segments: &[&str], cleaning: &Cleaning) -> Result<Vec<String>> {
    let clean = |word: &str| {
        let mut batch = crate::Batch::new(1, 1);
        batch.push([word], []);
        let change = cleaning.apply(&batch, 0..1).into_changes().pop();
        change.map_or_else(|| word.into(), |(_, cleaned)| cleaned)
    };
    let pieces = crate::edit::resegment_by(hypothesis, segments, clean)?;
    Ok(pieces.into_iter().map(String::from).collect())
}

#[cfg(not(feature = "edit"))]
fn cut(_: &str, _: &[&str], _: &Cleaning) -> Result<Vec<String>> {
    Err(crate::Error::option("resegment", "needs the cargo feature `edit`, which this build lacks"))
}
