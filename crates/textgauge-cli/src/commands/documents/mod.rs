//! The commands that read references alone, as documents, and score nothing.

mod fit;
mod terms;

use clap::Args;
use textgauge::io::{Chunk, Corpus};
use textgauge::{Result, registry};

use super::Command;
use crate::input::InputArgs;
use crate::option_flags;
use crate::output::{RunArgs, warn};
use crate::settings::SettingsArgs;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "fit", define: fit::define, run: fit::run },
    Command { name: "terms", define: terms::define, run: terms::run },
];

/// The arguments of a command that reads references, and no hypotheses.
#[derive(Args)]
struct DocumentArgs {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    run: RunArgs,
}

impl DocumentArgs {
    /// Adds these arguments, and a flag for each option of `metric`.
    fn add_to(command: clap::Command, metric: &str, files_help: &'static str) -> clap::Command {
        const OF_HYPOTHESES: &[&str] =
            &["references", "hyp_field", "systems", "missing", "strip_think"];
        let flags = registry::find(metric).map(|entry| option_flags::define(&entry.describe()));
        Self::augment_args(command)
            .mut_arg("hypotheses", |files| {
                files.value_name("FILE").help(files_help).required(false)
            })
            .mut_args(|flag| {
                let is_idle = OF_HYPOTHESES.contains(&flag.get_id().as_str());
                if is_idle { flag.hide(true) } else { flag }
            })
            .args(flags.unwrap_or_default())
            .arg_required_else_help(true)
    }

    fn read(&self) -> Result<Vec<Chunk>> {
        let mut corpus = Corpus::open(&[], &self.input.paths(), &self.input.read_options())?;
        let chunks = corpus.by_ref().collect::<Result<_>>()?;
        warn(&corpus.warnings());
        Ok(chunks)
    }
}
