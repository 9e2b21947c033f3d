//! The classification family's commands.

mod cells;
mod classify;
mod conll;
mod curves;
mod entities;
mod fields;
mod pairing;
mod sharing;
mod table;

use std::path::PathBuf;
use std::sync::Arc;

use clap::ArgMatches;
use textgauge::io::quoted;
use textgauge::options::{allowing_idle, describe, resolve};
use textgauge::{
    Config, Error, Keep, Measurements, Metric, Result, Settings, Stats, System, measured,
};
use textgauge_report::{Section, classification, printable};

use super::Command;
use crate::option_flags;
use crate::output::OutputArgs;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "classify", define: classify::define, run: classify::run },
    Command { name: "entities", define: entities::define, run: entities::run },
];

/// The options of the `settings`, with the command's flags on top. The `shared` options serve
/// another metric too, and so may do nothing for this one.
fn config<C: Config>(settings: &Settings, matches: &ArgMatches, shared: &[&str]) -> Result<C> {
    let mut options = settings.options.get(C::NAME).cloned().unwrap_or_default();
    options.extend(option_flags::given(&describe::<C>(), matches));
    resolve(&settings.presets, &allowing_idle(options, shared.iter().copied()))
}

/// All files that are read, if they can be read together.
fn check_inputs(predictions: &[PathBuf], gold: Option<&PathBuf>) -> Result<Vec<PathBuf>> {
    let inputs: Vec<_> = predictions.iter().chain(gold).cloned().collect();
    if inputs.iter().filter(|path| path.as_os_str() == "-").count() > 1 {
        return Err(Error::Option("only one file can come from standard input".into()));
    }
    if gold.is_none() && predictions.len() > 1 {
        return Err(Error::Option("with several files, name the gold one with -r".into()));
    }
    Ok(inputs)
}

/// The id of each of the `rows`, if any is kept: its `own`, or else its number.
fn ids(own: &[String], rows: usize, keep: Keep) -> Vec<String> {
    match own {
        _ if keep == Keep::NOTHING => Vec::new(),
        [] => (1..=rows).map(|row| row.to_string()).collect(),
        own => own.to_vec(),
    }
}

/// The groups of the first of the `files` that has the field of `--group-by`, if that was given.
fn groups<'a>(
    output: &OutputArgs,
    files: impl IntoIterator<Item = &'a Vec<String>>,
) -> Result<Vec<String>> {
    let Some(field) = output.group_field() else { return Ok(Vec::new()) };
    let lacking = || {
        Error::Option(format!("--group-by names {}, but no file has that field", quoted(&field)))
    };
    files.into_iter().find(|groups| !groups.is_empty()).cloned().ok_or_else(lacking)
}

/// Systems that share one metric, which `settle` fixes on all of them so that their scores compare.
fn settled_systems<M: Metric>(
    mut metric: M,
    settle: fn(&mut M, &M::Stats) -> Result<()>,
    systems: Vec<(String, Measurements<M::Stats>)>,
) -> Result<Vec<System>> {
    if let [(_, only)] = &systems[..] {
        settle(&mut metric, &only.tally.stats)?;
    } else {
        let mut whole = M::Stats::default();
        systems.iter().for_each(|(_, system)| whole.add(&system.tally.stats, 1));
        settle(&mut metric, &whole)?;
    }
    let metric = Arc::new(metric);
    let system = |(name, own)| System { name, measured: vec![measured(metric.clone(), own)] };
    Ok(systems.into_iter().map(system).collect())
}

/// Each system's per-class report and confusion matrix. JSON has them in the scores' details.
fn class_sections(systems: &[System], heading: &str) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    for system in systems {
        let Some(labels) = system.measured.first() else { continue };
        let scores = labels.scores()?;
        let title =
            if systems.len() > 1 { format!("{}\n", printable(&system.name)) } else { "".into() };
        let report = classification::per_class(&scores, heading).map(|report| title + &report);
        let texts = report.into_iter().chain(classification::confusion_matrix(&scores));
        sections.extend(texts.map(|text| Section { text, ..Section::default() }));
    }
    Ok(sections)
}
