//! The edit family's lines of the registry.

use textgauge_edit::{
    CerConfig, DistanceConfig, ErrorRate, PreparedTranscripts, SearchConfig, TerConfig, WerConfig,
};

use crate::Result;
use crate::explain::{Explained, Explanation};
use crate::registry::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    Entry::text::<WerConfig>().explained_as::<ErrorRate>(),
    Entry::text::<CerConfig>().explained_as::<ErrorRate>(),
    Entry::text::<TerConfig>(),
    Entry::other::<DistanceConfig>(),
    Entry::other::<SearchConfig>(),
];

impl Explained for ErrorRate {
    const NAME: &str = "align";
    const HELP: &str =
        "Also print each wrong utterance aligned with its reference, and the most frequent errors";

    fn explain(
        &self,
        hypothesis: &str,
        references: &[&str],
        buffers: &mut PreparedTranscripts,
    ) -> Result<Explanation> {
        self.align_with(hypothesis, references, buffers).map(Explanation::Edits)
    }
}
