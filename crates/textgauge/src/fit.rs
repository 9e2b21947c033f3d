//! Saves the table that a metric would otherwise take from the references of each run.

use std::fmt;

use serde::Serialize;

use crate::features::unknown_here;
use crate::io::Output;
use crate::message::option;
use crate::{AnyTextMetric, Batch, Control, Error, Result, Settings, Signature, message, registry};

/// What a table that was written holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fitted {
    /// The number of documents that it was fitted on.
    pub documents: usize,
    /// The number of distinct n-grams.
    pub terms: usize,
    /// What stands for it in signatures.
    pub hash: String,
}

impl fmt::Display for Fitted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} terms of {} documents, {}", self.terms, self.documents, self.hash)
    }
}

/// How a metric's table is made, from references that are already cleaned.
#[derive(Clone, Copy, Debug)]
pub struct Fitter {
    /// Counts all the references, and writes their table.
    pub whole: fn(&Settings, &Batch, Control, &mut Output) -> Result<Fitted>,
    /// How it is made from parts of the references, if their counts add up.
    pub in_parts: Option<PartFitter>,
}

/// Makes a table from parts, which travel between processes as bytes.
#[derive(Clone, Copy, Debug)]
pub struct PartFitter {
    /// Counts one part.
    pub count: fn(&Settings, &Batch) -> Result<Vec<u8>>,
    /// Adds up parts, which gives one more part.
    pub merge: fn(&[&[u8]]) -> Result<Vec<u8>>,
    /// Adds up all the parts, which gives the content of the table's file.
    pub finish: fn(&[&[u8]]) -> Result<Vec<u8>>,
}

/// Writes a family's table, and gives its [`Fitted`]. The tables have their methods in common, but
/// no trait.
#[cfg(any(feature = "overlap", feature = "semantic", feature = "neural"))]
macro_rules! written {
    ($table:expr, $output:expr) => {{
        let table = $table;
        table.write(&mut *$output).map_err(|cause| $output.error(cause))?;
        let hash = table.hash().into();
        Ok($crate::fit::Fitted { documents: table.documents(), terms: table.terms(), hash })
    }};
}
#[cfg(any(feature = "overlap", feature = "semantic", feature = "neural"))]
pub(crate) use written;

/// The names of the metrics that have a table.
pub fn metrics() -> impl Iterator<Item = &'static str> + Clone {
    registry::entries().filter(|entry| entry.fitter.is_some()).map(|entry| entry.name)
}

fn fitter(metric: &str) -> Result<Fitter> {
    let fitter = registry::find(metric).ok().and_then(|entry| entry.fitter);
    fitter.ok_or_else(|| unknown_here("metric to fit", metric, metrics()))
}

/// How the table of `metric` is made from parts.
///
/// # Errors
/// If the metric has no table, or one whose parts do not add up.
pub fn in_parts(metric: &str) -> Result<PartFitter> {
    let refuse = || Error::usage(format!("{metric} cannot be fitted in parts; give it a table"));
    fitter(metric)?.in_parts.ok_or_else(refuse)
}

/// Cleans `references` as scoring with these `settings` would, and counts them as one part.
///
/// # Errors
/// As [`in_parts`], and if the options or the references are faulty.
pub fn count_part(metric: &str, settings: &Settings, references: &Batch) -> Result<Vec<u8>> {
    let count = in_parts(metric)?.count;
    let cleaned = settings.cleaning().apply(references, 0..references.len());
    cleaned.with_texts(|batch, _| count(settings, batch))
}

/// Cleans `references` as scoring with these `settings` would, and writes the table of `metric`.
///
/// # Errors
/// If the metric has no table, or the options or the references are faulty.
pub fn write_table(
    metric: &str,
    settings: &Settings,
    references: &Batch,
    control: Control,
    output: &mut Output,
) -> Result<Fitted> {
    let write = fitter(metric)?.whole;
    let cleaned = settings.cleaning().apply(references, 0..references.len());
    cleaned.with_texts(|batch, _| write(settings, batch, control, output))
}

/// Refuses to save the statistics of a `metric` that takes its table from the references of its own
/// run. `fit` is what the user knows fitting as.
///
/// # Errors
/// If the metric has yet to be given a table.
pub fn check_shardable(metric: &dyn AnyTextMetric, fit: &str) -> Result<()> {
    if !metric.needs_fit() {
        return Ok(());
    }
    Err(Error::usage(message!(
        "{} weighs words by all the references, so shards would not agree; make a table with \
         {fit}, and give it to each shard as the option {}",
        metric.signature().metric,
        option("table")
    )))
}

/// As [`check_shardable`], for the metric that gave `signature`.
///
/// # Errors
/// If the metric has yet to be given a table.
pub fn check_shardable_by_signature(signature: &Signature, fit: &str) -> Result<()> {
    let mut settings = Settings::default();
    match settings.reproduce(signature).and_then(|()| settings.build()) {
        Ok(built) if !signature.options.contains_key("table") => check_shardable(&*built[0], fit),
        _ => Ok(()),
    }
}
