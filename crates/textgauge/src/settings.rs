//! Which metrics to score, and with what options.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::options::{Options, parse_value};
use crate::registry::{self, Entry};
use crate::{AnyTextMetric, Error, Result, Signature, features, reproduce};

/// What is scored when neither a metric nor a preset is named.
const USUAL_METRICS: [&str; 3] = ["bleu", "chrf", "rouge"];

/// A choice of text metrics, presets and options. Options win over presets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The metrics' names. If empty: those that the presets list, or else BLEU, chrF and ROUGE.
    pub metrics: Vec<String>,
    /// For each metric the last of these that covers it applies.
    pub presets: Vec<String>,
    /// Option values, by metric.
    pub options: BTreeMap<&'static str, Options>,
}

impl Settings {
    /// Sets one option of one metric, in place of any earlier value.
    pub fn set(&mut self, metric: &str, option: &str, value: impl Into<Value>) -> Result<()> {
        let options = self.options.entry(registry::find(metric)?.name).or_default();
        options.insert(option.replace('-', "_"), value.into());
        Ok(())
    }

    /// Applies `METRIC.OPTION=VALUE`, where the value is TOML and a bare word is a string. The
    /// metric must be among those chosen, since the option would otherwise be lost in silence.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let metric = self.assign_if_scored(assignment)?;
        if !self.chosen()?.iter().any(|entry| entry.name == metric) {
            return Err(Error::Option(format!(
                "{assignment} is for {metric}, which is not among the metrics to score"
            )));
        }
        Ok(())
    }

    /// Like [`assign`](Self::assign), but for any metric, whose name it gives.
    pub fn assign_if_scored(&mut self, assignment: &str) -> Result<&'static str> {
        let parts =
            assignment.split_once('=').and_then(|(key, value)| Some((key.split_once('.')?, value)));
        let Some(((metric, option), value)) = parts else {
            let problem =
                format!("{assignment:?} is not METRIC.OPTION=VALUE, as in rouge.stem=true");
            return Err(Error::Option(problem));
        };
        self.set(metric, option.trim(), parse_value(value))?;
        Ok(registry::find(metric)?.name)
    }

    /// Adds the metric of `signature`, with its options. A file whose hash it holds must be
    /// [`set`](Self::set) anew. [`check_reproduced`] tells whether all came out alike.
    pub fn reproduce(&mut self, signature: &Signature) -> Result<()> {
        let metric = registry::find(&signature.metric)?.name;
        self.options.entry(metric).or_default().extend(reproduce::options_of(signature)?);
        self.metrics.push(metric.into());
        Ok(())
    }

    /// The metrics to score, once each.
    pub fn chosen(&self) -> Result<Vec<&'static Entry>> {
        self.presets.iter().try_for_each(|name| registry::check_preset(name))?;
        let listed_by = |name: &String| {
            // Options add a metric that the preset only covers, as METEOR's data does for coco.
            let lists = |entry: &&Entry| {
                let has_options = self.options.contains_key(entry.name);
                entry.presets().iter().any(|p| p.name == name && (p.by_default || has_options))
            };
            registry::text_metrics().filter(lists).map(|entry| entry.name).collect::<Vec<_>>()
        };
        let names: Vec<&str> = match (&self.metrics[..], &self.presets[..]) {
            ([], []) => USUAL_METRICS.into(),
            ([], presets) => {
                presets.iter().try_for_each(|name| features::check_complete(name))?;
                presets.iter().flat_map(listed_by).collect()
            }
            (metrics, _) => metrics.iter().map(String::as_str).collect(),
        };
        let mut chosen: Vec<&Entry> = Vec::new();
        for name in names {
            let entry = registry::find_or_offer(name, registry::text_metrics())?;
            if !chosen.iter().any(|known| known.name == entry.name) {
                chosen.push(entry);
            }
        }
        if chosen.is_empty() {
            let presets = self.presets.join(", ");
            return Err(Error::Option(format!("preset {presets} lists no text metric; name one")));
        }
        Ok(chosen)
    }

    /// Checks the options and builds the metrics.
    pub fn build(&self) -> Result<Vec<Arc<dyn AnyTextMetric>>> {
        let no_options = Options::new();
        let build = |entry: &Entry| {
            entry.build(&self.presets, self.options.get(entry.name).unwrap_or(&no_options))
        };
        self.chosen()?.into_iter().map(build).collect()
    }
}

/// Refuses a run whose `found` signatures are not the `wanted` ones, for the metrics that those name.
/// The number of references and the fields of the input are compared only `after_reading`.
pub fn check_reproduced(
    wanted: &[Signature],
    found: impl Iterator<Item = Signature> + Clone,
    after_reading: bool,
) -> Result<()> {
    for wanted in wanted {
        let mut alike =
            found.clone().filter(|it| it.metric.eq_ignore_ascii_case(&wanted.metric)).peekable();
        if alike.peek().is_none() {
            let name = &wanted.metric;
            return Err(Error::Option(format!(
                "the signature is of {name}, which this command does not score"
            )));
        }
        alike.try_for_each(|found| reproduce::check_same(wanted, &found, after_reading))?;
    }
    Ok(())
}
