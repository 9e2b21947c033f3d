//! The flags that every scoring command shares, and the way from measurements to the screen.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use textgauge::io::ReadOptions;
use textgauge::report::{PendingReport, Request, SegmentFile, Style, markup, printable};
use textgauge::{Control, Error, Mention, Result, Signature, Warning};

use crate::Outcome;
use crate::analysis::AnalysisArgs;
use crate::duties::despite_closed_pipe;
use crate::wording::{self, Wording};

/// The flags of any command that prints results, whether or not they are scores of segments.
#[derive(Args, Clone, Debug, Default)]
pub(crate) struct RunArgs {
    /// Print JSON, with unscaled scores at full precision
    #[arg(long, help_heading = "Output")]
    pub(crate) json: bool,
    /// Use at most this many threads [default: all cores for large input]
    #[arg(long, value_name = "N", hide_short_help = true)]
    threads: Option<NonZeroUsize>,
}

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct OutputArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Also give each segment's score
    #[arg(long, help_heading = "Output")]
    per_segment: bool,
    /// Write each segment's id and scores to a .csv, .tsv or .jsonl file, which may end in .gz
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    #[arg(value_parser = in_existing_folder().try_map(SegmentFile::new))]
    save_segments: Option<SegmentFile>,
    /// Print the result table as markup
    #[arg(long, value_name = "NAME", help_heading = "Output", conflicts_with_all = ["json", "per_segment"])]
    table_format: Option<TableFormat>,
    /// Write a report with intervals, plots and the worst segments, as one file that works offline
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = in_existing_folder())]
    html: Option<PathBuf>,
    /// Write the summed statistics, which `textgauge merge` adds to those of other shards
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = in_existing_folder())]
    #[arg(hide_short_help = true)]
    save_stats: Option<PathBuf>,
    /// Read metrics, options, gates and any other flag from a TOML file; flags win over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Run with exactly the options of a printed signature; give it once for each metric
    #[arg(long = "signature", value_name = "TEXT")]
    signatures: Vec<Signature>,
    /// Hand the results to the caller of `score_files`, and print nothing
    #[arg(long, hide = true)]
    collect: bool,
    #[command(flatten)]
    analysis: AnalysisArgs,
    /// Set by a command that lacks flags for the options of its metrics.
    #[arg(skip)]
    pub(crate) wording: Option<Wording>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TableFormat {
    Markdown,
    Latex,
}

/// Refuses a path that cannot work before any scoring is done.
pub(crate) fn in_existing_folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let is_missing = |folder: &Path| folder != Path::new("") && !folder.is_dir();
        if path.parent().is_some_and(is_missing) {
            Err("its folder does not exist")
        } else {
            Ok(path)
        }
    })
}

impl OutputArgs {
    /// The options of the input, with the groups and the clusters that these flags name.
    pub(crate) fn read_options(&self, of_input: ReadOptions) -> ReadOptions {
        ReadOptions {
            group_field: self.analysis.group_by.clone(),
            cluster_field: self.analysis.cluster_by.clone(),
            ..of_input
        }
    }

    pub(crate) fn style(&self) -> Style {
        match self.table_format {
            _ if self.run.json => Style::Json,
            None => Style::Text,
            Some(TableFormat::Markdown) => Style::Markdown,
            Some(TableFormat::Latex) => Style::Latex,
        }
    }

    /// Whether signatures are saved, checked or published, and not just shown below a plain table.
    pub(crate) fn needs_signatures(&self) -> bool {
        let saves = self.html.is_some() || self.save_stats.is_some() || self.collect;
        saves || !self.signatures.is_empty() || !matches!(self.style(), Style::Text)
    }

    /// What the flags ask for, of a command that reads these `inputs`.
    pub(crate) fn request(&self, inputs: &[PathBuf]) -> Result<Request> {
        Ok(Request {
            signatures: self.signatures.clone(),
            per_segment: self.per_segment,
            html: self.html.clone(),
            stats: self.save_stats.clone(),
            segments: self.save_segments.clone(),
            inputs: inputs.to_vec(),
            config_file: self.config.clone(),
            ..self.analysis.request()?
        })
    }

    /// Writes the files, and prints the report.
    pub(crate) fn present(
        &self,
        request: &Request,
        pending: PendingReport,
        control: Control,
    ) -> Result<Outcome> {
        let spell = |option: &Mention| match &self.wording {
            Some(wording) => wording.flag(option),
            None => Some(wording::flag(option)),
        };
        let concluded = request.conclude(pending, &spell, control)?;
        if self.collect {
            return Ok(Outcome::Collected(Box::new(concluded)));
        }
        let mut report = concluded.report;
        report.word(spell);
        warn(&report.warnings);
        print(|out| match self.style() {
            Style::Json => report.write_json(out),
            Style::Markdown => markup::write_markdown(&report, out),
            Style::Latex => markup::write_latex(&report, out),
            Style::Text => report.write_text(out),
        })?;
        let failures = report.gate_failures.unwrap_or_default();
        failures.iter().for_each(|failure| tell("gate failed", failure));
        Ok(if failures.is_empty() { Outcome::Done } else { Outcome::GateFailed })
    }
}

/// Writes to standard output. A closed pipe is an error that ends the command quietly, unless the
/// command still has a gate to check or a file to write.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = write(&mut out).and_then(|()| out.flush());
    despite_closed_pipe(written.map_err(|cause| Error::io("standard output", cause)))
}

/// The same for a `text` that is ready.
pub(crate) fn print_text(text: &str) -> Result<()> {
    print(|out| out.write_all(text.as_bytes()))
}

pub(crate) fn warn(warnings: &[Warning]) {
    for warning in warnings {
        tell("warning", &warning.message.worded(|option| Some(wording::flag(option))));
    }
}

/// Writes an error or a warning, which may quote users' text, to standard error.
pub(crate) fn tell(label: &str, message: &str) {
    let lines: Vec<_> = message.trim_end().split('\n').map(printable).collect();
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}
