//! The TOML file that describes an evaluation.

use std::path::Path;

use serde_json::Value;
use toml::de::DeTable;

use crate::options::{self, from_toml};
use crate::{Error, Result, Settings, registry, unknown_name};

/// The keys that are not a metric's name.
const KEYS: [&str; 2] = ["metrics", "preset"];

/// A config file: `metrics`, `preset`, and a table of options for each metric.
///
/// ```toml
/// metrics = ["bleu", "rouge"]
///
/// [rouge]
/// stem = true
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConfigFile {
    /// The metrics, presets and options.
    pub settings: Settings,
}

impl ConfigFile {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        let file = path.display().to_string();
        let text = std::fs::read_to_string(path).map_err(|cause| Error::io(&file, cause))?;
        Self::parse(&text, &file)
    }

    /// Parses `text`; errors name `file` and a line.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let blame = |byte: usize, problem: &dyn std::fmt::Display| {
            let line = text.bytes().take(byte).filter(|&byte| byte == b'\n').count() + 1;
            Error::file(file, line as u64, problem)
        };
        let malformed = |error: toml::de::Error| {
            blame(error.span().unwrap_or_default().start, &error.message())
        };
        // One parse gives the values and the other their places.
        let table: toml::Table = text.parse().map_err(malformed)?;
        let places = DeTable::parse(text).map_err(malformed)?.into_inner();
        let place = |key: &str, option: Option<&str>| {
            let outer = &places[key];
            option.and_then(|option| outer.get_ref().get(option)).unwrap_or(outer).span().start
        };

        let mut config = Self::default();
        for (key, value) in table {
            match from_toml(value) {
                Value::Object(options) => {
                    for (option, value) in options {
                        let set = config.set_option(&key, &option, value);
                        set.map_err(|error| blame(place(&key, Some(&option)), &error))?;
                    }
                }
                value => {
                    config.set(&key, value).map_err(|error| blame(place(&key, None), &error))?
                }
            }
        }
        Ok(config)
    }

    fn set(&mut self, key: &str, value: Value) -> Result<()> {
        match key {
            "metrics" => self.settings.metrics = options::words(key, value)?,
            "preset" => self.settings.presets = options::words(key, value)?,
            _ => return Err(unknown_name("key", key, KEYS)),
        }
        self.settings.metrics.iter().try_for_each(|name| registry::find(name).map(drop))?;
        self.settings.presets.iter().try_for_each(|name| registry::check_preset(name))
    }

    fn set_option(&mut self, metric: &str, option: &str, value: Value) -> Result<()> {
        // Checked here, so that the error has a line, and even for a metric that is not scored.
        registry::find(metric)?
            .check(&[(option.to_owned(), value.clone())].into_iter().collect())?;
        self.settings.set(metric, option, value)
    }
}
