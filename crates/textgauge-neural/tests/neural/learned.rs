//! COMET, embeddings and consistency. `make_learned_reference.py` says how their values were made.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use textgauge_core::{Batch, Keep, score_batch};
use textgauge_neural::{
    Chunks, CometConfig, ConsistencyConfig, EmbeddingConfig, Encoding, Error, Result, Score,
    TextConfig, Threads, watch_encoding,
};

use crate::{ENCODERS, assert_close, assert_refused, saved, sentence_modules, text, threads, tiny};

fn reference() -> Value {
    serde_json::from_str(include_str!("learned.json")).unwrap()
}

fn pickled(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/neural/pickled").join(file)
}

/// The score of `segments`, each a source, a hypothesis and any references.
fn score(config: &impl TextConfig, segments: &[&[&str]], threads: Threads) -> Result<Score> {
    let mut batch = Batch::new(1, segments.len());
    segments.iter().for_each(|texts| batch.push([texts[1]], texts[2..].iter().copied()));
    let batch = batch.with_sources(segments.iter().map(|texts| texts[0]))?;
    Ok(score_batch(&config.build()?, &batch, Keep::VALUES, threads)?.remove(0).into_first())
}

fn one(config: &impl TextConfig, segment: &[&str]) -> f64 {
    score(config, &[segment], Threads::ONE).unwrap().score
}

/// The scores of the reference's segments, which must not depend on each other or on the threads.
fn segment_scores(config: &impl TextConfig) -> Vec<f64> {
    let reference = reference();
    let segments = reference["segments"].as_array().unwrap().iter();
    let segments: Vec<_> =
        segments.map(|it| ["src", "mt", "ref"].map(|side| it[side].as_str().unwrap())).collect();
    let segments: Vec<_> = segments.iter().map(|texts| &texts[..]).collect();
    let together = score(config, &segments, threads(3)).unwrap().per_segment.unwrap();
    assert_eq!(together, Vec::from_iter(segments.iter().map(|segment| one(config, segment))));
    together
}

/// A folder as COMET's models are published, with these `settings` in its `hparams.yaml`.
fn comet_model(checkpoint: &str, settings: &Value) -> (TempDir, CometConfig) {
    let folder = TempDir::new().unwrap();
    let encoder = tiny::of_width("xlm-roberta", 6).write(&folder.path().join("encoder"));
    let mut settings = settings.as_object().unwrap().clone();
    settings.insert("pretrained_model".into(), encoder.into());
    let yaml: String = settings.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
    fs::write(folder.path().join("hparams.yaml"), yaml).unwrap();
    fs::create_dir(folder.path().join("checkpoints")).unwrap();
    fs::copy(pickled(&format!("{checkpoint}.ckpt")), folder.path().join("checkpoints/model.ckpt"))
        .unwrap();
    let model = folder.path().display().to_string();
    (folder, CometConfig { model, ..Default::default() })
}

fn regression() -> (TempDir, CometConfig) {
    comet_model("regression", &json!({ "class_identifier": "regression_metric" }))
}

fn embedding(model: &str) -> EmbeddingConfig {
    EmbeddingConfig { model: model.into(), ..Default::default() }
}

fn consistency(model: &str) -> ConsistencyConfig {
    ConsistencyConfig { model: model.into(), ..Default::default() }
}

#[test]
fn comet_agrees_through_real_checkpoints() {
    for (name, variant) in reference()["comet"]["variants"].as_object().unwrap() {
        let (_folder, config) =
            comet_model(variant["checkpoint"].as_str().unwrap(), &variant["settings"]);
        assert_close(name, &segment_scores(&config), &variant["scores"]);
    }
}

