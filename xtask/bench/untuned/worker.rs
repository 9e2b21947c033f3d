//! Times sacrebleu-rs on one input: untuned-worker sacrebleu-rs METRIC FILE

use std::time::Instant;

use serde_json::{Value, json};

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let text = std::fs::read_to_string(&args[3]).expect(&args[3]);
    let items: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // Its TER splits only at spaces, so it gets unspaced scripts already cut.
    let form = if args[2] == "TER" { "/spaced" } else { "" };
    let column = |at: String| -> Vec<String> {
        items.iter().map(|item| item.pointer(&at).unwrap().as_str().unwrap().into()).collect()
    };
    let hypotheses = column(format!("{form}/hyp"));
    let count = items[0]["refs"].as_array().unwrap().len();
    let sets: Vec<_> = (0..count).map(|nth| column(format!("{form}/refs/{nth}"))).collect();

    let started = Instant::now();
    let score = match &*args[2] {
        "TER" => sacrebleu_rs::Ter::default().corpus_score(&hypotheses, &sets).score,
        _ => sacrebleu_rs::Chrf::default().corpus_score(&hypotheses, &sets).score,
    };
    println!(
        "{}",
        json!({ "seconds": started.elapsed().as_secs_f64(), "result": [score / 100.0] })
    );
}
