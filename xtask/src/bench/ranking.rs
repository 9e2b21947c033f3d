//! A TREC run against its judgments, from files and from Python's dictionaries.

use std::fs::File;
use std::io::{BufWriter, Write, read_to_string};

use anyhow::Result;
use flate2::read::GzDecoder;

use super::{Job, Workshop};

const PEER: &str = "pytrec_eval";
const TARGET: f64 = 3.0;
/// Those of worker.py, in its order.
const MEASURES: &str = "ndcg@10,map,mrr,recall@100";

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let program = shop.program()?.args(["retrieval", "--json", "--threads", "1"]);
    let program = program.args(["--preset", "trec-eval", "--measures", MEASURES]);
    let python = shop.python_worker()?;
    let mut jobs = Vec::new();
    for (copies, size) in [(1, "43,000 lines"), (25, "1,075,000 lines")] {
        let run = copied(shop, "dl19.bm25.run", copies)?;
        let qrels = copied(shop, "dl19.qrels", copies)?;
        let by = |tool: &str, source: &str| python.args([tool, source, &run, &qrels]);
        jobs.extend([
            Job::new(format!("from files, {size}"))
                .through("program", program.args([&run, "-r", &qrels]))
                .against(PEER, by(PEER, "files"), TARGET),
            Job::new(format!("from dictionaries, {size}"))
                .through("Python", by("textgauge", "dictionaries"))
                .against(PEER, by(PEER, "dictionaries"), TARGET),
        ]);
    }
    Ok(jobs)
}

/// The path of a file with so many `copies` of a gzipped one, each under query ids of its own.
fn copied(shop: &Workshop, name: &str, copies: usize) -> Result<String> {
    shop.input(&format!("{copies}-of-{name}"), |path| {
        let packed = File::open(shop.corpus(&format!("ranking/{name}.gz")))?;
        let text = read_to_string(GzDecoder::new(packed))?;
        let mut file = BufWriter::new(File::create(path)?);
        for copy in 0..copies {
            text.lines().try_for_each(|line| writeln!(file, "{copy}-{line}"))?;
        }
        Ok(file.flush()?)
    })
}
