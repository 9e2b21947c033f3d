//! BLEU's options and presets.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Aggregate, BlankReferences, Config, Error, Preset, Result};

use crate::{OverlapTokenizer, check_not_negative, check_order};

/// BLEU: the geometric mean of clipped n-gram precisions, with a penalty for short output.
///
/// From Papineni et al. (2002). It runs from 0 to 1, and an empty hypothesis scores 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BleuConfig {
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
    /// One weight per order, summing to 1, in place of equal ones. Their number sets max_order.
    pub weights: Option<Vec<f64>>,
    /// What stands in for the precision of an order without a match.
    pub smooth: BleuSmoothing,
    /// The constant of floor smoothing (0.1 if not set) or of add-k (1).
    pub smooth_value: Option<f64>,
    /// Where orders longer than every hypothesis are left out of the mean, and do not make it 0.
    #[schemars(extend("for_presets" = true))]
    pub effective_order: EffectiveOrder,
    /// Penalise output that is shorter than the references.
    pub brevity_penalty: bool,
    /// Penalise by each segment's shortest reference, and not by the one closest in length.
    pub shortest_reference: bool,
    /// Give bleu1, bleu2 and so on, each up to that order, in place of one score.
    pub each_order: bool,
    /// What a blank reference means.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    /// How segments make the corpus score.
    pub aggregate: Aggregate,
    /// Count one n-gram for each order that a hypothesis is too short to have, as NLTK does.
    #[schemars(extend("for_presets" = true))]
    pub pad_totals: bool,
    /// With tokenize = char, whitespace characters are tokens too.
    #[schemars(extend("for_presets" = true))]
    pub whitespace: bool,
    /// With tokenize = jieba, line breaks and all other whitespace but the space are tokens too.
    #[schemars(extend("for_presets" = true))]
    pub other_whitespace: bool,
    /// Leave out a segment whose references hold nothing but spaces.
    #[schemars(extend("for_presets" = true))]
    pub skip_empty_references: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// What stands in for the precision of an order without a match (Chen and Cherry, 2014).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BleuSmoothing {
    /// Nothing, so the score is 0.
    None,
    /// The smallest positive number, so the score is next to 0. Also called method0.
    #[serde(alias = "method0")]
    Tiny,
    /// smooth_value matches. Also called method1.
    #[serde(alias = "method1")]
    Floor,
    /// smooth_value is added to the matches and the total of every order from 2. Also called method2.
    #[serde(alias = "method2")]
    AddK,
    /// 1 is added to the matches and the total of every order, so the score is above 0.
    AddOne,
    /// Half a match for the first such order, a quarter for the next, and so on. Also called method3.
    #[serde(alias = "method3")]
    Exp,
    /// As exp, times a fifth of the logarithm of the hypotheses' length. Also called method4.
    #[serde(alias = "method4")]
    ExpLength,
    /// 1e-15 is added to every numerator and 1e-9 to every denominator, the length ratio's too.
    Epsilon,
}

/// Where orders longer than every hypothesis are left out of BLEU's mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EffectiveOrder {
    /// In corpus and segment scores.
    Always,
    /// In segment scores only.
    Segments,
    /// Nowhere.
    Never,
}

const USUAL_ORDER: usize = 4;

impl Default for BleuConfig {
    fn default() -> Self {
        Self {
            tokenize: OverlapTokenizer::Auto,
            tokenizer_model: None,
            lowercase: false,
            nfc: true,
            max_order: USUAL_ORDER,
            weights: None,
            smooth: BleuSmoothing::Exp,
            smooth_value: None,
            effective_order: EffectiveOrder::Always,
            brevity_penalty: true,
            shortest_reference: false,
            each_order: false,
            blank_references: BlankReferences::Missing,
            aggregate: Aggregate::Pooled,
            pad_totals: false,
            whitespace: false,
            other_whitespace: false,
            skip_empty_references: false,
            _extensible: Default::default(),
        }
    }
}

