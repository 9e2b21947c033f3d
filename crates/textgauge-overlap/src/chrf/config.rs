//! chrF's options and presets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Aggregate, BlankReferences, Config, Dependency, Preset};

/// chrF: the F-score of character n-grams, and with word_order 2 (chrF++) of word n-grams too.
///
/// From Popović (2015, 2017). It runs from 0 to 1, and an empty hypothesis scores 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChrfConfig {
    /// The length of the longest character n-grams.
    pub char_order: usize,
    /// The length of the longest word n-grams; 2 gives chrF++.
    pub word_order: usize,
    /// How many times recall outweighs precision.
    pub beta: f64,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub nfc: bool,
    /// Keep whitespace in character n-grams.
    pub whitespace: bool,
    /// Average the F-scores of all orders, with 1e-16 for an empty one, as chrF++.py and NLTK do.
    #[schemars(extend("for_presets" = true))]
    pub eps_smoothing: bool,
    /// For word n-grams, take each character of Chinese, Japanese or Thai as a word.
    #[schemars(extend("for_presets" = true))]
    pub split_unspaced: bool,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    /// How segments make the corpus score.
    pub aggregate: Aggregate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for ChrfConfig {
    fn default() -> Self {
        Self {
            char_order: 6,
            word_order: 0,
            beta: 2.0,
            lowercase: false,
            nfc: true,
            whitespace: false,
            eps_smoothing: false,
            split_unspaced: true,
            blank_references: BlankReferences::Missing,
            aggregate: Aggregate::Pooled,
            _extensible: Default::default(),
        }
    }
}

impl Config for ChrfConfig {
    const NAME: &'static str = "chrf";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "sacrebleu",
        matches: "sacreBLEU 2.6.0",
        by_default: true,
        config: || Self {
            nfc: false,
            split_unspaced: false,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("whitespace", "char_order to be above 0", |config| config.char_order > 0),
        Dependency::new("split_unspaced", "word_order to be above 0", |config| {
            config.word_order > 0
        }),
    ];
}
