//! What `config.json` says about the network. A setting that would change the arithmetic and is
//! not implemented is refused by name.

use std::f32::consts::TAU;

use serde_json::{Value, json};

/// Far above any real model's sizes, and low enough that no product of two overflows.
const MAX_SIZE: u64 = 1 << 24;
const MAX_LAYERS: usize = 1024;
const MAX_HEAD_WIDTH: usize = 1024;

type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Encoder,
    Decoder,
}

/// Models of one family name their tensors alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Bert,
    Gpt2,
    Llama,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activation {
    Gelu,
    TanhGelu,
    Silu,
}

#[derive(Clone, Debug)]
pub(crate) struct Architecture {
    pub(crate) family: Family,
    pub(crate) vocabulary: usize,
    pub(crate) layers: usize,
    pub(crate) width: usize,
    pub(crate) inner_width: usize,
    pub(crate) heads: usize,
    /// Fewer than `heads` if several of those share their keys and values.
    pub(crate) key_heads: usize,
    pub(crate) head_width: usize,
    /// The most tokens in a sequence.
    pub(crate) context: usize,
    /// The row of the position embeddings that the first token takes.
    pub(crate) first_position: usize,
    /// RoBERTa gives its padding token a position of its own, even where a text spells it out.
    pub(crate) padding: Option<u32>,
    pub(crate) epsilon: f32,
    pub(crate) activation: Activation,
    /// The angle per position of each pair of a head's dimensions; empty if positions are learnt.
    pub(crate) rotary: Vec<f32>,
    /// Whether the token embeddings serve as the output layer of a model that stores none.
    pub(crate) is_tied: bool,
    /// Whether the layers for queries, keys and values, the one after attention, and the dense
    /// layers have biases.
    pub(crate) biases: [bool; 3],
    pub(crate) bos: Option<u32>,
    pub(crate) eos: Option<u32>,
}

impl Architecture {
    /// The error continues a sentence about the model.
    pub(crate) fn parse(config: &Value, role: Role) -> Parsed<Self> {
        let config = Settings(config);
        let kind = config.0["model_type"].as_str().ok_or("its config.json has no model_type")?;
        let family = match (role, kind) {
            (Role::Encoder, "bert" | "roberta" | "xlm-roberta") => Family::Bert,
            (Role::Decoder, "gpt2") => Family::Gpt2,
            (Role::Decoder, "llama" | "qwen2") => Family::Llama,
            (Role::Encoder, _) => {
                return Err(format!(
                    "its model_type is {kind:?}, but BERTScore needs bert, roberta or xlm-roberta"
                ));
            }
            (Role::Decoder, _) => {
                return Err(format!(
                    "its model_type is {kind:?}, but perplexity needs gpt2, llama or qwen2; for any \
                     other language model, pass its log probabilities"
                ));
            }
        };
        for (name, supported) in [
            ("quantization_config", Value::Null),
            ("auto_map", Value::Null),
            ("pruned_heads", json!({})),
            ("add_cross_attention", json!(false)),
            ("position_embedding_type", json!("absolute")),
            ("scale_attn_weights", json!(true)),
            ("scale_attn_by_inverse_layer_idx", json!(false)),
            ("use_sliding_window", json!(false)),
            ("partial_rotary_factor", json!(1.0)),
            ("is_causal", json!(role == Role::Decoder)),
        ] {
            config.only(name, &supported)?;
        }
        if role == Role::Encoder {
            config.only("is_decoder", &json!(false))?;
        }

        let [width, layers, heads, positions, inner, epsilon, activation] = setting_names(family);
        let (width, heads) = (config.size(width, None)?, config.size(heads, None)?);
        let is_llama = family == Family::Llama;
        let head_width = config.size("head_dim", Some(width / heads).filter(|&w| w > 0))?;
        let key_heads = config.size("num_key_value_heads", Some(heads))?;
        let layers = config.size(layers, None)?;
        let padding = kind.ends_with("roberta").then(|| config.token("pad_token_id").unwrap_or(1));
        let first_position = padding.map_or(0, |padding| padding as usize + 1);
        let context = config.size(positions, None)?.saturating_sub(first_position);
        let splits_into_heads = heads * head_width == width && key_heads == heads;
        let turns_in_pairs = head_width.is_multiple_of(2) && heads.is_multiple_of(key_heads);
        if !(if is_llama { turns_in_pairs } else { splits_into_heads })
            || layers > MAX_LAYERS
            || head_width > MAX_HEAD_WIDTH
            || context < 3
        {
            return Err("the sizes in its config.json do not fit together".into());
        }
        let (usual_epsilon, usual_activation) = match family {
            Family::Bert => (1e-12, "gelu"),
            Family::Gpt2 => (1e-5, "gelu_new"),
            Family::Llama => (1e-6, "silu"),
        };
        Ok(Self {
            family,
            vocabulary: config.size("vocab_size", None)?,
            layers,
            width,
            inner_width: config.size(inner, (family == Family::Gpt2).then_some(4 * width))?,
            heads,
            key_heads,
            head_width,
            context,
            first_position,
            padding,
            epsilon: config.number(epsilon, Some(usual_epsilon))?,
            activation: match config.0[activation].as_str().unwrap_or(usual_activation) {
                "gelu" => Activation::Gelu,
                "gelu_new" | "gelu_pytorch_tanh" => Activation::TanhGelu,
                "silu" | "swish" => Activation::Silu,
                _ => return Err(config.unsupported(activation)),
            },
            rotary: if is_llama { rotary_angles(&config, head_width)? } else { Vec::new() },
            is_tied: config.0["tie_word_embeddings"].as_bool().unwrap_or(!is_llama),
            biases: match kind {
                "llama" => ["attention_bias", "attention_bias", "mlp_bias"]
                    .map(|name| config.0[name] == true),
                "qwen2" => [true, false, false],
                _ => [true; 3],
            },
            bos: config.token("bos_token_id"),
            eos: config.token("eos_token_id"),
        })
    }

