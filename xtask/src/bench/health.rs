//! The jobs of the metric `health`. No other tool measures it, so BLEU on the same files is the yardstick.

use anyhow::Result;

use super::{Job, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for (language, set) in [("German", "wmt22.en-de"), ("Chinese", "wmt22.en-zh")] {
        let file = |part| shop.repeated(&shop.corpus(&format!("mt/{set}.{part}.txt")), 1_000_000);
        let files = [file("Online-B")?, "-r".into(), file("refA")?];
        for metric in ["health", "bleu"] {
            let program = shop.program()?.args([metric, "--json", "--threads", "1"]).args(&files);
            let name = format!("{metric}, {language}, a million segments, the whole process");
            jobs.push(Job::new(name).through("program", program));
        }
    }
    Ok(jobs)
}
