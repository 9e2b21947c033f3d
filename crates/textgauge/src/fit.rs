//! Saves the table that a metric would otherwise take from the references of each run.

use serde::Serialize;

use crate::io::Output;
use crate::options::Options;
use crate::{Batch, Result, Threads, unknown_name};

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

/// Takes presets, options and references, and writes their table.
pub type Fitter = fn(&[String], &Options, &Batch, Threads, &mut Output) -> Result<Fitted>;

const FITTERS: &[(&str, Fitter)] = &[
    #[cfg(feature = "semantic")]
    ("cider", |presets, options, batch, threads, output| {
        let config: crate::semantic::CiderConfig = crate::options::resolve(presets, options)?;
        write_frequencies(&config.fit_table(batch, threads)?, output)
    }),
    #[cfg(feature = "semantic")]
    ("tfidf", |presets, options, batch, threads, output| {
        let config: crate::semantic::TfidfConfig = crate::options::resolve(presets, options)?;
        write_frequencies(&config.fit_table(batch, threads)?, output)
    }),
    #[cfg(feature = "overlap")]
    ("nist", |presets, options, batch, _, output| {
        let config: crate::overlap::NistConfig = crate::options::resolve(presets, options)?;
        let table = config.fit_table(batch)?;
        table.write(&mut *output).map_err(|cause| output.error(cause))?;
        Ok(Fitted { documents: table.documents(), terms: table.terms(), hash: table.hash().into() })
    }),
    #[cfg(feature = "neural")]
    ("bertscore", crate::neural::write_table),
];

#[cfg(feature = "semantic")]
fn write_frequencies(table: &crate::semantic::Table, output: &mut Output) -> Result<Fitted> {
    table.write(&mut *output).map_err(|cause| output.error(cause))?;
    Ok(Fitted { documents: table.documents(), terms: table.terms(), hash: table.hash().into() })
}

/// The names of the metrics that have a table.
pub fn metrics() -> impl Iterator<Item = &'static str> + Clone {
    FITTERS.iter().map(|(metric, _)| *metric)
}

/// How the table of `metric` is made.
pub fn fitter(metric: &str) -> Result<Fitter> {
    let found = FITTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(metric));
    found.map(|(_, fitter)| *fitter).ok_or_else(|| unknown_name("metric to fit", metric, metrics()))
}
