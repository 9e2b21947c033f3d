//! `completions`: a script that lets a shell complete commands and flags.

use clap::{ArgMatches, Args};
use clap_complete::Shell;
use textgauge::{Control, Result};

use super::{Command, parsed, program};
use crate::{Outcome, output};

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "completions",
    define: || CompletionsArgs::augment_args(clap::Command::new("completions")),
    run,
}];

/// Print a completion script, as in: source <(textgauge completions bash)
#[derive(Args)]
struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

fn run(matches: &ArgMatches, _: Control) -> Result<Outcome> {
    let CompletionsArgs { shell } = parsed(matches)?;
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program(), "textgauge", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(Outcome::Done)
}
