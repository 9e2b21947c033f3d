//! Small models with seeded weights, written as transformers would save them.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

/// A model's files, before they are written.
pub(crate) struct Tiny {
    pub(crate) config: Value,
    pub(crate) tokenizer: Value,
    pub(crate) tensors: Vec<(String, Vec<usize>)>,
    /// F32, F16 or BF16.
    pub(crate) dtype: &'static str,
    pub(crate) shards: usize,
}

const LAYERS: usize = 2;
const VOCABULARY: usize = 600;

/// The model of a `kind`, which is its `model_type`.
pub(crate) fn model(kind: &str) -> Tiny {
    of_width(kind, 36)
}

pub(crate) fn of_width(kind: &str, width: usize) -> Tiny {
    let (inner, positions) = (width * 8 + 4, 150);
    let mut config = json!({
        "model_type": kind, "vocab_size": VOCABULARY, "bos_token_id": 0, "eos_token_id": 2,
        "hidden_size": width, "num_hidden_layers": LAYERS, "num_attention_heads": 6,
        "intermediate_size": inner, "max_position_embeddings": positions,
    });
    let mut tensors = Vec::new();
    let mut layer = |name: &str, shape: &[usize], bias: Option<usize>| {
        tensors.push((format!("{name}.weight"), shape.to_vec()));
        tensors.extend(bias.map(|len| (format!("{name}.bias"), vec![len])));
    };
    match kind {
        "gpt2" => {
            config = json!({
                "model_type": kind, "vocab_size": VOCABULARY, "bos_token_id": 0, "eos_token_id": 2,
                "n_embd": width, "n_layer": LAYERS, "n_head": 6, "n_positions": positions,
            });
            layer("wte", &[VOCABULARY, width], None);
            layer("wpe", &[positions, width], None);
            layer("ln_f", &[width], Some(width));
            for n in 0..LAYERS {
                layer(&format!("h.{n}.ln_1"), &[width], Some(width));
                layer(&format!("h.{n}.ln_2"), &[width], Some(width));
                for (name, from, to) in [
                    ("attn.c_attn", 1, 3),
                    ("attn.c_proj", 1, 1),
                    ("mlp.c_fc", 1, 4),
                    ("mlp.c_proj", 4, 1),
                ] {
                    layer(&format!("h.{n}.{name}"), &[from * width, to * width], Some(to * width));
                }
            }
        }
        "llama" | "qwen2" | "qwen3" => {
            let is_qwen = kind == "qwen2";
            let head = if is_qwen { width / 6 } else { 8 };
            config["num_key_value_heads"] = 2.into();
            config["rope_theta"] = 500.0.into();
            config["tie_word_embeddings"] = is_qwen.into();
            if !is_qwen {
                config["head_dim"] = head.into();
                config["rope_scaling"] = json!({
                    "rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0,
                    "high_freq_factor": 4.0, "original_max_position_embeddings": 64,
                });
                layer("lm_head", &[VOCABULARY, width], None);
            }
            layer("model.embed_tokens", &[VOCABULARY, width], None);
            layer("model.norm", &[width], None);
            for n in 0..LAYERS {
                let name = |part: &str| format!("model.layers.{n}.{part}");
                for (part, to) in [("q", 6 * head), ("k", 2 * head), ("v", 2 * head)] {
                    layer(
                        &name(&format!("self_attn.{part}_proj")),
                        &[to, width],
                        is_qwen.then_some(to),
                    );
                }
                if kind == "qwen3" {
                    layer(&name("self_attn.q_norm"), &[head], None);
                    layer(&name("self_attn.k_norm"), &[head], None);
                }
                layer(&name("self_attn.o_proj"), &[width, 6 * head], None);
                layer(&name("mlp.gate_proj"), &[inner, width], None);
                layer(&name("mlp.up_proj"), &[inner, width], None);
                layer(&name("mlp.down_proj"), &[width, inner], None);
                layer(&name("input_layernorm"), &[width], None);
                layer(&name("post_attention_layernorm"), &[width], None);
            }
        }
        _ => {
            config["pad_token_id"] = 1.into();
            config["id2label"] = json!({ "0": "neutral", "1": "Contradiction", "2": "ENTAILMENT" });
            if kind == "distilbert" {
                for (ours, berts) in [
                    ("dim", "hidden_size"),
                    ("hidden_dim", "intermediate_size"),
                    ("n_layers", "num_hidden_layers"),
                    ("n_heads", "num_attention_heads"),
                ] {
                    config[ours] = config.as_object_mut().unwrap().remove(berts).unwrap();
                }
            }
            tensors = encoder_tensors(kind, width, inner, positions);
        }
    }
    Tiny { config, tokenizer: tokenizer(kind), tensors, dtype: "F32", shards: 1 }
}

