//! The jobs of resampling.

use anyhow::Result;

use super::job::Memory;
use super::{Job, Runner, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let mut jobs = through_python(shop)?;
    jobs.extend(of_files(shop)?);
    Ok(jobs)
}

fn through_python(shop: &Workshop) -> Result<Vec<Job>> {
    let python = shop.python_worker()?;
    // The worker takes the tool, the job and its arguments.
    let by = |tool: &str, job: &[&str]| python.args([tool]).args(job);
    let ours = |name: &str, job: &[&str]| Job::new(name).through("Python", by("textgauge", job));
    let versus = |name: &str, job: &[&str], peer, target| {
        ours(name, job).against(peer, by(peer, job), target)
    };
    let [old, new, reference] = ["Online-B", "Online-W", "refA"]
        .map(|part| shop.corpus(&format!("mt/wmt22.en-de.{part}.txt")));

    let mut jobs = vec![
        versus(
            "Intervals for 10,000 labels of 10 classes",
            &["labels", "10000", "10"],
            "NumPy",
            2.0,
        ),
        versus("The same for a million labels", &["labels", "1000000", "10"], "NumPy", 2.0),
        versus(
            "ROUGE with intervals",
            &["rouge", &old, &reference],
            "rouge-score-rs and NumPy",
            10.0,
        ),
    ];
    for test in ["bootstrap", "randomization"] {
        for metric in ["bleu", "rouge"] {
            let name = format!("Two systems compared on {metric} by {test}, 2,037 segments");
            let job = ["compare", metric, test, &old, &new, &reference];
            jobs.push(versus(&name, &job, "3 times the scoring, plus 30 ms", 1.0));
        }
        let name = format!("Two systems compared on ROC-AUC by {test}, 2,000 rows (goal: 0.3 s)");
        jobs.push(ours(&name, &["roc_auc", test]));
    }
    Ok(jobs)
}

fn of_files(shop: &Workshop) -> Result<Vec<Job>> {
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
    let leaderboard = shop
        .program()?
        .args(["leaderboard", &shop.corpus("mt/wmt22.ja-en.all.xml.gz")])
        .args(["-m", "bleu,chrf,rouge", "--json", "--threads", "1"]);
    Ok(vec![
        Job::new("A leaderboard of 14 systems on BLEU, chrF and ROUGE, by document (goal: 1 s)")
            .through("program", leaderboard.clone()),
        Job::new("The same by segment (goal: 1 s)")
            .through("program", leaderboard.args(["--cluster-by", "none"])),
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
