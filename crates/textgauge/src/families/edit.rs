//! The edit family's lines of the registry.

use textgauge_edit::{CerConfig, DistanceConfig, SearchConfig, TerConfig, WerConfig};

use crate::registry::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<WerConfig>(),
    Entry::text::<CerConfig>(),
    Entry::text::<TerConfig>(),
    Entry::other::<DistanceConfig>(),
    Entry::other::<SearchConfig>(),
];
