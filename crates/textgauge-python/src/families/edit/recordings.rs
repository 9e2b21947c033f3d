//! Re-segmenting texts in memory.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::run::detached;
use crate::segments::References;
use crate::texts::texts;

/// Cuts one recording's hypothesis into a piece for each reference segment, as `--resegment` does.
///
/// The cuts follow a cheapest alignment of the words, whatever their case. Each character of a
/// script without spaces is a word.
///
/// >>> resegment("good morning all. So shall we start?", ["Good morning.", "Shall we begin?"])
/// ['good morning all.', 'So shall we start?']
///
/// Args:
///     hyp: The whole text, or its parts in order.
///     refs: Each segment's reference. Of a list of several, the first counts.
#[pyfunction]
pub(super) fn resegment(hyp: &Bound<'_, PyAny>, refs: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let parts = texts(hyp, "hyp")?;
    let whole = Vec::from_iter(parts.iter().map(|part| part.trim())).join(" ");
    let references = References::by_segment(refs)?;
    let firsts = references.iter().map(|all| all.first().map_or("", PyBackedStr::as_ref));
    let firsts: Vec<&str> = firsts.collect();
    detached(hyp.py(), |_| {
        Ok(textgauge::edit::resegment(&whole, &firsts)?.into_iter().map(String::from).collect())
    })
}
