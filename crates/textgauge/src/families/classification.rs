//! The classification family's lines of the registry.

use std::sync::Arc;

use textgauge_classification::{ClassScoresConfig, ClassifyConfig, EntityConfig};

use crate::options::resolve;
use crate::registry::Entry;
use crate::{Measured, Measurements, Metric, Result, measured};

pub(super) const ENTRIES: &[Entry] = &[
    Entry::other::<ClassifyConfig>()
        .restored_by(|saved| empty(resolve::<ClassifyConfig>(&[], &saved.options)?.build())),
    Entry::other::<ClassScoresConfig>()
        .restored_by(|saved| empty(resolve::<ClassScoresConfig>(&[], &saved.options)?.build())),
    Entry::other::<EntityConfig>()
        .restored_by(|saved| empty(resolve::<EntityConfig>(&[], &saved.options)?.build())),
];

/// Labels and averaging are left open, and follow from the sum of all shards.
fn empty(metric: Result<impl Metric>) -> Result<Box<dyn Measured>> {
    Ok(measured(Arc::new(metric?), Measurements::default()))
}
