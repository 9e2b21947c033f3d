//! The neural family's lines of the registry.

use std::sync::Arc;

use crate::neural::{BertScore, BertScoreConfig, TransformerConfig, perplexity_of};
use crate::registry::Entry;
use crate::{Measurements, measured};

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<BertScoreConfig>().restored_by(|signature| {
        Ok(measured(Arc::new(BertScore::from_signature(signature)?), Measurements::default()))
    }),
    Entry::other::<TransformerConfig>().restored_by(|signature| {
        Ok(measured(Arc::new(perplexity_of(signature)?), Measurements::default()))
    }),
];
