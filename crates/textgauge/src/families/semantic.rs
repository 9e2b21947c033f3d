//! The semantic family's lines of the registry.

use textgauge_semantic::{Cider, CiderConfig, Meteor, MeteorConfig, Tfidf, TfidfConfig};

use crate::registry::Entry;
use crate::{Measured, Measurements, Metric, measured};

// Their signatures hold hashes where their options name files.
pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<MeteorConfig>().restored_by(|saved| Meteor::from_signature(saved).map(empty)),
    Entry::text::<CiderConfig>().restored_by(|saved| Cider::from_signature(saved).map(empty)),
    Entry::text::<TfidfConfig>().restored_by(|saved| Tfidf::from_signature(saved).map(empty)),
];

fn empty(metric: impl Metric) -> Box<dyn Measured> {
    measured(metric.into(), Measurements::default())
}
