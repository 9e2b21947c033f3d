//! One pair of strings or of token lists.

use std::panic::catch_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool, PyFloat, PyInt, PyString, PyTuple};
use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};
use textgauge::Result;
use textgauge::edit::{self, Comparer, DistanceConfig, DistanceMeasure};

use super::tokens::Tokens;
use super::{code_points, config, shortcut};
use crate::errors::OrRaise;
use crate::run::{detached, guarded};

/// Up to this length, giving up the interpreter lock would cost more than the work.
const SHORT: usize = 2048;
/// The longest word that the kernel for ASCII takes.
const WORD: usize = 16;

/// Whether the last pair began with a short ASCII word. Those are quickest as UTF-8 and all else as
/// code points, but asking which a string is takes a tenth of the call. So this only guesses.
static EXPECTS_WORDS: AtomicBool = AtomicBool::new(true);

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(shortcut::before(wrap_pyfunction!(levenshtein, module)?, module)?)?;
    module.add_function(wrap_pyfunction!(osa, module)?)?;
    module.add_function(wrap_pyfunction!(damerau, module)?)?;
    module.add_function(wrap_pyfunction!(indel, module)?)?;
    module.add_function(wrap_pyfunction!(hamming, module)?)?;
    module.add_function(wrap_pyfunction!(lcs_length, module)?)?;
    module.add_function(wrap_pyfunction!(jaro, module)?)?;
    module.add_function(wrap_pyfunction!(jaro_winkler, module)?)?;
    module.add_function(wrap_pyfunction!(similarity, module)?)
}

type Any<'a, 'py> = &'a Bound<'py, PyAny>;
/// An option's name, and its value if it was given.
pub(super) type Keyword<'a, 'py> = (&'static str, Option<Any<'a, 'py>>);

/// Does `work` on sequences of `len` symbols or bytes in all.
#[inline(always)]
pub(super) fn run<T: Send>(
    py: Python<'_>,
    len: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    if len <= SHORT { guarded(work) } else { detached(py, |_| work()) }
}

/// Both arguments, if they are strings.
#[inline(always)]
fn as_strings<'a, 'py>(
    a: Any<'a, 'py>,
    b: Any<'a, 'py>,
) -> Option<(&'a Bound<'py, PyString>, &'a Bound<'py, PyString>)> {
    let string = |value: Any<'a, 'py>| value.cast_exact().or_else(|_| value.cast()).ok();
    Some((string(a)?, string(b)?))
}

/// Both arguments, if they are short strings that were expected.
#[inline(always)]
fn as_words<'a>(a: Any<'a, '_>, b: Any<'a, '_>) -> Option<(&'a str, &'a str)> {
    let (a, b) = as_strings(a, b).filter(|_| expects_words())?;
    Some((a.to_str().ok()?, b.to_str().ok()?)).filter(|(a, b)| are_words(a, b))
}

#[inline(always)]
pub(super) fn expects_words() -> bool {
    EXPECTS_WORDS.load(Relaxed)
}

#[inline(always)]
pub(super) fn are_words(a: &str, b: &str) -> bool {
    a.bytes().next().is_none_or(|byte| byte.is_ascii()) && a.len().max(b.len()) <= 2 * WORD
}

/// The options of `measure`. Those that are plainly right skip the general way, which reads them
/// leniently and explains what is wrong, but takes longer than most distances.
pub(super) fn comparer(
    py: Python<'_>,
    measure: DistanceMeasure,
    given: &[Keyword],
) -> PyResult<Comparer> {
    let mut given = given.iter().filter_map(|&(name, value)| Some((name, value?)));
    let (mut plain, all) = (DistanceConfig { measure, ..Default::default() }, given.clone());
    if given.all(|(name, value)| set_plainly(&mut plain, name, value).is_some()) {
        return plain.build().or_raise();
    }
    let options = all.into_py_dict(py)?;
    let mut config: DistanceConfig = config(Some(&options))?;
    if !options.contains("measure")? {
        config.measure = measure;
    }
    config.build().or_raise()
}

