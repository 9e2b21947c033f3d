//! How a long job runs: on how many threads, and until what stops it.

use std::num::NonZeroUsize;
use std::thread;

use crate::Result;

/// How many threads a call may use. No choice changes a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threads {
    /// All cores for large input, and only the calling thread for small.
    #[default]
    Auto,
    /// At most this many, the calling thread included.
    AtMost(NonZeroUsize),
}

impl Threads {
    /// Only the calling thread.
    pub const ONE: Self = Self::AtMost(NonZeroUsize::MIN);

    /// The number of threads for large input. Asking the system takes some microseconds.
    pub fn count(self) -> usize {
        const MOST: usize = 256;
        match self {
            Self::Auto => thread::available_parallelism().map_or(1, NonZeroUsize::get),
            Self::AtMost(count) => count.get(),
        }
        .min(MOST)
    }
}

impl From<Option<NonZeroUsize>> for Threads {
    fn from(count: Option<NonZeroUsize>) -> Self {
        count.map_or(Self::Auto, Self::AtMost)
    }
}

/// The threads that a job may use, and a way to stop it.
///
/// ```
/// use textgauge_core::{Control, Error, Threads};
///
/// let control = Control { threads: Threads::ONE, poll: &|| Err(Error::Interrupted) };
/// assert!(control.check().is_err());
/// ```
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// No choice changes a result.
    pub threads: Threads,
    /// Called on the calling thread between chunks of work, and at each
    /// [`checkpoint`](crate::checkpoint()) within a long one. An error from it ends the job.
    pub poll: &'a dyn Fn() -> Result<()>,
}

impl Control<'_> {
    /// Asks whether to go on.
    ///
    /// # Errors
    /// That of [`poll`](Self::poll).
    pub fn check(&self) -> Result<()> {
        (self.poll)()
    }
}

impl Default for Control<'_> {
    fn default() -> Self {
        Threads::Auto.into()
    }
}

impl From<Threads> for Control<'_> {
    fn from(threads: Threads) -> Self {
        Self { threads, poll: &|| Ok(()) }
    }
}

/// A [`Control`], or either half of one: [`Threads`], or a closure to poll.
pub trait AsControl {
    /// The whole, with the default for any missing half.
    fn as_control(&self) -> Control<'_>;
}

impl AsControl for Control<'_> {
    fn as_control(&self) -> Control<'_> {
        *self
    }
}

impl AsControl for Threads {
    fn as_control(&self) -> Control<'_> {
        (*self).into()
    }
}

impl<F: Fn() -> Result<()>> AsControl for F {
    fn as_control(&self) -> Control<'_> {
        Control { threads: Threads::Auto, poll: self }
    }
}
