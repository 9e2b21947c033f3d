//! Picks the kernel for a measure and a pair.

use std::hash::Hash;

use textgauge_core::{Error, Result, Signature};

use crate::alignment::Rule;
use crate::kernels::bits::{Indel, Kernel, Levenshtein, Osa};
use crate::kernels::{Pair, Workspace, band, damerau, jaro, short, weighted};
use crate::limits::{BIT_PARALLEL, CELL_BY_CELL, Work};
use crate::plain::{code_points_within, distance_within, jaro_with_bonus};
use crate::symbols::{Scratch, symbols};
use crate::{Alignment, CostTable, DistanceConfig, DistanceMeasure, Weights};

/// A measure with checked options. Get one from [`DistanceConfig::build`] or from a [`DistanceMeasure`].
///
/// ```
/// use textgauge_edit::{Comparer, DistanceConfig, DistanceMeasure};
///
/// let weighted = DistanceConfig { weights: [1, 1, 2].into(), ..Default::default() }.build()?;
/// assert_eq!(weighted.distance("kitten", "sitting")?, 5);
/// assert_eq!(Comparer::from(DistanceMeasure::Indel).similarity("bc", "bca")?, 0.8);
/// assert_eq!(Comparer::default().token_distance(&["a", "cat"], &["the", "cat", "sat"])?, 2);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparer {
    pub(crate) config: DistanceConfig,
}

