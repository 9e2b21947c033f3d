//! The lm family's commands.

use super::Command;

pub(super) const COMMANDS: &[Command] = &[];
