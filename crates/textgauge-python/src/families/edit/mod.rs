//! `textgauge._native.edit`.

mod alignments;
mod batches;
mod code_points;
mod dictionary;
mod pairs;
mod tables;
mod tokens;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use textgauge::Config;
use textgauge::edit::{Comparer, DistanceConfig};

pub(super) use self::alignments::Alignment;
use crate::errors::OrRaise;
use crate::options;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    pairs::register(module)?;
    batches::register(module)?;
    alignments::register(module)?;
    module.add_class::<tables::Table>()?;
    module.add_class::<dictionary::Dictionary>()
}

type Keywords<'py> = Bound<'py, PyDict>;

/// These functions are called in loops, so options that are plainly right skip the slower way,
/// which reads them leniently and explains what is wrong.
fn config<C: Config>(keywords: Option<&Keywords>) -> PyResult<C> {
    serde_json::from_value(options::options(keywords)?.into())
        .or_else(|_| options::config(None, keywords))
}

fn comparer(keywords: Option<&Keywords>) -> PyResult<Comparer> {
    config::<DistanceConfig>(keywords)?.build().or_raise()
}
