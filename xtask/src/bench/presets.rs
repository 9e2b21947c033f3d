//! The jobs of the presets that stand in for the Perl script, rouge-chinese, LLaMA-Factory,
//! ms-swift and NLTK.

use anyhow::Result;

use super::{Job, Runner, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let (rust, python) = (shop.rust_worker()?, shop.python_worker()?);
    // Workers take the tool, the job and the files.
    let job = |name: &str, job: &str, files: &[String], peer: &str, target: f64| {
        let by = |worker: &Runner, tool: &str| worker.args([tool, job]).args(files);
        Job::new(name)
            .through("Rust", by(&rust, "textgauge"))
            .through("Python", by(&python, "textgauge"))
            .against(peer, by(&python, "peer"), target)
    };
    let summaries = |name: &str| [shop.corpus(&format!("summarization/{name}.jsonl"))];
    let (perl, chinese) = ("ROUGE-1.5.5", summaries("csds-pgn-zh"));
    let segmented = [shop.input("csds-segmented.jsonl", |path| {
        python.args(["segment", &*path.to_string_lossy(), &chinese[0]]).run().map(drop)
    })?];

    let mut jobs = vec![
        job("ROUGE-1/2/L, stemmed, CNN/DM", "perl", &summaries("cnndm-simcls-3000"), perl, 200.0),
        job(
            "ROUGE-1/2/L/W/SU4, stemmed, DialogSum",
            "perl-all",
            &summaries("dialogsum-bart-3refs"),
            perl,
            200.0,
        ),
        job("ROUGE-1/2/L, segmented Chinese", "chinese", &segmented, "rouge-chinese", 100.0),
        job("BLEU and ROUGE, with jieba", "llama-factory", &chinese, "LLaMA-Factory", 30.0),
        job(
            "BLEU and ROUGE, as ms-swift has them",
            "ms-swift",
            &chinese,
            "jieba, rouge and NLTK",
            20.0,
        ),
    ];
    let files =
        ["Online-W", "refA", "refB"].map(|part| shop.corpus(&format!("mt/wmt22.en-de.{part}.txt")));
    for metric in ["BLEU", "NIST", "GLEU"] {
        for (references, count) in [("1 reference", 2), ("2 references", 3)] {
            let name = format!("{metric}, German, {references}");
            jobs.push(job(&name, &metric.to_lowercase(), &files[..count], "NLTK", 100.0));
        }
    }
    Ok(jobs)
}
