//! A progress bar that appears only on long work at a terminal.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

/// Progress through the input, in bytes. Dropping it clears the bar.
pub(crate) struct Progress {
    total: Option<u64>,
    /// `None` where there is no terminal to draw on.
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(total: Option<u64>) -> Self {
        Self { total, started: std::io::stderr().is_terminal().then(Instant::now), bar: None }
    }

    pub(crate) fn advance_to(&mut self, bytes: u64) {
        if self.started.is_some_and(|started| started.elapsed() > PATIENCE) {
            self.bar.get_or_insert_with(|| bar(self.total)).set_position(bytes);
        }
    }
}

/// Takes the bytes that are done and their total, for input whose size is known only once it is open.
pub(crate) fn shown() -> impl Fn(u64, Option<u64>) {
    let progress = RefCell::new(None);
    move |done, total| {
        progress.borrow_mut().get_or_insert_with(|| Progress::new(total)).advance_to(done)
    }
}

fn bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes} of {total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {bytes} read"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
