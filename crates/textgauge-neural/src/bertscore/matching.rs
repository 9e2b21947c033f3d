//! Matches the tokens of many pairs of texts, encoding each text once and in bounded memory.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use textgauge_core::Result;

use super::ZeroWeights;
use super::embedder::{Embedder, Tokenized};
use super::idf::IdfTable;
use crate::encoding::{Job, Key, Work, key};
use crate::math::{even_blocks, matrix, multiply, room};

/// The most tokens that are matched at once, unless one pair has more: 50 MB for a base model.
const HELD_TOKENS: usize = 1 << 14;

/// How many tokens' cosines with the other text are held at once.
const COSINE_ROWS: usize = 132;

/// All that decides how two texts match.
pub(super) struct Matcher {
    pub(super) embedder: Arc<Embedder>,
    pub(super) idf: Option<IdfTable>,
    pub(super) zero_weights: ZeroWeights,
}

/// How a hypothesis matches one reference.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// Precision, recall and F1.
    pub(super) values: [f64; 3],
    /// Whether either text is longer than the model's limit.
    pub(super) is_long: bool,
    /// Whether all tokens of either text weigh 0.
    pub(super) is_weightless: bool,
}

/// What one call to [`Matcher::match_all`] leaves for those that follow.
#[derive(Default)]
pub(super) struct Memory {
    owner: Option<Arc<Matcher>>,
    matches: HashMap<[Key; 2], Match>,
}

impl Matcher {
    /// How a hypothesis matches a reference, worked out now unless `memory` holds it.
    pub(super) fn match_one(
        self: &Arc<Self>,
        pair: [&str; 2],
        job: &Job,
        memory: &mut Memory,
    ) -> Result<Match> {
        let keys = pair.map(key);
        if !self.owns(memory) || !memory.matches.contains_key(&keys) {
            pair.iter().try_for_each(|text| self.embedder.tokenize(text).map(drop))?;
            self.match_all(&[pair], 0, job, memory)?;
        }
        Ok(memory.matches[&keys])
    }

    /// Puts the matches of `pairs`, from so many `segments`, in `memory`. A text that cannot be
    /// tokenized is passed over, for [`match_one`](Self::match_one) to refuse when its turn comes.
    pub(super) fn match_all(
        self: &Arc<Self>,
        pairs: &[[&str; 2]],
        segments: usize,
        job: &Job,
        memory: &mut Memory,
    ) -> Result<()> {
        if !self.owns(memory) {
            *memory = Memory { owner: Some(self.clone()), ..Memory::default() };
        }
        memory.matches.clear();
        let (mut texts, mut waiting) = (HashMap::new(), Vec::new());
        for pair in pairs {
            let keys = pair.map(key);
            for (key, text) in keys.into_iter().zip(pair) {
                if let Entry::Vacant(entry) = texts.entry(key)
                    && let Ok(tokenized) = self.embedder.tokenize(text)
                {
                    entry.insert(tokenized);
                }
            }
            // A pair with a blank side keeps these zeros.
            if let [Some(left), Some(right)] = keys.map(|key| texts.get(&key))
                && memory.matches.insert(keys, Match::default()).is_none()
                && !(left.is_blank() || right.is_blank())
            {
                waiting.push(keys);
            }
        }
        let outcome = job.run(&self.embedder.model.name, segments, |runner| {
            let mut rest = &waiting[..];
            while !rest.is_empty() {
                rest = &rest[self.match_some(rest, &texts, Work { job, runner }, memory)?..];
            }
            Ok(())
        });
        outcome.inspect_err(|_| memory.matches.clear())
    }

    fn owns(self: &Arc<Self>, memory: &Memory) -> bool {
        memory.owner.as_ref().is_some_and(|owner| Arc::ptr_eq(owner, self))
    }

    /// Matches as many of `pairs` as fit in memory, and tells how many those are.
    fn match_some(
        &self,
        pairs: &[[Key; 2]],
        texts: &HashMap<Key, Tokenized>,
        work: Work,
        Memory { matches, .. }: &mut Memory,
    ) -> Result<usize> {
        let (mut held, mut tokens, mut count) = (HashSet::new(), 0, 0);
        for pair in pairs {
            let new = pair.iter().filter(|&key| !held.contains(key));
            let more: usize = new.map(|key| texts[key].ids.len()).sum();
            if count > 0 && more > 0 && tokens + more > HELD_TOKENS {
                break;
            }
            held.extend(*pair);
            (tokens, count) = (tokens + more, count + 1);
        }
        let held_texts: Vec<_> = held.iter().map(|key| &texts[key]).collect();
        let embeddings: HashMap<_, _> =
            held.iter().zip(self.embedder.embed(&held_texts, work)?).collect();

        let side = |key: Key| (&texts[&key], &embeddings[&key][..]);
        let compare =
            |cosines: &mut _, &pair: &[Key; 2]| (pair, self.compare(pair.map(side), cosines));
        work.runner
            .run(|| matches.par_extend(pairs[..count].par_iter().map_init(Vec::new, compare)));
        Ok(count)
    }

    /// Gives each token its highest cosine with any token of the other side.
    fn compare(&self, sides: [(&Tokenized, &[f32]); 2], cosines: &mut Vec<f32>) -> Match {
        let [(hypothesis, rows), (reference, columns)] = sides;
        let (width, len) = (self.embedder.width(), reference.ids.len());
        let (mut best_of_rows, mut best_of_columns) = (Vec::new(), vec![f32::MIN; len]);
        for block in even_blocks(hypothesis.ids.len(), COSINE_ROWS) {
            let cosines = room(cosines, block.len() * len);
            let rows = matrix(&rows[block.start * width..], [block.len(), width], [width, 1]);
            multiply(rows, matrix(columns, [width, len], [1, width]), 1.0, cosines);
            for row in cosines.chunks(len) {
                best_of_rows.push(row.iter().copied().fold(f32::MIN, f32::max));
                best_of_columns.iter_mut().zip(row).for_each(|(best, new)| *best = best.max(*new));
            }
        }
        let (precision, weightless_hypothesis) = self.mean(&hypothesis.ids, &best_of_rows);
        let (recall, weightless_reference) = self.mean(&reference.ids, &best_of_columns);
        let f1 = 2.0 * precision * recall / (precision + recall);
        Match {
            values: [precision, recall, if f1.is_finite() { f1 } else { 0.0 }],
            is_long: hypothesis.is_long || reference.is_long,
            is_weightless: weightless_hypothesis || weightless_reference,
        }
    }

    /// The weighted mean of a text's `cosines`, and whether all its tokens weigh 0.
    fn mean(&self, ids: &[u32], cosines: &[f32]) -> (f64, bool) {
        let mean = |idf: Option<&IdfTable>| {
            let (mut sum, mut total) = (0.0, 0.0);
            for (&id, &cosine) in
                ids.iter().zip(cosines).filter(|(id, _)| !self.embedder.is_marker(**id))
            {
                let weight = idf.map_or(1.0, |idf| idf.weight(id));
                // Rounding can take a token's cosine with itself past 1.
                sum += weight * f64::from(cosine.min(1.0));
                total += weight;
            }
            (total > 0.0).then(|| sum / total)
        };
        match (mean(self.idf.as_ref()), self.zero_weights) {
            (Some(mean), _) => (mean, false),
            (None, ZeroWeights::Equal) => (mean(None).unwrap_or(0.0), true),
            (None, ZeroWeights::Undefined) => (f64::NAN, true),
        }
    }
}
