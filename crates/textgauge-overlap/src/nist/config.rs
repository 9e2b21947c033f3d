//! NIST's options and presets.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Preset, Result};

use crate::words::Reading;
use crate::{OverlapTokenizer, check_order};

/// NIST: n-gram precisions in which each match counts for the bits of information that it carries.
///
/// From Doddington (2002). It starts at 0 and has no fixed top; good translations reach 7 to 12.
/// Information is judged over the references of all segments, or by a saved table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NistConfig {
    /// How text is cut into tokens.
    pub tokenize: OverlapTokenizer,
    /// The folder of MeCab's dictionary, or SentencePiece's model file.
    pub tokenizer_model: Option<PathBuf>,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// The length of the longest n-grams.
    pub max_order: usize,
    /// Match only the best reference for each segment and order, and take its length, in place of
    /// matching any reference and taking their mean length.
    #[schemars(extend("for_presets" = true))]
    pub best_reference: bool,
    /// A file from `textgauge fit nist`, whose n-gram counts replace the references'.
    pub table: Option<PathBuf>,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for NistConfig {
    fn default() -> Self {
        Self {
            tokenize: OverlapTokenizer::Auto,
            tokenizer_model: None,
            lowercase: false,
            nfc: true,
            max_order: 5,
            best_reference: false,
            table: None,
            blank_references: BlankReferences::Missing,
            _extensible: Default::default(),
        }
    }
}

impl Config for NistConfig {
    const NAME: &'static str = "nist";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "nltk",
        matches: crate::NLTK,
        by_default: true,
        config: || Self {
            tokenize: OverlapTokenizer::Whitespace,
            nfc: false,
            best_reference: true,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
}

impl NistConfig {
    /// Checks the options, and says how they read text.
    pub(super) fn reading(&self) -> Result<Reading> {
        check_order(self.max_order)?;
        Reading::new(self.tokenize, self.tokenizer_model.as_deref(), self.lowercase, self.nfc)
    }
}
