//! The table of commands. Each family adds its own in its module.

mod classification;
mod completions;
mod edit;
mod lm;
mod merge;
mod metrics;
mod score;
mod semantic;

use clap::{ArgMatches, FromArgMatches};
use textgauge::{Error, Result, registry};

use crate::Outcome;
use score::Explainer;

/// One subcommand.
struct Command {
    /// Its name, help and arguments.
    define: fn() -> clap::Command,
    run: fn(&ArgMatches) -> Result<Outcome>,
}

const COMMANDS: &[&[Command]] = &[
    score::COMMANDS,
    merge::COMMANDS,
    classification::COMMANDS,
    lm::COMMANDS,
    edit::COMMANDS,
    semantic::COMMANDS,
    metrics::COMMANDS,
    completions::COMMANDS,
];

const EXPLAINERS: &[&[Explainer]] = &[edit::EXPLAINERS, semantic::EXPLAINERS];

fn commands() -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().copied().flatten()
}

pub(crate) fn program() -> clap::Command {
    clap::Command::new("textgauge")
        .bin_name("textgauge")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Scores the output of NLP models: fast, offline, and equal to the reference tools")
        .after_help("Example:\n  textgauge score hyp.txt -r ref.txt -m bleu,chrf,rouge")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(110)
        .subcommands(commands().map(|command| (command.define)()))
        .subcommands(registry::text_metrics().map(score::define_for_metric))
}

pub(crate) fn run(matches: &ArgMatches) -> Result<Outcome> {
    let (name, matches) = matches.subcommand().expect("a subcommand is required");
    match commands().find(|command| (command.define)().get_name() == name) {
        Some(command) => (command.run)(matches),
        None => score::run_metric(registry::find(name)?, matches),
    }
}

/// The arguments that a derived struct declared.
fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> Result<T> {
    T::from_arg_matches(matches).map_err(|error| Error::Option(error.to_string()))
}
