//! The edit family's commands.

mod distance;
mod search;

use clap::ArgMatches;
use textgauge::{Config, Result, options};

use super::Command;
use crate::option_flags;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "distance", define: distance::define, run: distance::run },
    Command { name: "search", define: search::define, run: search::run },
];

/// `command` with the summary and the option flags of `C`.
fn with_options<C: Config>(command: clap::Command) -> clap::Command {
    option_flags::described(command, &options::describe::<C>())
}

fn given_options<C: Config>(matches: &ArgMatches) -> Result<C> {
    options::resolve(&[], &option_flags::given(&options::describe::<C>(), matches))
}
