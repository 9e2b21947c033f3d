//! The cosine of two texts' embeddings.

mod pooling;
mod recipe;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{Config, Inputs, Preset, Result, TextConfig};

use self::recipe::Recipe;
use crate::encoding::{Vectors, Work};
use crate::learned::{Case, Judge, Learned, LearnedConfig, Verdict};
use crate::model::Opened;
use crate::transformer::Sequence;

/// Embedding similarity: the cosine of two texts' vectors under a sentence-transformers model.
///
/// It runs on the CPU, and downloads its model on first use. A segment scores its closest reference,
/// and the corpus score is the mean. Only the scores of one model can be compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EmbeddingConfig {
    /// A sentence-transformers model: its folder, or its name on the Hugging Face Hub.
    pub model: String,
    /// The model's branch, tag or commit on the hub: by default main.
    pub revision: Option<String>,
    /// What goes before every text: by default the model's own prompt, or "query: " for E5.
    pub prompt: Option<String>,
    /// The most tokens of a text that count, markers included: by default as the model's files say.
    pub max_tokens: Option<usize>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for EmbeddingConfig {
    fn default() -> Self {
        Self {
            model: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2".into(),
            revision: None,
            prompt: None,
            max_tokens: None,
            _extensible: Default::default(),
        }
    }
}

impl Config for EmbeddingConfig {
    const NAME: &'static str = "embedding";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[];
}

impl LearnedConfig for EmbeddingConfig {
    const INPUTS: Inputs = Inputs::REFERENCES;
    const RANGE: (f64, f64) = (-1.0, 1.0);
}

impl TextConfig for EmbeddingConfig {
    type Metric = Learned<Self>;

    /// Downloads the model if need be. Its weights are read when the first text is measured.
    fn build(&self) -> Result<Learned<Self>> {
        let recipe = Recipe::open(&self.model, self.revision.as_deref())?;
        let prompt = self.prompt.clone().unwrap_or_else(|| recipe.prompt.clone());
        let max_tokens =
            recipe.model.shape.check_max_tokens(self.max_tokens.unwrap_or(recipe.max_tokens))?;
        let signed = Self {
            model: recipe.identity.name.clone(),
            revision: recipe.identity.revision.clone(),
            prompt: Some(prompt.clone()),
            max_tokens: Some(max_tokens),
            ..self.clone()
        };
        let judge = Cosine {
            vectors: Vectors::of_layer(recipe.model.shape.layers),
            markers: recipe.model.tokenizer.markers()?,
            unpooled_tokens: recipe.unpooled_tokens(&prompt)?,
            prompt,
            max_tokens,
            recipe,
        };
        Ok(Learned::new(&signed, judge))
    }
}

struct Cosine {
    recipe: Arc<Opened<Recipe>>,
    vectors: Vectors,
    markers: [u32; 2],
    prompt: String,
    /// How many tokens at the start of a sequence are left out of its vector.
    unpooled_tokens: usize,
    max_tokens: usize,
}

impl Judge for Cosine {
    fn model(&self) -> &str {
        &self.recipe.model.name
    }

    fn judge(&self, cases: &[Case], work: Work) -> Result<Vec<Verdict>> {
        let mut sequences = Vec::new();
        let mut verdicts = vec![Verdict::default(); cases.len()];
        for (case, verdict) in cases.iter().zip(&mut verdicts) {
            for text in [case.hypothesis].iter().chain(case.references) {
                let mut ids = self.recipe.ids(&format!("{}{text}", self.prompt))?;
                verdict.is_cut |= Sequence::cut(&mut ids, self.max_tokens - self.markers.len());
                sequences.push(Sequence::between(self.markers, &ids));
            }
        }
        let vectors = self.vectors.encode(&self.recipe.model, &sequences, work, |_, rows| {
            self.recipe.unit_vector(rows, self.unpooled_tokens)
        })?;
        let mut vectors = vectors.iter();
        for (case, verdict) in cases.iter().zip(&mut verdicts) {
            let hypothesis = vectors.next().expect("each text has a vector");
            let cosines = vectors
                .by_ref()
                .take(case.references.len())
                .map(|reference| dot(hypothesis, reference));
            // Rounding can take a text's cosine with itself past 1.
            verdict.score = cosines.fold(-1.0, f64::max).min(1.0);
        }
        Ok(verdicts)
    }
}

fn dot(left: &[f32], right: &[f32]) -> f64 {
    left.iter().zip(right).map(|(&left, &right)| f64::from(left) * f64::from(right)).sum()
}
