//! Every metric by name, with its options and presets.

use std::sync::Arc;

use crate::any_record_metric::conclude_as;
use crate::columns::ColumnSpec;
use crate::explainer::{Explained, Explainer};
use crate::features::unknown_here;
use crate::fit::Fitter;
use crate::options::{self, Description, Options};
use crate::suggest::refuse_other_tools_keywords;
use crate::{
    AnyRecordMetric, AnyTextMetric, Cleaning, Config, Error, Inputs, Measured, RecordConfig,
    Result, Signature, System, TextConfig, TextMetric, any_metric, families,
};

type Build = fn(&[String], &Options, Cleaning) -> Result<Arc<dyn AnyTextMetric>>;
type BuildRecords = fn(&[String], &Options) -> Result<Arc<dyn AnyRecordMetric>>;

/// Gives the measurements of no segments for the metric that a signature describes.
pub type Restore = fn(&Signature) -> Result<Box<dyn Measured>>;

/// One line of the registry: a config struct, by name.
pub struct Entry {
    /// The metric's name.
    pub name: &'static str,
    /// The command of the program that scores it: its name, unless it shares another's.
    pub command: &'static str,
    /// See [`Config::REVISION`].
    pub revision: u32,
    /// See [`Config::SYSTEM_FIELDS`].
    pub system_fields: &'static [&'static str],
    /// What a text metric takes beside the hypothesis; for any other entry, nothing.
    pub inputs: Inputs,
    describe: fn() -> Description,
    presets: fn() -> Vec<PresetInfo>,
    check: fn(&Options) -> Result<()>,
    build: Option<Build>,
    records: Option<Records>,
    restore: Option<Restore>,
    explainer: Option<Explainer>,
    pub(crate) fitter: Option<Fitter>,
    notice: Option<Notice>,
}

/// What a metric of records has in place of a text metric's [`Build`].
#[derive(Clone, Copy)]
struct Records {
    columns: &'static [ColumnSpec],
    build: BuildRecords,
    conclude: fn(&mut [System], usize) -> Result<()>,
}

/// The licence of outside data that a metric has built in.
#[derive(Clone, Copy, Debug)]
pub struct Notice {
    /// A sentence on which data it is.
    pub credit: &'static str,
    /// The text of the licence.
    pub license: &'static str,
}

/// A preset, without its option values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct PresetInfo {
    /// The name that users give.
    pub name: &'static str,
    /// The tool and version whose numbers it gives.
    pub matches: &'static str,
    /// Whether the preset, named without any metric, scores this one.
    pub by_default: bool,
}

impl Entry {
    /// A text metric. It gets a command and a Python function from this alone.
    pub const fn text<C: TextConfig>() -> Self {
        let build: Build = |presets, given, cleaning| {
            let config = options::resolve::<C>(presets, given)?;
            let metric = config.build_for(&|text| cleaning.text(text).into_owned())?;
            Ok(any_metric::erase(metric, cleaning))
        };
        Self { build: Some(build), inputs: <C::Metric as TextMetric>::INPUTS, ..Self::other::<C>() }
    }

    /// A metric of records. It gets a command, a Python function and a scorer from this alone.
    /// `restore` opens its saved statistics.
    pub const fn records<C: RecordConfig>(restore: Restore) -> Self {
        let build = |presets: &[String], given: &Options| -> Result<Arc<dyn AnyRecordMetric>> {
            refuse_other_tools_keywords(C::COLUMNS, given)?;
            let config = options::resolve::<C>(presets, given)?;
            config.check()?;
            Ok(Arc::new(config))
        };
        let records = Records { columns: C::COLUMNS, build, conclude: conclude_as::<C> };
        Self { records: Some(records), restore: Some(restore), ..Self::other::<C>() }
    }

    /// Gives a metric of records no command of its own. The other `command` scores it as well once
    /// the user names a field or a file for it.
    pub const fn under(self, command: &'static str) -> Self {
        Self { command, ..self }
    }

    /// Options of anything else, so that they are listed and documented with the rest.
    pub const fn other<C: Config>() -> Self {
        let presets = || {
            let info = |p: &crate::Preset<C>| PresetInfo {
                name: p.name,
                matches: p.matches,
                by_default: p.by_default,
            };
            C::PRESETS.iter().map(info).collect()
        };
        let check = |given: &Options| options::resolve::<C>(&[], given).map(drop);
        Self {
            name: C::NAME,
            command: C::NAME,
            records: None,
            revision: C::REVISION,
            system_fields: C::SYSTEM_FIELDS,
            inputs: Inputs::NONE,
            describe: options::describe::<C>,
            presets,
            check,
            build: None,
            restore: None,
            explainer: None,
            fitter: None,
            notice: None,
        }
    }

    /// Says how saved statistics of this metric are opened, where its signature is not simply
    /// the options of a text metric.
    pub const fn restored_by(self, restore: Restore) -> Self {
        Self { restore: Some(restore), ..self }
    }

    /// Says that the metric, an `M`, can show what lies behind each segment's score. Its command
    /// gets a flag for that.
    pub const fn explained_as<M: Explained>(self) -> Self {
        Self { explainer: Some(Explainer::of::<M>()), ..self }
    }