/// The tensors of an encoder with a classifier of three labels on top.
fn encoder_tensors(
    kind: &str,
    width: usize,
    inner: usize,
    positions: usize,
) -> Vec<(String, Vec<usize>)> {
    let top = kind.trim_start_matches("xlm-");
    let mut tensors = Vec::new();
    let mut tables = vec![
        ("embeddings.word_embeddings", [VOCABULARY, width]),
        ("embeddings.position_embeddings", [positions, width]),
    ];
    match kind {
        "distilbert" => {}
        "mpnet" => tables.push(("encoder.relative_attention_bias", [32, 6])),
        _ => tables.push(("embeddings.token_type_embeddings", [2, width])),
    }
    tensors.extend(
        tables.into_iter().map(|(name, shape)| (format!("{top}.{name}.weight"), shape.into())),
    );
    let mut layer = |name: String, shape: &[usize]| {
        tensors.push((format!("{name}.weight"), shape.to_vec()));
        tensors.push((format!("{name}.bias"), vec![shape[0]]));
    };
    layer(format!("{top}.embeddings.LayerNorm"), &[width]);
    let attention = match kind {
        "distilbert" => ["q_lin", "k_lin", "v_lin", "out_lin"],
        "mpnet" => ["attn.q", "attn.k", "attn.v", "attn.o"],
        _ => ["self.query", "self.key", "self.value", "output.dense"],
    };
    let [blocks, expand, contract, first_norm, second_norm] = match kind {
        "distilbert" => {
            ["transformer", "ffn.lin1", "ffn.lin2", "sa_layer_norm", "output_layer_norm"]
        }
        "mpnet" => [
            "encoder",
            "intermediate.dense",
            "output.dense",
            "attention.LayerNorm",
            "output.LayerNorm",
        ],
        _ => [
            "encoder",
            "intermediate.dense",
            "output.dense",
            "attention.output.LayerNorm",
            "output.LayerNorm",
        ],
    };
    for n in 0..LAYERS {
        let name = |part: &str| format!("{top}.{blocks}.layer.{n}.{part}");
        for part in attention {
            layer(name(&format!("attention.{part}")), &[width, width]);
        }
        layer(name(expand), &[inner, width]);
        layer(name(contract), &[width, inner]);
        layer(name(first_norm), &[width]);
        layer(name(second_norm), &[width]);
    }
    let [pooler, classifier] = match kind {
        "bert" => ["bert.pooler.dense", "classifier"],
        "distilbert" => ["pre_classifier", "classifier"],
        _ => ["classifier.dense", "classifier.out_proj"],
    };
    layer(pooler.into(), &[width, width]);
    layer(classifier.into(), &[3, width]);
    tensors
}

