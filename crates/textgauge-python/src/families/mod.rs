//! One native submodule per family, for what is not a text metric.

mod classification;
mod compare;
mod compat;
mod edit;
mod io;
mod lm;
#[cfg(feature = "neural")]
mod neural;
mod semantic;
mod terms;

use pyo3::prelude::*;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

const FAMILIES: &[(&str, Register)] = &[
    ("classification", classification::register),
    ("compare", compare::register),
    ("compat", compat::register),
    ("edit", edit::register),
    ("io", io::register),
    ("lm", lm::register),
    #[cfg(feature = "neural")]
    ("neural", neural::register),
    #[cfg(not(feature = "neural"))]
    ("neural", |_| Ok(())),
    ("semantic", semantic::register),
];

pub(crate) fn register(native: &Bound<'_, PyModule>) -> PyResult<()> {
    let imported = native.py().import("sys")?.getattr("modules")?;
    for (family, register) in FAMILIES {
        let name = format!("textgauge._native.{family}");
        let module = PyModule::new(native.py(), &name)?;
        module.gil_used(true)?;
        register(&module)?;
        native.add(*family, &module)?;
        // `import` and pickle look for a submodule here.
        imported.set_item(name, module)?;
    }
    Ok(())
}
