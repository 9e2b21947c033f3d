//! The classification family's lines of the registry.

use textgauge_classification::{ClassScoresConfig, ClassifyConfig, EntityConfig};

use crate::options::resolve;
use crate::registry::Entry;
use crate::unmeasured;

// Labels and averaging are left open, and follow from the sum of all shards.
pub(super) const ENTRIES: &[Entry] = &[
    Entry::other::<ClassifyConfig>()
        .restored_by(|saved| unmeasured(resolve::<ClassifyConfig>(&[], &saved.options)?.build())),
    Entry::other::<ClassScoresConfig>().restored_by(|saved| {
        unmeasured(resolve::<ClassScoresConfig>(&[], &saved.options)?.build())
    }),
    Entry::other::<EntityConfig>()
        .restored_by(|saved| unmeasured(resolve::<EntityConfig>(&[], &saved.options)?.build())),
];
