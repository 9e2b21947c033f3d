//! One function for each measure, over code points.

use textgauge_core::Result;

use crate::kernels::bits::{Indel, Kernel, Levenshtein, Osa};
use crate::kernels::{self, band, short};
use crate::symbols::{Scratch, trim_common};
use crate::{Alignment, Comparer, DistanceConfig, DistanceMeasure};

/// What 16 characters take at most.
const WORD_BYTES: usize = 64;

/// The fewest insertions, deletions and substitutions that turn `source` into `target`.
///
/// ```
/// assert_eq!(textgauge_edit::levenshtein("kitten", "sitting"), 3);
/// ```
#[inline]
pub fn levenshtein(source: &str, target: &str) -> usize {
    unit_distance::<Levenshtein>(source, target)
}

/// Optimal string alignment: [`levenshtein`], but swapping two neighbours is one edit. No symbol
/// is edited twice.
///
/// ```
/// assert_eq!(textgauge_edit::osa("teh", "the"), 1);
/// assert_eq!(textgauge_edit::osa("ca", "abc"), 3);
/// ```
pub fn osa(source: &str, target: &str) -> usize {
    unit_distance::<Osa>(source, target)
}

/// Damerau-Levenshtein: [`osa`], but swapped symbols may be edited further.
///
/// ```
/// assert_eq!(textgauge_edit::damerau("ca", "abc"), 2);
/// ```
pub fn damerau(source: &str, target: &str) -> usize {
    let osa = osa(source, target);
    Scratch::with(|scratch| {
        let (pair, work) = scratch.texts(source, target, false);
        kernels::damerau::from_osa(pair, osa, osa, work).unwrap_or(osa)
    })
}

/// The fewest insertions and deletions that turn `source` into `target`.
///
/// ```
/// assert_eq!(textgauge_edit::indel("kitten", "sitting"), 5);
/// ```
pub fn indel(source: &str, target: &str) -> usize {
    unit_distance::<Indel>(source, target)
}

/// The length of the longest common subsequence.
///
/// ```
/// assert_eq!(textgauge_edit::lcs_length("kitten", "sitting"), 4);
/// ```
pub fn lcs_length(source: &str, target: &str) -> usize {
    (source.chars().count() + target.chars().count() - indel(source, target)) / 2
}

/// The number of positions at which two texts differ.
///
/// ```
/// assert_eq!(textgauge_edit::hamming("karolin", "kathrin")?, 3);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
///
/// # Errors
/// If the lengths differ.
pub fn hamming(source: &str, target: &str) -> Result<usize> {
    Comparer::from(DistanceMeasure::Hamming).distance(source, target)
}

/// Jaro's similarity, from 0 to 1. Two empty texts score 1.
///
/// ```
/// assert!((textgauge_edit::jaro("martha", "marhta") - 17.0 / 18.0).abs() < 1e-15);
/// ```
pub fn jaro(source: &str, target: &str) -> f64 {
    jaro_with_bonus(source, target, 0.0)
}

/// [`jaro`] with Winkler's bonus for a common prefix, from 0 to 1.
///
/// ```
/// assert!((textgauge_edit::jaro_winkler("martha", "marhta") - 0.9611).abs() < 1e-4);
/// ```
pub fn jaro_winkler(source: &str, target: &str) -> f64 {
    jaro_with_bonus(source, target, DistanceConfig::default().prefix_weight)
}

/// One cheapest way to turn `source` into `target`, in linear memory.
///
/// ```
/// use textgauge_edit::Op::{Insert, Match, Substitute};
/// let alignment = textgauge_edit::align("kitten", "sitting")?;
/// assert_eq!(alignment.ops, [Substitute, Match, Match, Match, Substitute, Match, Insert]);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
///
/// # Errors
/// If the pair is too long.
pub fn align(source: &str, target: &str) -> Result<Alignment> {
    Comparer::default().align(source, target)
}

pub(crate) fn jaro_with_bonus(source: &str, target: &str, prefix_weight: f64) -> f64 {
    if let Some(similarity) =
        kernels::jaro::of_words(source.as_bytes(), target.as_bytes(), prefix_weight)
    {
        return similarity;
    }
    Scratch::with(|scratch| {
        let (pair, work) = scratch.texts(source, target, false);
        kernels::jaro::similarity(pair, prefix_weight, work)
    })
}

#[inline(always)]
fn unit_distance<K: Kernel>(source: &str, target: &str) -> usize {
    distance_within::<K>(source, target, usize::MAX).unwrap_or(usize::MAX)
}

/// The distance over code points, if it is at most `limit`.
#[inline(always)]
pub(crate) fn distance_within<K: Kernel>(
    source: &str,
    target: &str,
    limit: usize,
) -> Option<usize> {
    short::distance::<K>(source.as_bytes(), target.as_bytes())
        .or_else(|| longer_distance::<K>(source, target, limit))
        .filter(|&distance| distance <= limit)
}

#[inline(never)]
fn longer_distance<K: Kernel>(source: &str, target: &str, limit: usize) -> Option<usize> {
    let (source, target) = trim_common(source, target);
    // Against a far longer text, the general kernel can stop at the difference in length.
    let are_words = source.len().max(target.len()) <= WORD_BYTES;
    let of_words = || {
        let (word, other) =
            if source.len() <= target.len() { (source, target) } else { (target, source) };
        short::id_distance::<K>(word.chars().map(u32::from), other.chars().map(u32::from))
    };
    are_words.then(of_words).flatten().or_else(|| {
        Scratch::with(|scratch| {
            let (pair, work) = scratch.texts(source, target, false);
            band::distance::<K>(pair, limit, work)
        })
    })
}

/// [`distance_within`] for texts that are already code points.
#[inline]
pub(crate) fn code_points_within<K: Kernel>(
    source: &[u32],
    target: &[u32],
    limit: usize,
) -> Option<usize> {
    band::distance_or::<K>(source, target, limit, |short, long| {
        code_points_by_table::<K>(short, long, limit)
    })
}

/// [`band::by_table`] for code points.
#[inline]
pub(crate) fn code_points_by_table<K: Kernel>(
    short: &[u32],
    long: &[u32],
    limit: usize,
) -> Option<usize> {
    Scratch::with(|scratch| {
        let (pair, work) = scratch.code_points(short, long);
        band::by_table::<K>(pair, limit, work)
    })
}
