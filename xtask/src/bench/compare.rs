//! The jobs of resampling.

use anyhow::Result;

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
            "text",
            "--width",
            "10",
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
fn sacrebleu_scores(table: &str) -> Result<Vec<f64>> {
    // Its JSON fails under NumPy 2. In its table a cell reads `score (mean ± interval)`.
    let words: Vec<_> = table.split_whitespace().collect();
    let scores = words
        .windows(3)
        .filter(|cell| cell[2] == "±")
        .filter_map(|cell| cell[0].parse::<f64>().ok());
    Ok(scores.map(|score| score / 100.0).collect())
}
