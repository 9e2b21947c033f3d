//! One pair of strings or of token lists.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyString};
use textgauge::Result;
use textgauge::edit::{self, Comparer, DistanceConfig, Measure};

use super::{Keywords, config};
use crate::errors::OrRaise;
use crate::run::{detached, guarded};
use crate::texts::items;

/// Up to this length, giving up the interpreter lock would cost more than the work.
const SHORT: usize = 2048;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(levenshtein, module)?)?;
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

/// Both arguments, if they are strings that UTF-8 can hold.
#[inline(always)]
fn as_texts<'a>(a: Any<'a, '_>, b: Any<'a, '_>) -> Option<(&'a str, &'a str)> {
    let text = |value: Any<'a, '_>| match value.cast_exact::<PyString>() {
        Ok(text) => text.to_str().ok(),
        Err(_) => value.cast::<PyString>().ok()?.to_str().ok(),
    };
    Some((text(a)?, text(b)?))
}

/// Two lists of tokens, each numbered by Python's own equality.
pub(super) struct Tokens<'py> {
    pub(super) lists: [Bound<'py, PyList>; 2],
    pub(super) ids: [Vec<usize>; 2],
}

impl<'py> Tokens<'py> {
    /// The tokens of a string are its characters.
    pub(super) fn extract(a: Any<'_, 'py>, b: Any<'_, 'py>, graphemes: bool) -> PyResult<Self> {
        let py = a.py();
        let list = |value: Any<'_, 'py>, name| match value.cast::<PyString>() {
            Ok(text) if graphemes => PyList::new(py, edit::symbols(text.to_str()?, true)),
            Ok(text) => Ok(py.get_type::<PyList>().call1((text,))?.cast_into()?),
            // A copy, so that later changes to the caller's list do not reach an alignment.
            Err(_) => items(value, name).map(|list| list.get_slice(0, list.len())),
        };
        let lists = [list(a, "a")?, list(b, "b")?];
        if a.is_instance_of::<PyString>() != b.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(
                "give two strings or two lists of tokens, not one of each",
            ));
        }
        let known = PyDict::new(py);
        let number = |token: Bound<'py, PyAny>| match known.get_item(&token)? {
            Some(id) => id.extract(),
            None => known.set_item(token, known.len()).map(|()| known.len() - 1),
        };
        let ids = |list: &Bound<'py, PyList>| list.iter().map(number).collect::<PyResult<_>>();
        Ok(Self { ids: [ids(&lists[0])?, ids(&lists[1])?], lists })
    }
}

/// Does `work` on sequences of `len` symbols or bytes in all.
pub(super) fn run<T: Send>(
    py: Python<'_>,
    len: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    if len <= SHORT { guarded(work) } else { detached(py, |_| work()) }
}

/// What to compute of strings, and of numbered tokens.
struct Job<T>(
    fn(&Comparer, &str, &str) -> Result<T>,
    fn(&Comparer, &[usize], &[usize]) -> Result<T>,
);

const DISTANCE: Job<usize> = Job(Comparer::distance, Comparer::token_distance);
const SIMILARITY: Job<f64> = Job(Comparer::similarity, Comparer::token_similarity);

#[inline(never)]
fn compare<'py, T: Send>(
    job: Job<T>,
    measure: Option<Measure>,
    a: Any<'_, 'py>,
    b: Any<'_, 'py>,
    options: Option<&Keywords>,
) -> PyResult<T> {
    let mut config = if options.is_some() { config(options)? } else { DistanceConfig::default() };
    if let Some(measure) = measure {
        if options.map_or(Ok(false), |options| options.contains("measure"))? {
            return Err(PyTypeError::new_err(format!(
                "{}() takes no option measure",
                measure.name()
            )));
        }
        config.measure = measure;
    }
    let comparer = config.build().or_raise()?;
    if let Some((source, target)) = as_texts(a, b) {
        return run(a.py(), source.len() + target.len(), || job.0(&comparer, source, target));
    }
    let [source, target] = Tokens::extract(a, b, config.graphemes)?.ids;
    run(a.py(), source.len() + target.len(), || job.1(&comparer, &source, &target))
}

