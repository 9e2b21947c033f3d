//! The overlap family's lines of the registry.

use textgauge_overlap::{
    BleuConfig, ChrfConfig, DistinctConfig, ExactMatchConfig, GleuConfig, Nist, NistConfig, Rouge,
    RougeConfig, SelfBleuConfig, TokenF1Config,
};

use crate::registry::Entry;
use crate::unmeasured;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<BleuConfig>(),
    Entry::text::<ChrfConfig>(),
    Entry::text::<RougeConfig>().restored_by(|saved| unmeasured(Rouge::from_signature(saved))),
    Entry::text::<NistConfig>().restored_by(|saved| unmeasured(Nist::from_signature(saved))),
    Entry::text::<GleuConfig>(),
    Entry::text::<ExactMatchConfig>(),
    Entry::text::<TokenF1Config>(),
    Entry::text::<DistinctConfig>(),
    Entry::text::<SelfBleuConfig>(),
];
