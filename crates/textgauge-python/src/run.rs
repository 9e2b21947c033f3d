//! Runs Rust code for Python: without the interpreter lock, open to Ctrl-C, and with no panic.

use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use textgauge::{Control, Error, Result, Threads};

use crate::errors::OrRaise;

/// Looking for a signal takes the interpreter lock, which a busy thread is slow to give up.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// One segment with fewer bytes takes less time than getting the interpreter lock back.
pub(crate) const WORTH_DETACHING: usize = 4 << 10;

/// Does `work` while other Python threads run. Once Ctrl-C was pressed its control fails, and it
/// ends at its next checkpoint.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Control) -> Result<T> + Send,
) -> PyResult<T> {
    detached_on(py, Threads::Auto, work)
}

/// The same on some `threads`.
pub(crate) fn detached_on<T: Send>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(Control) -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let looked = Cell::new(Instant::now());
        let raised = OnceCell::new();
        let poll = || {
            if raised.get().is_none() && looked.get().elapsed() > BETWEEN_LOOKS {
                if let Some(Err(signal)) = Python::try_attach(|py| py.check_signals()) {
                    raised.get_or_init(|| signal);
                }
                looked.set(Instant::now());
            }
            if raised.get().is_some() { Err(Error::Interrupted) } else { Ok(()) }
        };
        let control = Control { threads, poll: &poll };
        let outcome = guarded(|| control.watch(|| work(control)));
        raised.into_inner().map_or(outcome, Err)
    })
}

/// Does `work` that is too short to be worth giving up the lock.
///
/// A panic becomes a `RuntimeError`, since `except Exception` does not catch PyO3's own class.
#[inline(always)]
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| internal_error(&*panic))?.or_raise()
}

fn internal_error(panic: &(dyn std::any::Any + Send)) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    PyRuntimeError::new_err(format!("a fault in textgauge; please report it: {text}"))
}