    /// The width of one token's queries.
    pub(crate) fn query_width(&self) -> usize {
        self.heads * self.head_width
    }

    /// The width of one token's keys, and of its values.
    pub(crate) fn key_width(&self) -> usize {
        self.key_heads * self.head_width
    }

    /// The width of its queries, keys and values, side by side.
    pub(crate) fn projected_width(&self) -> usize {
        self.query_width() + 2 * self.key_width()
    }
}

#[rustfmt::skip]
fn setting_names(family: Family) -> [&'static str; 7] {
    let epsilon = if family == Family::Llama { "rms_norm_eps" } else { "layer_norm_eps" };
    match family {
        Family::Gpt2 => [
            "n_embd", "n_layer", "n_head", "n_positions",
            "n_inner", "layer_norm_epsilon", "activation_function",
        ],
        Family::Bert | Family::Llama => [
            "hidden_size", "num_hidden_layers", "num_attention_heads", "max_position_embeddings",
            "intermediate_size", epsilon, "hidden_act",
        ],
    }
}

/// Single precision throughout, as in transformers: far into a text, the rounding shows.
fn rotary_angles(config: &Settings, head_width: usize) -> Parsed<Vec<f32>> {
    // transformers 5 moved both rope_theta and rope_scaling into rope_parameters.
    let name = if config.0["rope_scaling"].is_null() { "rope_parameters" } else { "rope_scaling" };
    let rope = Settings(&config.0[name]);
    rope.only("partial_rotary_factor", &json!(1.0))?;
    let base = rope.number("rope_theta", Some(config.number("rope_theta", Some(10_000.0))?))?;
    let angles =
        (0..head_width).step_by(2).map(|at| 1.0 / base.powf(at as f32 / head_width as f32));
    match rope.0["rope_type"].as_str().or(rope.0["type"].as_str()).unwrap_or("default") {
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
        _ => Err(config.unsupported(name)),
    }
}

struct Settings<'a>(&'a Value);

impl Settings<'_> {
    fn size(&self, name: &str, default: Option<usize>) -> Parsed<usize> {
        let size = |value: &Value| value.as_u64().filter(|size| (1..=MAX_SIZE).contains(size));
        self.get(name, default, |value| size(value).map(|size| size as usize))
    }

    fn number(&self, name: &str, default: Option<f32>) -> Parsed<f32> {
        self.get(name, default, |value| value.as_f64().filter(|&n| n > 0.0).map(|n| n as f32))
    }

    fn get<T>(
        &self,
        name: &str,
        default: Option<T>,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Parsed<T> {
        match &self.0[name] {
            Value::Null => default.ok_or_else(|| format!("its config.json has no {name}")),
            value => read(value).ok_or_else(|| self.unsupported(name)),
        }
    }

    /// A token's id, or the first of several.
    fn token(&self, name: &str) -> Option<u32> {
        self.0[name].as_u64().or(self.0[name][0].as_u64())?.try_into().ok()
    }

    fn only(&self, name: &str, supported: &Value) -> Parsed<()> {
        let value = &self.0[name];
        if value.is_null() || value == supported { Ok(()) } else { Err(self.unsupported(name)) }
    }

    fn unsupported(&self, name: &str) -> String {
        format!(
            "its config.json sets {name} to {:.200}, which is not supported",
            self.0[name].to_string()
        )
    }
}