fn set_plainly(config: &mut DistanceConfig, name: &str, value: Any<'_, '_>) -> Option<()> {
    let whole = |value: Any<'_, '_>| value.cast_exact::<PyInt>().ok()?.extract::<usize>().ok();
    let real = || Some(value.cast_exact::<PyFloat>().ok()?.value());
    match name {
        "max_distance" => config.max_distance = Some(whole(value)?),
        "min_similarity" => config.min_similarity = Some(real()?),
        "prefix_weight" => config.prefix_weight = real()?,
        "graphemes" => config.graphemes = value.cast_exact::<PyBool>().ok()?.is_true(),
        "measure" => {
            let name = StrDeserializer::<NameError>::new(value.extract().ok()?);
            config.measure = DistanceMeasure::deserialize(name).ok()?;
        }
        "weights" => {
            let weights = value.cast_exact::<PyTuple>().ok().filter(|all| all.len() == 3)?;
            let weight = |at| u16::try_from(whole(&*weights.get_borrowed_item(at).ok()?)?).ok();
            config.weights = [weight(0)?, weight(1)?, weight(2)?].into();
        }
        _ => return None,
    }
    Some(())
}

/// What to compute of strings, and of code points or numbered tokens.
trait Job {
    type Value: Send;
    fn of_texts(comparer: &Comparer, a: &str, b: &str) -> Result<Self::Value>;
    fn of_ids(comparer: &Comparer, a: &[u32], b: &[u32]) -> Result<Self::Value>;
}

struct Distance;

impl Job for Distance {
    type Value = usize;

    #[inline(always)]
    fn of_texts(comparer: &Comparer, a: &str, b: &str) -> Result<usize> {
        comparer.distance(a, b)
    }

    fn of_ids(comparer: &Comparer, a: &[u32], b: &[u32]) -> Result<usize> {
        comparer.code_point_distance(a, b)
    }
}

struct Similarity;

impl Job for Similarity {
    type Value = f64;

    fn of_texts(comparer: &Comparer, a: &str, b: &str) -> Result<f64> {
        comparer.similarity(a, b)
    }

    fn of_ids(comparer: &Comparer, a: &[u32], b: &[u32]) -> Result<f64> {
        comparer.code_point_similarity(a, b)
    }
}

/// The symbols that Indel's edits leave.
struct CommonLength;

impl Job for CommonLength {
    type Value = usize;

    fn of_texts(comparer: &Comparer, a: &str, b: &str) -> Result<usize> {
        let len = |text: &str| match comparer.config().graphemes {
            true => edit::symbols(text, true).len(),
            false => text.chars().count(),
        };
        Ok((len(a) + len(b) - comparer.distance(a, b)?) / 2)
    }

    fn of_ids(comparer: &Comparer, a: &[u32], b: &[u32]) -> Result<usize> {
        Ok((a.len() + b.len() - comparer.code_point_distance(a, b)?) / 2)
    }
}

#[inline(always)]
fn compare<'py, J: Job>(
    comparer: Comparer,
    a: Any<'_, 'py>,
    b: Any<'_, 'py>,
) -> PyResult<J::Value> {
    match as_words(a, b) {
        Some((a, b)) => J::of_texts(&comparer, a, b).or_raise(),
        None => compare_others::<J>(comparer, a, b),
    }
}

#[inline(never)]
fn compare_others<'py, J: Job>(
    comparer: Comparer,
    a: Any<'_, 'py>,
    b: Any<'_, 'py>,
) -> PyResult<J::Value> {
    let py = a.py();
    let Some((a, b)) = as_strings(a, b) else {
        let (tokens, comparer) = (Tokens::extract(a, b, false)?, for_tokens(comparer)?);
        let (a, b) = tokens.ids();
        return run(py, a.len() + b.len(), || J::of_ids(&comparer, a, b));
    };
    if comparer.config().graphemes {
        let (a, b) = (a.to_str()?, b.to_str()?);
        return run(py, a.len() + b.len(), || J::of_texts(&comparer, a, b));
    }
    code_points::with_pair(a, b, |a, b| {
        expect_more_like(a, b);
        run(py, a.len() + b.len(), || J::of_ids(&comparer, a, b))
    })
}

