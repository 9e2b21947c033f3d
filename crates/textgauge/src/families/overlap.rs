//! The overlap family's lines of the registry.

use textgauge_overlap::{
    BleuConfig, ChrfConfig, DistinctConfig, ExactMatchConfig, GleuConfig, Nist, NistConfig, Rouge,
    RougeConfig, SariConfig, SelfBleuConfig, TokenF1Config, WORDNET_LICENSE,
};

use crate::fit::{Fitter, written};
use crate::registry::Entry;
use crate::unmeasured;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<BleuConfig>(),
    Entry::text::<ChrfConfig>(),
    Entry::text::<RougeConfig>()
        .restored_by(|saved| unmeasured(Rouge::from_signature(saved)))
        .crediting("Preset rouge-perl's irregular forms come from WordNet 2.0.", WORDNET_LICENSE),
    Entry::text::<NistConfig>()
        .restored_by(|saved| unmeasured(Nist::from_signature(saved)))
        .fitted_by(NIST_TABLE),
    Entry::text::<GleuConfig>(),
    Entry::text::<SariConfig>(),
    Entry::text::<ExactMatchConfig>(),
    Entry::text::<TokenF1Config>(),
    Entry::text::<DistinctConfig>(),
    Entry::text::<SelfBleuConfig>(),
];

const NIST_TABLE: Fitter = Fitter {
    whole: |settings, references, _, output| {
        written!(settings.config::<NistConfig>()?.fit_table(references)?, output)
    },
    in_parts: None,
};
