//! COMET.

mod checkpoint;
mod hyperparameters;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Error, Inputs, Preset, Result, TextConfig};

use self::checkpoint::Checkpoint;
use self::hyperparameters::{Kind, Pool};
use crate::encoding::{Vectors, Work};
use crate::learned::{Case, Judge, Learned, LearnedConfig, Verdict};
use crate::math::add;
use crate::model::Opened;
use crate::transformer::Sequence;

/// COMET: a translation's quality, as a model predicts it that learnt from people's ratings.
///
/// From Rei and others (2020). It takes the source, and references unless the model needs none. It
/// runs on the CPU, and downloads its model on first use. A segment scores the mean over its
/// references, and the corpus the mean over segments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CometConfig {
    /// A COMET model: its name on the Hugging Face Hub, its folder, or a checkpoint in that folder.
    pub model: String,
    /// The model's branch, tag or commit on the hub: by default main.
    pub revision: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for CometConfig {
    fn default() -> Self {
        Self {
            model: "Unbabel/wmt22-comet-da".into(),
            revision: None,
            _extensible: Default::default(),
        }
    }
}

impl Config for CometConfig {
    const NAME: &'static str = "comet";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[];
}

impl LearnedConfig for CometConfig {
    const INPUTS: Inputs = Inputs::OPTIONAL_REFERENCES.and_source();
    const RANGE: (f64, f64) = (0.0, 1.0);
}

impl TextConfig for CometConfig {
    type Metric = Learned<Self>;

    /// Downloads the model if need be. Its encoder is read when the first text is measured.
    fn build(&self) -> Result<Learned<Self>> {
        let checkpoint = Checkpoint::open(&self.model, self.revision.as_deref())?;
        let identity = checkpoint.identity.clone();
        let signed = Self { model: identity.name, revision: identity.revision, ..self.clone() };
        let vectors = Vectors::of_mix(checkpoint.mix.clone());
        Ok(Learned::new(&signed, Estimator { checkpoint, vectors }))
    }
}

struct Estimator {
    checkpoint: Arc<Opened<Checkpoint>>,
    vectors: Vectors,
}

/// The sequences of some cases, in groups that each give one estimate.
#[derive(Default)]
struct Plan {
    sequences: Vec<Sequence>,
    /// For each estimate, which case it is of.
    owners: Vec<usize>,
    /// Whether a text of the current case was cut.
    is_cut: bool,
}

impl Judge for Estimator {
    fn model(&self) -> &str {
        &self.checkpoint.model.name
    }

    fn judge(&self, cases: &[Case], work: Work) -> Result<Vec<Verdict>> {
        let mut plan = Plan::default();
        let mut verdicts = Vec::new();
        for (owner, case) in cases.iter().enumerate() {
            let estimates = self.plan(case, &mut plan)?;
            plan.owners.extend(std::iter::repeat_n(owner, estimates));
            verdicts.push(Verdict { score: 0.0, is_cut: std::mem::take(&mut plan.is_cut) });
        }
        let Checkpoint { model, kind, head, .. } = &**self.checkpoint;
        let vectors = self
            .vectors
            .encode(model, &plan.sequences, work, |sequence, rows| self.pool(sequence, rows))?;
        let estimates = work.runner.run(|| {
            let rows = vectors.chunks(kind.sequences_per_estimate()).flat_map(features).collect();
            head.apply(rows, plan.owners.len())
        });
        model.check_finite(&estimates)?;
        let mut estimates = estimates.into_iter().map(f64::from);
        for owners in plan.owners.chunk_by(|a, b| a == b) {
            verdicts[owners[0]].score =
                estimates.by_ref().take(owners.len()).sum::<f64>() / owners.len() as f64;
        }
        Ok(verdicts)
    }
}

