//! `textgauge._native.edit`.

mod alignments;
mod batches;
mod code_points;
mod dictionary;
mod pairs;
mod recordings;
mod tables;
mod tokens;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::value::MapDeserializer;
use serde_json::Value;
use textgauge::Config;
use textgauge::edit::{Comparer, DistanceConfig};
use textgauge::options::resolve;

pub(super) use self::alignments::Alignment;
use crate::errors::OrRaise;
use crate::options;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    pairs::register(module)?;
    batches::register(module)?;
    alignments::register(module)?;
    module.add_function(wrap_pyfunction!(recordings::resegment, module)?)?;
    module.add_class::<tables::Table>()?;
    module.add_class::<dictionary::Dictionary>()
}

type Keywords<'py> = Bound<'py, PyDict>;

/// The config with these options. `resolve` reads them leniently and explains what is wrong, but
/// takes longer than most distances. So it gets only those that serde refuses.
fn config<'a, C: Config>(given: impl Iterator<Item = (&'a str, &'a Value)> + Clone) -> PyResult<C> {
    let owned = given.clone().map(|(name, value)| (name.into(), value.clone()));
    C::deserialize(MapDeserializer::new(given))
        .or_else(|_| resolve(&[], &owned.collect()))
        .or_raise()
}

fn config_of_keywords<C: Config>(keywords: Option<&Keywords>) -> PyResult<C> {
    config(options::options(keywords)?.iter().map(|(name, value)| (&**name, value)))
}

fn comparer(keywords: Option<&Keywords>) -> PyResult<Comparer> {
    config_of_keywords::<DistanceConfig>(keywords)?.build().or_raise()
}
