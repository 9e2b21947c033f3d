//! The table of commands. Each metric of the registry has one, and the others are listed here.

mod clean;
mod completions;
mod documents;
mod edit;
mod lm;
mod merge;
mod metrics;
mod records;
mod score;

use std::ffi::OsString;

use clap::{ArgMatches, FromArgMatches};
use textgauge::registry::{self, Entry};
use textgauge::{Control, Error, Result};

use crate::Outcome;

/// One subcommand.
struct Command {
    name: &'static str,
    /// Its help and arguments.
    define: fn() -> clap::Command,
    run: fn(&ArgMatches, Control) -> Result<Outcome>,
}

const COMMANDS: &[&[Command]] = &[
    score::COMMANDS,
    merge::COMMANDS,
    clean::COMMANDS,
    lm::COMMANDS,
    edit::COMMANDS,
    documents::COMMANDS,
    metrics::COMMANDS,
    completions::COMMANDS,
];

fn commands() -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().copied().flatten()
}

/// The program with only the command that `arguments` name, if they name one: defining them all
/// takes longer than scoring a test set.
pub(crate) fn program_for(arguments: &[OsString]) -> clap::Command {
    let name = arguments.get(1).and_then(|name| name.to_str()).unwrap_or_default();
    let wanted = match metric(name) {
        Some(entry) => Some(define_for_metric(entry)),
        None => named(name).map(|command| (command.define)()),
    };
    wanted.map_or_else(program, |command| without_commands().subcommand(with_hint(command)))
}

/// Ends the short help of `command` with the way to the flags that it leaves out.
fn with_hint(command: clap::Command) -> clap::Command {
    const HINT: &str = "These are the usual flags; --help lists them all.";
    if !command.get_arguments().any(clap::Arg::is_hide_short_help_set) {
        return command;
    }
    let ending = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    command
        .after_help(format!("{ending}\n\n{HINT}").trim_start().to_owned())
        .after_long_help(ending)
}

/// Whether `flag` prints something for each segment, besides the report.
pub(crate) fn lists_segments(flag: &str) -> bool {
    flag == "per_token"
        || registry::entries().filter_map(Entry::explainer).any(|it| it.name == flag)
}

fn named(name: &str) -> Option<&'static Command> {
    commands().find(|command| command.name == name)
}

/// The metrics that have a command of their own.
fn metrics() -> impl Iterator<Item = &'static Entry> {
    let of_records = registry::record_metrics().filter(|entry| entry.command == entry.name);
    of_records.chain(registry::text_metrics())
}

fn metric(name: &str) -> Option<&'static Entry> {
    metrics().find(|entry| entry.name == name)
}

fn define_for_metric(entry: &Entry) -> clap::Command {
    if entry.is_text_metric() { score::define_for_metric(entry) } else { records::define(entry) }
}

fn program() -> clap::Command {
    without_commands()
        .subcommands(commands().map(|command| (command.define)()))
        .subcommands(metrics().map(define_for_metric))
}

fn without_commands() -> clap::Command {
    clap::Command::new("textgauge")
        .bin_name("textgauge")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Scores the output of NLP models: fast, offline, and equal to the reference tools")
        .after_help("Example:\n  textgauge score hyp.txt -r ref.txt -m bleu,chrf,rouge")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(110)
}

pub(crate) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let (name, matches) = matches.subcommand().expect("a subcommand is required");
    match metric(name) {
        Some(entry) if entry.is_text_metric() => score::run_metric(entry, matches, control),
        Some(entry) => records::run(entry, matches, control),
        None => (named(name).expect("clap takes only known commands").run)(matches, control),
    }
}

/// The arguments that a derived struct declared.
fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> Result<T> {
    T::from_arg_matches(matches).map_err(|error| Error::usage(error.to_string()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_command_is_listed_under_its_own_name() {
        for command in super::commands() {
            assert_eq!((command.define)().get_name(), command.name);
        }
    }
}
