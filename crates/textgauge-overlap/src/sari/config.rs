//! SARI's options.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Preset};

use crate::OverlapTokenizer;

/// SARI: how well a rewrite adds, keeps and deletes n-grams of its source, going by the references.
///
/// From Xu et al. (2016), for text simplification, as EASSE defines it. It runs from 0 to 1, and is
/// the mean of the three parts in its details. It needs each segment's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SariConfig {
    /// How text is cut into tokens.
    pub tokenize: OverlapTokenizer,
    /// The folder of MeCab's dictionary, or SentencePiece's model file.
    pub tokenizer_model: Option<PathBuf>,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// How deletions are scored.
    pub deletion: SariDeletion,
    /// Average precision and recall over the n-gram orders before taking F1, as the paper does.
    pub average_before_f1: bool,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// How SARI scores deletions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SariDeletion {
    /// By F1, like additions and what is kept.
    #[default]
    F1,
    /// By precision alone, as the paper does, so that deleting too little costs nothing here.
    Precision,
}

impl Default for SariConfig {
    fn default() -> Self {
        Self {
            tokenize: OverlapTokenizer::Auto,
            tokenizer_model: None,
            lowercase: true,
            nfc: true,
            deletion: SariDeletion::F1,
            average_before_f1: false,
            blank_references: BlankReferences::Missing,
            _extensible: Default::default(),
        }
    }
}

impl Config for SariConfig {
    const NAME: &'static str = "sari";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "easse",
        matches: "EASSE at commit 6a4352e, with sacreBLEU 2.6.0",
        by_default: true,
        config: || Self {
            tokenize: OverlapTokenizer::Mteval13a,
            nfc: false,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
}
