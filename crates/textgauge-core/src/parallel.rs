//! The one place that starts threads.
//!
//! Threads live for one call. A lasting pool would hang in a forked child, and Python's
//! multiprocessing and data loaders fork.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use crate::{CHUNK_BYTES, Control, Error, Result, Threads, checkpoint};

/// How many finished chunks a thread may be ahead of the consumer, which bounds memory.
const CHUNKS_AHEAD: usize = 16;

/// How often the calling thread polls while it waits for the others.
const BETWEEN_POLLS: Duration = Duration::from_millis(50);

/// How the chunks are shared, and the bytes of text in a chunk. A
/// [heavy](crate::TextMetric::is_heavy) metric gets a few seconds of work at a time.
pub fn plan(control: Control<'_>, is_heavy: bool) -> (Control<'_>, usize) {
    if is_heavy {
        (Control { threads: Threads::ONE, ..control }, CHUNK_BYTES / 4 * control.threads.count())
    } else {
        (control, CHUNK_BYTES)
    }
}

/// Does `work` on each of `chunks` and hands the outcomes to `consume`, in the chunks' order.
///
/// Each thread makes its own `scratch`, and pulls its next chunk itself, so reading overlaps with
/// work. No more threads start than there are chunks. `consume` runs on the calling thread, so it
/// can print and show progress, and `control` is polled after it. The error returned is the
/// earliest in order, whichever thread met one first. Any error also ends the other threads' work
/// at its next [`checkpoint`].
///
/// # Errors
/// The first error of `chunks`, `work`, `consume` or `control`.
pub fn run<Chunk: Send, Scratch, Outcome: Send>(
    control: Control,
    chunks: impl Iterator<Item = Result<Chunk>> + Send,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Chunk) -> Result<Outcome> + Sync,
    mut consume: impl FnMut(Outcome) -> Result<()>,
) -> Result<()> {
    let mut consume = |outcome| consume(outcome).and_then(|()| control.check());
    let mut failed = false;
    let mut chunks = chunks.fuse();
    // A source that has failed is not asked again.
    let mut chunks = std::iter::from_fn(|| {
        let chunk = if failed { None } else { chunks.next() };
        failed |= matches!(chunk, Some(Err(_)));
        chunk
    });
    let mut first: Vec<_> = chunks.by_ref().take(2).collect();
    let threads = if first.len() < 2 { 1 } else { control.threads.count() };
    first.extend(chunks.by_ref().take(threads.saturating_sub(2)));
    let helpers = threads.min(first.len()).saturating_sub(1);
    let mut chunks = first.into_iter().chain(chunks);

    let mut own_scratch = scratch();
    if helpers == 0 {
        return control
            .watch(|| chunks.try_for_each(|chunk| consume(work(&mut own_scratch, chunk?)?)));
    }

    let chunks = Mutex::new(chunks.enumerate());
    let work_on_next = |scratch: &mut Scratch| {
        // A poisoned lock means a panic elsewhere, which the scope passes on.
        let (position, chunk) = chunks.lock().ok()?.next()?;
        Some((position, chunk.and_then(|chunk| work(scratch, chunk))))
    };
    let is_over = AtomicBool::new(false);
    let until_over =
        || if is_over.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) };
    thread::scope(|scope| {
        // Returning early drops the receiver, which stops the helpers.
        let (sender, finished) = mpsc::sync_channel(helpers * CHUNKS_AHEAD);
        for _ in 0..helpers {
            let sender = sender.clone();
            let help = || {
                let mut scratch = scratch();
                Control { threads: Threads::ONE, poll: &until_over }.watch(move || {
                    while let Some(done) = work_on_next(&mut scratch)
                        && sender.send(done).is_ok()
                    {}
                    Ok(())
                })
            };
            // If the system has no thread to spare, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        drop(sender);

        let outcome = control.watch(|| {
            let (mut waiting, mut next) = (BTreeMap::new(), 0);
            while let Some((position, outcome)) = finished
                .try_recv()
                .ok()
                .or_else(|| work_on_next(&mut own_scratch))
                .or_else(|| wait_for(&finished))
            {
                waiting.insert(position, outcome);
                while let Some(outcome) = waiting.remove(&next) {
                    consume(outcome?)?;
                    next += 1;
                }
            }
            Ok(())
        });
        is_over.store(true, Ordering::Relaxed);
        outcome
    })
}

/// The next outcome of another thread, unless all have ended.
fn wait_for<T>(finished: &mpsc::Receiver<T>) -> Option<T> {
    loop {
        match finished.recv_timeout(BETWEEN_POLLS) {
            Err(mpsc::RecvTimeoutError::Timeout) => checkpoint(),
            received => return received.ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn four() -> Control<'static> {
        Threads::from(std::num::NonZeroUsize::new(4)).into()
    }

    #[test]
    fn outcomes_arrive_in_order() {
        for count in [0, 1, 2, 3, 1000] {
            let mut seen = Vec::new();
            let consume = |n| {
                seen.push(n);
                Ok(())
            };
            run(four(), (0..count).map(Ok), || (), |(), n| Ok(n * 2), consume).unwrap();
            assert_eq!(seen, (0..count).map(|n| n * 2).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_earliest_error_ends_an_endless_source() {
        let work =
            |(): &mut (), n: u64| if n < 70 { Ok(n) } else { Err(Error::input(n.to_string())) };
        let error = run(four(), (0..).map(Ok), || (), work, |_| Ok(())).unwrap_err();
        assert_eq!(error.to_string(), "70");
    }

    #[test]
    fn a_poll_ends_an_endless_source() {
        let control = Control { poll: &|| Err(Error::Interrupted), ..four() };
        let outcome = run(control, (0u64..).map(Ok), || (), |(), n| Ok(n), |_| Ok(()));
        assert!(matches!(outcome, Err(Error::Interrupted)));
    }

    #[test]
    fn a_poll_ends_the_endless_work_of_another_thread() {
        let caller = thread::current().id();
        let has_begun = AtomicBool::new(false);
        let work = |(): &mut (), ()| {
            while thread::current().id() != caller {
                has_begun.store(true, Ordering::Relaxed);
                checkpoint();
            }
            while !has_begun.load(Ordering::Relaxed) {
                thread::yield_now();
            }
            Ok(())
        };
        // The first poll may follow the calling thread's own chunk, before it waits.
        let polls = std::cell::Cell::new(0);
        let poll = || if polls.replace(1) == 0 { Ok(()) } else { Err(Error::Interrupted) };
        let chunks = [Ok(()), Ok(())].into_iter();
        let outcome = run(Control { poll: &poll, ..four() }, chunks, || (), work, Ok);
        assert!(matches!(outcome, Err(Error::Interrupted)));
    }

    #[test]
    fn one_chunk_stays_on_the_calling_thread() {
        let caller = thread::current().id();
        let consume = |worker| {
            assert_eq!(worker, caller);
            Ok(())
        };
        run(four(), [Ok(())].into_iter(), || (), |(), ()| Ok(thread::current().id()), consume)
            .unwrap();
    }

    #[test]
    fn a_panic_in_any_thread_reaches_the_caller() {
        let work = |(): &mut (), n: u32| if n == 500 { panic!("on purpose") } else { Ok(n) };
        let call = || run(four(), (0..1000).map(Ok), || (), work, |_| Ok(()));
        assert!(std::panic::catch_unwind(call).is_err());
    }
}
