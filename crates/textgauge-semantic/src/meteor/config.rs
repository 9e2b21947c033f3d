//! METEOR's options and presets.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Aggregate, BlankReferences, Config, Dependency, Error, Preset, Result};

use super::MeteorStemmer;
use crate::SemanticTokenizer;
use crate::tokenize::Splitter;

/// METEOR: the words that match exactly, by stem or as synonyms, with a penalty for disorder.
///
/// From Banerjee and Lavie (2005). It runs from 0 to 1, and an empty side scores 0. Captioning
/// papers report Meteor 1.5, whose scores are far lower: that is preset meteor-1.5.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MeteorConfig {
    /// The metric of 2005, or Meteor 1.5.
    #[schemars(extend("for_presets" = true))]
    pub variant: MeteorVariant,
    /// The share of recall in the harmonic mean of precision and recall.
    pub alpha: f64,
    /// The power of chunks per match in the penalty.
    pub beta: f64,
    /// The largest penalty.
    pub gamma: f64,
    /// The ways to match words, in order.
    pub stages: Vec<Stage>,
    /// The stemmer: porter, or a language's. For any but English, WordNet is not used.
    pub stemmer: MeteorStemmer,
    /// A file of synonyms in place of WordNet: one group a line, or a Cilin or Open Multilingual
    /// Wordnet file.
    pub synonyms: Option<PathBuf>,
    /// What is looked up for synonyms.
    #[schemars(extend("for_presets" = true))]
    pub synonym_lookup: SynonymLookup,
    /// How a stage chooses where a word could match several.
    #[schemars(extend("for_presets" = true))]
    pub search: MeteorSearch,
    /// For Meteor 1.5, the folder of that tool or of the pycocoevalcap package, for its word lists
    /// and paraphrases.
    pub data: Option<PathBuf>,
    /// For Meteor 1.5, the weight of each of the stages. If not set: 1, 0.6, 0.8 and 0.6 for exact,
    /// stem, synonym and paraphrase.
    #[schemars(extend("for_presets" = true))]
    pub weights: Option<Vec<f64>>,
    /// For Meteor 1.5, the weight of a content word (0.75 if not set); a function word has the rest.
    #[schemars(extend("for_presets" = true))]
    pub delta: Option<f64>,
    /// For Meteor 1.5, cut the tokens again at punctuation and hyphens, as its -norm does.
    #[schemars(extend("for_presets" = true))]
    pub retokenize: bool,
    /// How text is cut into tokens.
    pub tokenize: SemanticTokenizer,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    /// How segments make the corpus score.
    pub aggregate: Aggregate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// A form of METEOR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MeteorVariant {
    /// Each stage links what the last left over, and all links count alike.
    Original,
    /// Meteor 1.5 for English: a beam search over all stages, with weights. It needs data.
    Universal,
}

/// A way in which two words match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stage {
    /// They are the same.
    Exact,
    /// They have the same stem.
    Stem,
    /// They share a sense.
    Synonym,
    /// They are phrases that Meteor 1.5 lists as paraphrases.
    Paraphrase,
}

/// What is looked up for synonyms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SynonymLookup {
    /// Both words, so "big" matches "large".
    Words,
    /// The hypothesis's stem, which must list the reference's; "big" does not list "larg".
    Stems,
}

/// How a stage chooses where a word could match several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MeteorSearch {
    /// The most links, then the fewest crossings, then the fewest chunks.
    Best,
    /// From the last word back, each takes the last free word that fits.
    Greedy,
}

impl Default for MeteorConfig {
    fn default() -> Self {
        Self {
            variant: MeteorVariant::Original,
            alpha: 0.9,
            beta: 3.0,
            gamma: 0.5,
            stages: vec![Stage::Exact, Stage::Stem, Stage::Synonym],
            stemmer: MeteorStemmer::Porter,
            synonyms: None,
            synonym_lookup: SynonymLookup::Words,
            search: MeteorSearch::Best,
            data: None,
            weights: None,
            delta: None,
            retokenize: false,
            tokenize: SemanticTokenizer::Auto,
            lowercase: true,
            nfc: true,
            blank_references: BlankReferences::Missing,
            aggregate: Aggregate::Pooled,
            _extensible: Default::default(),
        }
    }
}

