//! Finds the ranks of a query's judged documents.
//!
//! No measure needs the order of the others, so they are not sorted. Each is only counted between
//! the two judged documents that it falls between.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use textgauge_core::message::quoted;
use textgauge_core::{Error, Result};

use crate::RetrievalConfig;

/// What the measures need to know of one query.
#[derive(Default)]
pub(crate) struct Ranking<'a> {
    /// From the best rank down.
    pub(crate) hits: Vec<Hit<'a>>,
    /// The positive grades of all judged documents, from the highest down.
    pub(crate) best_grades: Vec<f64>,
    /// How many judged documents reach the relevance level, and how many do not.
    pub(crate) relevant: usize,
    pub(crate) irrelevant: usize,
    pub(crate) retrieved: usize,
    /// Whether a hit has the score of another document, so that their ids decided its rank.
    pub(crate) has_tied_hit: bool,
}

/// A document that is both judged and retrieved.
pub(crate) struct Hit<'a> {
    id: &'a str,
    score: f64,
    /// From 1.
    pub(crate) rank: usize,
    pub(crate) grade: f64,
    pub(crate) is_relevant: bool,
}

/// Ranks one query after another, and keeps its buffers between them.
pub(crate) struct Ranker<'a> {
    config: &'a RetrievalConfig,
    ranking: Ranking<'a>,
    /// Every document met so far: its grade if it is judged, until the run has had it.
    met: HashMap<&'a str, Option<f64>>,
    /// Those of the retrieved documents.
    ids: Vec<&'a str>,
    scores: Vec<f64>,
    /// Those of the hits, packed so that a search stays in the cache.
    hit_scores: Vec<f64>,
}

impl<'a> Ranker<'a> {
    pub(crate) fn new(config: &'a RetrievalConfig) -> Self {
        Self {
            config,
            ranking: Ranking::default(),
            met: HashMap::new(),
            ids: Vec::new(),
            scores: Vec::new(),
            hit_scores: Vec::new(),
        }
    }

    pub(crate) fn rank(
        &mut self,
        judged: impl ExactSizeIterator<Item = (&'a str, f64)>,
        retrieved: impl ExactSizeIterator<Item = (&'a str, f64)>,
    ) -> Result<&Ranking<'a>> {
        // A sparse table has few collisions. One that a huge query left behind is slow to clear.
        let room = 2 * (judged.len() + retrieved.len());
        self.met.clear();
        self.met.shrink_to(8 * room);
        self.met.reserve(room);
        self.read_judgments(judged)?;
        self.read_run(retrieved)?;
        self.count_ranks();
        Ok(&self.ranking)
    }

    /// The highest `count` scores of the last query, from the highest down.
    pub(crate) fn top_scores(&mut self, count: usize) -> (&Ranking<'a>, &[f64]) {
        let falling = |left: &f64, right: &f64| right.total_cmp(left);
        let count = count.min(self.scores.len());
        if !self.scores.is_sorted_by(|above, below| above >= below) {
            if count < self.scores.len() {
                self.scores.select_nth_unstable_by(count, falling);
            }
            self.scores[..count].sort_unstable_by(falling);
        }
        (&self.ranking, &self.scores[..count])
    }

    fn is_relevant(&self, grade: f64) -> bool {
        grade >= self.config.relevance_level.into()
    }

    fn read_judgments(&mut self, judged: impl Iterator<Item = (&'a str, f64)>) -> Result<()> {
        self.ranking.best_grades.clear();
        self.ranking.relevant = 0;
        self.ranking.irrelevant = 0;
        let highest = self.config.gain.highest_grade();
        for (id, grade) in judged {
            if grade as i64 as f64 != grade || grade > highest {
                return Err(bad_grade(id, grade, highest));
            }
            if self.met.insert(id, Some(grade)).is_some() {
                return Err(Error::input(format!("{} is judged twice", quoted(id))));
            }
            if grade > 0.0 {
                self.ranking.best_grades.push(grade);
            }
            let is_relevant = self.is_relevant(grade);
            self.ranking.relevant += usize::from(is_relevant);
            self.ranking.irrelevant += usize::from(!is_relevant && grade >= 0.0);
        }
        self.ranking.best_grades.sort_unstable_by(|left, right| right.total_cmp(left));
        Ok(())
    }

    fn read_run(&mut self, retrieved: impl Iterator<Item = (&'a str, f64)>) -> Result<()> {
        self.ranking.hits.clear();
        self.ids.clear();
        self.scores.clear();
        for (id, score) in retrieved {
            if score.is_nan() {
                return Err(Error::input(format!("the score of {} is NaN", quoted(id))));
            }
            let rounded =
                if self.config.single_precision { f64::from(score as f32) } else { score };
            // Adding zero turns -0 into 0, which sorting would otherwise tell apart.
            let score = rounded + 0.0;
            let grade = match self.met.entry(id) {
                Entry::Vacant(unjudged) => *unjudged.insert(None),
                Entry::Occupied(mut met) => match met.insert(None) {
                    None => return Err(Error::input(format!("{} is retrieved twice", quoted(id)))),
                    grade => grade,
                },
            };
            // For trec_eval, a negative grade marks a document that nobody judged.
            match grade.filter(|&grade| grade >= 0.0) {
                Some(grade) => {
                    let is_relevant = self.is_relevant(grade);
                    self.ranking.hits.push(Hit { id, score, rank: 0, grade, is_relevant });
                }
                None if self.config.judged_only => continue,
                None => {}
            }
            self.ids.push(id);
            self.scores.push(score);
        }
        self.ranking.retrieved = self.ids.len();
        Ok(())
    }

    fn count_ranks(&mut self) {
        let Ranking { hits, has_tied_hit, .. } = &mut self.ranking;
        hits.sort_unstable_by(|left, right| {
            right.score.total_cmp(&left.score).then_with(|| right.id.cmp(left.id))
        });
        self.hit_scores.clear();
        self.hit_scores.extend(hits.iter().map(|hit| hit.score));
        let hit_scores = &self.hit_scores[..];
        *has_tied_hit = false;

        // A document counts for the first hit that is not above it, and so for all that follow.
        let mut higher: usize = 0;
        for (&id, &score) in self.ids.iter().zip(&self.scores) {
            // Most runs are in order, and then the last document's place is usually right again.
            let is_still_right = hit_scores[..higher].last().is_none_or(|&above| above > score)
                && hit_scores.get(higher).is_none_or(|&below| below <= score);
            if !is_still_right {
                higher = hit_scores.partition_point(|&above| above > score);
            }
            let mut above = higher;
            if hit_scores.get(higher) == Some(&score) {
                *has_tied_hit |= hits[higher].id != id;
                if *has_tied_hit {
                    above += hits[higher..].partition_point(|it| it.score == score && it.id > id);
                }
            }
            if let Some(hit) = hits.get_mut(above) {
                hit.rank += 1;
            }
        }
        let mut rank = 0;
        for hit in hits {
            rank += hit.rank;
            hit.rank = rank;
        }
    }
}

#[cold]
fn bad_grade(id: &str, grade: f64, highest: f64) -> Error {
    let fault = match grade > highest {
        true => format!("past the limit of {highest}"),
        false => "and must be a whole number; are the run and the judgments swapped?".into(),
    };
    Error::input(format!("the grade of {} is {grade:?}, {fault}", quoted(id)))
}
