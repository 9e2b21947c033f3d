//! Threads that live for one call.
//!
//! rten-gemm works in the current rayon pool, and outside of one it would start the global pool,
//! which hangs in a forked child. So every matrix product runs inside [`ThreadPool::install`].

use rayon::{ThreadPool, ThreadPoolBuilder};
use textgauge_core::{Error, Result, Threads};

/// Calls `work` on this thread with a pool, whose threads have ended when it returns.
pub(crate) fn with_pool<T>(
    threads: Threads,
    work: impl FnOnce(&ThreadPool) -> Result<T>,
) -> Result<T> {
    ThreadPoolBuilder::new()
        .num_threads(threads.count())
        .build_scoped(|thread| thread.run(), work)
        .map_err(|cause| Error::io("starting threads", std::io::Error::other(cause)))?
}
