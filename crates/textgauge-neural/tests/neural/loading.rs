//! The ways in which models are stored, and what is refused.

use std::fs;

use serde_json::json;
use textgauge_neural::{TextConfig, TransformerConfig};

use crate::tiny::{self, Tiny};
use crate::{assert_refused, decoder, encoder, log_probabilities, prf, saved};

fn run(model: &Tiny) -> textgauge_neural::Result<Vec<f32>> {
    let (_folder, name) = saved(model);
    log_probabilities(&decoder(&name), "the cat sat")
}

#[test]
fn shards_and_half_precision_give_the_same_values() {
    // Wide enough that a tensor is converted in several blocks.
    let wide = || tiny::of_width("llama", 72);
    let wanted = run(&wide()).unwrap();
    for (dtype, shards) in [("F32", 3), ("F16", 1), ("BF16", 2)] {
        assert_eq!(run(&Tiny { dtype, shards, ..wide() }).unwrap(), wanted, "{dtype}");
    }
}

#[test]
fn other_spellings_give_the_same_values() {
    let mut llama = tiny::model("llama");
    let wanted = run(&llama).unwrap();
    llama.config["rope_parameters"] = llama.config["rope_scaling"].take();
    llama.config["rope_parameters"]["rope_theta"] = llama.config["rope_theta"].take();
    llama.tokenizer["truncation"] =
        json!({ "max_length": 3, "strategy": "LongestFirst", "stride": 0, "direction": "Right" });
    assert_eq!(run(&llama).unwrap(), wanted);

    let mut bert = tiny::model("bert");
    let (_folder, modern) = saved(&bert);
    for (name, _) in &mut bert.tensors {
        *name = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
    }
    let (_folder, old) = saved(&bert);
    assert_eq!(prf(&encoder(&old), "a cat", "dogs"), prf(&encoder(&modern), "a cat", "dogs"));
}

#[test]
fn a_stored_output_layer_is_used_though_the_config_ties_it() {
    let mut llama = tiny::model("llama");
    let wanted = run(&llama).unwrap();
    llama.config["tie_word_embeddings"] = true.into();
    assert_eq!(run(&llama).unwrap(), wanted);
}

#[test]
fn unsupported_settings_are_named() {
    for (kind, name, value, words) in [
        ("llama", "model_type", json!("t5"), "model_type is \"t5\""),
        (
            "llama",
            "rope_scaling",
            json!({ "rope_type": "yarn" }),
            "rope_scaling to {\"rope_type\":\"yarn\"}",
        ),
        ("llama", "quantization_config", json!({ "bits": 4 }), "quantization_config"),
        ("llama", "auto_map", json!({ "AutoModel": "own.Model" }), "auto_map"),
        ("llama", "hidden_act", json!("relu2"), "hidden_act to \"relu2\""),
        ("llama", "num_key_value_heads", json!(4), "do not fit together"),
        ("llama", "hidden_size", json!(0), "hidden_size to 0"),
        ("llama", "num_hidden_layers", json!(3), "lack the tensor layers.2."),
        ("llama", "intermediate_size", json!(7), "but its settings imply [7, 36]"),
        ("llama", "attention_bias", json!(true), "lack the tensor layers.0.self_attn.q_proj.bias"),
        ("llama", "vocab_size", json!(50), "the model has only 50 tokens"),
        ("qwen2", "is_causal", json!(false), "is_causal to false"),
        ("qwen2", "use_sliding_window", json!(true), "use_sliding_window"),
        ("qwen2", "tie_word_embeddings", json!(false), "lack the tensor lm_head.weight"),
        ("gpt2", "scale_attn_by_inverse_layer_idx", json!(true), "scale_attn_by_inverse_layer_idx"),
        ("gpt2", "n_embd", json!(null), "has no n_embd"),
        ("bert", "hidden_act", json!("gelu"), "must be one of gpt2, llama"),
    ] {
        let mut model = tiny::model(kind);
        model.config[name] = value;
        assert_refused(run(&model), words);
    }
    assert_refused(run(&Tiny { dtype: "I32", ..tiny::model("gpt2") }), "holds I32");

    let mut relative = tiny::model("bert");
    relative.config["position_embedding_type"] = "relative_key".into();
    for (model, words) in
        [(relative, "position_embedding_type"), (tiny::model("gpt2"), "must be one of bert")]
    {
        let (_folder, name) = saved(&model);
        assert_refused(encoder(&name).build(), words);
    }
}

#[test]
fn damaged_and_missing_files_are_named() {
    type Damage = fn(Vec<u8>) -> Option<Vec<u8>>;
    let half: Damage = |bytes| Some(bytes[..bytes.len() / 2].into());
    let not_numbers: Damage = |bytes| Some([&bytes[..bytes.len() - 40], &[0xff; 40]].concat());
    let cases: [(&str, Damage, &str); 10] = [
        ("model-0.safetensors", half, "model-0.safetensors: the file is cut off after"),
        ("model-0.safetensors", |bytes| Some(bytes[..100].into()), "cut off after 100"),
        ("model-0.safetensors", |_| Some(Vec::new()), "cut off after 0"),
        ("model-0.safetensors", |_| Some(b"version https://git-lfs".into()), "git lfs pull"),
        ("model-0.safetensors", |_| Some(b"<!DOCTYPE html>".into()), "not a safetensors file"),
        ("model-1.safetensors", not_numbers, "not finite"),
        ("model-1.safetensors", |_| None, "has no model-1.safetensors"),
        ("model.safetensors.index.json", |_| None, "nor a pytorch_model.bin"),
        ("config.json", half, "config.json, line 1: the file is cut off"),
        ("tokenizer.json", half, "tokenizer.json: the tokenizer is damaged, cut off"),
    ];
    for (file, damage, words) in cases {
        let (folder, name) = saved(&Tiny { shards: 2, ..tiny::model("gpt2") });
        let path = folder.path().join(file);
        match damage(fs::read(&path).unwrap()) {
            Some(bytes) => fs::write(path, bytes).unwrap(),
            None => fs::remove_file(path).unwrap(),
        }
        assert_refused(log_probabilities(&decoder(&name), "a"), words);
    }
}

#[test]
fn an_index_cannot_point_outside_its_folder() {
    let (folder, name) = saved(&Tiny { shards: 2, ..tiny::model("gpt2") });
    let index = json!({ "weight_map": { "wte.weight": "../other.safetensors" } });
    fs::write(folder.path().join("model.safetensors.index.json"), index.to_string()).unwrap();
    assert_refused(decoder(&name).load(), "must name files in the same folder");
}

#[test]
fn a_folder_is_signed_by_its_content_and_read_again_when_that_changes() {
    let signed = |name: &str| decoder(name).load().unwrap().signature().options["model"].clone();
    let [(folder, name), (_other, copy)] = [(); 2].map(|()| saved(&tiny::model("gpt2")));
    assert_eq!(signed(&copy), signed(&name));
    let before = (signed(&name), log_probabilities(&decoder(&name), "cat").unwrap());
    assert!(before.0.as_str().unwrap().starts_with("xxh3-"));
    tiny::model("qwen2").write(folder.path());
    assert_ne!(signed(&name), before.0);
    assert_ne!(log_probabilities(&decoder(&name), "cat").unwrap(), before.1);

    let pinned = TransformerConfig { revision: Some("main".into()), ..decoder(&name) };
    assert_refused(pinned.load(), "is a folder");
    assert_refused(decoder(&format!("{name}/config.json")).load(), "is a file; give the folder");
    assert_refused(decoder(&format!("{name}/missing")).load(), "names no folder");
}
