//! `textgauge._native.lm`.

mod logprobs;
mod ngram;

use pyo3::prelude::*;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<ngram::Ngrams>()?;
    module.add_class::<logprobs::LogprobSums>()?;
    module.add_function(wrap_pyfunction!(logprobs::logprob_file, module)?)
}
