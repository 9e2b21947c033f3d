//! Runs Rust code for Python: without the interpreter lock, open to Ctrl-C, and with no panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use textgauge::{Error, Result};

use crate::errors::OrRaise;

/// Looking for a signal takes the interpreter lock, which a busy thread is slow to give up.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Call it now and then on the calling thread, and pass its error on: that is Ctrl-C.
pub(crate) type Check<'a> = &'a mut dyn FnMut() -> Result<()>;

/// Does `work` while other Python threads run.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Check<'_>) -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (mut looked, mut raised) = (Instant::now(), None);
        let mut check = || {
            if raised.is_none() && looked.elapsed() > BETWEEN_LOOKS {
                raised = Python::try_attach(|py| py.check_signals().err()).flatten();
                looked = Instant::now();
            }
            if raised.is_some() { Err(Error::Interrupted) } else { Ok(()) }
        };
        let outcome = guarded(|| work(&mut check));
        raised.map_or(outcome, Err)
    })
}

/// Does `work` that is too short to be worth giving up the lock.
///
/// A panic becomes a `RuntimeError`, since `except Exception` does not catch PyO3's own class.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| internal_error(&*panic))?.or_raise()
}

fn internal_error(panic: &(dyn std::any::Any + Send)) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    PyRuntimeError::new_err(format!("a fault in textgauge; please report it: {text}"))
}
