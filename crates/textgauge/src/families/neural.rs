//! The neural family's lines of the registry.

use crate::neural::{BertScore, BertScoreConfig, TransformerConfig, perplexity_of};
use crate::registry::Entry;
use crate::unmeasured;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<BertScoreConfig>()
        .restored_by(|saved| unmeasured(BertScore::from_signature(saved))),
    Entry::other::<TransformerConfig>().restored_by(|saved| unmeasured(perplexity_of(saved))),
];
