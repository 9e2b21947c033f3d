//! The jobs of labels, class scores and entities.

use anyhow::Result;

use super::job::Memory;
use super::{Job, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let python = shop.python_worker()?;
    // The worker takes the tool, the job and its arguments.
    let by = |tool: &str, job: &[&str]| python.args([tool]).args(job);
    let ours = |name: &str, job: &[&str]| Job::new(name).through("Python", by("textgauge", job));
    let versus =
        |name, job: &[&str], peer, target| ours(name, job).against(peer, by(peer, job), target);
    let report = |name, rows, kind, target| {
        versus(name, &["report", rows, "20", kind], "scikit-learn", target)
    };
    let tags = shop.corpus("classification/wnut17.uh_ritual.conll");
    Ok(vec![
        report("full report, 10 million integer labels, 20 classes", "10000000", "integers", 100.0),
        report("full report, 1 million string labels", "1000000", "strings", 30.0),
        report("full report, 100 labels a call", "100", "integers", 100.0),
        versus("binary confusion matrix, 10 million", &["matrix"], "rapidstats", 4.0),
        versus("ROC-AUC, 10 million", &["roc_auc"], "rapidstats", 5.0),
        versus("F1 at a threshold, 10 million", &["threshold"], "scikit-learn", 2.0),
        versus("Brier score, 10 million", &["brier"], "scikit-learn", 2.0),
        versus("table of calibration, 10 million", &["calibration"], "scikit-learn", 2.0),
        ours("labels in 100,000 answers", &["answers"]),
        versus("entity report, 234,000 tags", &["entities", &tags, "scores"], "seqeval", 100.0),
        // rusev-py's scores differ from seqeval's and ours, so only its gold counts are compared.
        versus(
            "strict entity report, equal in gold counts only",
            &["entities", &tags, "support"],
            "rusev-py",
            2.0,
        ),
        ours(
            "full report, 1 million labels, 100,000 classes",
            &["report", "1000000", "100000", "integers"],
        )
        .memory(Memory::Megabytes(250.0)),
    ])
}
