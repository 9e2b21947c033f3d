//! Perplexity and its relatives, from summed log probabilities.

use std::borrow::Cow;
use std::f64::consts::{LN_2, LN_10};

use serde::Deserialize;
use textgauge_core::message::{counted, option};
use textgauge_core::{
    Config, Details, Direction, Error, Measurements, Metric, Result, Scale, ScoreKind, Signature,
    Warning, details, warning,
};

use crate::stats::TokenSum;
use crate::{EntropyUnit, Likelihood, LogprobConfig, NgramModel, PerplexityConfig};

const fn kind(name: &'static str, lowest: f64) -> ScoreKind {
    ScoreKind {
        name: Cow::Borrowed(name),
        direction: Direction::LowerIsBetter,
        range: (lowest, f64::INFINITY),
        scale: Scale::Plain,
    }
}

static OF_NGRAMS: [ScoreKind; 4] = [
    kind("perplexity", 1.0),
    kind("cross_entropy", 0.0),
    kind("perplexity_excluding_oov", 1.0),
    kind("cross_entropy_excluding_oov", 0.0),
];

static OF_TEXTS: [ScoreKind; 5] = [
    kind("perplexity", 1.0),
    kind("cross_entropy", 0.0),
    kind("word_perplexity", 1.0),
    kind("byte_perplexity", 1.0),
    kind("bits_per_byte", 0.0),
];

/// How many of the scores need no more than the tokens' log probabilities.
const OF_TOKENS: usize = 2;

/// Where log probabilities come from, which decides the scores that follow from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogprobSource {
    /// Any model: `perplexity` and `cross_entropy`.
    Tokens,
    /// Any model, with the texts: also `word_perplexity`, `byte_perplexity` and `bits_per_byte`.
    Texts,
    /// An n-gram model: also `perplexity_excluding_oov` and `cross_entropy_excluding_oov`.
    Ngrams,
}

/// The metric that turns a [`Likelihood`] into perplexities and cross-entropies.
#[derive(Clone, Debug)]
pub struct Perplexity {
    signature: Signature,
    /// A mapped model whose hash joins the signature only when that is asked for.
    unhashed: Option<Box<NgramModel>>,
    source: LogprobSource,
    unit: EntropyUnit,
}

impl Perplexity {
    /// The metric for log probabilities from `source`. The `signature` says how they were made.
    pub fn new(signature: Signature, source: LogprobSource, unit: EntropyUnit) -> Self {
        let signature = match source {
            LogprobSource::Ngrams => signature,
            _ => signature.with("texts", source == LogprobSource::Texts),
        };
        Self { signature, unhashed: None, source, unit }
    }

    /// The metric for an n-gram `model` that scores with these options.
    pub(crate) fn of_model(model: &NgramModel, config: &PerplexityConfig) -> Self {
        let mut metric = Self::new(Signature::of(config), LogprobSource::Ngrams, config.unit);
        if model.has_unhashed_file() {
            metric.unhashed = Some(Box::new(model.clone()));
        } else {
            metric.signature = metric.signature.with("model", model.hash());
        }
        metric
    }

    /// A metric that serves only to work out values.
    pub(crate) fn unsigned(source: LogprobSource, unit: EntropyUnit) -> Self {
        let (metric, options) = Default::default();
        Self {
            signature: Signature { metric, revision: 0, references: None, options },
            unhashed: None,
            source,
            unit,
        }
    }

    /// The metric that printed `signature`, for scoring saved statistics. It needs no model.
    ///
    /// # Errors
    /// If the signature is of another metric or an unknown revision.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let known = [
            (PerplexityConfig::NAME, PerplexityConfig::REVISION),
            (LogprobConfig::NAME, LogprobConfig::REVISION),
        ];
        let unit =
            signature.options.get("unit").and_then(|unit| EntropyUnit::deserialize(unit).ok());
        let is_known = |(name, latest): (&str, u32)| {
            name == signature.metric && (1..=latest).contains(&signature.revision)
        };
        let unit = unit.filter(|_| known.into_iter().any(is_known));
        let refuse = || Error::usage(format!("this version cannot reproduce {signature}"));
        let source = match signature.options.get("texts") {
            None => LogprobSource::Ngrams,
            Some(texts) if texts == true => LogprobSource::Texts,
            Some(_) => LogprobSource::Tokens,
        };
        Ok(Self::new(signature.clone(), source, unit.ok_or_else(refuse)?))
    }

    /// Leaves out the scores per word and per byte if some log probabilities came without text.
    pub fn narrow(self, measured: &mut Measurements<Likelihood>) -> Self {
        if self.source != LogprobSource::Texts || measured.tally.stats.without_text == 0 {
            return self;
        }
        if let Some(values) = &mut measured.segment_values {
            let mut scores = (0..OF_TEXTS.len()).cycle();
            values.retain(|_| scores.next() < Some(OF_TOKENS));
        }
        Self::new(self.signature, LogprobSource::Tokens, self.unit)
    }

    /// The tokens behind a score, and the count that divides their log probability.
    fn terms(&self, stats: &Likelihood, score: usize) -> (TokenSum, u64) {
        match (self.source, score) {
            (_, ..OF_TOKENS) => (stats.all(), stats.tokens()),
            (LogprobSource::Ngrams, _) => (stats.known, stats.known.tokens),
            _ if stats.without_text > 0 => (stats.all(), 0),
            (_, 2) => (stats.all(), stats.words),
            _ => (stats.all(), stats.bytes),
        }
    }

    /// Why a score is infinite, and why one is undefined.
    fn explain_non_finite(&self, stats: &Likelihood) -> Vec<Warning> {
        let first = |is: fn(f64) -> bool| {
            let mut scores = self.kinds().iter().enumerate();
            scores.find(|(score, _)| is(self.value(stats, *score))).map(|(_, kind)| &kind.name)
        };
        let (zeros, tokens) = (stats.all().zeros, stats.tokens());
        let infinite = match &stats.first_zero.0 {
            Some(first) => Some(warning!(
                Infinite,
                "the perplexity is infinite, as {zeros} of {tokens} tokens have probability zero; \
                 the first is {first}"
            )),
            None => first(f64::is_infinite)
                .map(|name| warning!(Infinite, "{name} is too large for a floating-point number")),
        };
        let undefined = first(f64::is_nan).map(|name| {
            warning!(Undefined, "{name} is undefined, as there is nothing to divide by")
        });
        infinite.into_iter().chain(undefined).collect()
    }
}