impl Config for BleuConfig {
    const NAME: &'static str = "bleu";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[
        Preset {
            name: "sacrebleu",
            matches: "sacreBLEU 2.6.0",
            by_default: true,
            config: || Self {
                tokenize: OverlapTokenizer::Mteval13a,
                nfc: false,
                effective_order: EffectiveOrder::Segments,
                blank_references: BlankReferences::Empty,
                ..Self::default()
            },
        },
        Preset {
            name: "coco",
            matches: "pycocoevalcap 1.2",
            by_default: true,
            config: || Self {
                tokenize: OverlapTokenizer::Ptb,
                nfc: false,
                smooth: BleuSmoothing::Epsilon,
                effective_order: EffectiveOrder::Never,
                each_order: true,
                blank_references: BlankReferences::Empty,
                ..Self::default()
            },
        },
        Preset { name: "nltk", matches: crate::NLTK, by_default: true, config: Self::nltk },
        Preset {
            name: "llama-factory",
            matches: crate::LLAMA_FACTORY,
            by_default: true,
            config: || Self {
                tokenize: OverlapTokenizer::Char,
                whitespace: true,
                smooth: BleuSmoothing::Exp,
                aggregate: Aggregate::Mean,
                ..Self::nltk()
            },
        },
        Preset {
            name: "ms-swift",
            matches: crate::MS_SWIFT,
            by_default: true,
            config: || Self {
                tokenize: OverlapTokenizer::Jieba,
                other_whitespace: true,
                skip_empty_references: true,
                smooth: BleuSmoothing::Exp,
                aggregate: Aggregate::Mean,
                ..Self::nltk()
            },
        },
    ];
}

impl BleuConfig {
    pub(super) fn nltk() -> Self {
        Self {
            tokenize: OverlapTokenizer::Whitespace,
            nfc: false,
            smooth: BleuSmoothing::Tiny,
            effective_order: EffectiveOrder::Never,
            blank_references: BlankReferences::Empty,
            pad_totals: true,
            ..Self::default()
        }
    }

    /// These options, checked, and with the values that follow from others filled in.
    pub(super) fn settled(&self) -> Result<Self> {
        let max_order = self.weights.as_ref().map_or(self.max_order, Vec::len);
        self.weights.iter().try_for_each(|weights| self.check_weights(weights))?;
        check_order(max_order)?;
        if self.whitespace && self.tokenize != OverlapTokenizer::Char {
            return Err(Error::option("whitespace", "needs tokenize to be char"));
        }
        if self.other_whitespace && self.tokenize != OverlapTokenizer::Jieba {
            return Err(Error::option("other_whitespace", "needs tokenize to be jieba"));
        }
        let smooth_value = match (self.smooth, self.smooth_value) {
            (BleuSmoothing::Floor, value) => value.or(Some(0.1)),
            (BleuSmoothing::AddK, value) => value.or(Some(1.0)),
            (_, None) => None,
            (_, Some(_)) => {
                return Err(Error::option("smooth_value", "needs smooth to be floor or add-k"));
            }
        };
        check_not_negative("smooth_value", smooth_value.unwrap_or_default())?;
        Ok(Self { max_order, smooth_value, ..self.clone() })
    }

    fn check_weights(&self, weights: &[f64]) -> Result<()> {
        weights.iter().try_for_each(|&weight| check_not_negative("weights", weight))?;
        // Loose enough for 0.33, 0.33, 0.33, which is then used as it stands, as NLTK does.
        let sum: f64 = weights.iter().sum();
        let problem = if (sum - 1.0).abs() > 0.02 {
            format!("must sum to 1, not {}", sum.abs())
        } else if ![USUAL_ORDER, weights.len()].contains(&self.max_order) {
            format!("has {} values, but max_order is {}", weights.len(), self.max_order)
        } else if self.each_order {
            "cannot be combined with each_order".into()
        } else {
            return Ok(());
        };
        Err(Error::option("weights", problem))
    }
}