impl From<DistanceMeasure> for Comparer {
    fn from(measure: DistanceMeasure) -> Self {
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
            DistanceMeasure::Levenshtein => signature.without("prefix_weight"),
            DistanceMeasure::JaroWinkler => signature.without("weights"),
            _ => signature.without("weights").without("prefix_weight"),
        }
    }

    /// The cost of turning `source` into `target`. Jaro's measures have none.
    ///
    /// # Errors
    /// If the measure is Jaro's, the pair is too long, or Hamming's lengths differ.
    #[inline(always)]
    pub fn distance(&self, source: &str, target: &str) -> Result<usize> {
        let (limit, is_plain) = (self.max_distance(), self.is_plain(source.len(), target.len()));
        let found = match self.config.measure {
            DistanceMeasure::Levenshtein if is_plain => {
                distance_within::<Levenshtein>(source, target, limit)
            }
            DistanceMeasure::Osa if is_plain => distance_within::<Osa>(source, target, limit),
            DistanceMeasure::Indel if is_plain => distance_within::<Indel>(source, target, limit),
            // Up to two edits it is OSA's.
            DistanceMeasure::Damerau
                if is_plain
                    && let Some(osa @ ..=2) =
                        short::distance::<Osa>(source.as_bytes(), target.as_bytes()) =>
            {
                Some(osa).filter(|&distance| distance <= limit)
            }
            _ => return self.on_texts(source, target, Self::distance_of),
        };
        Ok(found.unwrap_or(limit.saturating_add(1)))
    }

    /// [`distance`](Self::distance) between lists of any tokens.
    ///
    /// # Errors
    /// If the measure is Jaro's, the pair is too long, or Hamming's lengths differ.
    pub fn token_distance<T: Hash + Eq>(&self, source: &[T], target: &[T]) -> Result<usize> {
        self.on_tokens(source, target, Self::distance_of)
    }

    /// [`distance`](Self::distance) between texts that are already code points, as Python's are.
    ///
    /// # Errors
    /// As [`distance`](Self::distance), and if the option `graphemes` is on.
    #[inline(always)]
    pub fn code_point_distance(&self, source: &[u32], target: &[u32]) -> Result<usize> {
        let (limit, is_plain) = (self.max_distance(), self.is_plain(source.len(), target.len()));
        let found = match self.config.measure {
            DistanceMeasure::Levenshtein if is_plain => {
                code_points_within::<Levenshtein>(source, target, limit)
            }
            DistanceMeasure::Osa if is_plain => code_points_within::<Osa>(source, target, limit),
            DistanceMeasure::Indel if is_plain => {
                code_points_within::<Indel>(source, target, limit)
            }
            DistanceMeasure::Damerau | DistanceMeasure::Hamming if is_plain && source == target => {
                Some(0)
            }
            _ => return self.on_code_points(source, target, Self::distance_of),
        };
        Ok(found.unwrap_or(limit.saturating_add(1)))
    }

    /// The length of the longest common subsequence: the symbols that Indel's edits leave. Of the
    /// options, only `graphemes` counts.
    ///
    /// # Errors
    /// If the texts are too long.
    #[inline]
    pub fn lcs_length(&self, source: &str, target: &str) -> Result<usize> {
        let graphemes = self.config.graphemes;
        let mut indel = Self::from(DistanceMeasure::Indel);
        indel.config.graphemes = graphemes;
        let len =
            |text: &str| if graphemes { symbols(text, true).len() } else { text.chars().count() };
        Ok((len(source) + len(target) - indel.distance(source, target)?) / 2)
    }

    /// [`lcs_length`](Self::lcs_length) of texts that are already code points.
    ///
    /// # Errors
    /// If the texts are too long, or the options ask for graphemes.
    #[inline]
    pub fn code_point_lcs_length(&self, source: &[u32], target: &[u32]) -> Result<usize> {
        self.check_takes_code_points()?;
        let edits = Self::from(DistanceMeasure::Indel).code_point_distance(source, target)?;
        Ok((source.len() + target.len() - edits) / 2)
    }

    /// Whether a pair of these lengths needs no more than the kernel of a measure.
    #[inline(always)]
    fn is_plain(&self, source_len: usize, target_len: usize) -> bool {
        self.config.weights == Weights::UNIT
            && !self.config.graphemes
            && BIT_PARALLEL.covers(source_len, target_len)
    }

    /// From 0 to 1: Jaro's similarity, or one less the distance as a share of the highest that
    /// these lengths allow. Two empty texts score 1.
    ///
    /// # Errors
    /// If the pair is too long, or Hamming's lengths differ.
    pub fn similarity(&self, source: &str, target: &str) -> Result<f64> {
        let DistanceConfig { measure, graphemes, .. } = self.config;
        match measure {
            _ if graphemes => self.on_texts(source, target, Self::similarity_of),
            DistanceMeasure::Jaro | DistanceMeasure::JaroWinkler => {
                Ok(self.cut_off(jaro_with_bonus(source, target, self.prefix_weight())))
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
    ///
    /// # Errors
    /// If the pair is too long, or Hamming's lengths differ.
    pub fn token_similarity<T: Hash + Eq>(&self, source: &[T], target: &[T]) -> Result<f64> {
        self.on_tokens(source, target, Self::similarity_of)
    }

    /// [`similarity`](Self::similarity) between texts that are already code points.
    ///
    /// # Errors
    /// As [`similarity`](Self::similarity), and if the option `graphemes` is on.
    pub fn code_point_similarity(&self, source: &[u32], target: &[u32]) -> Result<f64> {
        self.check_takes_code_points()?;
        if source == target {
            return Ok(1.0);
        }
        if self.config.measure.counts_edits() && source.len().max(target.len()) <= 64 {
            let distance = self.code_point_distance(source, target)?;
            return Ok(self.similarity_at(distance, source.len(), target.len()));
        }
        self.on_code_points(source, target, Self::similarity_of)
    }

    /// The similarity of sequences of these lengths whose [`distance`](Self::distance) is known.
    #[inline]
    pub fn similarity_at(&self, distance: usize, source_len: usize, target_len: usize) -> f64 {
        self.normalize(distance, self.highest_distance(source_len, target_len))
    }

    /// One cheapest alignment, for Levenshtein and Indel. Ties fall as in RapidFuzz's `editops`.
    ///
    /// # Errors
    /// If the measure is neither Levenshtein nor Indel, or the pair is too long.
    pub fn align(&self, source: &str, target: &str) -> Result<Alignment> {
        self.on_texts(source, target, Self::alignment_of)
    }

    /// [`align`](Self::align) for lists of any tokens.
    ///
    /// # Errors
    /// If the measure is neither Levenshtein nor Indel, or the pair is too long.
    pub fn align_tokens<T: Hash + Eq>(&self, source: &[T], target: &[T]) -> Result<Alignment> {
        self.on_tokens(source, target, Self::alignment_of)
    }

    /// [`align`](Self::align) for texts that are already code points.
    ///
    /// # Errors
    /// As [`align`](Self::align), and if the option `graphemes` is on.
    pub fn align_code_points(&self, source: &[u32], target: &[u32]) -> Result<Alignment> {
        self.on_code_points(source, target, Self::alignment_of)
    }

    /// The full cost table, which holds every cheapest alignment, for Levenshtein and Indel.
    ///
    /// # Errors
    /// If the measure is neither Levenshtein nor Indel, or the table would pass
    /// [`MAX_TABLE_CELLS`](crate::MAX_TABLE_CELLS).
    pub fn table(&self, source: &str, target: &str) -> Result<CostTable> {
        self.on_texts(source, target, Self::table_of)
    }

    /// [`table`](Self::table) for lists of any tokens.
    ///
    /// # Errors
    /// If the measure is neither Levenshtein nor Indel, or the table would pass
    /// [`MAX_TABLE_CELLS`](crate::MAX_TABLE_CELLS).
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

    #[inline(never)]
    fn on_code_points<R>(&self, source: &[u32], target: &[u32], job: Job<R>) -> Result<R> {
        self.check_takes_code_points()?;
        Scratch::with(|scratch| {
            let (pair, work) = scratch.code_points(source, target);
            job(self, pair, work)
        })
    }

    pub(crate) fn check_counts_edits(&self) -> Result<()> {
        if self.config.measure.counts_edits() {
            return Ok(());
        }
        Err(Error::option("measure", "names a similarity, which has no distance"))
    }

    #[inline]
    pub(crate) fn check_takes_code_points(&self) -> Result<()> {
        if self.config.graphemes {
            return Err(Error::option("graphemes", "needs strings, not lists of code points"));
        }
        Ok(())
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
        let weights = self.config.weights;
        let [insert, delete, substitute] = <[u16; 3]>::from(weights).map(usize::from);
        Ok(match self.config.measure {
            DistanceMeasure::Levenshtein if weights == Weights::UNIT => {
                affordable::<Levenshtein>(pair, limit, BIT_PARALLEL, work)?
            }
            DistanceMeasure::Levenshtein if insert > 0 && [delete, substitute] == [insert; 2] => {
                affordable::<Levenshtein>(pair, limit / insert, BIT_PARALLEL, work)?
                    .map(|edits| edits * insert)
            }
            // No substitution pays. Beyond the gap, deletions and insertions come in pairs.
            DistanceMeasure::Levenshtein if (1..=substitute).contains(&(insert + delete)) => {
                let of_gap = gap * if source_len > target_len { delete } else { insert };
                let pairs = limit.saturating_sub(of_gap) / (insert + delete);
                let most = gap.saturating_add(pairs.saturating_mul(2));
                affordable::<Indel>(pair, most, BIT_PARALLEL, work)?
                    .map(|edits| of_gap + (edits - gap) / 2 * (insert + delete))
            }
            DistanceMeasure::Levenshtein => {
                weighted::distance(pair, self.config.weights, limit, work)?
            }
            DistanceMeasure::Osa => affordable::<Osa>(pair, limit, BIT_PARALLEL, work)?,
            // Two of OSA's edits can stand in for any transposition.
            DistanceMeasure::Damerau => {
                affordable::<Osa>(pair, limit.saturating_mul(2), CELL_BY_CELL, work)?
                    .and_then(|osa| damerau::from_osa(pair, osa, limit, work))
            }
            DistanceMeasure::Indel => affordable::<Indel>(pair, limit, BIT_PARALLEL, work)?,
            DistanceMeasure::Lcs => {
                affordable::<Indel>(pair, limit.saturating_mul(2), BIT_PARALLEL, work)?
                    .map(|indel| (indel + gap) / 2)
            }
            DistanceMeasure::Hamming if gap > 0 => {
                return Err(Error::input(format!(
                    "the Hamming distance needs equal lengths, not {source_len} and {target_len}"
                )));
            }
            DistanceMeasure::Hamming => {
                Some(pair.source.iter().zip(pair.target).filter(|(a, b)| a != b).count())
            }
            DistanceMeasure::Jaro | DistanceMeasure::JaroWinkler => {
                return self.check_counts_edits().map(|()| None);
            }
        }
        .filter(|&distance| distance <= limit))
    }

    pub(crate) fn similarity_of(&self, pair: Pair, work: &mut Workspace) -> Result<f64> {
        if !self.config.measure.counts_edits() {
            return Ok(self.cut_off(jaro::similarity(pair, self.prefix_weight(), work)));
        }
        let highest = self.highest_distance(pair.source.len(), pair.target.len());
        // Rounding up is safe, as the similarity itself is compared afterwards.
        let allowed = (1.0 - self.config.min_similarity.unwrap_or(0.0)) * highest as f64;
        let found = self.within(pair, allowed as usize + 1, work)?;
        Ok(self.normalize(found.unwrap_or(highest), highest))
    }

    /// Winkler's bonus, which Jaro's own measure lacks.
    #[inline]
    pub(crate) fn prefix_weight(&self) -> f64 {
        if self.config.measure == DistanceMeasure::JaroWinkler {
            self.config.prefix_weight
        } else {
            0.0
        }
    }

    #[inline]
    fn highest_distance(&self, source_len: usize, target_len: usize) -> usize {
        match self.config.measure {
            DistanceMeasure::Indel => source_len + target_len,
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
    pub(crate) fn cut_off(&self, similarity: f64) -> f64 {
        if similarity >= self.config.min_similarity.unwrap_or(0.0) { similarity } else { 0.0 }
    }

    fn alignment_weights(&self) -> Result<Weights> {
        match self.config.measure {
            DistanceMeasure::Levenshtein => Ok(self.config.weights),
            // A substitution that costs more than two edits is never chosen.
            DistanceMeasure::Indel => Ok([1, 1, 3].into()),
            _ => Err(Error::option("measure", "must be levenshtein or indel to give alignments")),
        }
    }

    fn alignment_of(&self, pair: Pair, work: &mut Workspace) -> Result<Alignment> {
        let rule = Rule { weights: self.alignment_weights()?, ..Rule::RAPIDFUZZ };
        let mut ops = Vec::with_capacity(pair.source.len() + pair.target.len());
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
