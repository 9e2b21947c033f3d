//! The edit family's commands.

use super::{Command, Explainer};

pub(super) const COMMANDS: &[Command] = &[];

pub(super) const EXPLAINERS: &[Explainer] = &[];
