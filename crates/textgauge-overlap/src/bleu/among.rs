//! Self-BLEU: each hypothesis against all the others, in linear time.

use std::borrow::Cow;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{
    Aggregate, BlankReferences, Config, Direction, Error, Inputs, Metric, Pace, Preset, Result,
    ScoreKind, Segment, Signature, TextConfig, TextMetric, Warning,
};
use textgauge_text::{Id, Sequences};

use super::{Bleu, BleuConfig, BleuSmoothing, BleuStats, EffectiveOrder};
use crate::OverlapTokenizer;
use crate::numbering::{NgramNumbers, zero};
use crate::words::Words;

/// Self-BLEU: the mean BLEU of each hypothesis against all the others, so lower is more varied.
///
/// From Zhu et al. (2018). It takes no references and runs from 0 to 1. It rises as hypotheses are
/// added, so compare only sets of the same size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SelfBleuConfig {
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
    /// What stands in for the precision of an order without a match.
    pub smooth: BleuSmoothing,
    /// The constant of floor smoothing (0.1 if not set) or of add-k (1).
    pub smooth_value: Option<f64>,
    /// Count one n-gram where a hypothesis is too short to have any, in place of leaving the order out.
    #[schemars(extend("for_presets" = true))]
    pub pad_totals: bool,
    /// What a blank hypothesis means as a reference of the others.
    #[schemars(extend("for_presets" = true))]
    pub blank_references: BlankReferences,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl SelfBleuConfig {
    fn like(bleu: BleuConfig) -> Self {
        let BleuConfig { tokenize, lowercase, nfc, max_order, smooth, smooth_value, .. } = bleu;
        let BleuConfig { tokenizer_model, pad_totals, blank_references, .. } = bleu;
        Self {
            tokenize,
            tokenizer_model,
            lowercase,
            nfc,
            max_order,
            smooth,
            smooth_value,
            pad_totals,
            blank_references,
            _extensible: Default::default(),
        }
    }
}

impl Default for SelfBleuConfig {
    fn default() -> Self {
        Self::like(BleuConfig::default())
    }
}

impl Config for SelfBleuConfig {
    const NAME: &'static str = "self_bleu";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "nltk",
        matches: crate::NLTK,
        by_default: false,
        config: || Self::like(BleuConfig::nltk()),
    }];
}

/// Self-BLEU, built from a [`SelfBleuConfig`].
#[derive(Clone, Debug)]
pub struct SelfBleu {
    config: SelfBleuConfig,
    bleu: Bleu,
}

impl TextConfig for SelfBleuConfig {
    type Metric = SelfBleu;

    fn build(&self) -> Result<SelfBleu> {
        let bleu = BleuConfig {
            tokenize: self.tokenize,
            tokenizer_model: self.tokenizer_model.clone(),
            lowercase: self.lowercase,
            nfc: self.nfc,
            max_order: self.max_order,
            smooth: self.smooth,
            smooth_value: self.smooth_value,
            pad_totals: self.pad_totals,
            blank_references: self.blank_references,
            effective_order: EffectiveOrder::Always,
            ..BleuConfig::default()
        }
        .build()?;
        Ok(SelfBleu { config: Self::like(bleu.config.clone()), bleu })
    }
}

static KINDS: [ScoreKind; 1] = [ScoreKind {
    name: Cow::Borrowed(SelfBleuConfig::NAME),
    direction: Direction::LowerIsBetter,
    range: (0.0, 1.0),
    scale: textgauge_core::Scale::Percent,
}];

impl Metric for SelfBleu {
    type Stats = BleuStats;

    fn kinds(&self) -> &[ScoreKind] {
        &KINDS
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config).without_unset(&["pad_totals"])
    }

    fn value(&self, stats: &BleuStats, score: usize) -> f64 {
        self.bleu.value(stats, score)
    }

    fn warnings(&self, stats: &BleuStats) -> Vec<Warning> {
        Vec::from_iter(self.config.tokenize.warning(SelfBleuConfig::NAME, stats.misread))
    }

    fn aggregate(&self) -> Aggregate {
        Aggregate::Mean
    }

    fn is_additive(&self) -> bool {
        false
    }
}

impl TextMetric for SelfBleu {
    const INPUTS: Inputs = Inputs::NONE;
    type Prepared = ();

    fn prepare(&self, _: Segment, (): &mut ()) -> Result<()> {
        Ok(())
    }

    fn measure(&self, _: &str, (): &mut ()) -> Result<BleuStats> {
        Err(too_few())
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }

    fn measure_together(&self, hypotheses: &[&str]) -> Result<Vec<BleuStats>> {
        if hypotheses.len() == 1 {
            return Err(too_few());
        }
        let (mut words, mut misread) = (Words::default(), Vec::new());
        for hypothesis in hypotheses.chunks(1) {
            words.read_into_corpus(self.bleu.reading, hypothesis, |_, _| {})?;
            misread.push(words.misread);
        }
        let texts = words.references.iter();
        let is_reference =
            |&len: &usize| len > 0 || self.blank_references() == BlankReferences::Empty;
        let mut lengths: Vec<_> = texts.clone().map(<[Id]>::len).filter(is_reference).collect();
        lengths.sort_unstable();
        let unmatched = |(ids, misread): (&[Id], bool)| {
            self.bleu.unmatched(ids.len(), closest_other(&lengths, ids.len()), misread)
        };
        let mut stats: Vec<_> = texts.clone().zip(misread).map(unmatched).collect();

        let (orders, id_limit) = (self.config.max_order, words.texts().id_limit);
        let (mut numbers, mut uses) = (NgramNumbers::default(), Vec::new());
        numbers.for_each_order(texts, usize::MAX, id_limit, orders, |order, grams, limit| {
            zero(&mut uses, limit);
            for_each_count(grams, &mut uses, |_, count, uses| {
                uses.second_most = uses.second_most.max(count.min(uses.most));
                uses.most = uses.most.max(count);
            });
            // The text with the most copies is clipped by the runner-up, and no other is clipped.
            for_each_count(grams, &mut uses, |text, count, uses| {
                stats[text].matches[order] += u64::from(count.min(uses.second_most));
            });
        });
        Ok(stats)
    }
}

fn too_few() -> Error {
    Error::input("self_bleu needs at least two hypotheses")
}

/// How often texts have one n-gram.
#[derive(Clone, Copy, Default)]
struct Uses {
    in_this_text: u32,
    most: u32,
    second_most: u32,
}

/// Visits each distinct n-gram of each text with that text's position and the n-gram's count in it.
fn for_each_count(
    grams: &Sequences,
    uses: &mut [Uses],
    mut visit: impl FnMut(usize, u32, &mut Uses),
) {
    let mut pace = Pace::default();
    for (text, grams) in grams.iter().enumerate() {
        pace.advance(grams.len());
        grams.iter().for_each(|&gram| uses[gram as usize].in_this_text += 1);
        for &gram in grams {
            // A repeat finds 0, which changes nothing.
            let uses = &mut uses[gram as usize];
            visit(text, std::mem::take(&mut uses.in_this_text), uses);
        }
    }
}

/// The one of the sorted `lengths` that is nearest to `own` without being that text's.
fn closest_other(lengths: &[usize], own: usize) -> usize {
    let (shorter, rest) = lengths.split_at(lengths.partition_point(|&len| len < own));
    let next = rest.get(usize::from(rest.first() == Some(&own)));
    super::closest_length(shorter.last().into_iter().chain(next).copied(), own)
}
