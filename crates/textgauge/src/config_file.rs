//! The TOML file that describes an evaluation.

use std::path::Path;

use serde_json::Value;
use toml::de::DeTable;

use crate::io::Lines;
use crate::options::{self, Kind, from_toml};
use crate::{Error, Gates, Message, Result, Settings, Thresholds, message, registry};

/// A config file: `metrics`, `preset`, a table of options for each metric, `gates`, and any flag
/// of the command line as a key.
///
/// ```toml
/// metrics = ["bleu", "rouge"]
/// references = ["ref.txt"]
///
/// [rouge]
/// stem = true
///
/// [gates]
/// bleu = { min = 0.3 }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConfigFile {
    /// The metrics, presets and options.
    pub settings: Settings,
    /// Bounds on scores.
    pub gates: Gates,
    /// The other keys, each with its value and line. They are the command line's to interpret.
    pub flags: Vec<(String, Value, u64)>,
}

impl ConfigFile {
    /// Reads the file at `path`. An option that names a file beside it gets that file's path.
    ///
    /// # Errors
    /// If the file cannot be read, and as [`parse`](Self::parse).
    pub fn read(path: &Path) -> Result<Self> {
        let file = path.display().to_string();
        let (mut text, mut lines) = (String::new(), Lines::open(path, None)?);
        while let Some(line) = lines.next_line()? {
            text.extend([line.text, "\n"]);
        }
        let mut config = Self::parse(&text, &file)?;
        for (metric, given) in &mut config.settings.options {
            let options = registry::find(metric)?.describe().options;
            for option in options.iter().filter(|option| option.kind == Kind::Text) {
                if let Some(Value::String(name)) = given.get_mut(&option.name)
                    && let Some(beside) =
                        path.parent().map(|folder| folder.join(&*name)).filter(|file| file.exists())
                {
                    *name = beside.display().to_string();
                }
            }
        }
        Ok(config)
    }

    /// Parses `text`; errors name `file` and a line.
    ///
    /// # Errors
    /// If `text` is no TOML, or names an unknown metric or option, or gives a faulty value.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let line_at =
            |byte: usize| text.bytes().take(byte).filter(|&byte| byte == b'\n').count() as u64 + 1;
        let blame = |byte: usize, problem: Message| Error::file(file, line_at(byte), problem);
        let malformed = |error: toml::de::Error| {
            let byte = error.span().unwrap_or_default().start;
            let line = text.lines().nth(line_at(byte) as usize - 1).unwrap_or_default();
            let hint = if line.contains('\\') {
                "; in TOML, write a Windows path in single quotes or with /"
            } else if !file.to_lowercase().ends_with(".toml") {
                "; a config file is TOML"
            } else {
                ""
            };
            blame(byte, message!("{}{hint}", error.message()))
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
                        set.map_err(|error| blame(place(&key, Some(&option)), error.into()))?;
                    }
                }
                value if key != "metrics" && key != "preset" => {
                    let line = line_at(place(&key, None));
                    config.flags.push((key, value, line));
                }
                value => config
                    .set(&key, value)
                    .map_err(|error| blame(place(&key, None), error.into()))?,
            }
        }
        Ok(config)
    }

    fn set(&mut self, key: &str, value: Value) -> Result<()> {
        let list =
            if key == "metrics" { &mut self.settings.metrics } else { &mut self.settings.presets };
        *list = options::words(key, value)?;
        self.settings.metrics.iter().try_for_each(|name| registry::find(name).map(drop))?;
        self.settings.presets.iter().try_for_each(|name| registry::check_preset(name))
    }

    fn set_option(&mut self, metric: &str, option: &str, value: Value) -> Result<()> {
        if metric == "gates" {
            let bounds: Thresholds = serde_json::from_value(value).map_err(|cause| {
                Error::usage(format!("a gate is like {option} = {{ min = 0.3 }}: {cause}"))
            })?;
            if bounds == Thresholds::default() {
                return Err(Error::usage(format!(
                    "the gate on {option} needs min, max or max_loss"
                )));
            }
            self.gates.thresholds.insert(option.into(), bounds);
            return Ok(());
        }
        // Checked here, so that the error has a line, and even for a metric that is not scored.
        registry::find(metric)?
            .check(&[(option.to_owned(), value.clone())].into_iter().collect())?;
        self.settings.set(metric, option, value)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_path_and_another_language_get_a_hint() {
        let error = |text, file| super::ConfigFile::parse(text, file).unwrap_err().to_string();
        assert!(
            error("ci = true\nhypotheses = [\"C:\\Users\"]", "a.toml").contains("single quotes")
        );
        assert!(error("metrics: [bleu]", "a.yaml").ends_with("a config file is TOML"));
    }
}
