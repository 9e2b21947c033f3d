//! Picks the kernel for a measure and a pair.

use std::hash::Hash;

use textgauge_core::{Error, Result, Signature};

use crate::alignment::Rule;
use crate::kernels::bits::{Indel, Kernel, Levenshtein, Osa};
use crate::kernels::{Pair, Workspace, band, damerau, jaro, weighted};
use crate::limits::{BIT_PARALLEL, CELL_BY_CELL, Work};
use crate::plain::{distance_within, jaro_with_bonus};
use crate::symbols::Scratch;
use crate::{Alignment, CostTable, DistanceConfig, Measure, Weights};

/// A measure with checked options. Get one from [`DistanceConfig::build`] or from a [`Measure`].
///
/// ```
/// use textgauge_edit::{Comparer, DistanceConfig, Measure};
///
/// let weighted = DistanceConfig { weights: [1, 1, 2].into(), ..Default::default() }.build()?;
/// assert_eq!(weighted.distance("kitten", "sitting")?, 5);
/// assert_eq!(Comparer::from(Measure::Indel).similarity("bc", "bca")?, 0.8);
/// assert_eq!(Comparer::default().token_distance(&["a", "cat"], &["the", "cat", "sat"])?, 2);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparer {
    pub(crate) config: DistanceConfig,
}

impl From<Measure> for Comparer {
    fn from(measure: Measure) -> Self {
        Self { config: DistanceConfig { measure, ..Default::default() } }
    }
}

impl Comparer {
    /// Its options.
    pub fn config(&self) -> &DistanceConfig {
        &self.config
    }

    /// The signature of its results.
    pub fn signature(&self) -> Signature {
        let signature = Signature::of(&self.config);
        match self.config.measure {
            Measure::Levenshtein => signature.without("prefix_weight"),
            Measure::JaroWinkler => signature.without("weights"),
            _ => signature.without("weights").without("prefix_weight"),
        }
    }

    /// The cost of turning `source` into `target`. Jaro's measures have none.
    #[inline]
    pub fn distance(&self, source: &str, target: &str) -> Result<usize> {
        let DistanceConfig { measure, weights, graphemes, .. } = self.config;
        let limit = self.max_distance();
        let is_plain = weights == Weights::UNIT
            && !graphemes
            && BIT_PARALLEL.covers(source.len(), target.len());
        let found = match measure {
            Measure::Levenshtein if is_plain => {
                distance_within::<Levenshtein>(source, target, limit)
            }
            Measure::Osa if is_plain => distance_within::<Osa>(source, target, limit),
            Measure::Indel if is_plain => distance_within::<Indel>(source, target, limit),
            _ => return self.on_texts(source, target, Self::distance_of),
        };
        Ok(found.unwrap_or(limit.saturating_add(1)))
    }

    /// [`distance`](Self::distance) between lists of any tokens.
    pub fn token_distance<T: Hash + Eq>(&self, source: &[T], target: &[T]) -> Result<usize> {
        self.on_tokens(source, target, Self::distance_of)
    }

    /// From 0 to 1: Jaro's similarity, or one less the distance as a share of the highest that
    /// these lengths allow. Two empty texts score 1.
    pub fn similarity(&self, source: &str, target: &str) -> Result<f64> {
        let DistanceConfig { measure, graphemes, prefix_weight, .. } = self.config;
        match measure {
            _ if graphemes => self.on_texts(source, target, Self::similarity_of),
            Measure::Jaro => Ok(self.cut_off(jaro_with_bonus(source, target, 0.0))),
            Measure::JaroWinkler => {
                Ok(self.cut_off(jaro_with_bonus(source, target, prefix_weight)))
            }
            _ if source.len().max(target.len()) <= 64 => Ok(self.similarity_at(
                self.distance(source, target)?,
                source.chars().count(),
                target.chars().count(),
            )),
            // Longer texts gain from turning the least similarity into a cutoff.
            _ => self.on_texts(source, target, Self::similarity_of),
        }
    }

