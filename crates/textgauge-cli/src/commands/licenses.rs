//! `licenses`: the notices of the data that is built in.

use clap::ArgMatches;
use textgauge::{Control, Result, registry};

use super::Command;
use crate::Outcome;
use crate::output::print;

pub(super) const COMMANDS: &[Command] = &[Command { name: "licenses", define, run }];

fn define() -> clap::Command {
    clap::Command::new("licenses").about("Print the notices of the WordNet data that is built in")
}

fn run(_: &ArgMatches, _: Control) -> Result<Outcome> {
    let notices = registry::notices().into_iter();
    let texts: Vec<_> = notices.map(|it| format!("{}\n\n{}", it.credit, it.license)).collect();
    print(|out| write!(out, "{}", texts.join("\n")))?;
    Ok(Outcome::Done)
}
