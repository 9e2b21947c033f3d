//! The files that sentence-transformers adds to an encoder.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::tiny::{Tiny, model};

/// Makes the encoder in `folder`, of the usual width, a model of sentence-transformers with every
/// kind of pooling, a dense layer and a prompt.
pub(crate) fn add(folder: &Path) {
    const POOLED: usize = 6 * 36;
    let dense = Tiny {
        config: json!({
            "in_features": POOLED, "out_features": 9, "bias": true,
            "activation_function": "torch.nn.modules.activation.Tanh",
        }),
        tensors: vec![("linear.weight".into(), vec![9, POOLED]), ("linear.bias".into(), vec![9])],
        ..model("bert")
    };
    dense.write(&folder.join("3_Dense"));
    fs::create_dir_all(folder.join("1_Pooling")).unwrap();
    let classes = [
        ("Transformer", ""),
        ("Pooling", "1_Pooling"),
        ("Normalize", "2_Normalize"),
        ("Dense", "3_Dense"),
    ];
    let modules = classes.iter().enumerate().map(|(at, (class, path))| {
        json!({ "idx": at, "name": at.to_string(), "path": path, "type": format!("sentence_transformers.models.{class}") })
    });
    let pooling = json!({
        "embedding_dimension": 36, "include_prompt": false,
        "pooling_mode": ["lasttoken", "cls", "max", "mean", "weightedmean", "mean_sqrt_len_tokens"],
    });
    for (file, json) in [
        ("modules.json", modules.collect()),
        ("1_Pooling/config.json", pooling),
        ("sentence_bert_config.json", json!({ "max_seq_length": 100, "do_lower_case": true })),
        (
            "config_sentence_transformers.json",
            json!({ "prompts": { "q": "Ask: " }, "default_prompt_name": "q" }),
        ),
        (
            "tokenizer_config.json",
            json!({ "tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<pad>", "eos_token": "</s>" }),
        ),
    ] {
        fs::write(folder.join(file), json.to_string()).unwrap();
    }
}
