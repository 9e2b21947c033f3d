//! Scores in one call, from maps and lists.

use std::borrow::Borrow;

use hashbrown::{HashMap, HashSet};
use textgauge_core::columns::{ScoredIds, Side};
use textgauge_core::message::quoted;
use textgauge_core::{Error, Keep, Result, Scores, Threads};

use crate::RetrievalConfig;

/// The `measures` of a `run`, which has each query's documents with their scores, against `qrels`,
/// which has its judged documents with their grades.
///
/// ```
/// let qrels = [("q", [("a", 1)])];
/// let run = [("q", [("a", 0.2), ("b", 0.7)])];
/// assert_eq!(textgauge_ranking::retrieval(qrels, run, &["mrr"])?["mrr"].score, 0.5);
/// # Ok::<(), textgauge_ranking::Error>(())
/// ```
///
/// # Errors
/// As [`RetrievalConfig::score`].
pub fn retrieval(
    qrels: impl IntoIterator<
        Item = (impl AsRef<str>, impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<i32>)>),
    >,
    run: impl IntoIterator<
        Item = (impl AsRef<str>, impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<f64>)>),
    >,
    measures: &[&str],
) -> Result<Scores> {
    RetrievalConfig::of(measures).score(qrels, run)
}

/// The `measures` of each query's `retrieved` ids, the best first, against its `relevant` ones.
///
/// ```
/// let scores = textgauge_ranking::retrieval_of_lists(&[["a"]], &[["b", "a"]], &["p@2"])?;
/// assert_eq!(scores["p@2"].score, 0.5);
/// # Ok::<(), textgauge_ranking::Error>(())
/// ```
///
/// # Errors
/// If a measure is unknown, the two have different lengths, or a list has an id twice.
pub fn retrieval_of_lists<Relevant: AsRef<str>, Retrieved: AsRef<str>>(
    relevant: &[impl AsRef<[Relevant]>],
    retrieved: &[impl AsRef<[Retrieved]>],
    measures: &[&str],
) -> Result<Scores> {
    let qrels = of_lists(relevant, Side::Gold);
    RetrievalConfig::of(measures).score_paired(&qrels, &of_lists(retrieved, Side::System))
}

impl RetrievalConfig {
    /// As [`retrieval`], with these options. Queries that `qrels` lacks are left out.
    ///
    /// # Errors
    /// If an option is bad, a query or one of its documents is there twice, a score is NaN, or
    /// the two sides share no query.
    pub fn score(
        &self,
        qrels: impl IntoIterator<
            Item = (impl AsRef<str>, impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<i32>)>),
        >,
        run: impl IntoIterator<
            Item = (impl AsRef<str>, impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<f64>)>),
        >,
    ) -> Result<Scores> {
        let qrels = of_maps::<i32, _, _>(qrels)?;
        let mut run = of_maps::<f64, _, _>(run)?;
        let rows: HashMap<_, _> = run.keys().iter().zip(0..).collect();
        let order: Vec<_> = qrels.keys().iter().map(|key| rows.get(key).copied()).collect();
        if !rows.is_empty() && order.iter().all(Option::is_none) {
            return Err(Error::input("no query of the run is among the judged ones"));
        }
        drop(rows);
        run.reorder(order, qrels.keys());
        self.score_paired(&qrels, &run)
    }

    fn score_paired(&self, qrels: &ScoredIds, run: &ScoredIds) -> Result<Scores> {
        let metric = self.build()?;
        let measurements = metric.measure(qrels, run, Keep::NOTHING, Threads::Auto)?;
        measurements.tally.stats.check_scored()?;
        measurements.scores(&metric)
    }
}

fn of_maps<Number: Copy + Into<f64>, Id: AsRef<str>, Held: Borrow<Number>>(
    queries: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = (Id, Held)>)>,
) -> Result<ScoredIds> {
    let mut rows = ScoredIds::default();
    for (query, documents) in queries {
        for (id, number) in documents {
            rows.push(id.as_ref(), (*number.borrow()).into());
        }
        rows.end_row(Some(query.as_ref()));
    }
    let mut seen = HashSet::new();
    if let Some(query) = rows.keys().iter().find(|&query| !seen.insert(query)) {
        return Err(Error::input(format!("the query {} is there twice", quoted(query))));
    }
    drop(seen);
    Ok(rows)
}

fn of_lists<Id: AsRef<str>>(lists: &[impl AsRef<[Id]>], side: Side) -> ScoredIds {
    let mut rows = ScoredIds::default();
    for list in lists {
        for (position, id) in list.as_ref().iter().enumerate() {
            rows.push(id.as_ref(), ScoredIds::number_in_list(side, position));
        }
        rows.end_row(None);
    }
    rows
}
