//! BERTScore's options and preset.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{BlankReferences, Config, Dependency, Preset};

/// BERTScore: how well the tokens of two texts match, by the cosines of an encoder's embeddings.
///
/// From Zhang and others (2020). It runs on the CPU, and downloads its model on first use. The
/// corpus score is the mean over segments, and a blank text scores 0. Unless rescaled, scores
/// crowd below 1, and only those of one model and layer can be compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BertScoreConfig {
    /// An encoder such as BERT or RoBERTa: its folder, or its name on the Hugging Face Hub. By default
    /// that of lang, or else multilingual BERT.
    pub model: Option<String>,
    /// The model's branch, tag or commit on the hub: by default main.
    pub revision: Option<String>,
    /// A language code, which picks the model as bert-score does: roberta-large for en,
    /// bert-base-chinese for zh, and multilingual BERT for most others.
    pub lang: Option<String>,
    /// The block whose output is compared, where 0 is the embeddings. By default the one that
    /// bert-score's authors found best for the model.
    pub layer: Option<usize>,
    /// The scores to give. Details hold the mean of all three anyway.
    pub measures: Vec<BertScoreMeasure>,
    /// Weigh each token by its inverse document frequency among all references.
    pub idf: bool,
    /// Take the idf weights from this file, which `textgauge fit bertscore` wrote.
    pub table: Option<PathBuf>,
    /// What to do when all tokens of a text weigh 0, as with idf and a single reference.
    #[schemars(extend("for_presets" = true))]
    pub zero_weights: ZeroWeights,
    /// Rescale by a baseline file like those of bert-score, with the columns LAYER,P,R,F.
    pub baseline: Option<PathBuf>,
    /// Rescale by these baselines of precision, recall and F1, in place of a file.
    pub baseline_values: Option<Vec<f64>>,
    /// What to do with a text that is longer than the model's limit.
    pub long_texts: LongTexts,
    /// For RoBERTa, put a space before the text, so that its first word is encoded like any other.
    /// bert-score does under transformers 4, but not under 5.
    #[schemars(extend("for_presets" = true))]
    pub leading_space: bool,
    /// When to compose text to Unicode NFC, so that both ways to write an accent are equal.
    #[schemars(extend("for_presets" = true))]
    pub normalize: Normalization,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// One of BERTScore's three scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BertScoreMeasure {
    /// The score bertscore_precision: how well the hypothesis's tokens are matched.
    Precision,
    /// The score bertscore_recall: how well the reference's tokens are matched.
    Recall,
    /// The score bertscore: the harmonic mean of the two.
    F1,
}

/// What to do when all tokens of a text weigh 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ZeroWeights {
    /// Weigh them equally.
    Equal,
    /// Leave its precision or recall undefined, and score F1 as 0.
    Undefined,
}

/// What to do with a text that is longer than the model's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LongTexts {
    /// Encode all of it, in overlapping windows.
    Windows,
    /// Leave out what does not fit, with a warning.
    Cut,
}

/// When to compose text to Unicode NFC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Normalization {
    /// For every model.
    Always,
    /// Only for BERT's kind of tokenizer, as the Python tokenizers of transformers do.
    WordPiece,
}

impl Default for BertScoreConfig {
    fn default() -> Self {
        Self {
            model: None,
            revision: None,
            lang: None,
            layer: None,
            measures: vec![BertScoreMeasure::F1],
            idf: false,
            table: None,
            zero_weights: ZeroWeights::Equal,
            baseline: None,
            baseline_values: None,
            long_texts: LongTexts::Windows,
            leading_space: true,
            normalize: Normalization::Always,
            blank_references: BlankReferences::Missing,
            _extensible: Default::default(),
        }
    }
}

impl Config for BertScoreConfig {
    const NAME: &'static str = "bertscore";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "bert-score",
        matches: "bert-score 0.3.13 with transformers 4",
        by_default: true,
        config: || Self {
            zero_weights: ZeroWeights::Undefined,
            long_texts: LongTexts::Cut,
            normalize: Normalization::WordPiece,
            blank_references: BlankReferences::Empty,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("lang", "model to be left unset", |config| config.model.is_none()),
        Dependency::new("zero_weights", "idf to be on, or a table", |config| {
            config.idf || config.table.is_some()
        }),
    ];
}
