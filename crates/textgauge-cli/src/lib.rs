//! The `textgauge` program, as a library so that the Python package can ship it too.

mod analysis;
mod arguments;
mod commands;
#[cfg(feature = "neural")]
mod downloads;
mod duties;
mod export;
mod input;
mod listing;
mod option_flags;
mod output;
mod progress;
mod settings;
#[cfg(unix)]
mod signals;

use std::ffi::OsString;

use clap::ArgMatches;
use textgauge::Result;

use crate::duties::{Duties, is_closed_pipe};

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
    run_with(arguments, || ())
}

/// As [`run`], in a process that exists only for this. A command that writes files takes over
/// SIGINT, SIGTERM and SIGHUP for good, to remove what is half written before the process ends.
pub fn run_as_process(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run_with(arguments, || {
        #[cfg(unix)]
        if let Err(cause) = signals::discard_drafts_on_signals() {
            output::tell("warning", &format!("a signal may leave temporary files behind: {cause}"));
        }
    })
}

fn run_command(matches: &ArgMatches, before_writing: fn()) -> Result<Outcome> {
    let duties = Duties::of(matches);
    duties.take_on()?;
    if duties.writes_files() {
        before_writing();
    }
    commands::run(matches)
}

fn run_with(arguments: impl IntoIterator<Item = OsString>, before_writing: fn()) -> u8 {
    #[cfg(feature = "neural")]
    textgauge::neural::watch_downloads(downloads::show);
    let outcome = arguments::expand(arguments.into_iter().collect()).and_then(|arguments| {
        match commands::program_for(&arguments).try_get_matches_from(&arguments) {
            Ok(matches) => run_command(&matches, before_writing).map(|outcome| outcome as u8),
            Err(mut usage) => {
                let program = commands::program_for(&arguments);
                if let Some(command) = arguments.get(1).and_then(|it| program.find_subcommand(it)) {
                    option_flags::suggest(&mut usage, command);
                }
                let _ = usage.print();
                Ok(if usage.use_stderr() { BAD_USAGE_OR_INPUT } else { 0 })
            }
        }
    });
    match outcome {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            output::tell("error", &error.to_string());
            BAD_USAGE_OR_INPUT
        }
    }
}