    /// Says how the metric's table is made, which puts it among the choices of `fit`.
    pub const fn fitted_by(self, fitter: Fitter) -> Self {
        Self { fitter: Some(fitter), ..self }
    }

    /// Adds the `license` of data that the metric has built in, after a sentence of `credit`.
    pub const fn crediting(self, credit: &'static str, license: &'static str) -> Self {
        Self { notice: Some(Notice { credit, license }), ..self }
    }

    /// The licence of any outside data that it has built in.
    pub fn notice(&self) -> Option<Notice> {
        self.notice
    }

    /// How it shows what lies behind a segment's score, if it can.
    pub fn explainer(&self) -> Option<Explainer> {
        self.explainer
    }

    /// Whether it compares hypotheses with references.
    pub fn is_text_metric(&self) -> bool {
        self.build.is_some()
    }

    /// The input of a metric of records; for any other entry, nothing.
    pub fn columns(&self) -> &'static [ColumnSpec] {
        self.records.map_or(&[], |records| records.columns)
    }

    /// Builds a metric of records from the last of `presets` that covers it, and then `options`.
    ///
    /// # Errors
    /// If it is no such metric, or an option is unknown or has a bad value.
    pub fn build_records(
        &self,
        presets: &[String],
        options: &Options,
    ) -> Result<Arc<dyn AnyRecordMetric>> {
        let other = || Error::usage(format!("{} takes no columns of records", self.name));
        (self.records.ok_or_else(other)?.build)(presets, options)
    }

    pub(crate) fn conclude(&self, systems: &mut [System], position: usize) -> Result<()> {
        self.records.map_or(Ok(()), |records| (records.conclude)(systems, position))
    }

    /// What it measures, and its options.
    pub fn describe(&self) -> Description {
        (self.describe)()
    }

    /// The outside tools that it can reproduce.
    pub fn presets(&self) -> Vec<PresetInfo> {
        (self.presets)()
    }

    /// Refuses unknown options, and values of the wrong type.
    pub(crate) fn check(&self, options: &Options) -> Result<()> {
        (self.check)(&options::recorded(options))
    }

    /// Builds a text metric from the last of `presets` that covers it, and then `options`. It has
    /// the [usual](Cleaning::usual) cleaning.
    ///
    /// # Errors
    /// If it is no text metric, or a preset or an option is unknown or faulty.
    pub fn build(&self, presets: &[String], options: &Options) -> Result<Arc<dyn AnyTextMetric>> {
        self.build_with(presets, options, Cleaning::usual(presets))
    }

    pub(crate) fn build_with(
        &self,
        presets: &[String],
        options: &Options,
        cleaning: Cleaning,
    ) -> Result<Arc<dyn AnyTextMetric>> {
        let no_text_metric =
            || Error::usage(format!("{} does not compare texts with references", self.name));
        self.build.ok_or_else(no_text_metric)?(presets, options, cleaning)
    }

    /// The measurements of no segments for `signature`, into which saved ones can be loaded.
    ///
    /// # Errors
    /// If this version cannot reproduce the signature.
    pub fn restore(&self, signature: &Signature) -> Result<Box<dyn Measured>> {
        match self.restore {
            Some(restore) => restore(signature),
            None => {
                let metric = self.build(&[], &options::recorded(&signature.options))?;
                Ok(metric.nothing_yet(crate::Keep::NOTHING))
            }
        }
    }
}

/// Every entry, family by family.
pub fn entries() -> impl Iterator<Item = &'static Entry> + Clone {
    families::ENTRIES.iter().copied().flatten()
}

/// The metrics that compare hypotheses with references.
pub fn text_metrics() -> impl Iterator<Item = &'static Entry> + Clone {
    entries().filter(|entry| entry.is_text_metric())
}

/// The metrics that take columns of records.
pub fn record_metrics() -> impl Iterator<Item = &'static Entry> + Clone {
    entries().filter(|entry| entry.records.is_some())
}

/// The entry called `name`, in any case.
///
/// # Errors
/// If there is none; the message suggests the nearest name.
pub fn find(name: &str) -> Result<&'static Entry> {
    find_or_offer(name, entries())
}

/// The entry called `name`; an error has only the `offered` ones as its choices.
pub(crate) fn find_or_offer(
    name: &str,
    offered: impl Iterator<Item = &'static Entry> + Clone,
) -> Result<&'static Entry> {
    let is_named = |entry: &&Entry| entry.name.eq_ignore_ascii_case(&name.trim().replace('-', "_"));
    entries().find(is_named).ok_or_else(|| unknown_here("metric", name, offered.map(|it| it.name)))
}

/// The name of every preset, once each.
pub fn preset_names() -> Vec<&'static str> {
    let mut names: Vec<_> = entries().flat_map(Entry::presets).map(|preset| preset.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Refuses a name that no metric has as a preset.
pub(crate) fn check_preset(name: &str) -> Result<()> {
    let known = preset_names();
    if known.contains(&name) { Ok(()) } else { Err(unknown_here("preset", name, known)) }
}
