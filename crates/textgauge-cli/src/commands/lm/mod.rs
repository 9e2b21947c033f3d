//! The lm family's commands.

mod compile;
mod model_file;
mod perplexity;
mod train;

use clap::ArgMatches;
use textgauge::{Control, Result};

use super::Command;
use crate::Outcome;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "perplexity", define: perplexity::define, run: perplexity::run },
    Command { name: "lm", define, run },
];

fn define() -> clap::Command {
    clap::Command::new("lm")
        .about("Train and compile n-gram language models")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([train::define(), compile::define()])
}

fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    match matches.subcommand().expect("a subcommand is required") {
        ("compile", matches) => compile::run(matches, control),
        (_, matches) => train::run(matches, control),
    }
}
