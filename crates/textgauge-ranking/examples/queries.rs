//! Prints the nDCG of each query, and their mean.

use textgauge_ranking::{Keep, Result, RetrievalConfig, ScoredIds, Threads};

fn main() -> Result<()> {
    let mut qrels = ScoredIds::default();
    let mut run = ScoredIds::default();
    for (query, graded, scored) in [
        ("tides", [("moon", 2.0), ("sun", 1.0)], [("moon", 8.1), ("wind", 3.0)]),
        ("rust", [("iron", 1.0), ("crab", 0.0)], [("crab", 5.5), ("iron", 5.2)]),
    ] {
        graded.into_iter().for_each(|(id, grade)| qrels.push(id, grade));
        qrels.end_row(Some(query));
        scored.into_iter().for_each(|(id, score)| run.push(id, score));
        run.end_row(Some(query));
    }
    let metric = RetrievalConfig::of(&["ndcg@10"]).build()?;
    let measured = metric.measure(&qrels, &run, Keep::VALUES, Threads::Auto)?;
    let ndcg = measured.scores(&metric)?.into_first();
    for (query, value) in qrels.keys().iter().zip(ndcg.per_segment.iter().flatten()) {
        println!("{query:8}{value:.4}");
    }
    println!("{:8}{:.4}", "mean", ndcg.score);
    Ok(())
}
