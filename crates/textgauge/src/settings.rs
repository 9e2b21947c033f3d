//! Which metrics to score, and with what options.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use crate::message::{choice, option};
use crate::options::{Options, allowing_idle, parse_value, resolve, words};
use crate::registry::{self, Entry};
use crate::{
    AnyRecordMetric, AnyTextMetric, Cleaning, Config, Error, Result, Signature, Warning, features,
    message, reproduce, warning,
};

/// What is scored when neither a metric nor a preset is named.
const USUAL_METRICS: [&str; 3] = ["bleu", "chrf", "rouge"];

/// A preset, a metric that its tool always gives, what we need to give it too, and the option for that.
const NEED_AN_OPTION: &[(&str, &str, &str, &str)] =
    &[("coco", "meteor", "the folder of Meteor 1.5", "data")];

/// A choice of text metrics, presets and options. Options win over presets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The metrics' names. If empty: those that the presets list, or else BLEU, chrF and ROUGE.
    pub metrics: Vec<String>,
    /// For each metric the last of these that covers it applies.
    pub presets: Vec<String>,
    /// Option values, by metric.
    pub options: BTreeMap<&'static str, Options>,
    /// If not set: the [usual](Cleaning::usual) one for these presets.
    pub cleaning: Option<Cleaning>,
    #[doc(hidden)]
    pub _extensible: crate::Extensible,
}

impl Settings {
    /// Sets one option of one metric, in place of any earlier value.
    ///
    /// # Errors
    /// If the metric is unknown. The option is checked when the metric is built.
    pub fn set(&mut self, metric: &str, option: &str, value: impl Into<Value>) -> Result<()> {
        let options = self.options.entry(registry::find(metric)?.name).or_default();
        options.insert(option.replace('-', "_"), value.into());
        Ok(())
    }

    /// Sets options as the keywords of a call give them: `clean`, `replace`, a table of options under the name
    /// of each chosen metric or, if there is only one, its options as they are.
    ///
    /// # Errors
    /// If a key belongs to none of the chosen metrics, or could belong to several.
    pub fn set_all(&mut self, given: &Options) -> Result<()> {
        // A preset lists some metrics only once they have options.
        let tables = given.iter().filter(|(_, value)| value.is_object());
        for entry in tables.filter_map(|(key, _)| registry::find(key).ok()) {
            self.options.entry(entry.name).or_default();
        }
        let names: Vec<_> = self.chosen()?.iter().map(|entry| entry.name).collect();
        if given.keys().any(|key| Cleaning::is_option(key)) {
            let value_of = |key| given.get(key).filter(|value| !value.is_null());
            let steps = value_of(Cleaning::OPTION).map(|it| words(Cleaning::OPTION, it.clone()));
            let steps = steps.transpose()?.unwrap_or_default();
            self.set_cleaning(&steps, value_of(Cleaning::REPLACE))?;
        }
        for (key, value) in given {
            match (registry::find(key), value, &names[..]) {
                _ if Cleaning::is_option(key) => {}
                (Ok(entry), Value::Object(_), _) if !names.contains(&entry.name) => {
                    let problem = format!("there are options for {key}, which is not scored");
                    return Err(Error::usage(problem));
                }
                (Ok(_), Value::Object(options), _) => {
                    options.iter().try_for_each(|(name, it)| self.set(key, name, it.clone()))?;
                }
                (_, _, [only]) => self.set(only, key, value.clone())?,
                (Err(unknown), Value::Object(_), _) => return Err(unknown),
                _ => {
                    return Err(Error::usage(format!(
                        "with several metrics, say whose option {key} is, as in {}={{{key:?}: ...}}",
                        names[0]
                    )));
                }
            }
        }
        Ok(())
    }

    /// Sets the cleaning to the [named](Cleaning::named) `steps`, and then the replacements of the
    /// user's own words. `replace` is the path of a file, or a table from words to what they become.
    ///
    /// # Errors
    /// If a step is unknown, or the replacements cannot be read or contradict each other.
    pub fn set_cleaning(
        &mut self,
        steps: &[impl AsRef<str>],
        replace: Option<&Value>,
    ) -> Result<()> {
        let named = Cleaning::named(steps)?;
        self.cleaning = match replace {
            Some(given) => Some(Cleaning::replacing(named, given)?),
            None => named,
        };
        Ok(())
    }

