//! How a long job runs.

use textgauge_core::{Result, Threads};

/// The threads that a job may use, and a way to stop it. A [`Threads`] converts into one.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// No choice changes a result.
    pub threads: Threads,
    /// Called many times a second on the calling thread. An error from it ends the job.
    pub poll: &'a dyn Fn() -> Result<()>,
}

impl From<Threads> for Control<'_> {
    fn from(threads: Threads) -> Self {
        Self { threads, poll: &|| Ok(()) }
    }
}
