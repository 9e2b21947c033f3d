//! Qwen2 is Llama with other biases. Qwen3 also normalises each head's queries and keys.

use textgauge_core::Result;

use super::llama::{self, Biases, Llama};
use super::{Architecture, Decoder, Parsed, Settings, Source};
use crate::transformer::{Block, Frame, Shape};
use crate::weights::Tensor;

pub(super) struct Qwen2;

impl Architecture for Qwen2 {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        Llama.shape(settings)
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        Llama.frame(source)
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        llama::block(source, layer, &Biases { project: true, merge_heads: false, dense: false })
    }
}

impl Decoder for Qwen2 {
    fn output_weights(&self, source: &Source) -> Result<Tensor> {
        Llama.output_weights(source)
    }
}

pub(super) struct Qwen3;

impl Architecture for Qwen3 {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        llama::shape(settings, Some(128))
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        Llama.frame(source)
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        let attention = source.settings["attention_bias"] == true;
        let biases = Biases { project: attention, merge_heads: attention, dense: false };
        let loader = source.loader.under(format!("layers.{layer}.self_attn."));
        let width = source.shape.head_width;
        let head_norms =
            Some([loader.rms_norm("q_norm", width)?, loader.rms_norm("k_norm", width)?]);
        Ok(Block { head_norms, ..llama::block(source, layer, &biases)? })
    }
}

impl Decoder for Qwen3 {
    fn output_weights(&self, source: &Source) -> Result<Tensor> {
        Llama.output_weights(source)
    }
}
