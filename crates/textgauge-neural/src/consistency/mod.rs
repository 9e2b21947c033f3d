//! Whether a summary follows from its source.

mod classifier;
mod config;

use std::sync::Arc;

use textgauge_core::message::option;
use textgauge_core::{Error, Inputs, Result, TextConfig, message};

use self::classifier::Classifier;
use self::config::ENGLISH_MODEL;
pub use self::config::{Chunks, ConsistencyConfig};
use crate::bertscore::known_models::full_name;
use crate::encoding::{Vectors, Work};
use crate::learned::{Case, Judge, Learned, LearnedConfig, Verdict};
use crate::model::Opened;
use crate::transformer::Sequence;

/// The most pairs of chunks in a segment. So many take hours.
const MAX_PAIRS: usize = 1 << 16;

/// How many pairs are held at once.
const HELD_PAIRS: usize = 1024;

impl LearnedConfig for ConsistencyConfig {
    const INPUTS: Inputs = Inputs::NONE.and_source();
    const RANGE: (f64, f64) = (-1.0, 1.0);
}

impl TextConfig for ConsistencyConfig {
    type Metric = Learned<Self>;

    /// Downloads the model if need be. Its weights are read when the first text is measured.
    fn build(&self) -> Result<Learned<Self>> {
        if self.source_chunks == Some(0) {
            return Err(Error::option("source_chunks", "must be at least 1"));
        }
        let classifier = Classifier::open(full_name(&self.model), self.revision.as_deref())?;
        let shape = &classifier.model.shape;
        let max_tokens = shape.check_max_tokens(self.max_tokens.unwrap_or(shape.context))?;
        let config = Self {
            model: classifier.identity.name.clone(),
            revision: classifier.identity.revision.clone(),
            max_tokens: Some(max_tokens),
            ..self.clone()
        };
        let vectors = Vectors::of_layer(shape.layers);
        Ok(Learned::new(
            &config,
            Checker { classifier, vectors, config: config.clone(), max_tokens },
        ))
    }
}

struct Checker {
    classifier: Arc<Opened<Classifier>>,
    vectors: Vectors,
    config: ConsistencyConfig,
    max_tokens: usize,
}

/// The highest probabilities that any chunk of the source gives one chunk of a summary.
#[derive(Default)]
struct Claim {
    case: usize,
    entailment: f32,
    contradiction: f32,
}

/// Pairs that wait to be encoded, each with the number of its claim.
#[derive(Default)]
struct Waiting {
    pairs: Vec<Sequence>,
    claims: Vec<usize>,
}

impl Judge for Checker {
    fn model(&self) -> &str {
        &self.classifier.model.name
    }

    fn judge(&self, cases: &[Case], work: Work) -> Result<Vec<Verdict>> {
        let mut verdicts = vec![Verdict::default(); cases.len()];
        let mut claims = Vec::new();
        let mut waiting = Waiting::default();
        for (at, (case, verdict)) in cases.iter().zip(&mut verdicts).enumerate() {
            self.check_language(case.source)?;
            let mut premises = self.config.chunks_of(case.source);
            let all_premises = premises.len();
            premises.truncate(self.config.source_chunks.unwrap_or(usize::MAX));
            verdict.is_cut = premises.len() < all_premises;
            let summary = self.config.chunks_of(case.hypothesis);
            let pairs = premises.len().saturating_mul(summary.len());
            Error::check_limit(
                "the number of pairs of a source's and a summary's chunks",
                pairs,
                MAX_PAIRS,
            )?;

            let premises = self.ids(&premises)?;
            for claim in self.ids(&summary)? {
                claims.push(Claim { case: at, ..Claim::default() });
                for premise in &premises {
                    let (pair, is_cut) = self.classifier.pair(premise, &claim, self.max_tokens);
                    verdict.is_cut |= is_cut;
                    waiting.pairs.push(pair);
                    waiting.claims.push(claims.len() - 1);
                    if waiting.pairs.len() == HELD_PAIRS {
                        self.classify(std::mem::take(&mut waiting), &mut claims, work)?;
                    }
                }
            }
        }
        self.classify(waiting, &mut claims, work)?;
        for claims in claims.chunk_by(|a, b| a.case == b.case) {
            let scores =
                claims.iter().map(|it| f64::from(it.entailment) - f64::from(it.contradiction));
            verdicts[claims[0].case].score = scores.sum::<f64>() / claims.len() as f64;
        }
        Ok(verdicts)
    }
}

impl Checker {
    fn ids(&self, chunks: &[&str]) -> Result<Vec<Vec<u32>>> {
        chunks.iter().map(|chunk| self.classifier.model.tokenizer.ids(chunk)).collect()
    }

    fn classify(&self, waiting: Waiting, claims: &mut [Claim], work: Work) -> Result<()> {
        let classifier = &**self.classifier;
        let found = self.vectors.encode(&classifier.model, &waiting.pairs, work, |_, rows| {
            classifier.probabilities(rows)
        })?;
        for (claim, probabilities) in waiting.claims.into_iter().zip(found) {
            let claim = &mut claims[claim];
            claim.entailment = claim.entailment.max(probabilities[0]);
            claim.contradiction = claim.contradiction.max(probabilities[1]);
        }
        Ok(())
    }

    /// The default model would give a source in another script a score that means nothing.
    fn check_language(&self, source: &str) -> Result<()> {
        let letters = || source.chars().filter(|c| c.is_alphabetic());
        let is_default =
            self.config.model == ENGLISH_MODEL && self.config.chunks == Chunks::Sentences;
        if is_default && 2 * letters().filter(char::is_ascii).count() < letters().count() {
            return Err(Error::input(message!(
                "the source is not in English, the only language of {ENGLISH_MODEL}; set {} to one of its language",
                option("model")
            )));
        }
        Ok(())
    }
}
