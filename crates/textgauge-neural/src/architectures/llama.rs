//! Llama, which SmolLM2 is too, and what Qwen shares with it.

use std::f32::consts::TAU;

use textgauge_core::Result;

use super::{Architecture, Decoder, Parsed, Settings, Source};
use crate::math::Activation;
use crate::transformer::{Block, Frame, Shape};
use crate::weights::Tensor;

pub(super) struct Llama;

const INPUT: &str = "embed_tokens.weight";
const OUTPUT: &str = "lm_head.weight";

/// Which layers of a block have a bias.
pub(super) struct Biases {
    pub(super) project: bool,
    pub(super) merge_heads: bool,
    pub(super) dense: bool,
}

/// Without a setting for it, the heads have the `usual_head_width`, or else share the width.
pub(super) fn shape(settings: Settings, usual_head_width: Option<usize>) -> Parsed<Shape> {
    settings.only("use_sliding_window", false)?;
    settings.only("partial_rotary_factor", 1.0)?;
    let width = settings.size("hidden_size", None)?;
    let heads = settings.size("num_attention_heads", None)?;
    let usual_head_width = usual_head_width.or(Some(width / heads)).filter(|&width| width > 0);
    let head_width = settings.size("head_dim", usual_head_width)?;
    Ok(Shape {
        is_causal: true,
        vocabulary: settings.size("vocab_size", None)?,
        layers: settings.size("num_hidden_layers", None)?,
        width,
        inner_width: settings.size("intermediate_size", None)?,
        heads,
        key_heads: settings.size("num_key_value_heads", Some(heads))?,
        head_width,
        context: settings.size("max_position_embeddings", None)?,
        padding: None,
        epsilon: settings.number("rms_norm_eps", Some(1e-6))?,
        activation: settings.activation("hidden_act", Activation::Silu)?,
        rotary: rotary_angles(settings, head_width)?,
    })
}

pub(super) fn block(source: &Source, layer: usize, biases: &Biases) -> Result<Block> {
    let Shape { width, inner_width, .. } = *source.shape;
    let queries = source.shape.query_width();
    let keys = source.shape.key_width();
    let projections =
        [("self_attn.q_proj", queries), ("self_attn.k_proj", keys), ("self_attn.v_proj", keys)];
    let loader = source.loader.under(format!("layers.{layer}."));
    Ok(Block {
        attention_norm: loader.rms_norm("input_layernorm", width)?,
        project: loader.joined(width, &projections, biases.project)?,
        head_norms: None,
        merge_heads: loader.joined(queries, &[("self_attn.o_proj", width)], biases.merge_heads)?,
        dense_norm: loader.rms_norm("post_attention_layernorm", width)?,
        expand: loader.joined(width, &[("mlp.gate_proj", inner_width)], biases.dense)?,
        gated: Some(loader.joined(width, &[("mlp.up_proj", inner_width)], biases.dense)?),
        contract: loader.joined(inner_width, &[("mlp.down_proj", width)], biases.dense)?,
    })
}

impl Architecture for Llama {
    fn shape(&self, settings: Settings) -> Parsed<Shape> {
        shape(settings, None)
    }

    fn frame(&self, source: &Source) -> Result<Frame> {
        let norm = source.loader.rms_norm("norm", source.shape.width)?;
        Ok(Frame::new(source.tied(INPUT, OUTPUT, false)?, Vec::new(), norm))
    }

    fn block(&self, source: &Source, layer: usize) -> Result<Block> {
        let attention = source.settings["attention_bias"] == true;
        let dense = source.settings["mlp_bias"] == true;
        block(source, layer, &Biases { project: attention, merge_heads: attention, dense })
    }
}

impl Decoder for Llama {
    fn output_weights(&self, source: &Source) -> Result<Tensor> {
        source.tied(OUTPUT, INPUT, false)
    }
}

/// Single precision throughout, as in transformers: far into a text, the rounding shows.
fn rotary_angles(settings: Settings, head_width: usize) -> Parsed<Vec<f32>> {
    // transformers 5 moved both rope_theta and rope_scaling into rope_parameters.
    let name =
        if settings.values["rope_scaling"].is_null() { "rope_parameters" } else { "rope_scaling" };
    let rope = settings.part(name);
    rope.only("partial_rotary_factor", 1.0)?;
    let base = rope.number("rope_theta", Some(settings.number("rope_theta", Some(10_000.0))?))?;
    let angles =
        (0..head_width).step_by(2).map(|at| 1.0 / base.powf(at as f32 / head_width as f32));
    match rope.values["rope_type"].as_str().or(rope.values["type"].as_str()).unwrap_or("default") {
        "default" => Ok(angles.collect()),
        "llama3" => {
            let factor = rope.number("factor", None)?;
            let low = rope.number("low_freq_factor", None)?;
            let high = rope.number("high_freq_factor", None)?;
            let trained = rope.number("original_max_position_embeddings", None)?;
            let slow_down = |angle: f32| {
                let turns = trained / (TAU / angle);
                let kept = ((turns - low) / (high - low)).clamp(0.0, 1.0);
                (1.0 - kept) * angle / factor + kept * angle
            };
            Ok(angles.map(slow_down).collect())
        }
        _ => Err(settings.unsupported(name)),
    }
}
