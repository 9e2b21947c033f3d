//! A progress bar that appears only on long work at a terminal.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

/// A model's progress stands under that through the input.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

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
        let template = match self.total {
            Some(_) => "{wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "{spinner} {bytes} read",
        };
        self.bar(template).inspect(|bar| bar.set_position(bytes));
    }

    /// Shows a `message` in place of a count of bytes.
    #[cfg(feature = "neural")]
    pub(crate) fn say(&mut self, message: impl std::fmt::Display) {
        self.bar("{spinner} {wide_msg}").inspect(|bar| bar.set_message(message.to_string()));
    }

    fn bar(&mut self, template: &str) -> Option<&ProgressBar> {
        self.started.filter(|started| started.elapsed() > PATIENCE)?;
        Some(self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = self.total.map_or_else(ProgressBar::no_length, ProgressBar::new);
            BARS.add(bar.with_style(style).with_finish(ProgressFinish::AndClear))
        }))
    }
}

/// Takes the bytes that are done and their total, for input whose size is known only once it is open.
pub(crate) fn shown() -> impl Fn(u64, Option<u64>) {
    let progress = RefCell::new(None);
    move |done, total| {
        progress.borrow_mut().get_or_insert_with(|| Progress::new(total)).advance_to(done)
    }
}
