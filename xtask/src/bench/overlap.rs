//! The jobs of BLEU, chrF, ROUGE and SARI.

use std::fs;

use anyhow::Result;

use super::job::Memory;
use super::{Job, Runner, Workshop};

/// A name, the files' prefix and the system. None has a mark that cleaning removes and the peers score.
const TRANSLATIONS: [(&str, &str, &str); 3] = [
    ("English", "wmt22.zh-en", "Online-G"),
    ("German", "wmt22.en-de", "Online-W"),
    ("Chinese", "wmt22.en-zh", "HuaweiTSC"),
];

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let (rust, python) = (shop.rust_worker()?, shop.python_worker()?);
    // Workers take the tool, the metric and the files.
    let by = |worker: &Runner, tool: &str, metric: &str, files: &[String]| {
        worker.args([tool, metric]).args(files)
    };
    let program = shop.program()?;
    let ours = |name: String, metric: &str, files: &[String]| {
        let references = files[1..].iter().flat_map(|file| ["-r", file]);
        let run = program.args(command(metric).split(' ')).args(&files[..1]).args(references);
        let job = Job::new(name).through("Rust", by(&rust, "textgauge", metric, files));
        job.through("Python", by(&python, "textgauge", metric, files))
            .through("program", run.args(["--json", "--threads", "1"]))
    };
    let files = |set: &str, parts: &[&str]| -> Vec<String> {
        parts.iter().map(|part| shop.corpus(&format!("mt/{set}.{part}.txt"))).collect()
    };

    let mut jobs = Vec::new();
    for (language, set, system) in TRANSLATIONS {
        let metric = if language == "Chinese" { "bleu-zh" } else { "bleu" };
        for (references, parts) in [("1 reference", 2), ("2 references", 3)] {
            let files = files(set, &[system, "refA", "refB"][..parts]);
            jobs.push(
                ours(format!("BLEU, {language}, {references}"), metric, &files)
                    .against("sacrebleu", by(&python, "sacrebleu", metric, &files), 200.0)
                    .against("bleuscore", by(&python, "bleuscore", metric, &files), 20.0),
            );
        }
    }
    let japanese = files("wmt22.en-ja", &["NT5", "refA"]);
    jobs.push(
        Job::new("BLEU, Japanese, ja-mecab, once loaded")
            .through("Python", by(&python, "textgauge", "bleu-ja", &japanese))
            .against("sacrebleu", by(&python, "sacrebleu", "bleu-ja", &japanese), 10.0),
    );
    for (name, metric, target) in [("chrF", "chrf", 150.0), ("chrF++", "chrf++", 50.0)] {
        for (language, set, system) in TRANSLATIONS {
            let files = files(set, &[system, "refA"]);
            jobs.push(
                ours(format!("{name}, {language}"), metric, &files)
                    .against("sacrebleu", by(&python, "sacrebleu", metric, &files), target)
                    .against("sacrebleu-rs", by(&rust, "sacrebleu-rs", metric, &files), 15.0),
            );
        }
    }
    for (name, metric) in [("ROUGE-1/2/L", "rouge"), ("ROUGE-1/2/L/Lsum, stemmed", "rouge-stem")] {
        for (set, file) in [("CNN/DM", "cnndm-simcls-3000"), ("XSum", "xsum-simcls")] {
            let files = [shop.corpus(&format!("summarization/{file}.jsonl"))];
            let peer = by(&python, "rouge-score-rs", metric, &files);
            jobs.push(ours(format!("{name}, {set}"), metric, &files).against(
                "rouge-score-rs",
                peer,
                7.0,
            ));
        }
    }
    // EASSE is not on PyPI, and the tools there define SARI otherwise, so the job has no peer.
    let asset = [shop.corpus("rewriting/asset.gpt35.jsonl.gz")];
    let through_python = by(&python, "textgauge", "sari", &asset);
    jobs.push(Job::new("SARI, ASSET, 10 references").through("Python", through_python));
    jobs.extend(whole_processes(shop, &files("wmt22.en-de", &["Online-W", "refA"]))?);
    Ok(jobs)
}

/// The program's words for what the workers call `metric`.
fn command(metric: &str) -> &str {
    match metric {
        "bleu-zh" => "bleu",
        "chrf++" => "chrf --word-order 2 --no-split-unspaced",
        "rouge" => "rouge --preset rouge-score --types 1,2,L",
        "rouge-stem" => "rouge --preset rouge-score --stem",
        same => same,
    }
}

fn whole_processes(shop: &Workshop, pair: &[String]) -> Result<Vec<Job>> {
    let program = shop.program()?;
    let score = |metric: &str, pair: &[String], threads: &str| {
        program.args([metric, &pair[0], "-r", &pair[1], "--json", "--threads", threads])
    };
    let repeated =
        |lines| pair.iter().map(|source| shop.repeated(source, lines)).collect::<Result<Vec<_>>>();
    let document = |(side, source): (usize, &String)| {
        shop.input(&format!("document-{side}.txt"), |path| {
            let text = fs::read_to_string(source)?;
            Ok(fs::write(path, text.split_whitespace().take(20_000).collect::<Vec<_>>().join(" "))?)
        })
    };
    let document = pair.iter().enumerate().map(document).collect::<Result<Vec<_>>>()?;

    let sacrebleu = Runner::process(shop.peers()?.join("sacrebleu"), |output| {
        Ok(vec![output.trim().parse::<f64>()? / 100.0])
    });
    let sacrebleu = sacrebleu.args([&pair[1], "-i", &pair[0], "--score-only", "--width", "12"]);
    let many = repeated(100_000)?;
    Ok(vec![
        Job::new("BLEU, German, the whole process")
            .through("program", score("bleu", pair, "1"))
            .against("sacrebleu", sacrebleu, 40.0),
        Job::new("BLEU, 100,000 segments, two threads")
            .through("program", score("bleu", &many, "2"))
            .against("one thread", score("bleu", &many, "1"), 1.7)
            .tolerance(0.0),
        Job::new("BLEU, five million lines")
            .through("program", score("bleu", &repeated(5_000_000)?, "2"))
            .memory(Memory::Megabytes(100.0)),
        Job::new("ROUGE, one pair of 20,000 words a side")
            .through("program", score("rouge", &document, "1"))
            .memory(Memory::Megabytes(100.0)),
    ])
}
