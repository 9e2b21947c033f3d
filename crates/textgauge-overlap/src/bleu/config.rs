//! BLEU's options and presets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Aggregate, BlankReferences, Config, Error, MAX_ORDER, Preset, Result};

use crate::{Tokenize, check_not_negative};

/// BLEU: the geometric mean of clipped n-gram precisions, with a penalty for short output.
///
/// From Papineni et al. (2002). It runs from 0 to 1, and an empty hypothesis scores 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BleuConfig {
    /// How text is cut into tokens.
    pub tokenize: Tokenize,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    pub nfc: bool,
    /// The length of the longest n-grams.
    pub max_order: usize,
    /// One weight per order, summing to 1, in place of equal ones. Their number sets max_order.
    pub weights: Option<Vec<f64>>,
    /// What stands in for the precision of an order without a match.
    pub smooth: Smoothing,
    /// The constant of floor smoothing (0.1 if not set) or of add-k (1).
    pub smooth_value: Option<f64>,
    /// Where orders longer than every hypothesis are left out of the mean, and do not make it 0.
    pub effective_order: EffectiveOrder,
    /// Penalise output that is shorter than the references.
    pub brevity_penalty: bool,
    /// Give bleu1, bleu2 and so on, each up to that order, in place of one score.
    pub each_order: bool,
    /// What a blank reference means.
    pub blank_references: BlankReferences,
    /// How segments make the corpus score.
    pub aggregate: Aggregate,
}

/// What stands in for the precision of an order without a match (Chen and Cherry, 2014).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Smoothing {
    /// Nothing, so the score is 0.
    None,
    /// smooth_value matches.
    Floor,
    /// smooth_value is added to the matches and the total of every order from 2.
    AddK,
    /// Half a match for the first such order, a quarter for the next, and so on.
    Exp,
    /// 1e-15 is added to every numerator and 1e-9 to every denominator, the length ratio's too.
    Epsilon,
}

/// Where orders longer than every hypothesis are left out of BLEU's mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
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
            tokenize: Tokenize::Auto,
            lowercase: false,
            nfc: true,
            max_order: USUAL_ORDER,
            weights: None,
            smooth: Smoothing::Exp,
            smooth_value: None,
            effective_order: EffectiveOrder::Always,
            brevity_penalty: true,
            each_order: false,
            blank_references: BlankReferences::Missing,
            aggregate: Aggregate::Pooled,
        }
    }
}

impl Config for BleuConfig {
    const NAME: &'static str = "bleu";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[
        Preset {
            name: "sacrebleu",
            matches: "sacreBLEU 2.6.0",
            by_default: true,
            config: || Self {
                tokenize: Tokenize::Mteval13a,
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
                tokenize: Tokenize::Ptb,
                nfc: false,
                smooth: Smoothing::Epsilon,
                effective_order: EffectiveOrder::Never,
                each_order: true,
                blank_references: BlankReferences::Empty,
                ..Self::default()
            },
        },
    ];
}

impl BleuConfig {
    /// These options, checked, and with the values that follow from others filled in.
    pub(super) fn settled(&self) -> Result<Self> {
        let max_order = self.weights.as_ref().map_or(self.max_order, Vec::len);
        Error::check_limit("the n-gram order", max_order, MAX_ORDER)?;
        if let Some(weights) = &self.weights {
            self.check_weights(weights)?;
        } else if max_order == 0 {
            return Err(Error::option("max_order", "must be at least 1"));
        }
        let smooth_value = match (self.smooth, self.smooth_value) {
            (Smoothing::Floor, value) => value.or(Some(0.1)),
            (Smoothing::AddK, value) => value.or(Some(1.0)),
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
