//! The architectures, one to a module. Each says what its settings and tensors are called, and the
//! one [transformer](crate::transformer) runs them all. To add one, implement [`Encoder`] or
//! [`Decoder`], and list it here.

mod bert;
mod distilbert;
mod gpt2;
mod llama;
mod mpnet;
mod qwen;
mod roberta;
mod settings;

use serde_json::{Value, json};
use textgauge_core::Result;

pub(crate) use self::settings::{Parsed, Settings};
use crate::transformer::{Block, Frame, Head, Loader, Shape};
use crate::weights::{Tensor, Tensors};

/// What every architecture says about itself.
pub(crate) trait Architecture: Sync {
    fn shape(&self, settings: Settings) -> Parsed<Shape>;

    fn frame(&self, source: &Source) -> Result<Frame>;

    fn block(&self, source: &Source, layer: usize) -> Result<Block>;
}

/// An architecture in which each token sees the whole text.
pub(crate) trait Encoder: Architecture {
    /// How many closing markers stand between the texts of a pair.
    fn separators(&self) -> usize;

    /// The layers that turn the first token's output into a score for each of so many `labels`.
    fn classifier(&self, loader: &Loader, width: usize, labels: usize) -> Result<Head>;
}

/// A language model's architecture, in which each token predicts the next.
pub(crate) trait Decoder: Architecture {
    /// The weights that turn a token's output into a score for each token of the vocabulary.
    fn output_weights(&self, source: &Source) -> Result<Tensor>;

    /// The token that starts and ends a text, if the tokenizer's files name none.
    fn usual_marker(&self) -> Option<&'static str> {
        None
    }
}

/// The architectures that one use of a model can take, by their `model_type`.
pub(crate) trait Role: Architecture + 'static {
    const KNOWN: &[(&str, &Self)];
    /// Ends the message for any other `model_type`.
    const REMEDY: &str;
}

impl Role for dyn Encoder {
    const KNOWN: &[(&str, &Self)] = &[
        ("bert", &bert::Bert),
        ("distilbert", &distilbert::DistilBert),
        ("mpnet", &mpnet::MpNet),
        ("roberta", &roberta::Roberta),
        ("xlm-roberta", &roberta::Roberta),
    ];
    const REMEDY: &str = "";
}

impl Role for dyn Decoder {
    const KNOWN: &[(&str, &Self)] = &[
        ("gpt2", &gpt2::Gpt2),
        ("llama", &llama::Llama),
        ("qwen2", &qwen::Qwen2),
        ("qwen3", &qwen::Qwen3),
    ];
    const REMEDY: &str = "; for any other language model, pass its log probabilities";
}

/// The architecture and the sizes that a model's `settings` give.
pub(crate) fn recognize<A: Role + ?Sized>(settings: Settings) -> Parsed<(&'static A, Shape)> {
    let kind = settings.text("model_type", None)?;
    let Some(&(_, architecture)) = A::KNOWN.iter().find(|(known, _)| *known == kind) else {
        let known: Vec<_> = A::KNOWN.iter().map(|(known, _)| *known).collect();
        return Err(format!(
            "its model_type is {kind:?}, but must be one of {}{}",
            known.join(", "),
            A::REMEDY
        ));
    };
    settings.only("quantization_config", Value::Null)?;
    settings.only("auto_map", Value::Null)?;
    settings.only("pruned_heads", json!({}))?;
    settings.only("add_cross_attention", false)?;
    let shape = architecture.shape(settings)?;
    settings.only("is_causal", shape.is_causal)?;
    if !shape.is_causal {
        settings.only("is_decoder", false)?;
    }
    if !shape.fits_together() {
        return Err("the sizes in its config.json do not fit together".into());
    }
    Ok((architecture, shape))
}

/// All that a network is read from.
pub(crate) struct Source<'a> {
    pub(crate) settings: &'a Value,
    pub(crate) shape: &'a Shape,
    pub(crate) loader: Loader<'a>,
}

impl Source<'_> {
    fn tensors(&self) -> &Tensors {
        self.loader.tensors
    }

    /// The tensor `name`, which has a row for each token of the vocabulary.
    fn per_token(&self, name: &str) -> Result<Tensor> {
        self.tensors().get(name, &[self.shape.vocabulary, self.shape.width])
    }

    /// The learnt embeddings of positions in the tensor `name`.
    fn positions(&self, name: &str) -> Result<Vec<f32>> {
        let rows = self.shape.first_position() + self.shape.context;
        self.tensors().values(name, &[rows, self.shape.width])
    }

    /// The decoder's tensor `name`, or else `twin` if the settings tie the two, as they do
    /// `by_default`. A file holds either or both. If it holds both and they differ, they were
    /// trained apart whatever the settings say, so each is used, as in transformers 5.
    fn tied(&self, name: &str, twin: &str, by_default: bool) -> Result<Tensor> {
        let is_tied = self.settings["tie_word_embeddings"].as_bool().unwrap_or(by_default);
        let has_only_twin = !self.tensors().has(name) && self.tensors().has(twin);
        self.per_token(if is_tied && has_only_twin { twin } else { name })
    }
}
