//! The weights of terms as a tool of their own.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};
use textgauge::io::write_whole;
use textgauge::semantic::{FrequencyTable, Term, Tfidf, TfidfConfig};
use textgauge::{Batch, Error, Result};

use crate::options;
use crate::run::{detached, guarded};
use crate::texts::{text, texts};
use crate::values::unpickled;

type Any<'py> = Bound<'py, PyAny>;

/// TF-IDF fitted on some documents: vectors, top terms and similarities. It can be pickled.
#[pyclass(frozen, module = "textgauge")]
pub(super) struct TfidfModel {
    config: TfidfConfig,
    table: FrequencyTable,
    model: Tfidf,
}

const PICKLE_FORMAT: u32 = 1;

/// The format, the options as JSON, and the table.
type Pickle<'py> = (u32, String, Bound<'py, PyBytes>);

impl TfidfModel {
    fn new(
        py: Python<'_>,
        config: TfidfConfig,
        table: impl FnOnce(&TfidfConfig) -> Result<FrequencyTable> + Send,
    ) -> PyResult<Self> {
        detached(py, |_| {
            if config.table.is_some() {
                return Err(Error::option("table", "is not for a model; use TfidfModel.load"));
            }
            let table = table(&config)?;
            Ok(Self { model: config.build_with(&table)?, config, table })
        })
    }
}

fn weights(py: Python<'_>, terms: Vec<Term>) -> PyResult<Bound<'_, PyDict>> {
    terms.into_iter().map(|term| (term.term, term.weight)).into_py_dict(py)
}

#[pymethods]
impl TfidfModel {
    /// Counts in how many of `documents` each term occurs. Keywords are the options of `tfidf`.
    #[staticmethod]
    #[pyo3(signature = (documents, *, preset=None, threads=None, **options))]
    fn fit(
        documents: &Any<'_>,
        preset: Option<&Any<'_>>,
        threads: Option<i64>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (py, threads) = (documents.py(), options::threads(threads)?);
        let documents = texts(documents, "documents")?;
        let documents: Vec<&str> = documents.iter().map(|text| &**text).collect();
        let fit =
            |config: &TfidfConfig| config.fit_table(&Batch::of_references(&documents), threads);
        Self::new(py, options::config(preset, options)?, fit)
    }

    /// Reads a table that `save` or `fit` wrote. Give the preset and options that it was fitted with.
    #[staticmethod]
    #[pyo3(signature = (path, *, preset=None, **options))]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        preset: Option<&Any<'_>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        Self::new(py, options::config(preset, options)?, |_| FrequencyTable::load(path))
    }

    /// Writes the document frequencies, for `load` and for the option `table` of `tfidf`.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        detached(py, |_| write_whole(&path, &[] as &[PathBuf], |out| self.table.write(out)))
    }

    /// The weight of each term of `text`.
    fn vector<'py>(&self, text: Any<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (py, text) = (text.py(), self::text(text, "text")?);
        weights(py, detached(py, |_| self.model.vector(&text))?)
    }

    /// The `vector` of each of `texts`. scikit-learn's DictVectorizer makes a matrix of them.
    fn vectors<'py>(&self, texts: &Any<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (py, texts) = (texts.py(), self::texts(texts, "texts")?);
        let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
        let vectors = detached(py, |_| self.model.vectors(&texts))?;
        vectors.into_iter().map(|terms| weights(py, terms)).collect()
    }

    /// Up to `count` terms of `text` with their weights, the heaviest first.
    #[pyo3(signature = (text, count=10))]
    fn top_terms(&self, text: Any<'_>, count: usize) -> PyResult<Vec<(String, f64)>> {
        let (py, text) = (text.py(), self::text(text, "text")?);
        let terms = detached(py, |_| self.model.top_terms(&text, count))?;
        Ok(terms.into_iter().map(|term| (term.term, term.weight)).collect())
    }

    /// The cosine of two texts' vectors; 0 if one has no weight.
    fn similarity(&self, a: Any<'_>, b: Any<'_>) -> PyResult<f64> {
        let (a, b) = (text(a, "a")?, text(b, "b")?);
        guarded(|| self.model.similarity(&a, &b))
    }

    fn __repr__(&self) -> String {
        let (documents, terms) = (self.table.documents(), self.table.terms());
        format!("<TfidfModel of {documents} documents, {terms} terms>")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, Pickle<'py>)> {
        let config = serde_json::json!(self.config).to_string();
        let mut table = Vec::new();
        self.table.write(&mut table)?;
        Ok((
            py.get_type::<Self>().getattr("_restore")?,
            (PICKLE_FORMAT, config, PyBytes::new(py, &table)),
        ))
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, format: u32, config: &str, table: &[u8]) -> PyResult<Self> {
        let config = unpickled(format, PICKLE_FORMAT, config)?;
        Self::new(py, config, |_| FrequencyTable::from_bytes(table, "the pickle"))
    }
}
