//! Tests on small generated models. None needs a download.

mod bertscore;
mod language_model;
mod learned;
mod loading;
mod sentence_modules;
mod tiny;
mod transformers;

use std::num::NonZeroUsize;

use tempfile::TempDir;
use textgauge_core::{Batch, Keep, score_batch};
use textgauge_neural::{
    BertScoreConfig, BertScoreMeasure, References, Result, Scores, TextConfig, Threads,
    TransformerConfig,
};

const ENCODERS: [&str; 5] = ["bert", "distilbert", "mpnet", "roberta", "xlm-roberta"];
const DECODERS: [&str; 4] = ["gpt2", "llama", "qwen2", "qwen3"];

/// The folder, which lives as long as its guard, and its name.
fn saved(model: &tiny::Tiny) -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let name = model.write(folder.path());
    (folder, name)
}

fn threads(count: usize) -> Threads {
    NonZeroUsize::new(count).into()
}

/// A text of `len` letters and spaces.
fn text(len: usize, seed: usize) -> String {
    let letter = |at: usize| b"the quick brown fox"[(at * at + seed * at + seed) % 19] as char;
    (0..len).map(letter).collect()
}

fn encoder(model: &str) -> BertScoreConfig {
    let measures =
        vec![BertScoreMeasure::Precision, BertScoreMeasure::Recall, BertScoreMeasure::F1];
    BertScoreConfig { model: Some(model.into()), layer: Some(2), measures, ..Default::default() }
}

fn decoder(model: &str) -> TransformerConfig {
    TransformerConfig { model: model.into(), ..Default::default() }
}

fn scores(
    config: &BertScoreConfig,
    hypotheses: &[impl AsRef<str>],
    references: &[impl References],
    threads: Threads,
) -> Result<Scores> {
    let batch = Batch::pair(hypotheses, references)?;
    Ok(score_batch(&config.build()?, &batch, Keep::VALUES, threads)?.remove(0))
}

/// Precision, recall and F1 of one segment.
fn prf(config: &BertScoreConfig, hypothesis: &str, references: impl References) -> [f64; 3] {
    let scores = scores(config, &[hypothesis], &[references], Threads::ONE).unwrap();
    [0, 1, 2].map(|at| scores.0[at].score)
}

fn log_probabilities(config: &TransformerConfig, text: &str) -> Result<Vec<f32>> {
    Ok(config.load()?.log_probabilities(&[text], Threads::ONE, &mut |_| ())?.remove(0))
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, words: &str) {
    let message = outcome.err().expect("an error").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[track_caller]
fn assert_close(kind: &str, found: &[f64], wanted: &serde_json::Value) {
    let wanted: Vec<f64> = serde_json::from_value(wanted.clone()).unwrap();
    assert_eq!(found.len(), wanted.len(), "{kind}");
    for (found, wanted) in found.iter().zip(wanted) {
        assert!(
            (found - wanted).abs() < 2e-6 * wanted.abs().max(1.0),
            "{kind}: {found}, not {wanted}"
        );
    }
}
