//! `textgauge._native`: converts Python's values, calls the facade, and holds no metric logic.

mod arrays;
mod cache;
mod chat;
mod cleaning;
mod docs;
mod errors;
mod families;
mod hypotheses;
mod options;
mod records;
mod results;
mod reward;
mod run;
mod scorer;
mod segments;
mod text_metrics;
mod texts;
mod values;
mod warnings;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `textgauge` program and gives its exit code. It may take over the process's signals.
#[pyfunction]
fn run_program(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    run::detached(py, |_| {
        let code = textgauge_cli::run_as_process(arguments);
        // Only a Rust `main` flushes on exit.
        let _ = std::io::stdout().flush();
        Ok(code)
    })
}

/// The folder of an installed package, found without importing it.
fn find_package(name: &str) -> Option<PathBuf> {
    Python::attach(|py| {
        let spec = py.import("importlib.util").ok()?.call_method1("find_spec", (name,)).ok()?;
        let file: PathBuf = spec.getattr("origin").ok()?.extract().ok()?;
        file.parent().map(Into::into)
    })
}

// The cache of metrics counts on the interpreter lock, and nothing has been tested without it.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    textgauge::text::find_packages_with(find_package);
    warnings::register(module)?;
    module.add_class::<results::Score>()?;
    module.add_class::<results::Scores>()?;
    // This is `collections.abc`, which is loaded at startup, without the slow import of its parent.
    let mapping = module.py().import("_collections_abc")?.getattr("Mapping")?;
    mapping.call_method1("register", (module.getattr("Scores")?,))?;
    module.add_class::<scorer::Scorer>()?;
    module.add_function(wrap_pyfunction!(run_program, module)?)?;
    module.add_function(wrap_pyfunction!(cleaning::clean, module)?)?;
    records::register(module)?;
    reward::register(module)?;
    text_metrics::register(module)?;
    families::register(module)
}