/// The fewest insertions, deletions and substitutions that turn `a` into `b`.
///
/// `a` and `b` are strings, or lists of any hashable tokens. The options are `weights` (insert,
/// delete, substitute), `max_distance` (any higher distance is given as this plus 1) and
/// `graphemes`.
///
/// >>> levenshtein("kitten", "sitting")
/// 3
#[pyfunction]
// With `**options` Python would build a tuple for each call, which takes longer than the distance.
#[pyo3(signature = (a, b, *, weights = None, max_distance = None, graphemes = None))]
fn levenshtein<'py>(
    a: Any<'_, 'py>,
    b: Any<'_, 'py>,
    weights: Option<&Bound<'py, PyAny>>,
    max_distance: Option<&Bound<'py, PyAny>>,
    graphemes: Option<&Bound<'py, PyAny>>,
) -> PyResult<usize> {
    let is_plain = weights.is_none() && max_distance.is_none() && graphemes.is_none();
    if let Some((a, b)) = as_texts(a, b).filter(|(a, b)| is_plain && a.len() + b.len() <= SHORT) {
        return Ok(edit::levenshtein(a, b));
    }
    let given = [("weights", weights), ("max_distance", max_distance), ("graphemes", graphemes)];
    let options = given.into_iter().filter(|(_, value)| value.is_some()).into_py_dict(a.py())?;
    compare(DISTANCE, None, a, b, Some(&options))
}

/// Optimal string alignment: as `levenshtein`, but swapping two neighbours is one edit.
#[pyfunction]
#[pyo3(signature = (a, b, **options))]
fn osa<'py>(a: Any<'_, 'py>, b: Any<'_, 'py>, options: Option<&Keywords>) -> PyResult<usize> {
    compare(DISTANCE, Some(Measure::Osa), a, b, options)
}

/// The Damerau-Levenshtein distance: as `osa`, but swapped symbols may be edited further.
#[pyfunction]
#[pyo3(signature = (a, b, **options))]
fn damerau<'py>(a: Any<'_, 'py>, b: Any<'_, 'py>, options: Option<&Keywords>) -> PyResult<usize> {
    compare(DISTANCE, Some(Measure::Damerau), a, b, options)
}

/// The fewest insertions and deletions that turn `a` into `b`.
#[pyfunction]
#[pyo3(signature = (a, b, **options))]
fn indel<'py>(a: Any<'_, 'py>, b: Any<'_, 'py>, options: Option<&Keywords>) -> PyResult<usize> {
    compare(DISTANCE, Some(Measure::Indel), a, b, options)
}

/// The number of positions at which `a` and `b` differ. Unequal lengths are a ValueError.
#[pyfunction]
#[pyo3(signature = (a, b, **options))]
fn hamming<'py>(a: Any<'_, 'py>, b: Any<'_, 'py>, options: Option<&Keywords>) -> PyResult<usize> {
    compare(DISTANCE, Some(Measure::Hamming), a, b, options)
}

/// The length of the longest common subsequence.
#[pyfunction]
#[pyo3(signature = (a, b, *, graphemes = false))]
fn lcs_length<'py>(a: Any<'_, 'py>, b: Any<'_, 'py>, graphemes: bool) -> PyResult<usize> {
    let indel = Comparer::from(Measure::Indel);
    if let Some((source, target)) = as_texts(a, b).filter(|_| !graphemes) {
        let len = a.len()? + b.len()?;
        return run(a.py(), len, || Ok((len - indel.distance(source, target)?) / 2));
    }
    let [source, target] = Tokens::extract(a, b, graphemes)?.ids;
    let len = source.len() + target.len();
    run(a.py(), len, || Ok((len - indel.token_distance(&source, &target)?) / 2))
}

/// Jaro's similarity, from 0 to 1. Any value below the option `min_similarity` is given as 0.
#[pyfunction]
#[pyo3(signature = (a, b, **options))]
fn jaro<'py>(a: Any<'_, 'py>, b: Any<'_, 'py>, options: Option<&Keywords>) -> PyResult<f64> {
    compare(SIMILARITY, Some(Measure::Jaro), a, b, options)
}

/// As `jaro`, with a bonus of `prefix_weight` (0.1) for each of up to four common leading symbols.
#[pyfunction]
#[pyo3(signature = (a, b, **options))]
fn jaro_winkler<'py>(
    a: Any<'_, 'py>,
    b: Any<'_, 'py>,
    options: Option<&Keywords>,
) -> PyResult<f64> {
    compare(SIMILARITY, Some(Measure::JaroWinkler), a, b, options)
}

/// From 0 to 1: one less the distance as a share of the highest that these lengths allow.
///
/// The option `measure` is "levenshtein", "osa", "damerau", "indel", "lcs", "hamming", "jaro" or
/// "jaro-winkler". Any value below the option `min_similarity` is given as 0.
///
/// >>> similarity("bc", "bca", measure="indel")
/// 0.8
#[pyfunction]
#[pyo3(signature = (a, b, **options))]
fn similarity<'py>(a: Any<'_, 'py>, b: Any<'_, 'py>, options: Option<&Keywords>) -> PyResult<f64> {
    compare(SIMILARITY, None, a, b, options)
}
