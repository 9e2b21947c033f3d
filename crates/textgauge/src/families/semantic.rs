//! The semantic family's lines of the registry.

use textgauge_semantic::{Cider, CiderConfig, Meteor, MeteorConfig, Tfidf, TfidfConfig};

use crate::registry::Entry;
use crate::unmeasured;

// Their signatures hold hashes where their options name files.
pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<MeteorConfig>().restored_by(|saved| unmeasured(Meteor::from_signature(saved))),
    Entry::text::<CiderConfig>().restored_by(|saved| unmeasured(Cider::from_signature(saved))),
    Entry::text::<TfidfConfig>().restored_by(|saved| unmeasured(Tfidf::from_signature(saved))),
];
