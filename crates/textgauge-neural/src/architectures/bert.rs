//! BERT, and what the other encoders share with it.

use textgauge_core::Result;

use super::{Architecture, Encoder, Parsed, Settings, Source};
use crate::math::{Activation, add, add_scaled};
use crate::transformer::{Block, Frame, Head, Loader, Shape};

pub(super) struct Bert;

/// What an encoder calls the settings that it shares with BERT.
pub(super) struct SettingNames {
    pub(super) width: &'static str,
    pub(super) inner_width: &'static str,
    pub(super) layers: &'static str,
    pub(super) heads: &'static str,
    pub(super) activation: &'static str,
}

pub(super) const SETTINGS: SettingNames = SettingNames {
    width: "hidden_size",
    inner_width: "intermediate_size",
    layers: "num_hidden_layers",
    heads: "num_attention_heads",
    activation: "hidden_act",
};

/// What an encoder calls the layers of a block.
pub(super) struct LayerNames {
    pub(super) block: &'static str,
    /// Of queries, keys and values.
    pub(super) project: [&'static str; 3],
    pub(super) merge_heads: &'static str,
    pub(super) attention_norm: &'static str,
    pub(super) expand: &'static str,
    pub(super) contract: &'static str,
    pub(super) dense_norm: &'static str,
}

pub(super) const LAYERS: LayerNames = LayerNames {
    block: "encoder.layer",
    project: ["attention.self.query", "attention.self.key", "attention.self.value"],
    merge_heads: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    expand: "intermediate.dense",
    contract: "output.dense",
    dense_norm: "output.LayerNorm",
};

impl SettingNames {
    /// See [`Shape::padding`] for `padding`.
    pub(super) fn shape(&self, settings: Settings, padding: Option<u32>) -> Parsed<Shape> {
        settings.only("position_embedding_type", "absolute")?;
        let width = settings.size(self.width, None)?;
        let heads = settings.size(self.heads, None)?;
        let mut shape = Shape {
            is_causal: false,
            vocabulary: settings.size("vocab_size", None)?,
            layers: settings.size(self.layers, None)?,
            width,
            inner_width: settings.size(self.inner_width, None)?,
            heads,
            key_heads: heads,
            head_width: width / heads,
            context: settings.size("max_position_embeddings", None)?,
            padding,
            epsilon: settings.number("layer_norm_eps", Some(1e-12))?,
            activation: settings.activation(self.activation, Activation::Gelu)?,
            rotary: Vec::new(),
        };
        shape.context = shape.context.saturating_sub(shape.first_position());
        Ok(shape)
    }
}

impl LayerNames {
    pub(super) fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        let Shape { width, inner_width, .. } = *source.shape;
        let loader = source.loader.under(format!("{}.{layer}.", self.block));
        Ok(Block {
            attention_norm: loader.layer_norm(self.attention_norm, width)?,
            project: loader.joined(width, &self.project.map(|name| (name, width)), true)?,
            head_norms: None,
            merge_heads: loader.dense(self.merge_heads, width, width)?,
            dense_norm: loader.layer_norm(self.dense_norm, width)?,
            expand: loader.dense(self.expand, width, inner_width)?,
            gated: None,
            contract: loader.dense(self.contract, inner_width, width)?,
        })
    }
}

/// The embeddings of an encoder without token types.
pub(super) fn frame_without_types(source: &Source) -> Result<Frame> {
    Ok(Frame::new(
        source.per_token("embeddings.word_embeddings.weight")?,
        source.positions("embeddings.position_embeddings.weight")?,
        source.loader.layer_norm("embeddings.LayerNorm", source.shape.width)?,
    ))
}

impl Architecture for Bert {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        SETTINGS.shape(settings, None)
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        let width = source.shape.width;
        let mut frame = frame_without_types(source)?;
        let types =
            source.tensors().values("embeddings.token_type_embeddings.weight", &[0, width])?;
        frame.positions.chunks_mut(width).for_each(|row| add(row, &types));
        frame.second_type = types.iter().skip(width).take(width).copied().collect();
        add_scaled(&mut frame.second_type, &types, -1.0);
        Ok(frame)
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        LAYERS.block(source, layer)
    }
}

impl Encoder for Bert {
    fn separators(&self) -> usize {
        1
    }

    fn classifier(&self, loader: &Loader, width: usize, labels: usize) -> Result<Head> {
        Ok(Head(vec![
            (loader.dense("pooler.dense", width, width)?, Activation::Tanh),
            (loader.dense("classifier", width, labels)?, Activation::Identity),
        ]))
    }
}
