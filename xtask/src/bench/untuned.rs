//! Every text metric on inputs of other scripts, lengths and shapes than the other jobs have.

use anyhow::Result;

use super::semantic::copy_wordnet;
use super::{Job, Workshop};

/// The names in `inputs.py`.
const INPUTS: &[&str] = &[
    "Russian",
    "Hindi",
    "Arabic",
    "Japanese",
    "mixed scripts",
    "emoji",
    "source code",
    "paragraphs",
    "documents",
    "eleven references",
    "repeating output",
    "English, 1,000 segments",
    "English, ten times that",
];

/// Each job of the workers, with its peers.
const METRICS: &[(&str, &[&str])] = &[
    ("BLEU", &["bleuscore"]),
    ("chrF", &[RUST_PEER]),
    ("ROUGE", &["rouge-score-rs"]),
    ("TER", &[RUST_PEER]),
    ("WER", &["werpy", "jiwer"]),
    ("CER", &["jiwer"]),
    ("METEOR", &["NLTK"]),
    ("CIDEr", &["pycocoevalcap"]),
    ("TF-IDF", &["scikit-learn"]),
    ("pairs", &["rapidfuzz"]),
    ("matrix", &["rapidfuzz"]),
    ("one pair", &["rapidfuzz", "lev-rs"]),
];
const RUST_PEER: &str = "sacrebleu-rs";

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let python = shop.python_worker()?.env("NLTK_DATA", shop.input("nltk_data", copy_wordnet)?);
    let (rust, make) = (shop.rust_worker()?, shop.python_script("inputs.py")?);
    let mut jobs = Vec::new();
    for &input in INPUTS {
        let file = shop.input(&format!("untuned-{input}.jsonl"), |path| {
            make.args([input, &shop.corpus(""), &path.to_string_lossy()]).run().map(drop)
        })?;
        // The peer would take minutes.
        let is_left_out = |metric| (input, metric) == ("documents", "TER");
        for &(metric, peers) in METRICS.iter().filter(|(metric, _)| !is_left_out(*metric)) {
            let by =
                |tool| if tool == RUST_PEER { &rust } else { &python }.args([tool, metric, &file]);
            let ours = Job::in_grid([input, metric]).through("Python", by("textgauge"));
            let target = match metric {
                "matrix" => 4.0,
                "one pair" => 0.8,
                _ => 2.0,
            };
            jobs.push(peers.iter().fold(ours, |job, peer| job.against(peer, by(peer), target)));
        }
    }
    Ok(jobs)
}
