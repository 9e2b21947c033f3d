//! The options of a distance.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Error, Preset, Result};

use crate::{Comparer, Op};

/// A way to compare two sequences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DistanceMeasure {
    /// Insertions, deletions and substitutions.
    #[default]
    Levenshtein,
    /// Those, and swaps of two neighbours that are not edited again.
    Osa,
    /// Those, and swaps that may be edited again.
    Damerau,
    /// Insertions and deletions.
    Indel,
    /// The longer length less that of the longest common subsequence.
    Lcs,
    /// Substitutions, between sequences of one length.
    Hamming,
    /// Jaro's similarity.
    Jaro,
    /// Jaro's similarity with a bonus for a common prefix.
    JaroWinkler,
}

impl DistanceMeasure {
    /// The name of its score.
    pub fn name(self) -> &'static str {
        match self {
            Self::Levenshtein => "levenshtein",
            Self::Osa => "osa",
            Self::Damerau => "damerau",
            Self::Indel => "indel",
            Self::Lcs => "lcs",
            Self::Hamming => "hamming",
            Self::Jaro => "jaro",
            Self::JaroWinkler => "jaro_winkler",
        }
    }

    /// Whether it counts edits. Jaro's measures are similarities only.
    pub fn counts_edits(self) -> bool {
        !matches!(self, Self::Jaro | Self::JaroWinkler)
    }
}

/// What each kind of edit costs. As a list, the order is insert, delete, substitute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "[u16; 3]", into = "[u16; 3]")]
#[schemars(inline)]
pub struct Weights {
    /// Adding a symbol of the target.
    pub insert: u16,
    /// Dropping a symbol of the source.
    pub delete: u16,
    /// Replacing one with the other.
    pub substitute: u16,
}

impl Weights {
    /// Every edit costs 1.
    pub const UNIT: Self = Self { insert: 1, delete: 1, substitute: 1 };

    /// The cost of `op`.
    #[inline]
    pub fn of(self, op: Op) -> usize {
        // A table, since the next op of an alignment is hard to predict.
        [0, self.substitute, self.delete, self.insert][op as usize].into()
    }

    pub(crate) fn highest(self) -> usize {
        self.insert.max(self.delete).max(self.substitute).into()
    }

    /// The distance between sequences of these lengths that have no symbol in common.
    pub(crate) fn highest_cost(self, source_len: usize, target_len: usize) -> usize {
        let [insert, delete, substitute] = <[u16; 3]>::from(self).map(usize::from);
        let paired = source_len.min(target_len);
        paired * substitute.min(insert + delete)
            + (source_len - paired) * delete
            + (target_len - paired) * insert
    }
}

impl From<[u16; 3]> for Weights {
    fn from([insert, delete, substitute]: [u16; 3]) -> Self {
        Self { insert, delete, substitute }
    }
}

impl From<Weights> for [u16; 3] {
    fn from(weights: Weights) -> Self {
        [weights.insert, weights.delete, weights.substitute]
    }
}

/// Edit distance: the fewest edits that turn one text into another.
///
/// Text is compared as it is, with no normalisation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DistanceConfig {
    /// Which edits count.
    pub measure: DistanceMeasure,
    /// The costs of an insertion, a deletion and a substitution, for Levenshtein.
    pub weights: Weights,
    /// Stop at this distance, and give any higher one as this plus 1.
    pub max_distance: Option<usize>,
    /// Give any similarity below this as 0.
    pub min_similarity: Option<f64>,
    /// Compare grapheme clusters, such as a letter with its accents, instead of code points.
    pub graphemes: bool,
    /// Jaro-Winkler's bonus for each of up to four common leading symbols, from 0 to 0.25.
    pub prefix_weight: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for DistanceConfig {
    #[inline]
    fn default() -> Self {
        Self {
            measure: DistanceMeasure::Levenshtein,
            weights: Weights::UNIT,
            max_distance: None,
            min_similarity: None,
            graphemes: false,
            prefix_weight: 0.1,
            _extensible: Default::default(),
        }
    }
}

impl Config for DistanceConfig {
    const NAME: &'static str = "distance";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[];
}

impl DistanceConfig {
    /// Checks the options.
    ///
    /// # Errors
    /// If an option is out of range, or does not suit the measure.
    pub fn build(&self) -> Result<Comparer> {
        let refuse = |option, problem| Err(Error::option(option, problem));
        if self.weights != Weights::UNIT && self.measure != DistanceMeasure::Levenshtein {
            return refuse("weights", "needs the measure levenshtein");
        }
        if self.max_distance.is_some() && !self.measure.counts_edits() {
            return refuse("max_distance", "needs a measure that counts edits; use min_similarity");
        }
        if self.min_similarity.is_some_and(|least| !(0.0..=1.0).contains(&least)) {
            return refuse("min_similarity", "must be from 0 to 1");
        }
        if !(0.0..=0.25).contains(&self.prefix_weight) {
            return refuse("prefix_weight", "must be from 0 to 0.25");
        }
        if self.prefix_weight != Self::default().prefix_weight
            && self.measure != DistanceMeasure::JaroWinkler
        {
            return refuse("prefix_weight", "needs the measure jaro-winkler");
        }
        Ok(Comparer { config: *self })
    }
}
