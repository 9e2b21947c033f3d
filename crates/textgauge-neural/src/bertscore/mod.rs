//! BERTScore as a text metric.

mod baseline;
mod config;
mod embedder;
mod idf;
pub(crate) mod known_models;
mod matching;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use textgauge_core::message::{option, set_to};
use textgauge_core::{
    Batch, BlankReferences, Config, Control, Details, Error, Fixed, Metric, Result, ScoreKind,
    Segment, Signature, TextConfig, TextMetric, Warning, WarningKind, details, impl_stats, warning,
};

pub use self::config::{BertScoreConfig, BertScoreMeasure, LongTexts, Normalization, ZeroWeights};
use self::embedder::Embedder;
pub use self::idf::IdfTable;
use self::matching::{Matcher, Memory};
use crate::encoding::Job;
use crate::model::{self, CONFIG, Design, Repository};

/// The metric that [`BertScoreConfig`] describes.
#[derive(Clone)]
pub struct BertScore {
    /// As the signature gives it: with hashes for paths, and the defaults that depend on the model.
    config: BertScoreConfig,
    kinds: Vec<ScoreKind>,
    /// `None` if it only scores saved statistics.
    matcher: Option<Arc<Matcher>>,
    is_layer_a_guess: bool,
    job: Arc<Job>,
}

/// The sums of segments' scores.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BertScoreStats {
    precision: Fixed,
    recall: Fixed,
    f1: Fixed,
    segments: u64,
    /// How many have a text that is longer than the model's limit.
    long: u64,
    /// How many have a text whose tokens all weigh 0.
    weightless: u64,
}

impl_stats!(BertScoreStats { precision, recall, f1, segments, long, weightless });

impl BertScoreStats {
    fn mean(&self, measure: BertScoreMeasure) -> f64 {
        [self.precision, self.recall, self.f1][measure as usize].to_f64() / self.segments as f64
    }
}

/// A segment's references, and the matches of the segments around it.
#[derive(Default)]
pub struct Prepared {
    references: Vec<String>,
    memory: Memory,
}

impl TextConfig for BertScoreConfig {
    type Metric = BertScore;

    /// Downloads the model if need be. Its weights are read when the first text is measured.
    fn build(&self) -> Result<BertScore> {
        // Before a download that may take minutes.
        let unloaded = BertScore::without_model(self.clone())?;
        let name = known_models::model_name(self)?;
        let revision = self.revision.as_deref();
        let model = model::open(name, revision, || {
            let mut repository = Repository::open(name, revision, CONFIG)?;
            Ok((Design::read(&mut repository)?.complete(&mut repository)?, repository))
        })?;
        let layers = model.shape.layers;
        let chosen = self.layer.or_else(|| known_models::best_layer(name, &model.shape));
        let layer = chosen.unwrap_or(layers);
        if layer > layers {
            return Err(Error::option("layer", format!("must be at most {layers} for this model")));
        }
        let identity = model.identity.clone();
        let embedder = Arc::new(Embedder::new(model, layer, self)?);
        let idf = self.table.as_ref().map(|path| IdfTable::read(path, &embedder)).transpose()?;
        let config = Self {
            model: Some(identity.name),
            revision: identity.revision,
            lang: None,
            layer: Some(layer),
            idf: self.idf || idf.is_some(),
            table: idf.as_ref().map(|table| table.hash().into()),
            baseline: None,
            baseline_values: baseline::of(self, layer)?.map(Vec::from),
            ..self.clone()
        };
        let matcher = Some(Arc::new(Matcher { embedder, idf, zero_weights: self.zero_weights }));
        Ok(BertScore { config, matcher, is_layer_a_guess: chosen.is_none(), ..unloaded })
    }
}

impl BertScoreConfig {
    /// The document frequencies of the references in `corpus`, for shards and single segments.
    ///
    /// # Errors
    /// If the model cannot be opened, or a segment has no reference or is too long.
    pub fn fit_table(&self, corpus: &Batch) -> Result<IdfTable> {
        let metric = Self { table: None, ..self.clone() }.build()?;
        IdfTable::count(&metric.matcher()?.embedder, corpus, self.blank_references)
    }
}

impl BertScore {
    /// The metric that printed `signature`, for scoring saved statistics. It needs no model.
    ///
    /// # Errors
    /// If the signature is of another metric or an unknown revision.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let config = BertScoreConfig::from_signature(signature).ok();
        let config = config.filter(|_| signature.revision == BertScoreConfig::REVISION);
        let refuse = || Error::usage(format!("this version cannot reproduce {signature}"));
        Self::without_model(config.ok_or_else(refuse)?)
    }

    fn without_model(config: BertScoreConfig) -> Result<Self> {
        let measures = &config.measures;
        if measures.is_empty()
            || (1..measures.len()).any(|at| measures[..at].contains(&measures[at]))
        {
            return Err(Error::option(
                "measures",
                "must name at least one measure, and none twice",
            ));
        }
        let names = ["bertscore_precision", "bertscore_recall", "bertscore"];
        let kinds =
            measures.iter().map(|&m| ScoreKind::fraction(names[m as usize].into())).collect();
        Ok(Self { config, kinds, matcher: None, is_layer_a_guess: false, job: Arc::default() })
    }

    fn matcher(&self) -> Result<&Arc<Matcher>> {
        let problem = "this BERTScore came from saved statistics, and has no model to measure with";
        self.matcher.as_ref().ok_or_else(|| Error::usage(problem))
    }
}