/// The kind of tokenizer that such models have, with a token for each character or byte.
fn tokenizer(kind: &str) -> Value {
    let specials = ["<s>", "<pad>", "</s>", "<unk>"];
    let letters = || ('!'..='~').chain("é猫狗在睡觉".chars());
    let listed = |tokens: Vec<String>| specials.map(String::from).into_iter().chain(tokens);
    let numbered = |tokens| -> Map<_, _> { listed(tokens).zip((0..).map(Value::from)).collect() };
    let (pre_tokenizer, decoder, model) = match kind {
        "bert" | "distilbert" | "mpnet" => {
            let vocab =
                numbered(letters().flat_map(|c| [c.to_string(), format!("##{c}")]).collect());
            let model = json!({
                "type": "WordPiece", "vocab": vocab, "unk_token": "<unk>",
                "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            });
            (json!({ "type": "BertPreTokenizer" }), Value::Null, model)
        }
        "xlm-roberta" => {
            let tokens = letters().map(String::from).chain(["▁".into(), "▁the".into()]);
            let vocab: Vec<_> =
                listed(tokens.collect()).map(|token| json!([token, -1.0])).collect();
            let spaces =
                json!({ "type": "Metaspace", "replacement": "▁", "prepend_scheme": "always" });
            (spaces, Value::Null, json!({ "type": "Unigram", "vocab": vocab, "unk_id": 3 }))
        }
        _ => {
            let bytes = ('!'..='~').chain('¡'..='¬').chain('®'..='\u{143}');
            let vocab = numbered(bytes.map(String::from).chain(["Ġt".into()]).collect());
            let level =
                json!({ "type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true });
            (level.clone(), level, json!({ "type": "BPE", "vocab": vocab, "merges": ["Ġ t"] }))
        }
    };
    let added = specials.iter().zip(0..).map(|(content, id)| {
        json!({
            "id": id, "content": content, "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    });
    let mut marking = json!({ "type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2] });
    if !kind.ends_with("bert") {
        marking["type"] = "RobertaProcessing".into();
        marking["trim_offsets"] = true.into();
        marking["add_prefix_space"] = false.into();
    }
    json!({
        "version": "1.0", "added_tokens": added.collect::<Vec<_>>(), "normalizer": null,
        "pre_tokenizer": pre_tokenizer, "model": model, "decoder": decoder,
        "post_processor": marking,
    })
}

impl Tiny {
    /// Writes the model to `folder`, and gives that as a model's name.
    pub(crate) fn write(&self, folder: &Path) -> String {
        fs::create_dir_all(folder).unwrap();
        let write_json =
            |name, json: &Value| fs::write(folder.join(name), json.to_string()).unwrap();
        write_json("config.json", &self.config);
        write_json("tokenizer.json", &self.tokenizer);
        let mut index = Map::new();
        for (shard, tensors) in
            self.tensors.chunks(self.tensors.len().div_ceil(self.shards)).enumerate()
        {
            let number = if self.shards > 1 { format!("-{shard}") } else { String::new() };
            let file = format!("model{number}.safetensors");
            let (mut header, mut data) =
                (json!({ "__metadata__": { "format": "pt" } }), Vec::new());
            for (name, shape) in tensors {
                let start = data.len();
                weights(name, shape).for_each(|value| store(value, self.dtype, &mut data));
                header[name] = json!({ "dtype": self.dtype, "shape": shape, "data_offsets": [start, data.len()] });
                index.insert(name.clone(), file.clone().into());
            }
            let header = header.to_string().into_bytes();
            let length = (header.len() as u64).to_le_bytes();
            fs::write(folder.join(file), [&length[..], &header, &data].concat()).unwrap();
        }
        if self.shards > 1 {
            write_json(
                "model.safetensors.index.json",
                &json!({ "metadata": {}, "weight_map": index }),
            );
        }
        folder.display().to_string()
    }
}

/// Multiples of 1/128 that every type holds exactly, seeded by the tensor's name.
fn weights(name: &str, shape: &[usize]) -> impl Iterator<Item = f32> + use<> {
    let name = name.replace("gamma", "weight").replace("beta", "bias");
    let next =
        |state: u64, more: u64| (state ^ more).wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
    let mut state = name.bytes().map(u64::from).fold(1, next);
    let centre = if shape.len() == 1 && name.ends_with("weight") { 1.0 } else { 0.0 };
    (0..shape.iter().product()).map(move |_: usize| {
        state = next(state, 0);
        centre + ((state >> 58) as f32 - 32.0) / 128.0
    })
}

fn store(value: f32, dtype: &str, data: &mut Vec<u8>) {
    let bits = value.to_bits();
    match dtype {
        "BF16" => data.extend(&bits.to_le_bytes()[2..]),
        "F16" => {
            let size = ((bits & 0x7fff_ffff) >> 13).saturating_sub((127 - 15) << 10);
            data.extend((((bits >> 16) & 0x8000 | size) as u16).to_le_bytes());
        }
        _ => data.extend(bits.to_le_bytes()),
    }
}
