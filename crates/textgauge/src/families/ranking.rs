//! The ranking family's line of the registry.

use textgauge_ranking::RetrievalConfig;

use crate::registry::Entry;
use crate::{Config, unmeasured};

pub(super) const ENTRIES: &[Entry] = &[Entry::records::<RetrievalConfig>(|saved| {
    unmeasured(RetrievalConfig::from_signature(saved)?.build())
})];