impl Metric for BertScore {
    type Stats = BertScoreStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &BertScoreStats, score: usize) -> f64 {
        stats.mean(self.config.measures[score])
    }

    fn details(&self, stats: &BertScoreStats, _: usize) -> Details {
        details! {
            "precision": stats.mean(BertScoreMeasure::Precision),
            "recall": stats.mean(BertScoreMeasure::Recall),
            "f1": stats.mean(BertScoreMeasure::F1),
            "long_segments": stats.long,
        }
    }

    fn summary(&self, stats: &BertScoreStats, score: usize) -> String {
        let [precision, recall] =
            [BertScoreMeasure::Precision, BertScoreMeasure::Recall].map(|m| 100.0 * stats.mean(m));
        if self.config.measures[score] != BertScoreMeasure::F1 || (precision + recall).is_nan() {
            return String::new();
        }
        format!("P {precision:.2}  R {recall:.2}")
    }

    fn warnings(&self, stats: &BertScoreStats) -> Vec<Warning> {
        let BertScoreStats { segments, long, weightless, .. } = stats;
        let mut warnings = Vec::new();
        if self.is_layer_a_guess {
            warnings.push(warning!(
                Option,
                "no best layer is known for this model, so its last was used; an earlier one \
                 usually agrees better with people, see the option {}",
                option("layer")
            ));
        }
        if *long > 0 && self.config.long_texts == LongTexts::Cut {
            warnings.push(warning!(
                Truncation,
                "{long} of {segments} segments have a text that was cut to the model's limit; set \
                 {} to score all of it",
                set_to("long_texts", "windows")
            ));
        }
        if *weightless > 0 {
            let (kind, outcome) = match self.config.zero_weights {
                ZeroWeights::Equal => (WarningKind::Degenerate, "they were weighed equally"),
                ZeroWeights::Undefined => {
                    (WarningKind::Undefined, "precision or recall is undefined, and F1 is 0")
                }
            };
            let doubt = format!(
                "{weightless} of {segments} segments have a text whose tokens all weigh 0, as when \
                 idf has too few references, so {outcome}"
            );
            warnings.push(Warning::new(kind, doubt));
        }
        warnings
    }
}

impl TextMetric for BertScore {
    type Prepared = Prepared;

    fn prepare(&self, segment: Segment, into: &mut Prepared) -> Result<()> {
        into.references = segment.references.iter().map(|&text| text.into()).collect();
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut Prepared) -> Result<BertScoreStats> {
        if self.needs_fit() {
            return Err(Error::option("idf", "needs all references at once"));
        }
        let (mut best, mut is_long, mut is_weightless) = ([f64::NEG_INFINITY; 3], false, false);
        for reference in &prepared.references {
            let pair = [hypothesis, reference];
            let found = self.matcher()?.match_one(pair, &self.job, &mut prepared.memory)?;
            // Each measure takes its own best reference, and one that is undefined stays so.
            for (best, value) in best.iter_mut().zip(found.values) {
                *best = if value > *best || value.is_nan() { value } else { *best };
            }
            is_long |= found.is_long;
            is_weightless |= found.is_weightless;
        }
        for (value, baseline) in best.iter_mut().zip(self.config.baseline_values.iter().flatten()) {
            *value = (*value - baseline) / (1.0 - baseline);
        }
        let [precision, recall, f1] = best.map(Fixed::from);
        let (long, weightless) = (is_long.into(), is_weightless.into());
        Ok(BertScoreStats { precision, recall, f1, segments: 1, long, weightless })
    }

    fn blank_references(&self) -> BlankReferences {
        self.config.blank_references
    }

    fn needs_fit(&self) -> bool {
        self.config.idf && self.matcher.as_ref().is_none_or(|matcher| matcher.idf.is_none())
    }

    /// Always gives a new metric, which keeps the threads of `control`.
    fn fit(&self, corpus: &Batch, control: Control) -> Result<Option<Self>> {
        let mut fitted =
            Self { job: Job::new(control.threads, corpus.len()).into(), ..self.clone() };
        if self.needs_fit() {
            let Matcher { embedder, zero_weights, .. } = &**self.matcher()?;
            let idf = Some(IdfTable::count(embedder, corpus, self.blank_references())?);
            let (embedder, zero_weights) = (embedder.clone(), *zero_weights);
            fitted.matcher = Some(Arc::new(Matcher { embedder, idf, zero_weights }));
        }
        Ok(Some(fitted))
    }

    fn is_heavy(&self) -> bool {
        true
    }

    fn preview(
        &self,
        batch: &Batch,
        segments: Range<usize>,
        prepared: &mut Prepared,
    ) -> Result<()> {
        let mut pairs = Vec::new();
        for segment in segments.clone() {
            for hypothesis in batch.hypotheses(segment) {
                pairs.extend(
                    batch.references(segment).iter().map(|reference| [*hypothesis, reference]),
                );
                // It stands in for references that are all blank.
                pairs.push([hypothesis, ""]);
            }
        }
        self.matcher()?.match_all(&pairs, segments.len(), &self.job, &mut prepared.memory)
    }
}
