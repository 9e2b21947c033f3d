//! One call's threads and progress.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use textgauge_core::{Control, Result, Threads};

use crate::runner::Runner;
use crate::watch::{Encoding, report_encoding};

pub(crate) struct Job {
    threads: Threads,
    /// How many segments there are; 0 if that is not known.
    segments: usize,
    started: Instant,
    segments_done: AtomicU64,
    tokens_done: AtomicU64,
}

impl Default for Job {
    fn default() -> Self {
        Self::new(Threads::Auto, 0)
    }
}

impl Job {
    pub(crate) fn new(threads: Threads, segments: usize) -> Self {
        Self {
            threads,
            segments,
            started: Instant::now(),
            segments_done: 0.into(),
            tokens_done: 0.into(),
        }
    }

    /// Does `work` with `model` on so many more `segments`, and keeps the watcher informed.
    pub(crate) fn run<T>(
        &self,
        model: &str,
        segments: usize,
        work: impl FnOnce(&Runner) -> Result<T>,
    ) -> Result<T> {
        let poll = || self.report(model, false);
        let outcome = Runner::scoped(Control { threads: self.threads, poll: &poll }, work);
        self.segments_done.fetch_add(segments as u64, Ordering::Relaxed);
        self.report(model, true).and(outcome)
    }

    pub(super) fn count_tokens(&self, tokens: usize) {
        self.tokens_done.fetch_add(tokens as u64, Ordering::Relaxed);
    }

    fn report(&self, model: &str, is_over: bool) -> Result<()> {
        let share = self.segments_done.load(Ordering::Relaxed) as f64 / self.segments as f64;
        report_encoding(&Encoding {
            model,
            tokens: self.tokens_done.load(Ordering::Relaxed),
            share: Some(share).filter(|&share| share <= 1.0),
            elapsed: self.started.elapsed(),
            is_over,
        })
    }
}
