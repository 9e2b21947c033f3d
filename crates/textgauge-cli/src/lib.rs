//! The `textgauge` program, as a library so that the Python package can ship it too.

mod analysis;
mod arguments;
mod commands;
mod duties;
mod input;
#[cfg(feature = "neural")]
mod model_progress;
mod option_flags;
mod output;
mod progress;
mod settings;
#[cfg(unix)]
mod signals;
mod wording;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ArgMatches;
use textgauge::options::Options;
use textgauge::report::Concluded;
use textgauge::{Control, Error, Result, Threads};

use crate::duties::Duties;
use crate::wording::Wording;

/// How a command that ran to its end came out.
enum Outcome {
    Done,
    GateFailed,
    /// Nothing was printed, as [`score_files`] asked for this.
    Collected(Box<Concluded>),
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

/// Runs a scoring `command` on `files` and prints nothing. `keywords` are its flags, named and typed
/// as in a config file. The flag `threads` wins over the threads of `control`.
///
/// # Errors
/// Those that the program would print, with keywords in place of flags.
pub fn score_files(
    command: &str,
    files: &[PathBuf],
    keywords: &Options,
    control: Control,
) -> Result<Concluded> {
    let arguments = arguments::expand(arguments::of_keywords(command, files, keywords)?)?;
    let mut program = commands::program_for(&arguments).disable_help_flag(true);
    let matches = program.try_get_matches_from_mut(arguments);
    let matches = matches.map_err(|usage| wording::usage_with_keywords(usage, &program))?;
    let wording = Wording::of(&program);
    let keyword = |option: &_| wording.keyword(option);
    match run_command(&matches, control, || ()).map_err(|error| error.worded(keyword))? {
        Outcome::Collected(mut collected) => {
            collected.report.word(keyword);
            Ok(*collected)
        }
        _ => Err(Error::usage(format!("with these flags {command} gives no scores"))),
    }
}

fn run_command(matches: &ArgMatches, control: Control, before_writing: fn()) -> Result<Outcome> {
    let mut flags = matches;
    while let Some((_, inner)) = flags.subcommand() {
        flags = inner;
    }
    let duties = Duties::of(flags);
    duties.take_on()?;
    if duties.writes_files() {
        before_writing();
    }
    let threads = flags.try_get_one("threads").ok().flatten();
    let threads = threads.map_or(control.threads, |&most| Threads::AtMost(most));
    commands::run(matches, Control { threads, ..control })
}

fn run_with(arguments: impl IntoIterator<Item = OsString>, before_writing: fn()) -> u8 {
    #[cfg(feature = "neural")]
    model_progress::watch();
    let given = Vec::from_iter(arguments);
    let outcome = arguments::expand(given.clone()).and_then(|arguments| {
        let mut program = commands::program_for(&arguments);
        match program.try_get_matches_from_mut(&arguments) {
            Ok(matches) => run_command(&matches, Control::default(), before_writing)
                .map(|outcome| matches!(outcome, Outcome::GateFailed).into()),
            Err(mut usage) => {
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
        Err(error) if error.is_closed_pipe() => 0,
        Err(error) => {
            let wording = Wording::of(&commands::program_for(&given));
            output::tell("error", &error.worded(|option| wording.flag(option)).to_string());
            BAD_USAGE_OR_INPUT
        }
    }
}
