//! The flags that write results in other formats.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use textgauge::Result;
use textgauge_report::Report;

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct ExportArgs {}

impl ExportArgs {
    /// Whether a file is to hold each segment's scores.
    pub(crate) fn needs_segments(&self) -> bool {
        false
    }

    /// Writes the files that were asked for, none of them over one of `inputs`.
    pub(crate) fn write_files(&self, _report: &Report, _inputs: &[PathBuf]) -> Result<()> {
        Ok(())
    }

    /// Writes the result table in the style that was asked for.
    pub(crate) fn write_table(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        report.write_text(out)
    }
}
