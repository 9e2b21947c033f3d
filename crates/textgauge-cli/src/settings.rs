//! The flags that choose presets and options.

use std::path::PathBuf;

use clap::Args;
use textgauge::{ConfigFile, Result, Settings};

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct SettingsArgs {
    /// Reproduce an outside tool, such as sacrebleu; `textgauge metrics` lists them
    #[arg(long = "preset", value_name = "NAME", value_delimiter = ',')]
    presets: Vec<String>,
    /// Set an option, as in rouge.stem=true; the value is TOML, and a bare word is a string
    #[arg(long = "set", value_name = "METRIC.OPTION=VALUE")]
    assignments: Vec<String>,
    /// Read metrics, presets and options from a TOML file; flags win over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl SettingsArgs {
    /// The config file with the flags on top. `metrics`, unless empty, replace the file's.
    pub(crate) fn resolve(&self, metrics: Vec<String>) -> Result<Settings> {
        let file = self.config.as_deref().map(ConfigFile::read).transpose()?;
        let mut settings = file.unwrap_or_default().settings;
        if !metrics.is_empty() {
            settings.metrics = metrics;
        }
        settings.presets.extend(self.presets.iter().cloned());
        self.assignments.iter().try_for_each(|assignment| settings.assign(assignment))?;
        Ok(settings)
    }
}
