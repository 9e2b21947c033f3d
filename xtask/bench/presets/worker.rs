//! Times textgauge on one job: presets-worker textgauge JOB FILE...

use std::time::Instant;

use serde_json::{Value, json};
use textgauge_overlap::{
    Batch, BleuConfig, Config, GleuConfig, Keep, NistConfig, Result, RougeConfig, RougeType,
    TextConfig, Threads, score_batch,
};

/// Each segment's hypothesis, and then its references.
fn segments(files: &[String]) -> Vec<Vec<String>> {
    let texts: Vec<_> =
        files.iter().map(|file| std::fs::read_to_string(file).expect(file)).collect();
    let mut segments = vec![Vec::new(); texts[0].lines().count()];
    for (segment, line) in texts.iter().flat_map(|text| text.split_terminator('\n').enumerate()) {
        if files[0].ends_with(".jsonl") {
            let item: Value = serde_json::from_str(line).unwrap();
            let all = [&item["hyp"]].into_iter().chain(item["refs"].as_array().unwrap());
            segments[segment].extend(all.map(|text| text.as_str().unwrap().to_owned()));
        } else {
            segments[segment].push(line.to_owned());
        }
    }
    segments
}

fn run(job: &str, segments: &[Vec<String>]) -> Result<Vec<f64>> {
    fn of(config: impl TextConfig, batch: &Batch) -> Result<Vec<f64>> {
        let scores = score_batch(&config.build()?, batch, Keep::NOTHING, Threads::ONE)?.remove(0);
        Ok(scores.into_iter().map(|score| score.score).collect())
    }
    let mut batch = Batch::new(1, segments.len());
    segments
        .iter()
        .for_each(|texts| batch.push([&*texts[0]], texts[1..].iter().map(String::as_str)));
    match job {
        "bleu" => of(BleuConfig::preset("nltk")?, &batch),
        "nist" => of(NistConfig::preset("nltk")?, &batch),
        "gleu" => of(GleuConfig::preset("nltk")?, &batch),
        "chinese" => of(RougeConfig::preset("rouge-chinese")?, &batch),
        "llama-factory" | "ms-swift" => {
            Ok([of(BleuConfig::preset(job)?, &batch)?, of(RougeConfig::preset(job)?, &batch)?]
                .concat())
        }
        _ => {
            let mut types =
                vec![RougeType::N(1), RougeType::N(2), RougeType::L, RougeType::W, RougeType::Su];
            types.truncate(if job == "perl" { 3 } else { 5 });
            of(
                RougeConfig {
                    types,
                    stem: true,
                    max_skip: Some(4),
                    ..RougeConfig::preset("rouge-perl")?
                },
                &batch,
            )
        }
    }
}

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().collect();
    let (job, segments) = (&*args[2], segments(&args[3..]));
    if matches!(job, "llama-factory" | "ms-swift") {
        // Both sides load jieba's dictionary before the clock starts.
        run(job, &[vec!["你好".into(); 2]])?;
    }
    let started = Instant::now();
    let result = run(job, &segments)?;
    println!("{}", json!({ "seconds": started.elapsed().as_secs_f64(), "result": result }));
    Ok(())
}
