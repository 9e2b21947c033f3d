//! The `textgauge` program, as a library so that the Python package can ship it too.

mod analysis;
mod arguments;
mod commands;
#[cfg(feature = "neural")]
mod downloads;
mod export;
mod input;
mod option_flags;
mod output;
mod progress;
mod settings;

use std::ffi::OsString;
use std::io::ErrorKind;

use textgauge::Error;

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done = 0,
    GateFailed = 1,
}

const BAD_USAGE_OR_INPUT: u8 = 2;

/// Runs the program on `arguments`, the first of which is its name, and gives its exit code:
/// 0 when done, 1 when a gate failed, 2 for bad usage or input.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    #[cfg(feature = "neural")]
    textgauge::neural::watch_downloads(downloads::show);
    let outcome = arguments::expand(arguments.into_iter().collect()).and_then(|arguments| {
        match commands::program_for(&arguments).try_get_matches_from(arguments) {
            Ok(matches) => commands::run(&matches).map(|outcome| outcome as u8),
            Err(usage) => {
                let _ = usage.print();
                Ok(if usage.use_stderr() { BAD_USAGE_OR_INPUT } else { 0 })
            }
        }
    });
    match outcome {
        Ok(code) => code,
        // The reader has seen enough, as with `| head`.
        Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            output::tell("error", &error.to_string());
            BAD_USAGE_OR_INPUT
        }
    }
}
