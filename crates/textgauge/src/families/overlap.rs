//! The overlap family's lines of the registry.

use textgauge_overlap::{BleuConfig, ChrfConfig, RougeConfig};

use crate::registry::Entry;

pub(super) const ENTRIES: &[Entry] =
    &[Entry::text::<BleuConfig>(), Entry::text::<ChrfConfig>(), Entry::text::<RougeConfig>()];
