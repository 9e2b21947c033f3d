//! Counts, figures and spans in the shapes that other packages take and give them.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};
use textgauge::classification::EntityConfig;
use textgauge::edit::{Alignment, Comparer, DistanceMeasure, EditCounts, Op, Run};
use textgauge::overlap::{Bleu, BleuStats, Rouge, RougeMeasure};
use textgauge::{Result, Tally, measured};

use super::built_metric::BuiltMetric;
use crate::results::Score;
use crate::run::{detached, guarded};

/// The score that `metric` gives for counts that were made elsewhere.
#[pyfunction]
fn bleu_of_counts(
    metric: &BuiltMetric,
    matches: Vec<u64>,
    totals: Vec<u64>,
    hypothesis_length: u64,
    reference_length: u64,
) -> PyResult<Score> {
    let bleu = metric.unmeasured.downcast::<Bleu>();
    let (bleu, _) = bleu.ok_or_else(|| PyTypeError::new_err("the metric is not bleu"))?;
    let stats = BleuStats::of_counts(&matches, &totals, hypothesis_length, reference_length);
    Ok(Score::of(measured(bleu.clone(), Tally::pooled(stats, 1).into()).into(), 0))
}

/// Each type's precision, recall and F1 as a `triple`, which is a class of named tuples. Making them
/// from each score's `details` would take longer than ROUGE itself.
#[pyfunction]
fn rouge_triples<'py>(
    metric: &BuiltMetric,
    hypothesis: Bound<'py, PyAny>,
    references: &Bound<'py, PyAny>,
    triple: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    // `tuple.__new__` makes a named tuple without running its constructor's Python code.
    static NEW_TUPLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = triple.py();
    let find = || py.get_type::<PyTuple>().getattr("__new__").map(Bound::unbind);
    let new_tuple = NEW_TUPLE.get_or_try_init(py, find)?.bind(py);

    let measured = metric.measure(hypothesis, references)?;
    let rouge = measured.downcast::<Rouge>();
    let (_, found) = rouge.ok_or_else(|| PyTypeError::new_err("the metric is not rouge"))?;
    let by_type = PyDict::new(py);
    for (at, name) in metric.names.iter().enumerate() {
        let mean = |measure| found.tally.stats.mean(at, measure);
        let figures =
            (mean(RougeMeasure::Precision), mean(RougeMeasure::Recall), mean(RougeMeasure::F1));
        by_type.set_item(name, new_tuple.call1((triple, figures))?)?;
    }
    Ok(by_type)
}

/// The arguments of jiwer's `AlignmentChunk`.
type Chunk = (&'static str, usize, usize, usize, usize);

fn chunk(Run { op, source, target }: Run) -> Chunk {
    let name = if op == Op::Match { "equal" } else { op.name() };
    (name, source.start, source.end, target.start, target.end)
}

/// Under the names of jiwer's `WordOutput`.
#[derive(IntoPyObject)]
struct AlignedSentences {
    alignments: Vec<Vec<Chunk>>,
    wer: f64,
    mer: f64,
    wil: f64,
    wip: f64,
    hits: u64,
    substitutions: u64,
    insertions: u64,
    deletions: u64,
}

/// Aligns each of some `pairs` of a reference and a hypothesis, which the caller has cut into tokens.
#[pyfunction]
fn align_sentences(
    py: Python<'_>,
    pairs: Vec<(Vec<PyBackedStr>, Vec<PyBackedStr>)>,
) -> PyResult<AlignedSentences> {
    let alignments: Vec<Alignment> = detached(py, |control| {
        let comparer = Comparer::from(DistanceMeasure::Levenshtein);
        let align = |(reference, hypothesis): &(Vec<_>, Vec<_>)| -> Result<_> {
            control.check()?;
            comparer.align_tokens(reference, hypothesis)
        };
        pairs.iter().map(align).collect()
    })?;
    let counts: EditCounts = alignments.iter().map(Alignment::counts).sum();
    Ok(AlignedSentences {
        alignments: alignments.iter().map(|it| it.runs().map(chunk).collect()).collect(),
        wer: counts.error_rate(),
        mer: counts.match_error_rate(),
        wil: counts.information_lost(),
        wip: counts.information_preserved(),
        hits: counts.hits,
        substitutions: counts.substitutions,
        insertions: counts.insertions,
        deletions: counts.deletions,
    })
}

/// The type, the first token and the last token of each entity that some `tags` spell.
#[pyfunction]
fn entity_spans(tags: Vec<PyBackedStr>, suffix: bool) -> PyResult<Vec<(String, usize, usize)>> {
    let spans = guarded(|| EntityConfig { suffix, ..EntityConfig::default() }.spans(&tags))?;
    Ok(spans.into_iter().map(|(kind, span)| (kind.to_string(), span.start, span.end - 1)).collect())
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(align_sentences, module)?)?;
    module.add_function(wrap_pyfunction!(bleu_of_counts, module)?)?;
    module.add_function(wrap_pyfunction!(entity_spans, module)?)?;
    module.add_function(wrap_pyfunction!(rouge_triples, module)?)
}
