//! What is kept of each query, and the scores and warnings that follow from the sum.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use textgauge_core::columns::ScoredIds;
use textgauge_core::message::{quoted, set_to};
use textgauge_core::{
    Counts, Details, Error, Fixed, Keep, Measurements, Message, Metric, Result, ScoreKind,
    Signature, Threads, Warning, details, impl_stats, message, parallel, warning,
};

use crate::measure::Measure;
use crate::ranker::Ranker;
use crate::{MissingQueries, RetrievalConfig};

/// About how many documents a thread takes at a time.
const DOCUMENTS_IN_CHUNK: usize = 1 << 16;

/// The measures of a [`RetrievalConfig`], whose [`build`](RetrievalConfig::build) makes it.
#[derive(Clone, Debug)]
pub struct Retrieval {
    config: RetrievalConfig,
    measures: Vec<Measure>,
    kinds: Vec<ScoreKind>,
}

/// The sums over some queries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RetrievalStats {
    /// For each measure, the sum of its values.
    sums: Counts<Fixed, 6>,
    /// For each measure, the queries with equal scores on both sides of its cutoff.
    cut_ties: Counts<u64, 6>,
    /// The queries that count in the means.
    queries: u64,
    /// Those of them without results, and those in which a judged document ties with another.
    unanswered: u64,
    tied: u64,
    /// The queries that are left out, as the run lacks them or nothing is judged for them.
    skipped: u64,
    unjudged: u64,
    /// Numbers of documents.
    retrieved: u64,
    relevant: u64,
    judged_retrieved: u64,
    relevant_retrieved: u64,
}

impl_stats!(RetrievalStats {
    sums,
    cut_ties,
    queries,
    unanswered,
    tied,
    skipped,
    unjudged,
    retrieved,
    relevant,
    judged_retrieved,
    relevant_retrieved,
});

impl RetrievalStats {
    /// Refuses the sum of a whole input in which every query was left out.
    pub(crate) fn check_scored(&self) -> Result<()> {
        if self.queries == 0 && self.all_queries() > 0 {
            return Err(Error::input("no query has both judgments and results"));
        }
        Ok(())
    }

    fn all_queries(&self) -> u64 {
        self.queries.saturating_add(self.skipped).saturating_add(self.unjudged)
    }
}

impl Retrieval {
    pub(crate) fn new(config: RetrievalConfig, measures: Vec<Measure>) -> Self {
        let kinds = config.measures.iter().map(|name| ScoreKind::fraction(name.clone().into()));
        Self { kinds: kinds.collect(), config, measures }
    }

    /// Measures the queries of `qrels` and `run`, whose rows are paired by position.
    ///
    /// # Errors
    /// If their numbers of rows differ, a row has a document twice, a score is NaN or a grade is no
    /// whole number.
    pub fn measure(
        &self,
        qrels: &ScoredIds,
        run: &ScoredIds,
        keep: Keep,
        threads: Threads,
    ) -> Result<Measurements<RetrievalStats>> {
        if qrels.rows() != run.rows() {
            let problem = format!("{} rankings for {} judged queries", run.rows(), qrels.rows());
            return Err(Error::input(format!("there are {problem}")));
        }
        let mut total = Measurements::new(keep);
        parallel::run(
            threads.into(),
            chunks(qrels, run).map(Ok),
            || Ranker::new(&self.config),
            |ranker, rows| {
                let mut part = Measurements::new(keep);
                for row in rows {
                    let stats = self.measure_query(ranker, qrels, run, row);
                    part.push(self, stats.map_err(|error| in_query(error, qrels, row))?);
                }
                Ok(part)
            },
            |part| {
                total.append(&part);
                Ok(())
            },
        )?;
        Ok(total)
    }