#[inline(always)]
fn expect_more_like(a: &[u32], b: &[u32]) {
    let are_words = a.len().max(b.len()) <= WORD && a.first().is_none_or(|&point| point < 0x80);
    EXPECTS_WORDS.store(are_words, Relaxed);
}

/// The plain distance by code points, unless it is long enough to let other threads run, or fails.
#[inline(never)]
pub(super) fn short_levenshtein(a: &Bound<'_, PyString>, b: &Bound<'_, PyString>) -> Option<usize> {
    let found = code_points::with_pair(a, b, |a, b| {
        expect_more_like(a, b);
        let distance = || Comparer::default().code_point_distance(a, b).ok();
        Ok((a.len() + b.len() <= SHORT).then(|| catch_unwind(distance).ok()?))
    });
    found.ok()??
}

/// Tokens are cut already, so the option `graphemes` has no more to do.
pub(super) fn for_tokens(comparer: Comparer) -> PyResult<Comparer> {
    DistanceConfig { graphemes: false, ..*comparer.config() }.build().or_raise()
}

/// With `**options` Python would build a tuple for each call, which takes longer than a distance.
macro_rules! pair_functions {
    ($($(#[$doc:meta])* fn $name:ident($($option:ident),+) = $job:ident of $measure:ident;)+) => {$(
        $(#[$doc])*
        #[pyfunction]
        #[pyo3(signature = (a, b, *, $($option = None),+))]
        #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
        fn $name<'py>(
            a: Any<'_, 'py>,
            b: Any<'_, 'py>,
            $($option: Option<&Bound<'py, PyAny>>),+
        ) -> PyResult<<$job as Job>::Value> {
            if $($option.is_none())&&+ {
                return compare::<$job>(DistanceMeasure::$measure.into(), a, b);
            }
            let given = [$((stringify!($option), $option)),+];
            compare::<$job>(comparer(a.py(), DistanceMeasure::$measure, &given)?, a, b)
        }
    )+};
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
    fn levenshtein(weights, max_distance, graphemes) = Distance of Levenshtein;

    /// Optimal string alignment: as `levenshtein`, but swapping two neighbours is one edit.
    fn osa(max_distance, graphemes) = Distance of Osa;

    /// The Damerau-Levenshtein distance: as `osa`, but swapped symbols may be edited further.
    fn damerau(max_distance, graphemes) = Distance of Damerau;

    /// The fewest insertions and deletions that turn `a` into `b`.
    fn indel(max_distance, graphemes) = Distance of Indel;

    /// The number of positions at which `a` and `b` differ. Unequal lengths are a ValueError.
    fn hamming(max_distance, graphemes) = Distance of Hamming;

    /// The length of the longest common subsequence.
    fn lcs_length(graphemes) = CommonLength of Indel;

    /// Jaro's similarity, from 0 to 1. Any value below the option `min_similarity` is given as 0.
    fn jaro(min_similarity, graphemes) = Similarity of Jaro;

    /// As `jaro`, with a bonus of `prefix_weight` (0.1) for each of up to four common leading symbols.
    fn jaro_winkler(min_similarity, graphemes, prefix_weight) = Similarity of JaroWinkler;

    /// From 0 to 1: one less the distance as a share of the highest that these lengths allow.
    ///
    /// The option `measure` is "levenshtein", "osa", "damerau", "indel", "lcs", "hamming", "jaro" or
    /// "jaro-winkler". Any value below the option `min_similarity` is given as 0.
    ///
    /// >>> similarity("bc", "bca", measure="indel")
    /// 0.8
    fn similarity(measure, weights, max_distance, min_similarity, graphemes, prefix_weight) =
        Similarity of Levenshtein;
}
