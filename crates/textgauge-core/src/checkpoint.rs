//! Stops work in the middle of one long input.
//!
//! A [`Control`] is polled between chunks, but one pair of texts can take minutes. Passing it down
//! to every kernel would burden short pairs too. So each thread remembers the poll that it runs
//! under, and a kernel that is told to stop unwinds, as rust-analyzer's cancelled queries do.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use scoped_tls_hkt::scoped_thread_local;

use crate::{Control, Error, Result};

scoped_thread_local!(static POLL: for<'a> &'a (dyn Fn() -> Result<()> + 'a));

/// What a [`checkpoint`] unwinds with, to tell it from a panic.
struct Stopped(Error);

/// Polls each [`Control`] that [watches](Control::watch) this thread, and leaves the watched work
/// if one fails. Without any it does nothing.
///
/// Call it about once a millisecond in a loop that can run long, but not while something that
/// outlives the work is half changed. It does nothing in a build with `panic = "abort"`.
pub fn checkpoint() {
    if cfg!(panic = "unwind")
        && POLL.is_set()
        && let Err(error) = POLL.with(|poll| poll())
    {
        // Unlike a panic, this prints nothing.
        resume_unwind(Box::new(Stopped(error)));
    }
}

/// Passes a [`checkpoint`] whenever enough work has added up, so that short inputs meet none.
#[derive(Clone, Debug, Default)]
pub struct Pace {
    steps: usize,
}

impl Pace {
    const STEPS_PER_CHECKPOINT: usize = 1 << 16;

    /// Counts some `steps` of a few nanoseconds each, such as bytes read or words compared.
    #[inline]
    pub fn advance(&mut self, steps: usize) {
        self.steps = self.steps.saturating_add(steps);
        if self.steps >= Self::STEPS_PER_CHECKPOINT {
            self.steps = 0;
            checkpoint();
        }
    }
}

/// The same `items`, each counted as one step of a [`Pace`].
pub fn paced<I: Iterator>(items: I) -> impl Iterator<Item = I::Item> {
    let mut pace = Pace::default();
    items.inspect(move |_| pace.advance(1))
}

/// The numbers below `len` in runs, with a [`checkpoint`] between each two. It is for a loop so
/// tight that [`paced`] would slow it.
#[inline]
pub fn paced_blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    const BLOCK: usize = 1 << 12;
    (0..len).step_by(BLOCK).map(move |start| {
        if start > 0 {
            checkpoint();
        }
        start..len.min(start + BLOCK)
    })
}

impl Control<'_> {
    /// Does `work`, and polls at each [`checkpoint`] that it passes on this thread.
    ///
    /// Functions that take a `Control` do this themselves. It is for those that take none, such as
    /// the distance of one pair.
    ///
    /// ```
    /// use textgauge_core::{Control, Error, checkpoint};
    ///
    /// let control = Control { poll: &|| Err(Error::Interrupted), ..Control::default() };
    /// let outcome = control.watch::<()>(|| loop { checkpoint() });
    /// assert!(matches!(outcome, Err(Error::Interrupted)));
    /// ```
    ///
    /// # Errors
    /// That of `work`, or of the poll.
    pub fn watch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // The work is passed on as a trait object, so that the rest is compiled only once.
        let mut work = Some(work);
        let mut outcome = None;
        self.watch_call(&mut || outcome = work.take().map(|work| work()))?;
        outcome.expect("work that was not stopped has an outcome")
    }

    fn watch_call(&self, work: &mut dyn FnMut()) -> Result<()> {
        let watched = || {
            if POLL.is_set() {
                POLL.with(|outer| POLL.set(&|| outer().and_then(|()| self.check()), work))
            } else {
                POLL.set(self.poll, work)
            }
        };
        catch_unwind(AssertUnwindSafe(watched)).map_err(|cause| match cause.downcast::<Stopped>() {
            Ok(stopped) => stopped.0,
            Err(panic) => resume_unwind(panic),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outer_control_stops_work_under_an_inner_one() {
        let outer = Control { poll: &|| Err(Error::Interrupted), ..Control::default() };
        let work = || {
            checkpoint();
            Ok(())
        };
        let outcome = outer.watch(|| Control::default().watch(work));
        assert!(matches!(outcome, Err(Error::Interrupted)));
        // Afterwards nothing watches the thread.
        assert!(work().is_ok());
    }
}
