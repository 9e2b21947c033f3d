//! The neural family's lines of the registry.

use crate::registry::Entry;

pub(super) const ENTRIES: &[Entry] = &[];
