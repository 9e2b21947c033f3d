//! The classification family's lines of the registry.

use textgauge_classification::{ClassScoresConfig, ClassifyConfig, EntityConfig};

use crate::registry::Entry;
use crate::{Config, Result, Signature, unmeasured};

// Labels and averaging are left open, and follow from the sum of all shards.
pub(super) const ENTRIES: &[Entry] = &[
    Entry::records::<ClassifyConfig>(|saved| unmeasured(label_config(saved)?.build())),
    Entry::records::<ClassScoresConfig>(|saved| {
        unmeasured(ClassScoresConfig::from_signature(saved)?.build())
    })
    .under("classify"),
    Entry::records::<EntityConfig>(|saved| {
        unmeasured(EntityConfig::from_signature(saved)?.build())
    }),
];

/// The options of `saved` label counts. Revision 1 lacks two, and scored as these values do.
fn label_config(saved: &Signature) -> Result<ClassifyConfig> {
    let mut signature = saved.clone();
    signature.options.entry("kappa_from_matrix").or_insert(true.into());
    signature.options.entry("case").or_insert("keep".into());
    ClassifyConfig::from_signature(&signature)
}
