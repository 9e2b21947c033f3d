//! The neural family's lines of the registry.

use crate::fit::{Fitter, written};
use crate::neural::{BertScore, BertScoreConfig, TransformerConfig, perplexity_of};
use crate::registry::Entry;
use crate::unmeasured;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<BertScoreConfig>()
        .restored_by(|saved| unmeasured(BertScore::from_signature(saved)))
        .fitted_by(BERTSCORE_TABLE),
    Entry::other::<TransformerConfig>().restored_by(|saved| unmeasured(perplexity_of(saved))),
];

const BERTSCORE_TABLE: Fitter = Fitter {
    whole: |settings, references, _, output| {
        written!(settings.config::<BertScoreConfig>()?.fit_table(references)?, output)
    },
    in_parts: None,
};
