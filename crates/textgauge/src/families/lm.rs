//! The lm family's lines of the registry.

use std::sync::Arc;

use textgauge_lm::{LogprobConfig, Perplexity, PerplexityConfig, TrainConfig};

use crate::registry::Entry;
use crate::{Measured, Measurements, Result, Signature, measured};

pub(super) const ENTRIES: &[Entry] = &[
    Entry::other::<PerplexityConfig>().restored_by(restore),
    Entry::other::<LogprobConfig>().restored_by(restore),
    Entry::other::<TrainConfig>(),
];

fn restore(signature: &Signature) -> Result<Box<dyn Measured>> {
    Ok(measured(Arc::new(Perplexity::from_signature(signature)?), Measurements::default()))
}
