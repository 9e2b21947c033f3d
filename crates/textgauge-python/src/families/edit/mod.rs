//! `textgauge._native.edit`.

mod alignments;
mod batches;
mod code_points;
mod dictionary;
mod pairs;
mod shortcut;
mod tables;
mod tokens;

use std::cell::RefCell;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use textgauge::edit::{Comparer, DistanceConfig, Run};
use textgauge::{Config, Result, Threads};

use crate::errors::OrRaise;
use crate::options;
use crate::run::detached;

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

/// Does a batch's `work` while other Python threads run, and open to Ctrl-C.
fn run_batch<T: Send>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(Run) -> Result<T> + Send,
) -> PyResult<T> {
    detached(py, |check| {
        let check = RefCell::new(check);
        work(Run { threads, check: Some(&|| check.borrow_mut()()) })
    })
}