    /// Applies `METRIC.OPTION=VALUE`, where the value is TOML and a bare word is a string. The
    /// metric must be among those chosen, since the option would otherwise be lost in silence.
    ///
    /// # Errors
    /// If `assignment` is not of that form, or its metric is not among those chosen.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let metric = self.assign_if_scored(assignment)?;
        if !self.chosen()?.iter().any(|entry| entry.name == metric) {
            return Err(Error::usage(format!(
                "{assignment} is for {metric}, which is not among the metrics to score"
            )));
        }
        Ok(())
    }

    /// Like [`assign`](Self::assign), but for any metric, whose name it gives.
    ///
    /// # Errors
    /// If `assignment` is not of that form, or its metric is unknown.
    pub fn assign_if_scored(&mut self, assignment: &str) -> Result<&'static str> {
        let parts =
            assignment.split_once('=').and_then(|(key, value)| Some((key.split_once('.')?, value)));
        let Some(((metric, option), value)) = parts else {
            let problem =
                format!("{assignment:?} is not METRIC.OPTION=VALUE, as in rouge.stem=true");
            return Err(Error::usage(problem));
        };
        self.set(metric, option.trim(), parse_value(value))?;
        Ok(registry::find(metric)?.name)
    }

    /// Adds the metric of `signature`, with its options. A file whose hash it holds must be
    /// [`set`](Self::set) anew. [`check_reproduced`] tells whether all came out alike.
    ///
    /// # Errors
    /// If the metric is unknown, or this version cannot reproduce the signature.
    pub fn reproduce(&mut self, signature: &Signature) -> Result<()> {
        let entry = registry::find(&signature.metric)?;
        let metric = entry.name;
        self.options.entry(metric).or_default().extend(reproduce::options_of(signature)?);
        self.metrics.push(metric.into());
        if entry.is_text_metric() {
            self.cleaning = Some(Cleaning::of_signature(signature)?);
        }
        Ok(())
    }

    /// Says that the references are from a trn file, where `{ a / b }` is a choice and not text. The
    /// metrics that can read it so will, unless a preset or an option says otherwise.
    pub fn expect_alternatives(&mut self) {
        const OPTION: &str = "alternatives";
        let can_read = |entry: &&Entry| entry.describe().options.iter().any(|it| it.name == OPTION);
        for entry in self.chosen().iter().flatten().copied().filter(can_read) {
            if self.presets.is_empty() {
                self.options.entry(entry.name).or_default().entry(OPTION).or_insert(true.into());
            }
        }
    }

    /// The files and folders that options name, such as a table or a list of synonyms.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.cleaning().file().map(PathBuf::from));
        for (metric, options) in &self.options {
            for (name, value) in options {
                // A word such as `auto` names no file, even if one is called so.
                let takes_words = |entry: &Entry| {
                    entry
                        .describe()
                        .options
                        .iter()
                        .any(|it| it.name == *name && !it.choices().is_empty())
                };
                let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let paths = values.iter().filter_map(Value::as_str).map(PathBuf::from);
                files
                    .extend(paths.filter(|it| {
                        it.exists() && !registry::find(metric).is_ok_and(takes_words)
                    }));
            }
        }
        files
    }

    /// What is done to the texts before the metrics see them.
    pub fn cleaning(&self) -> Cleaning {
        let chosen = self.cleaning.clone().map(|cleaning| cleaning.under(&self.presets));
        chosen.unwrap_or(Cleaning::usual(&self.presets))
    }

    /// Names the metrics that a preset's tool gives, but that are not scored for want of an option.
    pub fn warnings(&self) -> Vec<Warning> {
        let is_left_out = |(preset, metric, ..): &&(&str, &str, &str, &str)| {
            self.metrics.is_empty()
                && self.presets.iter().any(|name| name == preset)
                && !self.options.contains_key(metric)
        };
        let warning = |(preset, metric, needs, option): &(&str, &str, &str, &str)| {
            let folder = choice(&format!("{metric}.{option}"), "FOLDER");
            warning!(
                Option,
                "preset {preset} leaves out {metric}, which needs {needs}: add {}",
                folder
            )
        };
        NEED_AN_OPTION.iter().filter(is_left_out).map(warning).collect()
    }

    /// The metrics to score, once each.
    ///
    /// # Errors
    /// If a metric or a preset is unknown, or the presets list no text metric.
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
            return Err(Error::usage(format!("preset {presets} lists no text metric; name one")));
        }
        Ok(chosen)
    }

    /// The options of one metric, as its config struct.
    ///
    /// # Errors
    /// If an option is unknown or has a bad value.
    pub fn config<C: Config>(&self) -> Result<C> {
        resolve(&self.presets, self.options.get(C::NAME).unwrap_or(&Options::new()))
    }

    /// Checks the options and builds metrics of records that read the same files. An option that
    /// several of them have need only matter to one.
    ///
    /// # Errors
    /// If a metric is of another kind, or an option is unknown or has a bad value.
    pub fn build_records(&self) -> Result<Vec<Arc<dyn AnyRecordMetric>>> {
        if let Some(cleaning) = &self.cleaning {
            return Err(Error::option(cleaning.option(), "is for metrics of texts"));
        }
        let chosen = self.chosen()?;
        let options_of = |entry: &Entry| self.options.get(entry.name).cloned().unwrap_or_default();
        let build = |entry: &&Entry| {
            let others = chosen.iter().filter(|other| other.name != entry.name);
            let shared: Vec<_> =
                others.flat_map(|other| options_of(other)).map(|it| it.0).collect();
            let mut options = options_of(entry);
            if !shared.is_empty() {
                options = allowing_idle(options, shared.iter().map(String::as_str));
            }
            entry.build_records(&self.presets, &options)
        };
        chosen.iter().map(build).collect()
    }

    /// Checks the options and builds the metrics.
    ///
    /// # Errors
    /// As [`chosen`](Self::chosen), and if an option is unknown or faulty.
    pub fn build(&self) -> Result<Vec<Arc<dyn AnyTextMetric>>> {
        self.chosen()?.into_iter().map(|entry| self.build_one(entry)).collect()
    }

    /// As [`build`](Self::build), but no metric is scored unless it or its preset is named. That
    /// suits a run that has scores from outside.
    ///
    /// # Errors
    /// As [`build`](Self::build), and if there are options but no metric for them.
    pub fn build_named(&self) -> Result<Vec<Arc<dyn AnyTextMetric>>> {
        if !self.metrics.is_empty() || !self.presets.is_empty() {
            return self.build();
        }
        if self.options.is_empty() && self.cleaning.is_none() {
            return Ok(Vec::new());
        }
        Err(Error::usage(message!(
            "there are options for metrics of texts, but only {} is scored; name those with {}",
            option("external"),
            option("metrics")
        )))
    }

    pub(crate) fn build_one(&self, entry: &Entry) -> Result<Arc<dyn AnyTextMetric>> {
        let no_options = Options::new();
        let options = self.options.get(entry.name).unwrap_or(&no_options);
        entry.build_with(&self.presets, options, self.cleaning())
    }
}

