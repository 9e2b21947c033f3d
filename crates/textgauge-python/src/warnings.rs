//! Doubts go through Python's `warnings`, with a class for each kind.

use std::borrow::Borrow;
use std::ffi::CString;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::PyType;
use textgauge::{Warning, WarningKind};

use crate::errors::keyword;

pyo3::create_exception!(textgauge, ScoreWarning, PyUserWarning, "A reason to doubt a score.");

macro_rules! subclasses {
    ($($kind:ident => $class:ident, $doc:literal;)*) => {
        $(pyo3::create_exception!(textgauge, $class, ScoreWarning, $doc);)*

        fn class_of(py: Python<'_>, kind: WarningKind) -> Bound<'_, PyType> {
            match kind {
                $(WarningKind::$kind => py.get_type::<$class>(),)*
                _ => py.get_type::<ScoreWarning>(),
            }
        }

        pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $(module.add(stringify!($class), module.py().get_type::<$class>())?;)*
            module.add("ScoreWarning", module.py().get_type::<ScoreWarning>())
        }
    };
}

subclasses! {
    Undefined => UndefinedScoreWarning, "A score is NaN.";
    Infinite => InfiniteScoreWarning, "A score is infinite.";
    Degenerate => DegenerateScoreWarning, "A convention, such as 0/0 = 0, decided a score.";
    Tokenization => TokenizationWarning, "The tokenizer does not suit the text.";
    Cleaning => CleaningWarning, "The texts need cleaning, or another step of it.";
    Input => InputWarning, "The input may be faulty, or not read as it was meant.";
    Health => HealthWarning, "Many outputs are empty, loop, or are broken in another way.";
    SmallSample => SmallSampleWarning, "There is too little data for an estimate.";
    Truncation => TruncationWarning, "A text was cut at a limit.";
    Option => OptionWarning, "An option, a preset or a signature may not do what was meant.";
}

/// Issues each warning, blamed on the first caller outside the package.
pub(crate) fn warn(
    py: Python<'_>,
    warnings: impl IntoIterator<Item = impl Borrow<Warning>>,
) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| {
        let Warning { kind, message } = warning.borrow();
        let text = CString::new(message.worded(keyword).replace('\0', "\\0"))?;
        PyErr::warn(py, &class_of(py, *kind), &text, own_frames(py) + 1)
    })
}

fn own_frames(py: Python<'_>) -> i32 {
    let is_own = |depth: &i32| -> PyResult<bool> {
        let frame = py.import("sys")?.call_method1("_getframe", (depth,))?;
        let module: String = frame.getattr("f_globals")?.get_item("__name__")?.extract()?;
        Ok(module.split('.').next() == Some("textgauge"))
    };
    (0..).find(|depth| !is_own(depth).unwrap_or(false)).unwrap_or(0)
}
