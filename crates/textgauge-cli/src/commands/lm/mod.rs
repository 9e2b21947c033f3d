//! The lm family's commands.

mod filter;
mod perplexity;
mod rows;
mod train;

use super::Command;

pub(super) const COMMANDS: &[Command] = &[
    Command { define: perplexity::define, run: perplexity::run },
    Command { define: train::define, run: train::run },
];