    /// [`similarity`](Self::similarity) between lists of any tokens.
    pub fn token_similarity<T: Hash + Eq>(&self, source: &[T], target: &[T]) -> Result<f64> {
        self.on_tokens(source, target, Self::similarity_of)
    }

    /// The similarity of sequences of these lengths whose [`distance`](Self::distance) is known.
    #[inline]
    pub fn similarity_at(&self, distance: usize, source_len: usize, target_len: usize) -> f64 {
        self.normalize(distance, self.highest_distance(source_len, target_len))
    }

    /// One cheapest alignment, for Levenshtein and Indel. Ties fall as in RapidFuzz's `editops`.
    pub fn align(&self, source: &str, target: &str) -> Result<Alignment> {
        self.on_texts(source, target, Self::alignment_of)
    }

    /// [`align`](Self::align) for lists of any tokens.
    pub fn align_tokens<T: Hash + Eq>(&self, source: &[T], target: &[T]) -> Result<Alignment> {
        self.on_tokens(source, target, Self::alignment_of)
    }

    /// The full cost table, which holds every cheapest alignment, for Levenshtein and Indel.
    pub fn table(&self, source: &str, target: &str) -> Result<CostTable> {
        self.on_texts(source, target, Self::table_of)
    }

    /// [`table`](Self::table) for lists of any tokens.
    pub fn token_table<T: Hash + Eq>(&self, source: &[T], target: &[T]) -> Result<CostTable> {
        self.on_tokens(source, target, Self::table_of)
    }

    #[inline(never)]
    fn on_texts<R>(&self, source: &str, target: &str, job: Job<R>) -> Result<R> {
        Scratch::with(|scratch| {
            let (pair, work) = scratch.texts(source, target, self.config.graphemes);
            job(self, pair, work)
        })
    }

    fn on_tokens<T: Hash + Eq, R>(&self, source: &[T], target: &[T], job: Job<R>) -> Result<R> {
        Scratch::with(|scratch| {
            let (pair, work) = scratch.tokens(source, target);
            job(self, pair, work)
        })
    }

    #[inline]
    pub(crate) fn max_distance(&self) -> usize {
        self.config.max_distance.unwrap_or(usize::MAX)
    }

    pub(crate) fn distance_of(&self, pair: Pair, work: &mut Workspace) -> Result<usize> {
        let limit = self.max_distance();
        Ok(self.within(pair, limit, work)?.unwrap_or(limit.saturating_add(1)))
    }

    /// The distance, if it is at most `limit`.
    fn within(&self, pair: Pair, limit: usize, work: &mut Workspace) -> Result<Option<usize>> {
        let (source_len, target_len) = (pair.source.len(), pair.target.len());
        let gap = source_len.abs_diff(target_len);
        let Weights { insert, delete, substitute } = self.config.weights;
        let (weight, is_symmetric) = (usize::from(insert), insert == delete && insert > 0);
        let scaled = |found: Option<usize>| found.map(|edits| edits * weight);
        Ok(match self.config.measure {
            Measure::Levenshtein if is_symmetric && substitute == insert => {
                scaled(affordable::<Levenshtein>(pair, limit / weight, BIT_PARALLEL, work)?)
            }
            Measure::Levenshtein if is_symmetric && substitute / 2 >= insert => {
                scaled(affordable::<Indel>(pair, limit / weight, BIT_PARALLEL, work)?)
            }
            Measure::Levenshtein => weighted::distance(pair, self.config.weights, limit, work)?,
            Measure::Osa => affordable::<Osa>(pair, limit, BIT_PARALLEL, work)?,
            // Two of OSA's edits can stand in for any transposition.
            Measure::Damerau => {
                affordable::<Osa>(pair, limit.saturating_mul(2), CELL_BY_CELL, work)?
                    .and_then(|osa| damerau::from_osa(pair, osa, limit, work))
            }
            Measure::Indel => affordable::<Indel>(pair, limit, BIT_PARALLEL, work)?,
            Measure::Lcs => affordable::<Indel>(pair, limit.saturating_mul(2), BIT_PARALLEL, work)?
                .map(|indel| (indel + gap) / 2),
            Measure::Hamming if gap > 0 => {
                return Err(Error::Input(format!(
                    "the Hamming distance needs equal lengths, not {source_len} and {target_len}"
                )));
            }
            Measure::Hamming => {
                Some(pair.source.iter().zip(pair.target).filter(|(a, b)| a != b).count())
            }
            Measure::Jaro | Measure::JaroWinkler => {
                return Err(Error::option("measure", "names a similarity, which has no distance"));
            }
        }
        .filter(|&distance| distance <= limit))
    }

