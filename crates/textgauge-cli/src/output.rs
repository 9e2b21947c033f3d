//! The flags that every scoring command shares, and the way from measurements to the screen.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use textgauge::{Error, Evaluation, Keep, Result, Threads};
use textgauge_report::{Report, Section, printable};

use crate::Outcome;
use crate::export::ExportArgs;

/// The flags of any command that prints results, whether or not they are scores of segments.
#[derive(Args, Clone, Debug, Default)]
pub(crate) struct RunArgs {
    /// Print JSON, with unscaled scores at full precision
    #[arg(long, help_heading = "Output")]
    pub(crate) json: bool,
    /// Use at most this many threads [default: all cores for large input]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl RunArgs {
    pub(crate) fn threads(&self) -> Threads {
        self.threads.into()
    }
}

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct OutputArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Also give each segment's score
    #[arg(long, help_heading = "Output")]
    per_segment: bool,
    /// Also give the scores of each group of segments that share a value of this field
    #[arg(long, value_name = "FIELD", help_heading = "Analysis")]
    group_by: Option<String>,
    #[command(flatten)]
    export: ExportArgs,
}

impl OutputArgs {
    pub(crate) fn threads(&self) -> Threads {
        self.run.threads()
    }

    pub(crate) fn group_field(&self) -> Option<String> {
        self.group_by.clone()
    }

    /// Whether `--per-segment` asks for plain rows. If so, the caller prints them as they come, and
    /// nothing is kept for them.
    #[allow(dead_code)]
    pub(crate) fn take_segment_rows(&mut self) -> bool {
        !self.run.json && std::mem::take(&mut self.per_segment)
    }

    /// What the flags need to be kept of each segment.
    pub(crate) fn keep(&self) -> Keep {
        Keep { values: self.per_segment || self.export.needs_segments(), stats: false }
    }

    /// Writes all that the flags ask for. `inputs` are the files that were read.
    pub(crate) fn present(
        &self,
        evaluation: Evaluation,
        sections: Vec<Section>,
        inputs: &[PathBuf],
    ) -> Result<Outcome> {
        let Evaluation { systems, ids, notes, warnings, .. } = evaluation;
        let mut report = Report { ids, notes, warnings, sections, ..Report::default() };
        for system in systems {
            report.add(&system.name, system.scores()?);
        }
        self.export.write_files(&report, inputs)?;
        if !self.per_segment {
            report.results.iter_mut().for_each(|row| row.score.per_segment = None);
        }
        report.warnings.iter().for_each(|warning| tell("warning", warning));
        print(|out| {
            if self.run.json {
                report.write_json(out)
            } else {
                self.export.write_table(&report, out)
            }
        })?;
        Ok(Outcome::Done)
    }
}

/// Writes to standard output. Unlike `println!`, a closed pipe is an error and not a panic.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(|cause| Error::io("standard output", cause))
}

/// Writes an error or a warning, which may quote users' text, to standard error.
pub(crate) fn tell(label: &str, message: &str) {
    let lines: Vec<_> = message.trim_end().split('\n').map(printable).collect();
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}
