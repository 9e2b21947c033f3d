//! GPT-2.

use textgauge_core::Result;

use super::{Architecture, Decoder, Parsed, Settings, Source};
use crate::math::Activation;
use crate::transformer::{Block, Frame, Shape};
use crate::weights::Tensor;

pub(super) struct Gpt2;

const INPUT: &str = "wte.weight";
const OUTPUT: &str = "lm_head.weight";

impl Architecture for Gpt2 {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        settings.only("scale_attn_weights", true)?;
        settings.only("scale_attn_by_inverse_layer_idx", false)?;
        let width = settings.size("n_embd", None)?;
        let heads = settings.size("n_head", None)?;
        Ok(Shape {
            is_causal: true,
            vocabulary: settings.size("vocab_size", None)?,
            layers: settings.size("n_layer", None)?,
            width,
            inner_width: settings.size("n_inner", Some(4 * width))?,
            heads,
            key_heads: heads,
            head_width: width / heads,
            context: settings.size("n_positions", None)?,
            padding: None,
            epsilon: settings.number("layer_norm_epsilon", Some(1e-5))?,
            activation: settings.activation("activation_function", Activation::TanhGelu)?,
            rotary: Vec::new(),
        })
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        Ok(Frame::new(
            source.tied(INPUT, OUTPUT, true)?,
            source.positions("wpe.weight")?,
            source.loader.layer_norm("ln_f", source.shape.width)?,
        ))
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        let Shape { width, inner_width, .. } = *source.shape;
        let loader = source.loader.under(format!("h.{layer}."));
        Ok(Block {
            attention_norm: loader.layer_norm("ln_1", width)?,
            project: loader.transposed("attn.c_attn", width, 3 * width)?,
            head_norms: None,
            merge_heads: loader.transposed("attn.c_proj", width, width)?,
            dense_norm: loader.layer_norm("ln_2", width)?,
            expand: loader.transposed("mlp.c_fc", width, inner_width)?,
            gated: None,
            contract: loader.transposed("mlp.c_proj", inner_width, width)?,
        })
    }
}

impl Decoder for Gpt2 {
    fn output_weights(&self, source: &Source) -> Result<Tensor> {
        source.tied(OUTPUT, INPUT, true)
    }

    fn usual_marker(&self) -> Option<&'static str> {
        Some("<|endoftext|>")
    }
}
