//! The overlap family's lines of the registry.

use std::sync::Arc;

use textgauge_overlap::{
    BleuConfig, ChrfConfig, DistinctConfig, ExactMatchConfig, GleuConfig, Nist, NistConfig, Rouge,
    RougeConfig, SelfBleuConfig, TokenF1Config,
};

use crate::registry::Entry;
use crate::{Keep, Measured, Measurements, Metric, measured};

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<BleuConfig>(),
    Entry::text::<ChrfConfig>(),
    Entry::text::<RougeConfig>().restored_by(|saved| Rouge::from_signature(saved).map(unused)),
    Entry::text::<NistConfig>().restored_by(|saved| Nist::from_signature(saved).map(unused)),
    Entry::text::<GleuConfig>(),
    Entry::text::<ExactMatchConfig>(),
    Entry::text::<TokenF1Config>(),
    Entry::text::<DistinctConfig>(),
    Entry::text::<SelfBleuConfig>(),
];

fn unused(metric: impl Metric) -> Box<dyn Measured> {
    measured(Arc::new(metric), Measurements::new(Keep::NOTHING))
}