impl Metric for Perplexity {
    type Stats = Likelihood;

    fn kinds(&self) -> &[ScoreKind] {
        match self.source {
            LogprobSource::Tokens => &OF_TEXTS[..OF_TOKENS],
            LogprobSource::Texts => &OF_TEXTS,
            LogprobSource::Ngrams => &OF_NGRAMS,
        }
    }

    fn signature(&self) -> Signature {
        match &self.unhashed {
            Some(model) => self.signature.clone().with("model", model.late_hash()),
            None => self.signature.clone(),
        }
    }

    fn value(&self, stats: &Likelihood, score: usize) -> f64 {
        let (sum, count) = self.terms(stats, score);
        let nats = sum.surprise_per(count);
        match (self.source, score) {
            (_, 1) | (LogprobSource::Ngrams, 3) => nats / self.unit.in_nats(),
            (_, 4) => nats / LN_2,
            _ => nats.exp(),
        }
    }

    fn details(&self, stats: &Likelihood, score: usize) -> Details {
        let log_probability = self.terms(stats, score).0.log_probability();
        let mut details = details! { "tokens": stats.tokens() };
        details.extend(match self.source {
            LogprobSource::Tokens => details! { "log_probability": log_probability },
            LogprobSource::Texts => details! {
                "words": stats.words, "bytes": stats.bytes, "log_probability": log_probability
            },
            LogprobSource::Ngrams => details! {
                "oovs": stats.unknown.tokens, "log10_probability": log_probability / LN_10
            },
        });
        if score == 0 {
            let others = self.kinds().iter().enumerate().skip(1);
            details.extend(
                others.map(|(at, kind)| (kind.name.to_string(), self.value(stats, at).into())),
            );
        }
        if let Some(first) = &stats.first_zero.0 {
            details
                .extend(details! { "zero_probabilities": stats.all().zeros, "first_zero": first });
        }
        details
    }

    fn summary(&self, stats: &Likelihood, score: usize) -> String {
        let count = self.terms(stats, score).1;
        let unit = if self.unit == EntropyUnit::Bits { "bits" } else { "nats" };
        match (self.source, score) {
            (LogprobSource::Ngrams, 0) => {
                format!("{}, {} unknown", counted(count, "token"), stats.oovs())
            }
            (_, 0) | (LogprobSource::Ngrams, 2) => counted(count, "token"),
            (_, 1) | (LogprobSource::Ngrams, _) => format!("{unit} per token"),
            (_, 2) => counted(count, "word"),
            _ => counted(count, "byte"),
        }
    }

    fn warnings(&self, stats: &Likelihood) -> Vec<Warning> {
        /// An unknown word costs 230 nats in a model that has no entry for it.
        const NATS_OF_A_STAND_IN: f64 = 200.0;
        /// Whitespace at a text's ends counts as words, so that " a\n" has three.
        const MOST_WORDS_IN_A_TOKEN: u64 = 3;
        let mut warnings = self.explain_non_finite(stats);
        let (unknown, tokens) = (stats.unknown.tokens, stats.tokens());
        if stats.unknown.zeros == 0 && stats.unknown.surprise_per(unknown) > NATS_OF_A_STAND_IN {
            warnings.push(warning!(
                Degenerate,
                "the model gives unknown words no real probability, only a stand-in near 1e-100, \
                 and the text has {unknown}; read perplexity_excluding_oov"
            ));
        }
        if unknown > tokens / 2 {
            warnings.push(warning!(
                Tokenization,
                "{unknown} of {tokens} tokens are unknown to the model; check that the text has \
                 the case and tokenization of the training text"
            ));
        }
        if self.source == LogprobSource::Texts
            && tokens > 0
            && stats.words / tokens > MOST_WORDS_IN_A_TOKEN
        {
            warnings.push(warning!(
                Input,
                "{} cannot be the tokens of {} words; if each is a whole text's total, read only \
                 the scores per word and byte, and if not, check the texts",
                counted(tokens, "number"),
                stats.words
            ));
        }
        let unsegmented = (100.0 * stats.unsegmented_bytes as f64 / stats.bytes as f64).round();
        match self.source {
            LogprobSource::Ngrams if unsegmented >= 1.0 => warnings.push(warning!(
                Tokenization,
                "{unsegmented}% of the text has no spaces between its words, so whole phrases \
                 count as unknown words; see the option {}",
                option("tokenize")
            )),
            LogprobSource::Texts if unsegmented >= 1.0 => warnings.push(warning!(
                Tokenization,
                "{unsegmented}% of the text has no spaces between its words, which inflates \
                 word_perplexity; read bits_per_byte"
            )),
            LogprobSource::Tokens if stats.bytes > 0 => warnings.push(warning!(
                Input,
                "there are no scores per word or byte, as the text of {} segments is empty \
                 or not known",
                stats.without_text
            )),
            _ => {}
        }
        warnings
    }
}
