//! The flags that choose presets and options.

use clap::{ArgMatches, Args};
use serde_json::Value;
use textgauge::registry::Entry;
use textgauge::{Result, Settings};

use crate::option_flags;

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct SettingsArgs {
    /// Reproduce an outside tool, such as sacrebleu; `textgauge metrics` lists them
    #[arg(long = "preset", value_name = "NAME", value_delimiter = ',')]
    presets: Vec<String>,
    /// Set an option, as in rouge.stem=true; the value is TOML, and a bare word is a string
    #[arg(long = "set", value_name = "METRIC.OPTION=VALUE")]
    assignments: Vec<String>,
    #[command(flatten)]
    cleaning: CleaningArgs,
    /// The options of a config file or a signature, which may be of metrics that are not scored
    #[arg(long, hide = true)]
    set_if_scored: Vec<String>,
}

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct CleaningArgs {
    /// auto removes reasoning, control tokens, subword marks and invisible marks from both sides;
    /// none takes text as it is. Then any of whisper-english, whisper-basic, speech, chinese, nfkc,
    /// lowercase, turkish-lowercase and punctuation [default: auto, or none under a preset]
    #[arg(long, value_name = "STEP,...", value_delimiter = ',', help_heading = "Input")]
    clean: Vec<String>,
    /// After cleaning, replace words on both sides; each line has words, a tab and what they become
    #[arg(long, value_name = "FILE", help_heading = "Input", hide_short_help = true)]
    replace: Option<String>,
    /// The same as a JSON object, which is how `score_files` hands over a dict
    #[arg(long, hide = true, value_parser = |text: &str| text.parse::<Value>())]
    replace_table: Option<Value>,
}

impl CleaningArgs {
    pub(crate) fn set_in(&self, settings: &mut Settings) -> Result<()> {
        let replace = self.replace.clone().map(Value::from).or(self.replace_table.clone());
        settings.set_cleaning(&self.clean, replace.as_ref())
    }
}

impl SettingsArgs {
    /// The settings of one metric, whose options are flags of the command.
    pub(crate) fn of_metric(&self, entry: &Entry, matches: &ArgMatches) -> Result<Settings> {
        let mut settings = self.resolve(vec![entry.name.into()])?;
        let options = settings.options.entry(entry.name).or_default();
        options.extend(option_flags::given(&entry.describe(), matches));
        Ok(settings)
    }

    pub(crate) fn resolve(&self, metrics: Vec<String>) -> Result<Settings> {
        let mut settings =
            Settings { metrics, presets: self.presets.clone(), ..Settings::default() };
        self.cleaning.set_in(&mut settings)?;
        for assignment in &self.set_if_scored {
            settings.assign_if_scored(assignment)?;
        }
        self.assignments.iter().try_for_each(|assignment| settings.assign(assignment))?;
        Ok(settings)
    }
}
