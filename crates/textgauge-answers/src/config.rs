//! The options of the metric `answer`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Extensible, Preset, Result, TextConfig};

use crate::{AnswerKind, AnswerMetric};

/// The share of responses whose final answer is right: a number, a formula, a choice or words.
///
/// The answer is taken out of the response, and out of the reference if that is a worked solution.
/// A response without an answer, or with several, is wrong. A problem may have several samples,
/// and then counts with their mean. Scores run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnswerConfig {
    /// What sort of answer is looked for, and how it is compared.
    pub kind: AnswerKind,
    /// A regular expression that finds the answer in a response, in place of the built-in rules.
    /// The last match counts: its first group that matched, or else all of it.
    pub pattern: Option<String>,
    /// Also give pass@K and maj@K for these numbers of samples. No problem may have fewer.
    pub k: Vec<usize>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: Extensible,
}

impl Config for AnswerConfig {
    const NAME: &'static str = "answer";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[];
}

impl TextConfig for AnswerConfig {
    type Metric = AnswerMetric;

    fn build(&self) -> Result<AnswerMetric> {
        AnswerMetric::new(self)
    }
}
