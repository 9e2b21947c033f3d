//! Every architecture against transformers. `make_reference.py` says how its values were made.

use serde_json::Value;
use textgauge_neural::{BertScoreConfig, TransformerConfig};

use crate::{
    DECODERS, ENCODERS, assert_close, decoder, encoder, log_probabilities, prf, saved,
    sentence_modules, tiny,
};

fn reference() -> Value {
    serde_json::from_str(include_str!("transformers.json")).unwrap()
}

#[test]
fn encoders_agree() {
    let reference = reference();
    for kind in ENCODERS {
        let (_folder, model) = saved(&tiny::model(kind));
        let mut found = Vec::new();
        for pair in reference["pairs"].as_array().unwrap() {
            for layer in [0, 1, 2] {
                let config = BertScoreConfig { layer: Some(layer), ..encoder(&model) };
                found.extend(prf(&config, pair[0].as_str().unwrap(), pair[1].as_str()));
            }
        }
        assert_close(kind, &found, &reference[kind]);
    }
}

#[test]
fn decoders_agree() {
    let reference = reference();
    for kind in DECODERS {
        let (_folder, model) = saved(&tiny::model(kind));
        let config = TransformerConfig { stride: Some(100), eos: true, ..decoder(&model) };
        let values = log_probabilities(&config, reference["text"].as_str().unwrap()).unwrap();
        let sums: Vec<f64> =
            values.chunks(8).map(|run| run.iter().map(|&v| f64::from(v)).sum()).collect();
        assert_close(kind, &sums, &reference[kind]);
    }
}

#[test]
#[ignore = "writes the models for the scripts that make the reference values"]
fn write_models() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    for kind in ENCODERS.into_iter().chain(DECODERS) {
        tiny::model(kind).write(&folder.join(kind));
    }
    tiny::of_width("xlm-roberta", 6).write(&folder.join("comet-encoder"));
    tiny::of_width("bert", 6).write(&folder.join("narrow-bert"));
    tiny::model("mpnet").write(&folder.join("sentences"));
    sentence_modules::add(&folder.join("sentences"));
}
