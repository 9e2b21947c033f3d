//! The edit family's lines of the registry.

use textgauge_edit::{
    CerConfig, DistanceConfig, ErrorRate, PreparedTranscripts, SearchConfig, TerConfig, WerConfig,
};

use crate::explain::{Explained, Explanation, Ranking};
use crate::registry::Entry;
use crate::{Result, unmeasured};

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<WerConfig>()
        .restored_by(|saved| unmeasured(WerConfig::restore(saved)))
        .explained_as::<ErrorRate>(),
    Entry::text::<CerConfig>()
        .restored_by(|saved| unmeasured(CerConfig::restore(saved)))
        .explained_as::<ErrorRate>(),
    Entry::text::<TerConfig>(),
    Entry::other::<DistanceConfig>(),
    Entry::other::<SearchConfig>(),
];

impl Explained for ErrorRate {
    const NAME: &str = "align";
    const HELP: &str =
        "Also print each wrong utterance aligned with its reference, and the most frequent errors";
    const RANKING: Option<Ranking> = Some(Ranking {
        name: "frequent-errors",
        help: "Also print the N most frequent errors of each kind; JSON has them all",
    });

    fn explain(
        &self,
        hypothesis: &str,
        references: &[&str],
        buffers: &mut PreparedTranscripts,
    ) -> Result<Explanation> {
        self.align_with(hypothesis, references, buffers).map(Explanation::Edits)
    }
}
