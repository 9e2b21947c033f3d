//! One pair of strings or of token lists.

use pyo3::prelude::*;
use pyo3::types::PyString;
use smallvec::SmallVec;
use textgauge::Result;
use textgauge::edit::{Comparer, DistanceConfig, DistanceMeasure, LONGEST_WORD};

use super::tokens::Tokens;
use super::{code_points, config};
use crate::errors::OrRaise;
use crate::run::{detached, guarded};
use crate::values::from_python;

/// Up to this length, giving up the interpreter lock would cost more than the work.
const SHORT: usize = 2048;

type Any<'a, 'py> = &'a Bound<'py, PyAny>;

/// Does `work` on sequences of `len` symbols or bytes in all.
#[inline(always)]
pub(super) fn run<T: Send>(
    py: Python<'_>,
    len: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    if len <= SHORT { guarded(work) } else { detached(py, |_| work()) }
}

/// Reads each option that was `given` a value. The measure is `usual` unless one of them names it.
pub(super) fn comparer(
    usual: DistanceMeasure,
    given: &[(&str, Option<Any>)],
) -> PyResult<Comparer> {
    let mut values = SmallVec::<[_; 4]>::new();
    for &(name, value) in given {
        if let Some(value) = value {
            values.push((name, from_python(name, value)?));
        }
    }
    let mut config: DistanceConfig = config(values.iter().map(|(name, value)| (*name, value)))?;
    if values.iter().all(|(name, _)| *name != "measure") {
        config.measure = usual;
    }
    config.build().or_raise()
}

/// Tokens are cut already, so the option `graphemes` has no more to do.
pub(super) fn for_tokens(comparer: Comparer) -> PyResult<Comparer> {
    DistanceConfig { graphemes: false, ..*comparer.config() }.build().or_raise()
}

/// Compares two strings, or two lists of tokens, with whichever of the two methods is quicker.
#[inline(always)]
fn compare<'py, T: Send>(
    comparer: Comparer,
    a: Any<'_, 'py>,
    b: Any<'_, 'py>,
    of_texts: impl Fn(&Comparer, &str, &str) -> Result<T> + Sync,
    of_ids: impl Fn(&Comparer, &[u32], &[u32]) -> Result<T> + Sync,
) -> PyResult<T> {
    if let (Some(a), Some(b)) = (as_string(a), as_string(b))
        && code_points::seems_ascii_word(a)
        && let (Ok(a), Ok(b)) = (a.to_str(), b.to_str())
        && b.len() <= 2 * LONGEST_WORD
    {
        return guarded(
            #[inline(always)]
            || of_texts(&comparer, a, b),
        );
    }
    compare_others(comparer, a, b, of_texts, of_ids)
}

#[inline(never)]
fn compare_others<'py, T: Send>(
    comparer: Comparer,
    a: Any<'_, 'py>,
    b: Any<'_, 'py>,
    of_texts: impl Fn(&Comparer, &str, &str) -> Result<T> + Sync,
    of_ids: impl Fn(&Comparer, &[u32], &[u32]) -> Result<T> + Sync,
) -> PyResult<T> {
    let py = a.py();
    let (Some(a), Some(b)) = (as_string(a), as_string(b)) else {
        let tokens = Tokens::extract(a, b, false)?;
        let comparer = for_tokens(comparer)?;
        let (a, b) = tokens.ids();
        return run(py, a.len() + b.len(), || of_ids(&comparer, a, b));
    };
    if comparer.config().graphemes {
        let (a, b) = (a.to_str()?, b.to_str()?);
        return run(py, a.len() + b.len(), || of_texts(&comparer, a, b));
    }
    code_points::with_pair(a, b, |a, b| run(py, a.len() + b.len(), || of_ids(&comparer, a, b)))
}

/// Asking for the exact type first spares a call into Python.
#[inline(always)]
fn as_string<'a, 'py>(value: Any<'a, 'py>) -> Option<&'a Bound<'py, PyString>> {
    value.cast_exact().or_else(|_| value.cast()).ok()
}

/// With `**options` Python would build a tuple for each call, which takes longer than a distance.
macro_rules! pair_functions {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($option:ident),+) -> $value:ty = $measure:ident, $of_texts:ident, $of_ids:ident;
    )+) => {
        pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($name, module)?)?;)+
            Ok(())
        }
        $(
            $(#[$doc])*
            #[pyfunction]
            #[pyo3(signature = (a, b, *, $($option = None),+))]
            #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
            fn $name<'py>(
                a: Any<'_, 'py>,
                b: Any<'_, 'py>,
                $($option: Option<&Bound<'py, PyAny>>),+
            ) -> PyResult<$value> {
                let measure = DistanceMeasure::$measure;
                // With a call of its own, the usual case is compiled for its one measure.
                if $($option.is_none())&&+ {
                    return compare(
                        measure.into(), a, b,
                        #[inline(always)] |it, a, b| it.$of_texts(a, b),
                        Comparer::$of_ids,
                    );
                }
                let comparer = comparer(measure, &[$((stringify!($option), $option)),+])?;
                compare(comparer, a, b, Comparer::$of_texts, Comparer::$of_ids)
            }
        )+
    };
}

pair_functions! {
    /// The fewest insertions, deletions and substitutions that turn `a` into `b`.
    ///
    /// `a` and `b` are strings, or lists of any hashable tokens. The options are `weights` (insert,
    /// delete, substitute), `max_distance` (any higher distance is given as this plus 1) and
    /// `graphemes`.
    ///
    /// >>> levenshtein("kitten", "sitting")
    /// 3
    fn levenshtein(weights, max_distance, graphemes) -> usize =
        Levenshtein, distance, code_point_distance;

    /// Optimal string alignment: as `levenshtein`, but swapping two neighbours is one edit.
    fn osa(max_distance, graphemes) -> usize = Osa, distance, code_point_distance;

    /// The Damerau-Levenshtein distance: as `osa`, but swapped symbols may be edited further.
    fn damerau(max_distance, graphemes) -> usize = Damerau, distance, code_point_distance;

    /// The fewest insertions and deletions that turn `a` into `b`.
    fn indel(max_distance, graphemes) -> usize = Indel, distance, code_point_distance;

    /// The number of positions at which `a` and `b` differ. Unequal lengths are a ValueError.
    fn hamming(max_distance, graphemes) -> usize = Hamming, distance, code_point_distance;

    /// The length of the longest common subsequence.
    fn lcs_length(graphemes) -> usize = Indel, lcs_length, code_point_lcs_length;

    /// Jaro's similarity, from 0 to 1. Any value below the option `min_similarity` is given as 0.
    fn jaro(min_similarity, graphemes) -> f64 = Jaro, similarity, code_point_similarity;

    /// As `jaro`, with a bonus of `prefix_weight` (0.1) for each of up to four common leading symbols.
    fn jaro_winkler(min_similarity, graphemes, prefix_weight) -> f64 =
        JaroWinkler, similarity, code_point_similarity;

    /// From 0 to 1: one less the distance as a share of the highest that these lengths allow.
    ///
    /// The option `measure` is "levenshtein", "osa", "damerau", "indel", "lcs", "hamming", "jaro" or
    /// "jaro-winkler". Any value below the option `min_similarity` is given as 0.
    ///
    /// >>> similarity("bc", "bca", measure="indel")
    /// 0.8
    fn similarity(measure, weights, max_distance, min_similarity, graphemes, prefix_weight) -> f64 =
        Levenshtein, similarity, code_point_similarity;
}