#[test]
fn comet_averages_over_references_and_needs_them_only_if_its_model_does() {
    let (_folder, config) = regression();
    let apart = one(&config, &["s", "a cat", "cats"]) + one(&config, &["s", "a cat", "a dog"]);
    assert!((one(&config, &["s", "a cat", "cats", " ", "a dog"]) - apart / 2.0).abs() < 1e-9);
    assert_refused(score(&config, &[&["s", "a cat"]], Threads::ONE), "needs references");
    let file =
        CometConfig { model: format!("{}/checkpoints/model.ckpt", config.model), ..config.clone() };
    assert_eq!(one(&file, &["s", "a", "b"]), one(&config, &["s", "a", "b"]));

    let settings = json!({ "class_identifier": "referenceless_regression_metric" });
    let (_folder, config) = comet_model("referenceless", &settings);
    assert_eq!(one(&config, &["s", "a cat"]), one(&config, &["s", "a cat", "unused"]));
}

#[test]
fn comet_refuses_what_it_cannot_match() {
    for (name, value, words) in [
        ("class_identifier", json!("xcomet_metric"), "class_identifier to \"xcomet_metric\""),
        ("class_identifier", json!("unified_metric"), "estimator.ff.0.weight has the shape"),
        ("hidden_sizes", json!([8, 4, 1]), "lack the tensor estimator.ff.9.weight"),
        ("encoder_model", json!("XLM-RoBERTa-XL"), "encoder_model"),
        ("layer", json!(3), "layer 3 of only 2"),
    ] {
        let mut settings = json!({ "class_identifier": "regression_metric" });
        settings[name] = value;
        assert_refused(comet_model("regression", &settings).1.build(), words);
    }
    let (folder, config) = regression();
    let path = folder.path().join("checkpoints/model.ckpt");
    fs::write(&path, &fs::read(&path).unwrap()[..9000]).unwrap();
    assert_refused(config.build(), "no whole file of PyTorch's weights");
}

#[test]
fn a_pickle_that_names_a_function_does_not_call_it() {
    let (folder, config) = regression();
    let mark = folder.path().join("mark");
    // In Python, this would make the folder.
    let pickle = format!("cos\nmkdir\n(V{}\ntR.", mark.display());
    fs::write(folder.path().join("checkpoints/model.ckpt"), pickle).unwrap();
    assert!(config.build().is_err() && !mark.exists());
}

#[test]
fn embeddings_agree_through_every_module() {
    let (folder, name) = saved(&tiny::model("mpnet"));
    sentence_modules::add(folder.path());
    assert_close(
        "embedding",
        &segment_scores(&embedding(&name)),
        &reference()["embedding"]["scores"],
    );
    assert_eq!(
        one(&embedding(&name), &["", "A CAT", "dogs", "a cat"]),
        one(&embedding(&name), &["", "a cat", "a cat"])
    );

    let modules = folder.path().join("modules.json");
    fs::write(&modules, fs::read_to_string(&modules).unwrap().replace(".Dense", ".LSTM")).unwrap();
    assert_refused(embedding(&name).build(), "type to \"sentence_transformers.models.LSTM\"");
}

