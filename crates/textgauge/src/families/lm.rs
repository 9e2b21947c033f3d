//! The lm family's lines of the registry.

use textgauge_lm::{LogprobConfig, Perplexity, PerplexityConfig, TrainConfig};

use crate::registry::Entry;
use crate::unmeasured;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::other::<PerplexityConfig>()
        .restored_by(|saved| unmeasured(Perplexity::from_signature(saved))),
    Entry::records::<LogprobConfig>(|saved| unmeasured(Perplexity::from_signature(saved)))
        .under("perplexity"),
    Entry::other::<TrainConfig>(),
];