    fn measure_query<'a>(
        &self,
        ranker: &mut Ranker<'a>,
        qrels: &'a ScoredIds,
        run: &'a ScoredIds,
        row: usize,
    ) -> Result<RetrievalStats> {
        let relevant = ranker.rank(qrels.row(row), run.row(row))?.relevant;
        if qrels.row(row).len() == 0 {
            return Ok(RetrievalStats { unjudged: 1, ..RetrievalStats::default() });
        }
        if run.is_absent(row) && self.config.missing_queries == MissingQueries::Skip {
            return Ok(RetrievalStats { skipped: 1, ..RetrievalStats::default() });
        }
        let depths = self.measures.iter().map(|measure| measure.depth(relevant).unwrap_or(0));
        let deepest = depths.clone().max().unwrap_or(0);
        let (ranking, top) = ranker.top_scores(deepest.saturating_add(1));
        let cuts_tie = |depth| (1..top.len()).contains(&depth) && top[depth - 1] == top[depth];
        let values = self.measures.iter().map(|measure| measure.value(ranking, self.config.gain));
        Ok(RetrievalStats {
            sums: values.map(Fixed::from).collect(),
            cut_ties: depths.map(|depth| cuts_tie(depth).into()).collect(),
            queries: 1,
            unanswered: (run.row(row).len() == 0).into(),
            tied: ranking.has_tied_hit.into(),
            skipped: 0,
            unjudged: 0,
            retrieved: ranking.retrieved as u64,
            relevant: relevant as u64,
            judged_retrieved: ranking.hits.len() as u64,
            relevant_retrieved: ranking.hits.iter().filter(|hit| hit.is_relevant).count() as u64,
        })
    }
}

/// The rows, in ranges that are each worth a thread's while.
fn chunks(qrels: &ScoredIds, run: &ScoredIds) -> impl Iterator<Item = Range<usize>> + Send {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let mut documents = 0;
        while end < run.rows() && documents < DOCUMENTS_IN_CHUNK {
            documents += qrels.row(end).len() + run.row(end).len();
            end += 1;
        }
        (start < end).then_some(start..end)
    })
}

#[cold]
fn in_query(error: Error, qrels: &ScoredIds, row: usize) -> Error {
    match qrels.keys().get(row) {
        Some(key) => Error::input(message!("query {}: {}", quoted(key), error)),
        None => error.in_segment(row),
    }
}

impl Metric for Retrieval {
    type Stats = RetrievalStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &RetrievalStats, score: usize) -> f64 {
        stats.sums.at(score).to_f64() / stats.queries as f64
    }

    fn details(&self, stats: &RetrievalStats, score: usize) -> Details {
        details! {
            "queries": stats.queries,
            "retrieved": stats.retrieved,
            "relevant": stats.relevant,
            "relevant_retrieved": stats.relevant_retrieved,
            "ties_at_cutoff": stats.cut_ties.at(score),
        }
    }

    fn skipped(&self, stats: &RetrievalStats) -> Option<u64> {
        (self.config.missing_queries == MissingQueries::Skip).then_some(stats.skipped)
    }

    fn warnings(&self, stats: &RetrievalStats) -> Vec<Warning> {
        let RetrievalStats { unanswered, skipped, unjudged, .. } = *stats;
        let all = stats.all_queries();
        let mut warnings = Vec::new();
        if unanswered > 0 {
            warnings.push(warning!(
                Input,
                "{unanswered} of {all} queries have no results, and count as 0"
            ));
        }
        if skipped > 0 {
            warnings.push(warning!(
                Input,
                "{skipped} of {all} queries are not in the run, and were left out, which can raise \
                 the scores; to count them, set {}",
                set_to("missing_queries", "zero")
            ));
        }
        if unjudged > 0 {
            warnings.push(warning!(
                Input,
                "{unjudged} of {all} queries have no judgments, and were left out"
            ));
        }
        if stats.queries == 0 {
            warnings.push(warning!(Undefined, "every query was left out, so no score is defined"));
        } else if stats.judged_retrieved == 0 && stats.queries > unanswered {
            warnings.push(warning!(
                Input,
                "no retrieved document is judged; check that both sides spell their ids alike"
            ));
        } else if stats.relevant == 0 {
            let level = self.config.relevance_level;
            warnings.push(warning!(Degenerate, "no document has a grade of {level} or more"));
        }
        let ties = self.kinds.iter().zip(stats.cut_ties.iter()).filter(|(_, count)| **count > 0);
        let ties: Vec<_> = ties.map(|(kind, count)| format!("{count} for {}", kind.name)).collect();
        if !ties.is_empty() {
            warnings.push(warning!(
                Degenerate,
                "scores tie across the cutoff in some of the {all} queries ({}), so ids decided \
                 which documents count",
                ties.join(", ")
            ));
        }
        warnings
    }

    fn notes(&self, stats: &RetrievalStats) -> Vec<Message> {
        let note = message!(
            "in {} of {} queries a judged document ties with another; the greater id ranks first.",
            stats.tied,
            stats.all_queries()
        );
        if stats.tied > 0 { vec![note] } else { Vec::new() }
    }
}
