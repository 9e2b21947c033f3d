//! The options of training and of scoring.

use std::borrow::Cow;
use std::f64::consts::{E, LN_2};
use std::path::PathBuf;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Dependency, Preset};

use crate::Tokenize;

/// Trains an n-gram language model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TrainConfig {
    /// The length of the longest n-grams: 1 for unigrams, 2 for bigrams and so on.
    pub order: usize,
    /// How probability is set aside for n-grams that the text lacks.
    pub smoothing: Smoothing,
    /// What add-k smoothing adds to every count. 1 is Laplace smoothing.
    pub k: f64,
    /// How lines are cut into words. The model records the choice.
    pub tokenize: Tokenize,
    /// The folder of MeCab's dictionary, or SentencePiece's model file.
    pub tokenizer_model: Option<PathBuf>,
    /// For each order from 1, drop the n-grams seen at most this often. The last number serves all
    /// higher orders.
    pub prune: Vec<u32>,
    /// Words seen less often than this become the unknown word.
    pub min_count: u32,
    /// Delete each `<unk>` from the text, so that its neighbours meet, instead of counting it as
    /// the unknown word.
    pub skip_symbols: bool,
    /// Use the discounts 0.5, 1 and 1.5 in an order whose counts give none, instead of failing.
    pub discount_fallback: bool,
    /// Spread what the unigrams set aside over all words. Otherwise Kneser-Ney gives it to the
    /// unknown word, and Witten-Bell sets nothing aside.
    pub interpolate_unigrams: bool,
    /// Smooth as if the vocabulary had at least this many words, so that models with different
    /// vocabularies can be compared.
    pub vocab_pad: u64,
    /// How many sentence markers surround each sentence.
    pub padding: Padding,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self {
            order: 3,
            smoothing: Smoothing::KneserNey,
            k: 1.0,
            tokenize: Tokenize::Auto,
            tokenizer_model: None,
            prune: Vec::new(),
            min_count: 1,
            skip_symbols: false,
            discount_fallback: true,
            interpolate_unigrams: true,
            vocab_pad: 0,
            padding: Padding::Single,
            _extensible: Default::default(),
        }
    }
}

impl Config for TrainConfig {
    const NAME: &'static str = "ngram";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "nltk",
        matches: "nltk.lm 3.10.4",
        by_default: true,
        config: || Self {
            smoothing: Smoothing::Mle,
            tokenize: Tokenize::Whitespace,
            interpolate_unigrams: false,
            padding: Padding::Full,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("discount_fallback", "smoothing to be kneser-ney", |config| {
            config.smoothing == Smoothing::KneserNey
        }),
        Dependency::new(
            "interpolate_unigrams",
            "smoothing to be kneser-ney or witten-bell",
            |config| matches!(config.smoothing, Smoothing::KneserNey | Smoothing::WittenBell),
        ),
        Dependency::new("vocab_pad", "a smoothing other than mle", |config| {
            config.smoothing != Smoothing::Mle
        }),
        Dependency::new(
            "vocab_pad",
            "interpolate_unigrams to be on, or smoothing to be add-k",
            |config| config.interpolate_unigrams || config.smoothing == Smoothing::AddK,
        ),
    ];
}

/// How probability is set aside for n-grams that the training text lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Smoothing {
    /// Interpolated modified Kneser-Ney, as in KenLM's lmplz.
    KneserNey,
    /// Maximum likelihood: plain relative frequencies, and zero for anything unseen.
    Mle,
    /// `k` is added to every count.
    AddK,
    /// Interpolated Witten-Bell.
    WittenBell,
}

/// How many markers surround each sentence, in training and in scoring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Padding {
    /// One `<s>` and one `</s>`.
    #[default]
    Single,
    /// One fewer of each than the order, all counted as words in training.
    Full,
    /// No sentence markers, as in a textbook's first unigram and bigram.
    None,
}

impl Padding {
    /// The number of markers on each side.
    pub(crate) fn width(self, order: usize) -> usize {
        match self {
            Self::Single => 1,
            Self::Full => order - 1,
            Self::None => 0,
        }
    }
}

/// The perplexity of a text under an n-gram model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PerplexityConfig {
    /// How lines are cut into words.
    pub tokenize: Tokenize,
    /// The folder of MeCab's dictionary, or SentencePiece's model file.
    pub tokenizer_model: Option<PathBuf>,
    /// Which sentence markers are added to each line.
    pub markers: Markers,
    /// The unit of the cross-entropy.
    pub unit: EntropyUnit,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Config for PerplexityConfig {
    const NAME: &'static str = "perplexity";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[];
    const SYSTEM_FIELDS: &'static [&'static str] = &["model"];
}

/// Which sentence markers are added to each line. `<s>` is context only; `</s>` is a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Markers {
    /// Each line is a whole sentence.
    #[default]
    Both,
    /// Each line is the beginning of a sentence.
    Start,
    /// Each line is the end of a sentence.
    End,
    /// Each line is a fragment.
    None,
}

impl Markers {
    pub(crate) fn start(self) -> bool {
        matches!(self, Self::Both | Self::Start)
    }

    pub(crate) fn end(self) -> bool {
        matches!(self, Self::Both | Self::End)
    }
}

/// The unit of a cross-entropy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EntropyUnit {
    /// Logarithms in base 2.
    #[default]
    Bits,
    /// Natural logarithms, as in a training loss.
    Nats,
}

impl EntropyUnit {
    pub(crate) fn in_nats(self) -> f64 {
        match self {
            Self::Bits => LN_2,
            Self::Nats => 1.0,
        }
    }
}

/// Perplexity from the log probabilities that some model gave its tokens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LogprobConfig {
    /// The base of the logarithms: e, or a number such as 2 or 10.
    pub log_base: LogBase,
    /// The unit of the cross-entropy.
    pub unit: EntropyUnit,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Config for LogprobConfig {
    const NAME: &'static str = "logprobs";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[];
}

/// The base of a logarithm, which is written as a number or as `"e"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "serde_json::Value", try_from = "serde_json::Value")]
pub struct LogBase(f64);

impl LogBase {
    /// Natural logarithms, which model servers and PyTorch give.
    pub const E: Self = Self(E);
    /// As in fairseq.
    pub const TWO: Self = Self(2.0);
    /// As in ARPA files and KenLM.
    pub const TEN: Self = Self(10.0);

    pub(crate) fn in_nats(self) -> f64 {
        self.0.ln()
    }
}

impl Default for LogBase {
    fn default() -> Self {
        Self::E
    }
}

impl TryFrom<f64> for LogBase {
    type Error = textgauge_core::Error;

    fn try_from(base: f64) -> Result<Self, Self::Error> {
        let valid = base > 1.0 && base.is_finite();
        let refuse = || Self::Error::option("log_base", "must be e or a number above 1");
        valid.then_some(Self(base)).ok_or_else(refuse)
    }
}

impl TryFrom<serde_json::Value> for LogBase {
    type Error = textgauge_core::Error;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        let base = match value.as_str() {
            Some("e") => Some(E),
            Some(digits) => digits.parse().ok(),
            None => value.as_f64(),
        };
        base.unwrap_or(f64::NAN).try_into()
    }
}

impl From<LogBase> for serde_json::Value {
    fn from(base: LogBase) -> Self {
        if base == LogBase::E { "e".into() } else { base.0.into() }
    }
}

impl JsonSchema for LogBase {
    fn schema_name() -> Cow<'static, str> {
        "LogBase".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number"] })
    }
}
