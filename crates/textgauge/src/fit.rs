//! Saves the table that a metric would otherwise take from the references of each run.

use serde::Serialize;

use crate::features::unknown_here;
use crate::io::Output;
use crate::options::Options;
use crate::{AnyTextMetric, Batch, Control, Error, Result, Settings, Signature};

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
type Fitter = fn(&[String], &Options, &Batch, Control, &mut Output) -> Result<Fitted>;

const FITTERS: &[(&str, Fitter)] = &[
    #[cfg(feature = "semantic")]
    ("cider", |presets, options, batch, control, output| {
        let config: crate::semantic::CiderConfig = crate::options::resolve(presets, options)?;
        write_frequencies(&config.fit_table(batch, control)?, output)
    }),
    #[cfg(feature = "semantic")]
    ("tfidf", |presets, options, batch, control, output| {
        let config: crate::semantic::TfidfConfig = crate::options::resolve(presets, options)?;
        write_frequencies(&config.fit_table(batch, control)?, output)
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
fn write_frequencies(
    table: &crate::semantic::FrequencyTable,
    output: &mut Output,
) -> Result<Fitted> {
    table.write(&mut *output).map_err(|cause| output.error(cause))?;
    Ok(Fitted { documents: table.documents(), terms: table.terms(), hash: table.hash().into() })
}

/// The names of the metrics that have a table.
pub fn metrics() -> impl Iterator<Item = &'static str> + Clone {
    FITTERS.iter().map(|(metric, _)| *metric)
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
    let found = FITTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(metric));
    let (metric, fit) = found.ok_or_else(|| unknown_here("metric to fit", metric, metrics()))?;
    let options = settings.options.get(metric).cloned().unwrap_or_default();
    let cleaned = settings.cleaning().apply(references, 0..references.len());
    cleaned.with_texts(|batch, _| fit(&settings.presets, &options, batch, control, output))
}

/// Refuses to save the statistics of a `metric` that takes its table from the references of its own
/// run. `fit` is what the user knows fitting as.
pub fn check_shardable(metric: &dyn AnyTextMetric, fit: &str) -> Result<()> {
    if !metric.needs_fit() {
        return Ok(());
    }
    Err(Error::usage(format!(
        "{} weighs words by all the references, so shards would not agree; make a table with {fit}, \
         and give it to each shard as the option table",
        metric.signature().metric
    )))
}

/// As [`check_shardable`], for the metric that gave `signature`.
pub fn check_shardable_by_signature(signature: &Signature, fit: &str) -> Result<()> {
    let mut settings = Settings::default();
    match settings.reproduce(signature).and_then(|()| settings.build()) {
        Ok(built) if !signature.options.contains_key("table") => check_shardable(&*built[0], fit),
        _ => Ok(()),
    }
}
