//! The share of n-grams that are distinct.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{
    Aggregate, BlankReferences, Config, Counts, Details, Inputs, Metric, Preset, Result, ScoreKind,
    Segment, Signature, TextConfig, TextMetric, Warning, details, impl_stats, warning,
};

use crate::numbering::{NgramNumbers, zero};
use crate::words::{Reading, Words};
use crate::{OverlapTokenizer, check_order, share};

/// Distinct-n: the share of a system's n-grams that differ, which shows how varied its output is.
///
/// From Li et al. (2016). It takes no references and runs from 0 to 1. It falls as text is added,
/// so compare only outputs of about the same size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DistinctConfig {
    /// How text is cut into tokens.
    pub tokenize: OverlapTokenizer,
    /// The folder of MeCab's dictionary, or SentencePiece's model file.
    pub tokenizer_model: Option<PathBuf>,
    /// Ignore case.
    pub lowercase: bool,
    /// Compose text to Unicode NFC, so that both ways to write an accent are equal.
    pub nfc: bool,
    /// Give distinct1, distinct2 and so on, up to n-grams of this length.
    pub max_order: usize,
    /// Divide by the number of tokens, as Li et al. do, in place of the number of n-grams.
    pub per_token: bool,
    /// Pooled counts over all hypotheses; mean counts within each, and so measures repetition.
    pub aggregate: Aggregate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for DistinctConfig {
    fn default() -> Self {
        Self {
            tokenize: OverlapTokenizer::Auto,
            tokenizer_model: None,
            lowercase: false,
            nfc: true,
            max_order: 2,
            per_token: false,
            aggregate: Aggregate::Pooled,
            _extensible: Default::default(),
        }
    }
}

impl Config for DistinctConfig {
    const NAME: &'static str = "distinct";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[];
}

/// Distinct-n, built from a [`DistinctConfig`].
#[derive(Clone, Debug)]
pub struct Distinct {
    config: DistinctConfig,
    reading: Reading,
    kinds: Vec<ScoreKind>,
}

impl TextConfig for DistinctConfig {
    type Metric = Distinct;

    fn build(&self) -> Result<Distinct> {
        check_order(self.max_order)?;
        let kind = |order| ScoreKind::fraction(format!("distinct{order}").into());
        let reading =
            Reading::new(self.tokenize, self.tokenizer_model.as_deref(), self.lowercase, self.nfc)?;
        Ok(Distinct {
            config: Self { tokenizer_model: reading.signed_model(), ..self.clone() },
            reading,
            kinds: (1..=self.max_order).map(kind).collect(),
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DistinctStats {
    orders: Counts<OrderCounts, 2>,
    /// Segments that a pinned tokenizer cannot read.
    misread: u64,
}
impl_stats!(DistinctStats { orders, misread });

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct OrderCounts {
    ngrams: u64,
    /// Those that appear for the first time in their segment.
    new_in_segment: u64,
    /// Those that appear for the first time at all.
    new: u64,
}
impl_stats!(OrderCounts { ngrams, new_in_segment, new });

impl Distinct {
    fn total(&self, stats: &DistinctStats, score: usize) -> u64 {
        stats.orders.at(if self.config.per_token { 0 } else { score }).ngrams
    }
}

impl Metric for Distinct {
    type Stats = DistinctStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &DistinctStats, score: usize) -> f64 {
        share(stats.orders.at(score).new, self.total(stats, score))
    }

    fn segment_value(&self, stats: &DistinctStats, score: usize) -> f64 {
        share(stats.orders.at(score).new_in_segment, self.total(stats, score))
    }

    fn details(&self, stats: &DistinctStats, score: usize) -> Details {
        details! { "distinct": stats.orders.at(score).new, "total": self.total(stats, score) }
    }

    fn summary(&self, stats: &DistinctStats, score: usize) -> String {
        match self.config.aggregate {
            Aggregate::Pooled => {
                format!("{} of {}", stats.orders.at(score).new, self.total(stats, score))
            }
            _ => String::new(),
        }
    }

    fn warnings(&self, stats: &DistinctStats) -> Vec<Warning> {
        let too_long = stats.orders.iter().position(|counts| counts.ngrams == 0).map(|shorter| {
            let order = shorter + 1;
            warning!(Degenerate, "distinct{order} is 0 because no hypothesis has that many tokens")
        });
        let misread = self.config.tokenize.warning(DistinctConfig::NAME, stats.misread);
        misread.into_iter().chain(too_long).collect()
    }

    fn aggregate(&self) -> Aggregate {
        self.config.aggregate
    }

    fn is_additive(&self) -> bool {
        false
    }
}

impl TextMetric for Distinct {
    const INPUTS: Inputs = Inputs::NONE;
    type Prepared = ();

    fn prepare(&self, _: Segment, (): &mut ()) -> Result<()> {
        Ok(())
    }

    fn measure(&self, hypothesis: &str, (): &mut ()) -> Result<DistinctStats> {
        Ok(self.measure_together(&[hypothesis])?.remove(0))
    }

    fn blank_references(&self) -> BlankReferences {
        BlankReferences::Missing
    }

    fn measure_together(&self, hypotheses: &[&str]) -> Result<Vec<DistinctStats>> {
        let (orders, mut words) = (self.config.max_order, Words::default());
        let mut stats = Vec::with_capacity(hypotheses.len());
        for hypothesis in hypotheses.chunks(1) {
            words.read_into_corpus(self.reading, hypothesis, |_, _| {})?;
            let misread = words.misread.into();
            stats.push(DistinctStats { orders: Counts::zeros(orders), misread });
        }
        // By n-gram, the last segment that had it, from 1.
        let mut last_seen = Vec::new();
        let (texts, id_limit) = (words.references.iter(), words.texts().id_limit);
        let mut numbers = NgramNumbers::default();
        numbers.for_each_order(texts, usize::MAX, id_limit, orders, |order, grams, limit| {
            zero(&mut last_seen, limit);
            for ((stats, grams), segment) in stats.iter_mut().zip(grams.iter()).zip(1usize..) {
                let counts = &mut stats.orders[order];
                counts.ngrams = grams.len() as u64;
                for &gram in grams {
                    let before = std::mem::replace(&mut last_seen[gram as usize], segment);
                    counts.new += u64::from(before == 0);
                    counts.new_in_segment += u64::from(before != segment);
                }
            }
        });
        Ok(stats)
    }
}