impl Estimator {
    /// Adds the sequences of `case` to `plan`, and tells how many estimates they give.
    fn plan(&self, case: &Case, plan: &mut Plan) -> Result<usize> {
        let kind = self.checkpoint.kind;
        if kind.needs_references() && case.references.is_empty() {
            let problem = "needs references; to score without any, take a model such as Unbabel/wmt22-cometkiwi-da";
            return Err(Error::usage(format!("the COMET model {} {problem}", self.model())));
        }
        let references = if kind.takes_references() { case.references } else { &[] };
        let Case { hypothesis, source, .. } = *case;
        let mut groups = Vec::new();
        if references.is_empty() {
            groups.push(vec![hypothesis, source]);
        }
        for &reference in references {
            match kind {
                Kind::Unified { takes_source: true, .. } => groups.extend([
                    vec![hypothesis, source],
                    vec![hypothesis, reference],
                    vec![hypothesis, source, reference],
                ]),
                Kind::Unified { .. } => groups.push(vec![hypothesis, reference]),
                _ => groups.push(vec![hypothesis, source, reference]),
            }
        }
        for texts in &groups {
            let texts = texts
                .iter()
                .map(|text| self.ids(text, &mut plan.is_cut))
                .collect::<Result<Vec<_>>>()?;
            if let Kind::Unified { .. } = kind {
                plan.sequences.push(self.joined(&texts, &mut plan.is_cut));
            } else {
                plan.sequences.extend(
                    texts.iter().map(|ids| Sequence::between(self.checkpoint.markers, ids)),
                );
            }
        }
        Ok(groups.len())
    }

    fn ids(&self, text: &str, is_cut: &mut bool) -> Result<Vec<u32>> {
        let mut ids = self.checkpoint.model.tokenizer.ids(text)?;
        // COMET leaves room for the markers twice.
        *is_cut |= Sequence::cut(&mut ids, self.checkpoint.max_ids.saturating_sub(4));
        Ok(ids)
    }

    /// A unified model's `texts` as one sequence. If it is too long, it loses its end, marker and all.
    fn joined(&self, texts: &[Vec<u32>], is_cut: &mut bool) -> Sequence {
        let Checkpoint { markers, padding, max_ids, .. } = **self.checkpoint;
        let mut ids = Sequence::between(markers, &texts.join(&[markers[1]; 2][..])).ids;
        ids.retain(|&id| Some(id) != padding);
        *is_cut |= Sequence::cut(&mut ids, max_ids);
        ids.into()
    }

    /// One vector of the `rows` of a sequence. A padding token that a text spells out adds nothing.
    fn pool(&self, sequence: &Sequence, rows: &[f32]) -> Vec<f32> {
        let Checkpoint { pool, padding, .. } = **self.checkpoint;
        let (first, later) = rows.split_at(self.checkpoint.model.shape.width);
        let later = later.chunks(first.len()).zip(&sequence.ids[1..]);
        let later = later.filter(|&(_, &id)| Some(id) != padding).map(|(row, _)| row);
        let mut vector = first.to_vec();
        match pool {
            Pool::First => {}
            Pool::Largest => {
                later.for_each(|row| {
                    vector.iter_mut().zip(row).for_each(|(most, new)| *most = most.max(*new))
                });
            }
            Pool::Mean => {
                later.for_each(|row| add(&mut vector, row));
                vector.iter_mut().for_each(|sum| *sum /= sequence.ids.len() as f32);
            }
        }
        vector
    }
}

/// What the head sees of the `vectors` of one estimate: those of the hypothesis, the source and the
/// reference, or the one vector of a unified model.
fn features(vectors: &[Arc<[f32]>]) -> Vec<f32> {
    let (hypothesis, others) = vectors.split_first().expect("an estimate has a sequence");
    let mut features = hypothesis.to_vec();
    features.extend(others.last().into_iter().flat_map(|last| last.iter()));
    for other in others.iter().rev() {
        let pairs = hypothesis.iter().zip(other.iter());
        features.extend(pairs.clone().map(|(ours, theirs)| ours * theirs));
        features.extend(pairs.map(|(ours, theirs)| (ours - theirs).abs()));
    }
    features
}
