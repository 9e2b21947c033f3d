//! From the counts of alignments to error rates.

use serde::{Deserialize, Serialize};
use textgauge_core::message::switch;
use textgauge_core::{
    Details, Figure, Metric, ScoreKind, Signature, Warning, details, impl_stats, warning,
};

use super::{ErrorRate, unsegmented_warning};
use crate::EditCounts;

/// The positions of the scores. The last two exist only with keywords.
const ALL: usize = 0;
const KEYWORDS: usize = 1;
const OTHERS: usize = 2;

/// What [`ErrorRate`] keeps of a segment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ErrorRateStats {
    /// The steps of the alignment.
    pub counts: EditCounts,
    /// Segments with an error.
    pub wrong_segments: u64,
    /// Those of the steps that concern keywords.
    #[serde(default, skip_serializing_if = "EditCounts::is_empty")]
    pub keywords: EditCounts,
    pub(super) unsegmented: u64,
    pub(super) unread_alternatives: u64,
}
impl_stats!(ErrorRateStats { counts, wrong_segments, keywords, unsegmented, unread_alternatives });

impl ErrorRateStats {
    fn counts_of(&self, score: usize) -> EditCounts {
        match score {
            KEYWORDS => self.keywords,
            OTHERS => self.counts.without(self.keywords),
            _ => self.counts,
        }
    }
}

impl Metric for ErrorRate {
    type Stats = ErrorRateStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        self.signature.clone()
    }

    fn value(&self, stats: &ErrorRateStats, score: usize) -> f64 {
        let counts = stats.counts_of(score);
        if score != ALL && counts.source_len() == 0 {
            return f64::NAN;
        }
        counts.error_rate()
    }

    fn details(&self, stats: &ErrorRateStats, score: usize) -> Details {
        let counts = stats.counts_of(score);
        let mut details = details! {
            "hits": counts.hits,
            "substitutions": counts.substitutions,
            "deletions": counts.deletions,
            "insertions": counts.insertions,
            "reference_length": counts.source_len(),
        };
        if score != ALL {
            return details;
        }
        details.extend(details! {
            "hypothesis_length": counts.target_len(),
            "sentence_errors": stats.wrong_segments,
            "mer": counts.match_error_rate(),
            "wil": counts.information_lost(),
            "wip": counts.information_preserved(),
        });
        details
    }

    fn figure_names(&self) -> &'static [&'static str] {
        &["reference_length", "substitutions", "deletions", "insertions"]
    }

    fn figures(&self, stats: &ErrorRateStats) -> Vec<Figure> {
        let counts = stats.counts;
        let figures =
            [counts.source_len(), counts.substitutions, counts.deletions, counts.insertions];
        figures.map(Figure::from).into()
    }

    fn summary(&self, stats: &ErrorRateStats, score: usize) -> String {
        let EditCounts { hits, substitutions, deletions, insertions } = stats.counts_of(score);
        format!(
            "{hits} right  {substitutions} substituted  {deletions} deleted  {insertions} inserted"
        )
    }

    fn warnings(&self, stats: &ErrorRateStats) -> Vec<Warning> {
        let mut warnings = Vec::from_iter(unsegmented_warning(stats.unsegmented));
        if stats.unread_alternatives > 0 {
            warnings.push(warning!(
                Input,
                "{} segments have {{ a / b }} in a reference, which was scored as text; set {} to \
                 read it as a choice",
                stats.unread_alternatives,
                switch("alternatives")
            ));
        }
        if stats.counts.source_len() == 0 && stats.counts.insertions > 0 {
            warnings.push(warning!(
                Degenerate,
                "the references are empty, so the rate is the number of insertions"
            ));
        }
        for (score, which) in [(KEYWORDS, "no"), (OTHERS, "every")] {
            if let Some(ScoreKind { name, .. }) = self.kinds.get(score)
                && stats.counts_of(score).source_len() == 0
            {
                warnings.push(warning!(
                    Undefined,
                    "{name} is undefined, as {which} word of the references is a keyword"
                ));
            }
        }
        warnings
    }
}
