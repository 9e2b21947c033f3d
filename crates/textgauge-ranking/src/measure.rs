//! The measures: their names, and their values for one query.

use std::str::FromStr;

use textgauge_core::message::quoted;
use textgauge_core::{Error, Result};

use crate::Gain;
use crate::ranker::Ranking;

/// A formula, and how many documents it looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Measure {
    pub(crate) formula: Formula,
    cutoff: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    Ndcg,
    AveragePrecision,
    ReciprocalRank,
    Precision,
    Recall,
    HitRate,
    RPrecision,
    Bpref,
}

/// Our name for each formula, and then those of trec_eval, ir-measures and ranx.
const NAMES: [(Formula, &[&str]); 8] = [
    (Formula::Ndcg, &["ndcg", "ndcg_cut"]),
    (Formula::AveragePrecision, &["map", "map_cut", "ap"]),
    (Formula::ReciprocalRank, &["mrr", "recip_rank", "rr"]),
    (Formula::Precision, &["p", "precision"]),
    (Formula::Recall, &["recall", "r"]),
    (Formula::HitRate, &["hit_rate", "success"]),
    (Formula::RPrecision, &["r_precision", "rprec"]),
    (Formula::Bpref, &["bpref"]),
];

impl FromStr for Measure {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Self> {
        let refuse = |problem: &str| {
            Error::option("measures", format!("has {}, {problem}", quoted(spelling)))
        };
        // trec_eval writes a cutoff as in P_10.
        let numbered = spelling.rsplit_once('_').filter(|(_, end)| end.parse::<usize>().is_ok());
        let (name, cutoff) = match spelling.split_once('@').or(numbered) {
            None => (spelling, None),
            Some((name, digits)) => match digits.parse() {
                Ok(cutoff @ 1..) => (name, Some(cutoff)),
                _ => return Err(refuse("whose cutoff is no whole number from 1")),
            },
        };
        let name = name.to_ascii_lowercase().replace('-', "_");
        match NAMES.iter().find(|(_, names)| names.contains(&&*name)) {
            Some(&(formula, _)) => Ok(Self { formula, cutoff }),
            None => {
                let known = NAMES.map(|(_, names)| names[0]).join(", ");
                Err(refuse(&format!("which is none of {known}; a cutoff follows as in ndcg@10")))
            }
        }
    }
}

impl Measure {
    /// The last rank that counts for a query with so many `relevant` documents, if any is the last.
    pub(crate) fn depth(self, relevant: usize) -> Option<usize> {
        match self.formula {
            Formula::RPrecision => Some(self.cutoff.map_or(relevant, |it| it.min(relevant))),
            _ => self.cutoff,
        }
    }

    pub(crate) fn value(self, ranking: &Ranking, gain: Gain) -> f64 {
        let depth = self.depth(ranking.relevant).unwrap_or(usize::MAX);
        let hits = &ranking.hits[..ranking.hits.partition_point(|hit| hit.rank <= depth)];
        let mut ranks = hits.iter().filter(|hit| hit.is_relevant).map(|hit| hit.rank as f64);
        let relevant = ranking.relevant as f64;
        match self.formula {
            Formula::Ndcg => {
                let found = hits.iter().map(|hit| (hit.rank, hit.grade));
                let ideal = (1..).zip(ranking.best_grades.iter().copied()).take(depth);
                share(discounted_gain(found, gain), discounted_gain(ideal, gain))
            }
            Formula::AveragePrecision => {
                let precisions = (1u32..).zip(ranks).map(|(found, rank)| f64::from(found) / rank);
                share(precisions.sum(), relevant)
            }
            Formula::ReciprocalRank => ranks.next().map_or(0.0, f64::recip),
            Formula::Precision => {
                share(ranks.count() as f64, self.cutoff.unwrap_or(ranking.retrieved) as f64)
            }
            Formula::Recall | Formula::RPrecision => share(ranks.count() as f64, relevant),
            Formula::HitRate => ranks.next().map_or(0.0, |_| 1.0),
            Formula::Bpref => {
                let most_above = relevant.min(ranking.irrelevant as f64);
                let places = hits.iter().enumerate().filter(|(_, hit)| hit.is_relevant);
                let credits = places.enumerate().map(|(relevant_above, (judged_above, _))| {
                    let irrelevant_above = (judged_above - relevant_above) as f64;
                    1.0 - share(irrelevant_above.min(relevant), most_above)
                });
                share(credits.sum(), relevant)
            }
        }
    }
}

/// The DCG of some grades at their ranks.
fn discounted_gain(ranked: impl Iterator<Item = (usize, f64)>, gain: Gain) -> f64 {
    let gaining = ranked.filter(|&(_, grade)| grade > 0.0);
    gaining.map(|(rank, grade)| gain.of(grade) / (rank as f64 + 1.0).log2()).sum()
}

/// A query with nothing to find scores 0.
fn share(part: f64, whole: f64) -> f64 {
    if part == 0.0 { 0.0 } else { part / whole }
}
