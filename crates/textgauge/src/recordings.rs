//! Opens files whose hypotheses may have to be cut into the segments of their references. io pairs
//! the recordings, and the edit family finds the cuts.

use std::path::PathBuf;

use crate::io::{Corpus, Cutter, ReadOptions};
use crate::{AsControl, Cleaning, Result};

/// As [`Corpus::open`], and heeds [`ReadOptions::resegment`]. If `cleaning` removes residue, texts
/// lose that before they are joined or cut. The cuts are found between words as it will leave them.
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
    let cutter: &Cutter = &|hypothesis, segments| {
        control.check()?;
        cut(hypothesis, segments, cleaning)
    };
    Corpus::open_cutting(
        hypotheses,
        references,
        options,
        &|text| cleaning.without_residue(text),
        cutter,
    )
}

/// Joins the `parts` of one recording's hypothesis, and cuts it into a piece for each of the
/// reference's `segments`, as [`open_corpus`] does with files.
///
/// # Errors
/// If there is no segment, or the texts are past the limits of an alignment.
pub fn resegment(
    parts: &[impl AsRef<str>],
    segments: &[&str],
    cleaning: &Cleaning,
) -> Result<Vec<String>> {
    let parts = Vec::from_iter(parts.iter().map(|part| cleaning.without_residue(part.as_ref())));
    let hypothesis = Vec::from_iter(parts.iter().map(|part| part.trim())).join(" ");
    cut(&hypothesis, segments, cleaning)
}

#[cfg(feature = "edit")]
fn cut(hypothesis: &str, segments: &[&str], cleaning: &Cleaning) -> Result<Vec<String>> {
    let pieces =
        crate::edit::resegment_by(hypothesis, segments, |word| cleaning.text(word).into())?;
    Ok(pieces.into_iter().map(String::from).collect())
}

#[cfg(not(feature = "edit"))]
fn cut(_: &str, _: &[&str], _: &Cleaning) -> Result<Vec<String>> {
    Err(crate::Error::option("resegment", "needs the cargo feature `edit`, which this build lacks"))
}
