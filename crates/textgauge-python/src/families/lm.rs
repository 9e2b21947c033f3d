//! `textgauge._native.lm`: the model inside `NgramModel`, and perplexity under a transformer.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyDict, PyString};
use textgauge::io::ReadOptions;
use textgauge::lm::{
    Control, Filter, NgramModel, PerplexityConfig, Scorer, Sentence, TextFile, TrainConfig,
    is_transformer, measure_under_transformer, train_on_files,
};
use textgauge::{Result, Threads, measured};

use crate::errors::OrRaise;
use crate::results::Scores;
use crate::run::{WORTH_DETACHING, detached_on, guarded};
use crate::texts::{file_lines, texts};
use crate::warnings::warn;
use crate::{arrays, options, values};

#[pyclass(frozen, module = "textgauge._native.lm")]
pub(super) struct Ngrams(NgramModel);

/// What a pickle holds of a model.
#[derive(FromPyObject, IntoPyObject)]
enum Pickled<'py> {
    Arpa(Bound<'py, PyBytes>),
    /// The path of its binary file, and its stamped hash.
    Mapped(PathBuf, String),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Bounds {
    min_perplexity: Option<f64>,
    max_perplexity: Option<f64>,
    min_percentile: Option<f64>,
    max_percentile: Option<f64>,
}

/// Does `work` without the interpreter lock, and open to Ctrl-C.
fn controlled<T: Send>(
    py: Python<'_>,
    threads: Option<i64>,
    work: impl FnOnce(Control) -> Result<T> + Send,
) -> PyResult<T> {
    detached_on(py, options::threads(threads)?, work)
}

impl Ngrams {
    fn scorer(&self, keywords: &Bound<'_, PyDict>) -> PyResult<Scorer<'_>> {
        let config = match keywords.is_empty() {
            true => PerplexityConfig::default(),
            false => options::config(None, Some(keywords))?,
        };
        Scorer::new(&self.0, &config).or_raise()
    }

    /// Does `work` on the strings in `lines`, with a scorer that has the options in `keywords`.
    fn with_scorer<T: Send>(
        &self,
        lines: &Bound<'_, PyAny>,
        threads: Option<i64>,
        keywords: &Bound<'_, PyDict>,
        work: impl FnOnce(&Scorer, &[PyBackedStr], Control) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (scorer, lines) = (self.scorer(keywords)?, file_lines(lines, "lines")?);
        match &lines[..] {
            [line] if line.len() < WORTH_DETACHING && threads.is_none() => {
                guarded(|| work(&scorer, &lines, Threads::ONE.into()))
            }
            _ => controlled(keywords.py(), threads, |control| work(&scorer, &lines, control)),
        }
    }
}

#[pymethods]
impl Ngrams {
    /// `source` is a path if `is_file`, and else the lines. Also gives what training found.
    #[staticmethod]
    fn train<'py>(
        source: &Bound<'py, PyAny>,
        is_file: bool,
        format: Option<&str>,
        preset: &Bound<'py, PyAny>,
        threads: Option<i64>,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<(Self, Bound<'py, PyAny>)> {
        let py = source.py();
        let config: TrainConfig = options::config(Some(preset), Some(keywords))?;
        let (model, summary) = if is_file {
            let path: PathBuf = source.extract()?;
            let format = format.map(str::parse).transpose().or_raise()?;
            let open =
                || TextFile::open(&path, None, &ReadOptions { format, ..Default::default() });
            controlled(py, threads, |control| train_on_files([open()], &config, control))?
        } else {
            let lines = file_lines(source, "lines")?;
            controlled(py, threads, |control| config.train(&lines, control))?
        };
        warn(py, &summary.warnings)?;
        Ok((Self(model), values::serialized(py, &summary)?))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, threads: Option<i64>) -> PyResult<Self> {
        controlled(py, threads, |control| NgramModel::load_with(&path, control)).map(Self)
    }

    fn save(&self, py: Python<'_>, path: PathBuf, threads: Option<i64>) -> PyResult<()> {
        controlled(py, threads, |control| self.0.save_with(&path, control))
    }

    #[new]
    fn new(py: Python<'_>, pickled: Pickled<'_>) -> PyResult<Self> {
        let model = match pickled {
            Pickled::Arpa(text) => {
                let mut text = text.as_bytes();
                controlled(py, None, |control| {
                    NgramModel::read_arpa(&mut text, "the pickle", control)
                })
            }
            Pickled::Mapped(path, hash) => {
                controlled(py, None, |_| NgramModel::reopen(&path, &hash))
            }
        };
        model.map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Pickled<'py>,)> {
        if let Some(path) = self.0.mapped_path() {
            let hash = controlled(py, None, |_| Ok(self.0.stamped_hash()))?;
            return Ok((Pickled::Mapped(path.into(), hash),));
        }
        let mut arpa = Vec::new();
        controlled(py, None, |control| self.0.write_arpa(&mut arpa, "the pickle", control))?;
        Ok((Pickled::Arpa(PyBytes::new(py, &arpa)),))
    }

    fn ngram_counts(&self) -> Vec<usize> {
        self.0.ngram_counts()
    }

    fn tokenize(&self) -> Option<&'static str> {
        self.0.tokenize().map(|tokenize| tokenize.name())
    }

    fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    fn scores(
        &self,
        lines: &Bound<'_, PyAny>,
        keep: (bool, bool),
        threads: Option<i64>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Scores> {
        let found = self.with_scorer(lines, threads, keywords, |scorer, lines, control| {
            let measurements = scorer.measure(lines, options::keep(keep), control)?;
            Ok(measured(Arc::new(scorer.metric()), measurements))
        })?;
        Scores::of_kept(lines.py(), found.into(), options::keep(keep), options::threads(threads)?)
    }

    /// A number for a bare string, and else an array.
    fn log10_probabilities<'py>(
        &self,
        lines: &Bound<'py, PyAny>,
        threads: Option<i64>,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if lines.is_instance_of::<PyString>()
            && threads.is_none()
            && let [line] = &file_lines(lines, "lines")?[..]
            && line.len() < WORTH_DETACHING
        {
            let scorer = self.scorer(keywords)?;
            return guarded(|| scorer.log10_probability(line))?.into_bound_py_any(lines.py());
        }
        let found = self.with_scorer(lines, threads, keywords, |scorer, lines, control| {
            scorer.map(lines, control, |sentence| sentence.log10_probability())
        })?;
        match found[..] {
            [only] if lines.is_instance_of::<PyString>() => only.into_bound_py_any(lines.py()),
            _ => arrays::vector(lines.py(), found),
        }
    }

    fn keeps(
        &self,
        texts: &Bound<'_, PyAny>,
        bounds: Bounds,
        threads: Option<i64>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Vec<bool>> {
        let Bounds { min_perplexity, max_perplexity, min_percentile, max_percentile } = bounds;
        let filter = Filter {
            min_perplexity,
            max_perplexity,
            min_percentile,
            max_percentile,
            ..Filter::default()
        };
        filter.check().or_raise()?;
        let (scorer, correction) = self.scorer(keywords)?.for_filtering();
        warn(texts.py(), correction.as_slice())?;
        let texts = file_lines(texts, "texts")?;
        controlled(keywords.py(), threads, |control| {
            Ok(filter.select(&scorer.map(&texts, control, |text| text.perplexity())?))
        })
    }

    fn token_scores(
        &self,
        lines: &Bound<'_, PyAny>,
        threads: Option<i64>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Vec<Vec<TokenScore>>> {
        let describe = |sentence: &Sentence| {
            let tokens = sentence.tokens();
            tokens.map(|t| (t.token.into(), t.log10_probability, t.ngram_length, t.oov)).collect()
        };
        self.with_scorer(lines, threads, keywords, |scorer, lines, control| {
            scorer.map(lines, control, describe)
        })
    }
}

/// The token, its log probability, the length of the n-gram found, and whether it is unknown.
type TokenScore = (String, f32, u32, bool);

#[pyfunction]
fn transformer_scores(
    strings: &Bound<'_, PyAny>,
    model: PathBuf,
    keep: (bool, bool),
    threads: Option<i64>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Scores> {
    if !is_transformer(&model) {
        return Err(PyTypeError::new_err(
            "model is no NgramModel; open an ARPA or binary file with NgramModel.load(path)",
        ));
    }
    let mut given = options::options(Some(keywords))?;
    given.insert("model".into(), model.to_string_lossy().into());
    let owned = texts(strings, "texts")?;
    let all: Vec<&str> = owned.iter().map(|text| &**text).collect();
    let found = controlled(strings.py(), threads, |control| {
        measure_under_transformer(&all, given, options::keep(keep), control)
    })?;
    Scores::of_kept(strings.py(), found.into(), options::keep(keep), options::threads(threads)?)
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(transformer_scores, module)?)?;
    module.add_class::<Ngrams>()
}
