//! Threads that live for one call, and work on them that can be stopped.
//!
//! The matrix library works in the current rayon pool, and outside of one it would start the global
//! pool, which hangs in a forked child. So every matrix product runs inside a [`Runner`].

use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use textgauge_core::{Control, Error, Result};

/// No step starts later than this after the caller was last asked whether to go on.
const BETWEEN_POLLS: Duration = Duration::from_millis(100);

pub(crate) struct Runner<'a> {
    pool: &'a ThreadPool,
    control: Control<'a>,
}

impl Runner<'_> {
    /// Calls `work` on this thread with a runner, whose threads have ended when it returns.
    pub(crate) fn scoped<T>(
        control: Control,
        work: impl FnOnce(&Runner) -> Result<T>,
    ) -> Result<T> {
        ThreadPoolBuilder::new()
            .num_threads(control.threads.count())
            .build_scoped(|thread| thread.run(), |pool| work(&Runner { pool, control }))
            .map_err(|cause| Error::io("starting threads", std::io::Error::other(cause)))?
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Does a short piece of `work` in the pool.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Takes `step` for each of `items` in turn, in the pool, and polls on this thread between them.
    pub(crate) fn steps<T>(
        &self,
        mut items: impl ExactSizeIterator<Item = T> + Send,
        mut step: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        while items.len() > 0 {
            self.control.check()?;
            self.run(|| {
                let start = Instant::now();
                while start.elapsed() < BETWEEN_POLLS
                    && let Some(item) = items.next()
                {
                    step(item)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
