//! Every architecture against transformers. `make_reference.py` says how its values were made.

use serde_json::Value;
use textgauge_neural::{BertScoreConfig, TransformerConfig};

use crate::{decoder, encoder, log_probabilities, prf, saved, tiny};

fn reference() -> Value {
    serde_json::from_str(include_str!("transformers.json")).unwrap()
}

#[track_caller]
fn assert_close(kind: &str, found: &[f64], wanted: &Value) {
    let wanted: Vec<f64> = serde_json::from_value(wanted.clone()).unwrap();
    assert_eq!(found.len(), wanted.len(), "{kind}");
    for (found, wanted) in found.iter().zip(wanted) {
        assert!(
            (found - wanted).abs() < 2e-6 * wanted.abs().max(1.0),
            "{kind}: {found}, not {wanted}"
        );
    }
}

#[test]
fn encoders_agree() {
    let reference = reference();
    for kind in ["bert", "roberta", "xlm-roberta"] {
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
    for kind in ["gpt2", "llama", "qwen2"] {
        let (_folder, model) = saved(&tiny::model(kind));
        let config = TransformerConfig { stride: Some(100), eos: true, ..decoder(&model) };
        let values = log_probabilities(&config, reference["text"].as_str().unwrap()).unwrap();
        let sums: Vec<f64> =
            values.chunks(8).map(|run| run.iter().map(|&v| f64::from(v)).sum()).collect();
        assert_close(kind, &sums, &reference[kind]);
    }
}

#[test]
#[ignore = "writes the models for make_reference.py"]
fn write_models() {
    for kind in ["bert", "roberta", "xlm-roberta", "gpt2", "llama", "qwen2"] {
        tiny::model(kind).write(&std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(kind));
    }
}
