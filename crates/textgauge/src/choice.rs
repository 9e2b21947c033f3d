//! Metrics as a caller names them, and the same once they are built.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::options::{Options, recorded};
use crate::{
    AnyRecordMetric, AnyTextMetric, Cleaning, Error, Inputs, Result, Settings, Signature, Warning,
};

/// Some text metrics or one metric of records, in the form in which a call gives them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MetricChoice {
    /// As in [`Settings`].
    pub metrics: Vec<String>,
    /// As in [`Settings`].
    pub presets: Vec<String>,
    /// What [`Settings::set_all`] takes.
    pub options: Options,
    /// See [`Settings::expect_alternatives`].
    #[serde(skip)]
    pub has_alternatives: bool,
}

/// The metrics of a [`MetricChoice`].
#[non_exhaustive]
pub struct BuiltMetrics {
    /// What they were built from.
    pub choice: MetricChoice,
    /// The text metrics.
    pub metrics: Vec<Arc<dyn AnyTextMetric>>,
    /// In their place, one metric of records.
    pub of_records: Option<Arc<dyn AnyRecordMetric>>,
    /// What the text metrics take together.
    pub inputs: Inputs,
    /// The metrics' names.
    pub names: Vec<&'static str>,
    /// Doubts about the choice.
    pub warnings: Vec<Warning>,
}

impl BuiltMetrics {
    /// The one text metric, for a `job` that takes no more.
    ///
    /// # Errors
    /// If there are several, or none.
    pub fn only(&self, job: &str) -> Result<&dyn AnyTextMetric> {
        match &self.metrics[..] {
            [only] => Ok(&**only),
            _ => Err(Error::usage(format!("{job} takes the name of one metric"))),
        }
    }
}

impl MetricChoice {
    /// The same choice, with each option under its metric.
    ///
    /// # Errors
    /// As [`Settings::set_all`].
    pub fn settings(&self) -> Result<Settings> {
        let metrics = self.metrics.clone();
        let mut settings =
            Settings { metrics, presets: self.presets.clone(), ..Settings::default() };
        settings.set_all(&self.options)?;
        if self.has_alternatives {
            settings.expect_alternatives();
        }
        Ok(settings)
    }

    /// Checks the options and builds the metrics.
    ///
    /// # Errors
    /// If a name is unknown, or an option is faulty.
    pub fn build(self) -> Result<BuiltMetrics> {
        let settings = self.settings()?;
        let chosen = settings.chosen()?;
        let is_of_records = matches!(chosen[..], [only] if !only.columns().is_empty());
        Ok(BuiltMetrics {
            metrics: if is_of_records { Vec::new() } else { settings.build()? },
            of_records: if is_of_records { settings.build_records()?.pop() } else { None },
            inputs: Inputs::of_all(chosen.iter().map(|entry| entry.inputs)),
            names: chosen.iter().map(|entry| entry.name).collect(),
            warnings: settings.warnings(),
            choice: self,
        })
    }

    /// The choice that gives `signatures` again, with the `given` options on top. Those name the
    /// files whose hashes the signatures hold.
    ///
    /// # Errors
    /// If there is no signature, or one is of no metric of this release.
    pub fn reproducing(signatures: &[Signature], given: Options) -> Result<Self> {
        if signatures.is_empty() {
            return Err(Error::usage("signature is an empty list"));
        }
        let mut settings = Settings::default();
        signatures.iter().try_for_each(|signature| settings.reproduce(signature))?;
        let cleaning = (Cleaning::OPTION.into(), settings.cleaning().names().into());
        let by_metric = settings.options.into_iter().map(|(name, set)| (name.into(), set.into()));
        let mut options: Options = by_metric.chain([cleaning]).collect();
        for (name, value) in given {
            match (options.entry(name).or_insert(Value::Null), value) {
                (Value::Object(known), Value::Object(more)) => known.extend(more),
                (place, value) => *place = value,
            }
        }
        Ok(Self { metrics: settings.metrics, options, ..Self::default() })
    }

    /// The same choice as it was saved, whose options may do nothing: release 0.1.0 took such.
    pub(crate) fn recorded(mut self) -> Self {
        let of_metrics = self.options.iter_mut().filter(|(key, _)| !Cleaning::is_option(key));
        for options in of_metrics.filter_map(|(_, value)| value.as_object_mut()) {
            *options = recorded(options);
        }
        if self.options.iter().any(|(key, value)| !value.is_object() && !Cleaning::is_option(key)) {
            self.options = recorded(&self.options);
        }
        self
    }
}
