//! Times one tool on one overlap metric: overlap-worker TOOL METRIC FILE...

use std::time::Instant;

use serde_json::{Value, json};
use textgauge_overlap::{
    Batch, BleuConfig, ChrfConfig, Config, Keep, Result, RougeConfig, TextConfig, Threads,
    score_batch,
};

fn lines(path: &str) -> Vec<String> {
    std::fs::read_to_string(path).expect(path).split_terminator('\n').map(String::from).collect()
}

fn score(
    config: &impl TextConfig,
    hypotheses: &[String],
    references: &[Vec<&String>],
) -> Result<Vec<f64>> {
    let batch = Batch::pair(hypotheses, references)?;
    let systems = score_batch(&config.build()?, &batch, Keep::NOTHING, Threads::ONE)?;
    Ok(systems[0].iter().map(|score| score.score).collect())
}

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().collect();
    let (tool, metric, files) = (&*args[1], &*args[2], &args[3..]);
    let mut sets: Vec<_> = files.iter().map(|file| lines(file)).collect();
    if metric.starts_with("rouge") {
        let items: Vec<Value> =
            sets[0].iter().map(|line| serde_json::from_str(line).unwrap()).collect();
        let column = |at| {
            items.iter().map(|item| item.pointer(at).unwrap().as_str().unwrap().into()).collect()
        };
        sets = vec![column("/hyp"), column("/refs/0")];
    }
    let hypotheses = sets.remove(0);
    let references: Vec<Vec<_>> =
        (0..hypotheses.len()).map(|at| sets.iter().map(|set| &set[at]).collect()).collect();
    let word_order = if metric == "chrf++" { 2 } else { 0 };

    let started = Instant::now();
    let result = match (tool, metric) {
        ("sacrebleu-rs", _) => {
            let chrf = sacrebleu_rs::Chrf { word_order, ..Default::default() };
            vec![chrf.corpus_score(&hypotheses, &sets).score / 100.0]
        }
        (_, "bleu" | "bleu-zh") => score(&BleuConfig::default(), &hypotheses, &references)?,
        (_, "chrf" | "chrf++") => {
            let config = ChrfConfig { word_order, split_unspaced: false, ..Default::default() };
            score(&config, &hypotheses, &references)?
        }
        _ => {
            let mut config =
                RougeConfig { stem: metric == "rouge-stem", ..RougeConfig::preset("rouge-score")? };
            config.types.truncate(if config.stem { 4 } else { 3 });
            score(&config, &hypotheses, &references)?
        }
    };
    println!("{}", json!({ "seconds": started.elapsed().as_secs_f64(), "result": result }));
    Ok(())
}
