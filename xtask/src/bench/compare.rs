//! The jobs of resampling.

use anyhow::{Context, Result};
use serde_json::Value;

use super::job::Memory;
use super::{Job, Runner, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let file = |part| shop.corpus(&format!("mt/wmt22.en-de.{part}.txt"));
    let (systems, reference) = (["Online-B", "Online-W", "OpenNMT"].map(file), file("refA"));
    let ours = shop.program()?.args(["compare", "-m", "bleu,chrf", "--ci", "--json"]);
    let sacrebleu = Runner::process(shop.peers()?.join("sacrebleu"), sacrebleu_scores)
        .args([
            &reference,
            "-m",
            "bleu",
            "chrf",
            "--paired-bs",
            "--paired-jobs",
            "1",
            "--format",
            "json",
            "-i",
        ])
        .args(&systems);

    let million = |source: &String| shop.repeated(source, 1_000_000);
    let many = [million(&systems[0])?, million(&systems[1])?, "-r".into(), million(&reference)?];
    Ok(vec![
        Job::new("Paired bootstrap of BLEU and chrF, three systems, the whole process")
            .through("program", ours.args(&systems).args(["-r", &reference, "--threads", "1"]))
            .against("sacrebleu", sacrebleu, 40.0),
        Job::new("The same for two systems of a million segments")
            .through("program", ours.args(many))
            .memory(Memory::Megabytes(500.0)),
    ])
}

/// The scores alone: resampled figures agree only within sampling error, which fixtures check.
fn sacrebleu_scores(output: &str) -> Result<Vec<f64>> {
    let systems: Vec<Value> = serde_json::from_str(output)?;
    let scores = systems
        .iter()
        .flat_map(|system| ["BLEU", "chrF2"].map(|metric| system[metric]["score"].as_f64()));
    scores.map(|score| Ok(score.context("no score")? / 100.0)).collect()
}
