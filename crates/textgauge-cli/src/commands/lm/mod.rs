//! The lm family's commands.

mod perplexity;
mod train;

use super::Command;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "perplexity", define: perplexity::define, run: perplexity::run },
    Command { name: "lm", define: train::define, run: train::run },
];
