//! What a command owes besides printing: its files and the verdict of its gates.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ArgMatches;
use textgauge::Result;

/// Each argument, of any command, that names a file to write.
const FILES: [&str; 5] = ["curves", "html", "output", "save_segments", "save_stats"];

/// Whether the running command must go on once nobody reads its output. Like standard output
/// itself, this belongs to the process.
static MUST_FINISH: AtomicBool = AtomicBool::new(false);

pub(crate) struct Duties<'a> {
    /// Each with the argument that names it.
    files: Vec<(&'static str, &'a Path)>,
    has_gates: bool,
}

impl<'a> Duties<'a> {
    pub(crate) fn of(matches: &'a ArgMatches) -> Self {
        let value = |id| matches.try_get_raw(id).ok().flatten()?.next();
        let files = FILES.iter().filter_map(|&id| Some((id, Path::new(value(id)?))));
        let fails_if_worse = matches!(matches.try_get_one("fail_if_worse"), Ok(Some(&true)));
        Self { files: files.collect(), has_gates: fails_if_worse || value("gates").is_some() }
    }

    pub(crate) fn writes_files(&self) -> bool {
        self.files.iter().any(|(_, path)| *path != Path::new("-"))
    }

    /// Refuses files that would replace one another, and settles what a closed pipe means.
    pub(crate) fn take_on(&self) -> Result<()> {
        MUST_FINISH.store(self.has_gates || self.writes_files(), Ordering::Relaxed);
        textgauge_io::check_distinct_outputs(&self.files)
    }
}

/// The outcome of writing one output. A closed pipe stops only a command that owes nothing else.
pub(crate) fn despite_closed_pipe(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if error.is_closed_pipe() && MUST_FINISH.load(Ordering::Relaxed) => Ok(()),
        other => other,
    }
}