/// Refuses a run whose `found` signatures are not the `wanted` ones, for the metrics that those name.
/// The number of references and the fields of the input are compared only `after_reading`.
///
/// It gives a warning for each signature of an earlier revision, as today's is what runs.
///
/// # Errors
/// If a wanted metric was not scored, or was scored with other options.
pub fn check_reproduced(
    wanted: &[Signature],
    found: impl Iterator<Item = Signature> + Clone,
    after_reading: bool,
) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    for wanted in wanted {
        // Several scores from outside are one metric under different names.
        let is_alike = |it: &Signature| {
            it.metric.eq_ignore_ascii_case(&wanted.metric)
                && it.options.get("name") == wanted.options.get("name")
        };
        let mut alike = found.clone().filter(is_alike).peekable();
        if alike.peek().is_none() {
            let name = &wanted.metric;
            return Err(Error::usage(format!(
                "the signature is of {name}, which this command does not score"
            )));
        }
        let revision = alike.peek().map_or(0, |found| found.revision);
        if wanted.revision < revision {
            warnings.push(warning!(Option, "the signature is of revision {} of {}, but revision {revision} was computed, whose \
                 scores may differ; the changelog says how",
                wanted.revision, &wanted.metric
            ));
        }
        alike.try_for_each(|found| reproduce::check_same(wanted, &found, after_reading))?;
    }
    Ok(warnings)
}