    pub(crate) fn similarity_of(&self, pair: Pair, work: &mut Workspace) -> Result<f64> {
        let prefix_weight = match self.config.measure {
            Measure::Jaro => 0.0,
            Measure::JaroWinkler => self.config.prefix_weight,
            _ => {
                let highest = self.highest_distance(pair.source.len(), pair.target.len());
                // Rounding up is safe, as the similarity itself is compared afterwards.
                let allowed = (1.0 - self.config.min_similarity.unwrap_or(0.0)) * highest as f64;
                let found = self.within(pair, allowed as usize + 1, work)?;
                return Ok(self.normalize(found.unwrap_or(highest), highest));
            }
        };
        Ok(self.cut_off(jaro::similarity(pair, prefix_weight, work)))
    }

    #[inline]
    fn highest_distance(&self, source_len: usize, target_len: usize) -> usize {
        match self.config.measure {
            Measure::Indel => source_len + target_len,
            _ => self.config.weights.highest_cost(source_len, target_len),
        }
    }

    /// One division rounds once, so a similarity of 4/5 equals a cutoff of 0.8.
    #[inline]
    fn normalize(&self, distance: usize, highest: usize) -> f64 {
        if distance > self.max_distance() {
            return 0.0;
        }
        self.cut_off(if highest == 0 {
            1.0
        } else {
            highest.saturating_sub(distance) as f64 / highest as f64
        })
    }

    #[inline]
    fn cut_off(&self, similarity: f64) -> f64 {
        if similarity >= self.config.min_similarity.unwrap_or(0.0) { similarity } else { 0.0 }
    }

    fn alignment_weights(&self) -> Result<Weights> {
        match self.config.measure {
            Measure::Levenshtein => Ok(self.config.weights),
            // A substitution that costs more than two edits is never chosen.
            Measure::Indel => Ok([1, 1, 3].into()),
            _ => Err(Error::option("measure", "must be levenshtein or indel to give alignments")),
        }
    }

    fn alignment_of(&self, pair: Pair, work: &mut Workspace) -> Result<Alignment> {
        let rule = Rule { weights: self.alignment_weights()?, ..Rule::RAPIDFUZZ };
        let mut ops = Vec::new();
        rule.align(pair, work, &mut ops)?;
        Ok(Alignment::new(ops, rule.weights))
    }

    fn table_of(&self, pair: Pair, _: &mut Workspace) -> Result<CostTable> {
        CostTable::new(pair, self.alignment_weights()?)
    }
}

type Job<R> = fn(&Comparer, Pair, &mut Workspace) -> Result<R>;

/// The distance if it is at most `limit`, or an error if finding out takes more than `allowed`.
fn affordable<K: Kernel>(
    pair: Pair,
    limit: usize,
    allowed: Work,
    work: &mut Workspace,
) -> Result<Option<usize>> {
    let (rows, columns) = (pair.source.len(), pair.target.len());
    let reach = allowed.reach(rows, columns);
    match band::distance::<K>(pair, limit.min(reach), work) {
        None if reach < limit => Err(allowed.refusal(rows, columns)),
        found => Ok(found),
    }
}
