//! Tells a front end how downloads and encoding go, and lets it stop them.

use std::fmt;
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use textgauge_core::Result;

/// How far a download has come.
#[derive(Clone, Copy, Debug)]
pub struct Download<'a> {
    /// The model's name on the hub.
    pub model: &'a str,
    /// The file's name.
    pub file: &'a str,
    /// The bytes that have arrived.
    pub done: u64,
    /// The file's size, if the hub gave it.
    pub size: Option<u64>,
    /// Whether this is the last report on this file, be it complete or not.
    pub is_over: bool,
}

/// As in "downloading model.safetensors of openai-community/gpt2 (548.1 MB)".
impl fmt::Display for Download<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "downloading {} of {}", self.file, self.model)?;
        let megabytes = self.size.map(|size| size as f64 / 1e6).filter(|&size| size >= 0.1);
        megabytes.map_or(Ok(()), |megabytes| write!(f, " ({megabytes:.1} MB)"))
    }
}

static WATCHER: RwLock<fn(&Download) -> Result<()>> = RwLock::new(|_| Ok(()));

/// Has `watcher` told about every download of this process, many times a second, on the thread
/// that loads the model. An error from it ends the download. It replaces any earlier watcher.
pub fn watch_downloads(watcher: fn(&Download) -> Result<()>) {
    *WATCHER.write().unwrap_or_else(PoisonError::into_inner) = watcher;
}

pub(crate) fn report(download: &Download) -> Result<()> {
    let watcher = *WATCHER.read().unwrap_or_else(PoisonError::into_inner);
    watcher(download)
}

/// Waits before the next try to fetch `file`. The watcher can end the wait, as it can a download.
pub(crate) fn wait_for(model: &str, file: &str, time: Duration) -> Result<()> {
    const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
    let download = Download { model, file, done: 0, size: None, is_over: false };
    let start = Instant::now();
    let mut outcome = Ok(());
    while outcome.is_ok() && start.elapsed() < time {
        std::thread::sleep(time.min(BETWEEN_REPORTS));
        outcome = report(&download);
    }
    outcome.and(report(&Download { is_over: true, ..download }))
}

/// How far a metric has come in running texts through its model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Encoding<'a> {
    /// The model's folder, or its name on the hub.
    pub model: &'a str,
    /// The tokens that are done.
    pub tokens: u64,
    /// The share of the segments that are done, if their number is known.
    pub share: Option<f64>,
    /// How long the work has taken so far.
    pub elapsed: Duration,
    /// Whether a batch of texts has ended, so that this may be the last report.
    pub is_over: bool,
}

/// As in "encoded 5120 tokens with FacebookAI/roberta-large".
impl fmt::Display for Encoding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "encoded {} tokens with {}", self.tokens, self.model)
    }
}

static ENCODING_WATCHER: RwLock<fn(&Encoding) -> Result<()>> = RwLock::new(|_| Ok(()));

/// Has `watcher` told about the work of every metric of this crate, several times a second, on the
/// thread that measures. An error from it ends the work. It replaces any earlier watcher.
pub fn watch_encoding(watcher: fn(&Encoding) -> Result<()>) {
    *ENCODING_WATCHER.write().unwrap_or_else(PoisonError::into_inner) = watcher;
}

pub(crate) fn report_encoding(encoding: &Encoding) -> Result<()> {
    let watcher = *ENCODING_WATCHER.read().unwrap_or_else(PoisonError::into_inner);
    watcher(encoding)
}
