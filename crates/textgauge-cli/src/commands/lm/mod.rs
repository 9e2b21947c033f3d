//! The lm family's commands.

mod filter;
mod perplexity;
mod rows;
mod train;

use super::Command;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "perplexity", define: perplexity::define, run: perplexity::run },
    Command { name: "lm", define: train::define, run: train::run },
];