#[test]
fn a_model_of_only_a_word_list_and_a_pickle_agrees() {
    let reference = &reference()["word_list"];
    let (folder, name) = saved(&tiny::of_width("bert", 6));
    let path = |file| folder.path().join(file);
    fs::remove_file(path("model.safetensors")).unwrap();
    fs::remove_file(path("tokenizer.json")).unwrap();
    fs::copy(pickled("pytorch_model.bin"), path("pytorch_model.bin")).unwrap();
    let words: Vec<String> = serde_json::from_value(reference["words"].clone()).unwrap();
    fs::write(path("vocab.txt"), words.join("\r\n")).unwrap();
    assert_close("uncased", &segment_scores(&embedding(&name)), &reference["uncased"]);
    fs::write(path("tokenizer_config.json"), r#"{"do_lower_case": false}"#).unwrap();
    assert_close("cased", &segment_scores(&embedding(&name)), &reference["cased"]);
    fs::write(path("tokenizer_config.json"), r#"{"tokenizer_class": "BertJapaneseTokenizer"}"#)
        .unwrap();
    assert_refused(embedding(&name).build(), "BertJapaneseTokenizer");
}

#[test]
fn classifiers_agree() {
    for kind in ENCODERS {
        let (_folder, name) = saved(&tiny::model(kind));
        let config = ConsistencyConfig {
            chunks: Chunks::Paragraphs,
            max_tokens: Some(100),
            ..consistency(&name)
        };
        assert_close(kind, &segment_scores(&config), &reference()["consistency"][kind]);
    }
}

#[test]
fn consistency_takes_short_and_chinese_sentences_one_by_one() {
    let (_folder, name) = saved(&tiny::model("xlm-roberta"));
    let config = consistency(&name);
    let apart = one(&config, &["猫在睡觉。", "狗在。"]) + one(&config, &["猫在睡觉。", "猫在。"]);
    assert!((one(&config, &["猫在睡觉。\n---", "狗在。猫在。"]) - apart / 2.0).abs() < 1e-9);
    let many = "Cats sat. ".repeat(300);
    assert_refused(score(&config, &[&[&many, &many]], Threads::ONE), "the number of pairs");

    let mut unlabelled = tiny::model("bert");
    unlabelled.config["id2label"] = json!({ "0": "LABEL_0" });
    assert_refused(consistency(&saved(&unlabelled).1).build(), "no model of entailment");
}

#[test]
fn a_cut_text_is_counted() {
    let (_folder, name) = saved(&tiny::model("bert"));
    let found =
        score(&embedding(&name), &[&["", &text(400, 1), "a"], &["", "a", "b"]], Threads::ONE)
            .unwrap();
    assert_eq!(found.details["cut_segments"], 1);
    assert!(found.warnings[0].to_string().contains("1 of 2 segments"));
}

#[test]
fn a_blank_source_gets_a_warning_where_one_is_taken() {
    let (_folder, name) = saved(&tiny::model("bert"));
    let segments: [&[&str]; 2] = [&[" ", "a", "a"], &["b", "a", "a"]];
    let found = score(&consistency(&name), &segments, Threads::ONE).unwrap();
    assert!(found.warnings[0].to_string().contains("1 of 2 segments have a blank source"));
    assert!(score(&embedding(&name), &segments, Threads::ONE).unwrap().warnings.is_empty());
}

thread_local! {
    /// What the watcher last heard on this thread, and from how many tokens on it stops the work.
    static TOKENS: Cell<(u64, u64)> = const { Cell::new((0, u64::MAX)) };
}

fn watch(encoding: &Encoding) -> Result<()> {
    let (_, limit) = TOKENS.get();
    TOKENS.set((encoding.tokens, limit));
    if encoding.tokens >= limit { Err(Error::Interrupted) } else { Ok(()) }
}

#[test]
fn each_distinct_text_is_encoded_once_and_the_watcher_can_stop_that() {
    watch_encoding(watch);
    let (_folder, name) = saved(&tiny::model("bert"));
    // Each has 92 ids, and together they fill several chunks.
    let texts = ["a", "b", "c"].map(|letter| letter.repeat(90));
    let segments: Vec<_> = (0..600).map(|at| ["", &*texts[at % 3], &*texts[at % 2]]).collect();
    let segments: Vec<_> = segments.iter().map(|texts| &texts[..]).collect();
    score(&embedding(&name), &segments, Threads::ONE).unwrap();
    assert_eq!(TOKENS.get().0, 3 * 92);
    score(&crate::encoder(&name), &segments, Threads::ONE).unwrap();
    assert_eq!(TOKENS.get().0, 3 * 92);

    TOKENS.set((0, 0));
    assert!(matches!(score(&embedding(&name), &segments, Threads::ONE), Err(Error::Interrupted)));
    assert_eq!(TOKENS.get().0, 0);
}
