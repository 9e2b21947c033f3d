//! Verdicts on language models' responses, from Python and on one thread.

use anyhow::Result;

use super::{Job, Workshop};
use crate::repository::python_package;

/// Its filters need none of its heavy dependencies.
const LM_EVAL: &str = "lm-eval==0.4.13";

/// The tools differ on a few responses, which docs/final-answers.md goes through.
const ACCURACY_TOLERANCE: f64 = 0.02;

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let worker = shop.python_worker()?;
    let lm_eval = python_package(LM_EVAL)?;
    let race = |name: &str, file: &str, field: &str, peers: &[(&str, f64)]| {
        let file = shop.corpus(&format!("answers/{file}.jsonl.gz"));
        let by = |tool: &str| worker.args([tool, &file, field]).args([&lm_eval]);
        let ours = Job::new(name).through("Python", by("textgauge")).tolerance(ACCURACY_TOLERANCE);
        peers.iter().fold(ours, |job, &(peer, target)| job.against(peer, by(peer), target))
    };
    let verifiers = [("math-verify", 300.0), ("mathruler", 10.0)];
    Ok(vec![
        race("MATH, 800 responses", "math100.qwen.8samples", "responses", &verifiers),
        race("MATH-500, official solutions", "math500.solutions", "response", &verifiers[..1]),
        race("GSM8K, 1,319 responses", "gsm8k.gpt3", "175b_verification", &[("lm-eval", 10.0)]),
        race("MMLU-Pro, 4,011 responses", "mmlu_pro.llama31_8b", "response", &[("lm-eval", 10.0)]),
    ])
}
