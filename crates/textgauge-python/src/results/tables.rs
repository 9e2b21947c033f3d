//! Results as notebooks, data frames and experiment trackers take them.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use textgauge_report::{Report, SystemScore};

use crate::errors::keyword;

type Figure = fn(&textgauge::Score) -> Option<f64>;

/// The columns that a data frame may have after the names. Each is left out if no row has a value.
const FIGURES: [(&str, Figure); 8] = [
    ("score", |it| Some(it.score)),
    ("ci_low", |it| Some(it.findings.inference.ci?[0])),
    ("ci_high", |it| Some(it.findings.inference.ci?[1])),
    ("delta", |it| Some(it.findings.inference.comparison?.delta)),
    ("delta_ci_low", |it| Some(it.findings.inference.comparison?.delta_ci[0])),
    ("delta_ci_high", |it| Some(it.findings.inference.comparison?.delta_ci[1])),
    ("p_value", |it| Some(it.findings.inference.comparison?.p_value)),
    ("p_holm", |it| Some(it.findings.inference.comparison?.p_holm)),
];

/// Scores, each with its system's name. Those of a metric's function have none.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a>(pub(crate) &'a [SystemScore]);

/// The report of `scores` that belong to no named system.
pub(super) fn unnamed(scores: impl IntoIterator<Item = textgauge::Score>) -> Report {
    let row = |score| SystemScore { system: String::new(), score };
    let mut report = Report { results: scores.into_iter().map(row).collect(), ..Report::default() };
    report.word(keyword);
    report
}

impl Table<'_> {
    fn has_systems(self) -> bool {
        self.0.iter().any(|row| !row.system.is_empty())
    }

    /// A data frame with a row for each system and score.
    pub(crate) fn to_pandas(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let scores = || self.0.iter().map(|row| &row.score);
        let columns = PyDict::new(py);
        if self.has_systems() {
            columns.set_item("system", Vec::from_iter(self.0.iter().map(|row| &row.system)))?;
        }
        columns.set_item("metric", Vec::from_iter(scores().map(|it| &*it.kind.name)))?;
        for (name, figure) in FIGURES {
            if scores().any(|it| figure(it).is_some()) {
                let values = scores().map(|it| figure(it).unwrap_or(f64::NAN));
                columns.set_item(name, Vec::from_iter(values))?;
            }
        }
        let ranks = Vec::from_iter(scores().map(|it| it.findings.inference.rank));
        if ranks.iter().any(Option::is_some) {
            columns.set_item("rank", ranks)?;
        }
        columns.set_item("segments", Vec::from_iter(scores().map(|it| it.segments)))?;
        columns
            .set_item("signature", Vec::from_iter(scores().map(|it| it.signature.to_string())))?;
        py.import("pandas")?.call_method1("DataFrame", (columns,))
    }

    /// Each value under `prefix` and its name, which among several systems is `system/score`.
    pub(crate) fn to_flat_dict<'py>(
        self,
        py: Python<'py>,
        prefix: &str,
    ) -> PyResult<Bound<'py, PyDict>> {
        let has_several = self.0.iter().any(|row| row.system != self.0[0].system);
        let flat = PyDict::new(py);
        for SystemScore { system, score } in self.0 {
            let system = if has_several { format!("{system}/") } else { String::new() };
            flat.set_item(format!("{prefix}{system}{}", score.kind.name), score.score)?;
        }
        Ok(flat)
    }

    /// A NumPy array with the names and the value of each score. `pandas.DataFrame` asks for this,
    /// and without it would take the keys of a mapping for its data.
    pub(crate) fn to_array<'py>(
        self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let has_systems = self.has_systems();
        let rows = PyList::empty(py);
        for SystemScore { system, score } in self.0 {
            if has_systems {
                rows.append((system, &*score.kind.name, score.score))?;
            } else {
                rows.append((&*score.kind.name, score.score))?;
            }
        }
        let dtype = dtype.unwrap_or_else(|| py.get_type::<PyAny>().into_any());
        py.import("numpy")?.call_method1("array", (rows, dtype))
    }
}
