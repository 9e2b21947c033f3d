//! The classification family's commands.

use super::Command;

pub(super) const COMMANDS: &[Command] = &[];
