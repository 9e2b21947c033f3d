//! TF-IDF's options and presets.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Dependency, Error, Preset, Result};

use crate::SemanticTokenizer;
use crate::tokenize::Splitter;
use crate::weights::{Counting, Documents, TermFrequency};

/// TF-IDF: the cosine between a hypothesis and its closest reference, with rare words weighing most.
///
/// It runs from 0 to 1, as a mean over the segments, and an empty hypothesis scores 0. Rarity is
/// judged over all references, each a document, or by a saved table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TfidfConfig {
    /// How a term's count in a text is weighed.
    pub tf: Tf,
    /// How the number of documents with a term, df of N, is weighed.
    pub idf: Idf,
    /// Ignore terms that fewer documents have. At 0 even unseen ones count, as if df were 1.
    pub min_df: u32,
    /// The length of the shortest n-grams that are terms.
    pub min_order: usize,
    /// The length of the longest.
    pub max_order: usize,
    /// Scale vectors to length 1. Cosines are the same either way.
    pub unit_length: bool,
    /// Which texts are the documents, if there is no table.
    pub fit_on: FitOn,
    /// A file from `textgauge fit tfidf`, whose document frequencies replace the references'.
    pub table: Option<PathBuf>,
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
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// How a term's count in a text is weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tf {
    /// The count over the number of all terms in the text.
    Relative,
    /// The count.
    Count,
    /// 1 + ln(count), which scikit-learn calls sublinear.
    Log,
}

/// How the number of documents with a term is weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Idf {
    /// ln(N / df), so a term in all documents weighs nothing.
    Plain,
    /// ln(N / df) + 1, as scikit-learn without smooth_idf.
    PlusOne,
    /// ln((1 + N) / (1 + df)) + 1, as scikit-learn.
    Smooth,
}

/// Which texts are the documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FitOn {
    /// Each reference.
    References,
    /// Each reference and each hypothesis, of all the systems in the run.
    All,
}

impl Default for TfidfConfig {
    fn default() -> Self {
        Self {
            tf: Tf::Relative,
            idf: Idf::Plain,
            min_df: 0,
            min_order: 1,
            max_order: 1,
            unit_length: false,
            fit_on: FitOn::References,
            table: None,
            tokenize: SemanticTokenizer::Auto,
            lowercase: true,
            nfc: true,
            blank_references: BlankReferences::Missing,
            _extensible: Default::default(),
        }
    }
}

impl Config for TfidfConfig {
    const NAME: &'static str = "tfidf";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "sklearn",
        matches: "scikit-learn 1.9.1",
        by_default: true,
        config: || Self {
            tf: Tf::Count,
            idf: Idf::Smooth,
            min_df: 1,
            unit_length: true,
            fit_on: FitOn::All,
            tokenize: SemanticTokenizer::LongWords,
            nfc: false,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("fit_on", "table to be left unset", |config| config.table.is_none()),
        Dependency::new(
            "lowercase",
            "a tokenize other than ptb, which always lower-cases",
            |config| config.tokenize != SemanticTokenizer::Ptb,
        ),
    ];
}

impl TfidfConfig {
    pub(super) fn check(&self) -> Result<()> {
        self.counting().check()?;
        if !(1..=self.max_order).contains(&self.min_order) {
            let problem = format!("must be from 1 to max_order, which is {}", self.max_order);
            return Err(Error::option("min_order", problem));
        }
        Ok(())
    }

    pub(crate) fn counting(&self) -> Counting {
        let Self { tokenize, lowercase, nfc, max_order, blank_references, .. } = *self;
        Counting {
            metric: Self::NAME,
            splitter: Splitter { tokenize, lowercase, nfc },
            max_order,
            tf: match self.tf {
                // All terms of a text share the divisor of a relative count, and a cosine ignores it.
                Tf::Relative | Tf::Count => TermFrequency::Count,
                Tf::Log => TermFrequency::Log,
            },
            documents: match self.fit_on {
                FitOn::References => Documents::References,
                FitOn::All => Documents::AllTexts,
            },
            blank_references,
            needs_variety: self.idf == Idf::Plain,
            least: self.min_df.max(1),
        }
    }

    /// The idf of a term that `df` of `all` documents have; 0 if it is ignored.
    pub(super) fn idf_of(&self, df: u32, all: u32) -> f64 {
        if df < self.min_df {
            return 0.0;
        }
        let (df, all) = (f64::from(df.max(1)), f64::from(all));
        match self.idf {
            Idf::Plain => (all / df).ln(),
            Idf::PlusOne => (all / df).ln() + 1.0,
            Idf::Smooth => ((1.0 + all) / (1.0 + df)).ln() + 1.0,
        }
    }
}
