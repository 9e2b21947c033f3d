//! The neural family's lines of the registry.

use crate::fit::{Fitter, written};
use crate::neural::{
    BertScore, BertScoreConfig, CometConfig, ConsistencyConfig, EmbeddingConfig, Learned,
    TransformerConfig, perplexity_of,
};
use crate::registry::Entry;
use crate::unmeasured;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<BertScoreConfig>()
        .restored_by(|saved| unmeasured(BertScore::from_signature(saved)))
        .fitted_by(BERTSCORE_TABLE),
    Entry::text::<CometConfig>()
        .restored_by(|saved| unmeasured(Learned::<CometConfig>::from_signature(saved))),
    Entry::text::<EmbeddingConfig>()
        .restored_by(|saved| unmeasured(Learned::<EmbeddingConfig>::from_signature(saved))),
    Entry::text::<ConsistencyConfig>()
        .restored_by(|saved| unmeasured(Learned::<ConsistencyConfig>::from_signature(saved))),
    Entry::other::<TransformerConfig>().restored_by(|saved| unmeasured(perplexity_of(saved))),
];

const BERTSCORE_TABLE: Fitter = Fitter {
    whole: |settings, references, _, output| {
        written!(settings.config::<BertScoreConfig>()?.fit_table(references)?, output)
    },
    in_parts: None,
};
