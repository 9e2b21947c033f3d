//! Translation edit rate.

mod beam;
mod shifts;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{
    BlankReferences, ComparedToken, Config, Dependency, Details, Error, Fixed, Metric, Preset,
    References, Result, Score, ScoreKind, Segment, Signature, TextConfig, TextMetric, Warning,
    details, impl_stats,
};
use textgauge_text::{Id, ScriptCounts, Sequences, Vocabulary};

use crate::error_rate::{error_rate_kind, unsegmented_warning};
use crate::kernels::Pair;

/// The most words in one text. The search keeps 50 cells for each.
const MOST_WORDS: usize = 1 << 18;

/// TER with default options, where `references[i]` belongs to `hypotheses[i]`.
///
/// ```
/// let ter = textgauge_edit::ter(&["on the mat the cat sat"], &["the cat sat on the mat"])?;
/// assert_eq!(ter.score, 1.0 / 6.0);
/// assert_eq!(ter.details["shifts"], 1);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
///
/// # Errors
/// If there is no segment, the lists differ in length, or a segment has no reference or is too
/// long.
pub fn ter(hypotheses: &[impl AsRef<str>], references: &[impl References]) -> Result<Score> {
    Ok(TerConfig::default().score(hypotheses, references)?.into_first())
}

/// How text is cut into words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TerTokenizer {
    /// At whitespace and the dividers of Tibetan and Ethiopic, and around each character of
    /// Chinese, Japanese or Thai.
    #[default]
    Mixed,
    /// At whitespace.
    Whitespace,
}

/// Translation edit rate: word edits and phrase moves, per reference word.
///
/// From Snover et al. (2006). Lower is better, and it can pass 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TerConfig {
    /// How text is cut into words.
    pub tokenize: TerTokenizer,
    /// Keep upper and lower case apart.
    pub case_sensitive: bool,
    /// Decode XML entities, and make words of ASCII punctuation and of `'s`.
    pub normalized: bool,
    /// Remove punctuation. A mark between words leaves a space, and one in a number stays.
    pub no_punct: bool,
    /// Let `no_punct` delete just the marks `. , ? : ; ! " ( )` and leave no space, so that 3.5 is 35.
    #[schemars(extend("for_presets" = true))]
    pub join_at_punctuation: bool,
    /// Extend `normalized` to Han characters and CJK punctuation, and `join_at_punctuation` to the
    /// latter.
    #[schemars(extend("for_presets" = true))]
    pub asian_support: bool,
    /// Apply `normalized` to references twice, which can leave errors in a perfect translation.
    #[schemars(extend("for_presets" = true))]
    pub normalize_references_twice: bool,
    /// Align words only within 25 places of the diagonal, which overcounts the edits where a long
    /// passage is added or missing.
    #[schemars(extend("for_presets" = true))]
    pub diagonal_beam: bool,
    /// Compose the text to Unicode normal form C.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// What a reference that is empty or all whitespace means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for TerConfig {
    fn default() -> Self {
        Self {
            tokenize: TerTokenizer::Mixed,
            case_sensitive: false,
            normalized: false,
            no_punct: false,
            join_at_punctuation: false,
            asian_support: false,
            normalize_references_twice: false,
            diagonal_beam: false,
            nfc: true,
            blank_references: BlankReferences::Missing,
            _extensible: Default::default(),
        }
    }
}

impl Config for TerConfig {
    const NAME: &'static str = "ter";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "sacrebleu",
        matches: "sacreBLEU 2.6.0",
        by_default: false,
        config: || Self {
            tokenize: TerTokenizer::Whitespace,
            join_at_punctuation: true,
            normalize_references_twice: true,
            diagonal_beam: true,
            nfc: false,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("join_at_punctuation", "no_punct to be on", |config| config.no_punct),
        Dependency::new("asian_support", "normalized or no_punct to be on", |config| {
            config.normalized || config.no_punct
        }),
        Dependency::new("normalize_references_twice", "normalized to be on", |config| {
            config.normalized
        }),
    ];
}

impl TextConfig for TerConfig {
    type Metric = Ter;

