//! METEOR's options and presets.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Aggregate, BlankReferences, Config, Error, Preset, Result};

use super::Stemmer;
use crate::tokenize::Splitter;
use crate::{Tokenize, check_range};

/// METEOR: the words that match exactly, by stem or as synonyms, with a penalty for disorder.
///
/// From Banerjee and Lavie (2005). It runs from 0 to 1, and an empty side scores 0. This is not
/// Meteor 1.5, whose scores are far lower.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MeteorConfig {
    /// The share of recall in the harmonic mean of precision and recall.
    pub alpha: f64,
    /// The power of chunks per match in the penalty.
    pub beta: f64,
    /// The largest penalty.
    pub gamma: f64,
    /// The ways to match words, in order: exact, stem, synonym. Each takes what the last left over.
    pub stages: Vec<Stage>,
    /// The stemmer: porter, or a language's. For any but English, WordNet is not used.
    pub stemmer: Stemmer,
    /// A file of synonyms in place of WordNet: one group a line, or a Cilin or Open Multilingual
    /// Wordnet file.
    pub synonyms: Option<PathBuf>,
    /// What is looked up for synonyms.
    pub synonym_lookup: SynonymLookup,
    /// How a stage chooses where a word could match several.
    pub search: Search,
    /// How text is cut into tokens.
    pub tokenize: Tokenize,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    pub nfc: bool,
    /// What a blank reference means.
    pub blank_references: BlankReferences,
    /// How segments make the corpus score.
    pub aggregate: Aggregate,
}

/// A way in which two words match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// They are the same.
    Exact,
    /// They have the same stem.
    Stem,
    /// They share a sense.
    Synonym,
}

/// What is looked up for synonyms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SynonymLookup {
    /// Both words, so "big" matches "large".
    Words,
    /// The hypothesis's stem, which must list the reference's; "big" does not list "larg".
    Stems,
}

/// How a stage chooses where a word could match several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Search {
    /// The most links, then the fewest crossings, then the fewest chunks.
    Best,
    /// From the last word back, each takes the last free word that fits.
    Greedy,
}

impl Default for MeteorConfig {
    fn default() -> Self {
        Self {
            alpha: 0.9,
            beta: 3.0,
            gamma: 0.5,
            stages: vec![Stage::Exact, Stage::Stem, Stage::Synonym],
            stemmer: Stemmer::Porter,
            synonyms: None,
            synonym_lookup: SynonymLookup::Words,
            search: Search::Best,
            tokenize: Tokenize::Auto,
            lowercase: true,
            nfc: true,
            blank_references: BlankReferences::Missing,
            aggregate: Aggregate::Pooled,
        }
    }
}

impl Config for MeteorConfig {
    const NAME: &'static str = "meteor";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "nltk",
        matches: "NLTK 3.10.4",
        by_default: true,
        config: || Self {
            synonym_lookup: SynonymLookup::Stems,
            search: Search::Greedy,
            tokenize: Tokenize::Whitespace,
            nfc: false,
            blank_references: BlankReferences::Empty,
            aggregate: Aggregate::Mean,
            ..Self::default()
        },
    }];
}

impl MeteorConfig {
    pub(super) fn check(&self) -> Result<()> {
        check_range("alpha", self.alpha, 0.0..=1.0)?;
        check_range("beta", self.beta, 0.0..=1e6)?;
        check_range("gamma", self.gamma, 0.0..=1.0)?;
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
