//! DistilBERT: BERT under other names, and without token types.

use textgauge_core::Result;

use super::bert::{self, LayerNames, SettingNames};
use super::{Architecture, Encoder, Parsed, Settings, Source};
use crate::math::Activation;
use crate::transformer::{Block, Frame, Head, Loader, Shape};

pub(super) struct DistilBert;

const SETTINGS: SettingNames = SettingNames {
    width: "dim",
    inner_width: "hidden_dim",
    layers: "n_layers",
    heads: "n_heads",
    activation: "activation",
};

const LAYERS: LayerNames = LayerNames {
    block: "layer",
    project: ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
    merge_heads: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    expand: "ffn.lin1",
    contract: "ffn.lin2",
    dense_norm: "output_layer_norm",
};

impl Architecture for DistilBert {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        // transformers reads no setting for it.
        Ok(Shape { epsilon: 1e-12, ..SETTINGS.shape(settings, None)? })
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        bert::frame_without_types(source)
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        LAYERS.block(source, layer)
    }
}

impl Encoder for DistilBert {
    fn separators(&self) -> usize {
        1
    }

    fn classifier(&self, loader: &Loader, width: usize, labels: usize) -> Result<Head> {
        Ok(Head(vec![
            (loader.dense("pre_classifier", width, width)?, Activation::Relu),
            (loader.dense("classifier", width, labels)?, Activation::Identity),
        ]))
    }
}