    fn build(&self) -> Result<Ter> {
        Ok(Ter { config: self.clone(), kinds: [error_rate_kind(Self::NAME)] })
    }
}

/// TER (Snover et al. 2006), built by [`TerConfig`]. It agrees with sacreBLEU 2.6.0 under that
/// preset.
///
/// The rate is a fraction that can pass 1. Without any reference word it is 1, or 0 if the
/// hypotheses are empty too.
#[derive(Clone, Debug)]
pub struct Ter {
    config: TerConfig,
    kinds: [ScoreKind; 1],
}

/// What [`Ter`] keeps of a segment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TerStats {
    /// The edits, shifts included, towards the nearest reference.
    pub edits: u64,
    /// The shifts among them.
    pub shifts: u64,
    /// The mean length of the references.
    pub reference_length: Fixed,
    unsegmented: u64,
}
impl_stats!(TerStats { edits, shifts, reference_length, unsegmented });

/// A segment's references for [`Ter`], with scratch space.
#[derive(Default)]
pub struct PreparedTer {
    vocabulary: Vocabulary,
    references: Sequences,
    is_unsegmented: bool,
    hypothesis: Vec<Id>,
    text: text::Buffers,
    search: shifts::Search,
}

impl Metric for Ter {
    type Stats = TerStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config).without_unset(&["join_at_punctuation", "diagonal_beam"])
    }

    fn value(&self, stats: &TerStats, _: usize) -> f64 {
        let length = stats.reference_length.to_f64();
        if length == 0.0 { f64::from(stats.edits > 0) } else { stats.edits as f64 / length }
    }

    fn details(&self, stats: &TerStats, _: usize) -> Details {
        details! {
            "edits": stats.edits,
            "shifts": stats.shifts,
            "reference_length": stats.reference_length.to_f64(),
        }
    }

    fn summary(&self, stats: &TerStats, _: usize) -> String {
        let length = stats.reference_length.to_f64();
        format!("edits {}  of which shifts {}  length {length:.1}", stats.edits, stats.shifts)
    }

    fn warnings(&self, stats: &TerStats) -> Vec<Warning> {
        Vec::from_iter(unsegmented_warning(stats.unsegmented))
    }

    fn compared_tokens(&self, text: &str, _: &[&str]) -> Option<Vec<ComparedToken>> {
        let mut buffers = text::Buffers::default();
        Some(buffers.split(&self.config, text, false).iter().map(ComparedToken::from).collect())
    }
}

impl TextMetric for Ter {
    type Prepared = PreparedTer;

    fn prepare(&self, segment: Segment, into: &mut PreparedTer) -> Result<()> {
        let config = &self.config;
        let splits_han =
            config.tokenize == TerTokenizer::Mixed || (config.normalized && config.asian_support);
        into.is_unsegmented = !splits_han && ScriptCounts::has_phrases(segment.references);
        into.vocabulary.clear();
        into.references.clear();
        for reference in segment.references {
            let tokens = into.text.split(config, reference, config.normalize_references_twice);
            Error::check_limit("the number of words in a reference", tokens.len(), MOST_WORDS)?;
            into.references.push(|ids| into.vocabulary.intern(tokens, ids));
        }
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut PreparedTer) -> Result<TerStats> {
        let PreparedTer { vocabulary, references, hypothesis: ids, search, .. } = prepared;
        let tokens = prepared.text.split(&self.config, hypothesis, false);
        Error::check_limit("the number of words in a hypothesis", tokens.len(), MOST_WORDS)?;
        ids.clear();
        vocabulary.look_up(tokens, ids);
        let id_limit = vocabulary.id_limit();
        let mut fewest = None;
        for target in references.iter() {
            let pair = Pair { source: ids, target, id_limit };
            let found = search.edits(pair, self.config.diagonal_beam)?;
            fewest = Some(found.min(fewest.unwrap_or(found)));
        }
        let (edits, shifts) = fewest.unwrap_or_default();
        Ok(TerStats {
            edits: edits as u64,
            shifts: shifts as u64,
            reference_length: (references.joined().len() as f64 / references.iter().len() as f64)
                .into(),
            unsegmented: prepared.is_unsegmented.into(),
        })
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }
}