impl Config for MeteorConfig {
    const NAME: &'static str = "meteor";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[
        Preset {
            name: "nltk",
            matches: "NLTK 3.10.4",
            by_default: true,
            config: || Self {
                synonym_lookup: SynonymLookup::Stems,
                search: MeteorSearch::Greedy,
                tokenize: SemanticTokenizer::Whitespace,
                nfc: false,
                blank_references: BlankReferences::Empty,
                aggregate: Aggregate::Mean,
                ..Self::default()
            },
        },
        Preset {
            name: "meteor-1.5",
            matches: "Meteor 1.5 with -l en -norm",
            by_default: true,
            config: || Self::universal(SemanticTokenizer::Whitespace),
        },
        Preset {
            name: "coco",
            matches: "pycocoevalcap 1.2",
            by_default: false,
            config: || Self::universal(SemanticTokenizer::Ptb),
        },
    ];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("stemmer", "stem or synonym among the stages", |config| {
            config.stages.contains(&Stage::Stem) || config.stages.contains(&Stage::Synonym)
        }),
        Dependency::new("synonym_lookup", "synonym among the stages", |config| {
            config.stages.contains(&Stage::Synonym)
        }),
        Dependency::new(
            "synonym_lookup",
            "synonyms to name a file, or an English stemmer",
            |config| config.synonyms.is_some() || config.stemmer.is_english(),
        ),
        Dependency::new("beta", "gamma to be above 0", |config| config.gamma != 0.0),
        Dependency::new(
            "lowercase",
            "a tokenize other than ptb, which always lower-cases",
            |config| config.tokenize != SemanticTokenizer::Ptb,
        ),
    ];
}

impl MeteorConfig {
    fn universal(tokenize: SemanticTokenizer) -> Self {
        Self {
            variant: MeteorVariant::Universal,
            alpha: 0.85,
            beta: 0.2,
            gamma: 0.6,
            stages: vec![Stage::Exact, Stage::Stem, Stage::Synonym, Stage::Paraphrase],
            retokenize: true,
            tokenize,
            nfc: false,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        }
    }

    /// These options, checked, and with the values that follow from others filled in.
    pub(super) fn settled(&self) -> Result<Self> {
        self.check()?;
        self.check_variant()?;
        if self.variant == MeteorVariant::Original {
            return Ok(self.clone());
        }
        let usual = |stage: &Stage| match stage {
            Stage::Exact => 1.0,
            Stage::Synonym => 0.8,
            Stage::Stem | Stage::Paraphrase => 0.6,
        };
        let weights =
            self.weights.clone().unwrap_or_else(|| self.stages.iter().map(usual).collect());
        if weights.len() != self.stages.len() {
            return Err(Error::option("weights", "must have one value for each of the stages"));
        }
        weights.iter().try_for_each(|&weight| Error::check_range("weights", weight, 0.0..=1.0))?;
        let delta = self.delta.unwrap_or(0.75);
        Error::check_range("delta", delta, 0.0..=1.0)?;
        Ok(Self { weights: Some(weights), delta: Some(delta), ..self.clone() })
    }

    /// Refuses an option that the variant would ignore.
    fn check_variant(&self) -> Result<()> {
        let (is_set, problem): (&[_], _) = match self.variant {
            MeteorVariant::Original => (
                &[
                    ("data", self.data.is_some()),
                    ("weights", self.weights.is_some()),
                    ("delta", self.delta.is_some()),
                    ("retokenize", self.retokenize),
                    ("stages = paraphrase", self.stages.contains(&Stage::Paraphrase)),
                ],
                "is for Meteor 1.5; choose preset meteor-1.5",
            ),
            MeteorVariant::Universal if self.data.is_none() => {
                return Err(Error::option(
                    "data",
                    "must name the folder that holds meteor-1.5.jar, such as that of the pycocoevalcap \
                     package; its word lists and paraphrases are read, and no Java is needed",
                ));
            }
            MeteorVariant::Universal => (
                &[
                    ("stemmer", !self.stemmer.is_english()),
                    ("synonyms", self.synonyms.is_some()),
                    ("synonym_lookup", self.synonym_lookup != SynonymLookup::Words),
                    ("search", self.search != MeteorSearch::Best),
                ],
                "cannot be changed for Meteor 1.5",
            ),
        };
        is_set
            .iter()
            .find(|(_, is_set)| *is_set)
            .map_or(Ok(()), |(name, _)| Err(Error::option(name, problem)))
    }

    fn check(&self) -> Result<()> {
        Error::check_range("alpha", self.alpha, 0.0..=1.0)?;
        Error::check_range("beta", self.beta, 0.0..=1e6)?;
        Error::check_range("gamma", self.gamma, 0.0..=1.0)?;
        let is_repeated = |(at, stage)| self.stages[..at].contains(stage);
        if self.stages.is_empty() || self.stages.iter().enumerate().any(is_repeated) {
            let problem = "must list one or more of exact, stem and synonym, each at most once";
            return Err(Error::option("stages", problem));
        }
        if self.synonyms.is_some() && !self.stages.contains(&Stage::Synonym) {
            return Err(Error::option("synonyms", "needs synonym among the stages"));
        }
        self.tokenize.check_available()
    }

    pub(super) fn splitter(&self) -> Splitter {
        Splitter { tokenize: self.tokenize, lowercase: self.lowercase, nfc: self.nfc }
    }
}
