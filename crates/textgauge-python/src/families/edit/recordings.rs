//! Re-segmenting texts in memory.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use textgauge::Settings;

use crate::options::names;
use crate::run::detached;
use crate::segments::References;
use crate::texts::texts;
use crate::values::from_python;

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
///     clean: The cleaning that the pieces will be scored with. They lose their residue, and their
///         words are compared as the steps will leave them.
///     replace: The same for your own words.
#[pyfunction]
#[pyo3(signature = (hyp, refs, *, clean=None, replace=None))]
pub(super) fn resegment(
    hyp: &Bound<'_, PyAny>,
    refs: &Bound<'_, PyAny>,
    clean: Option<&Bound<'_, PyAny>>,
    replace: Option<&Bound<'_, PyAny>>,
) -> PyResult<Vec<String>> {
    let parts = texts(hyp, "hyp")?;
    let steps = names("clean", clean)?;
    let replace = replace.map(|value| from_python("replace", value)).transpose()?;
    let references = References::by_segment(refs)?;
    let firsts = references.iter().map(|all| all.first().map_or("", PyBackedStr::as_ref));
    let firsts: Vec<&str> = firsts.collect();
    detached(hyp.py(), |_| {
        let mut settings = Settings::default();
        settings.set_cleaning(&steps, replace.as_ref())?;
        textgauge::resegment(&parts, &firsts, &settings.cleaning())
    })
}
