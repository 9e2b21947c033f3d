//! The flags that write results in other formats.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use textgauge::Result;
use textgauge_io::{Format, write_whole};
use textgauge_report::segments::{self, SegmentFormat, SegmentRows};
use textgauge_report::{Report, Style, markup};

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct ExportArgs {
    /// Write each segment's id and scores to a .csv, .tsv or .jsonl file, which may end in .gz
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    #[arg(value_parser = in_existing_folder().try_map(SegmentFile::new))]
    save_segments: Option<SegmentFile>,
    /// Print the result table as markup
    #[arg(long, value_name = "NAME", help_heading = "Output", conflicts_with_all = ["json", "per_segment"])]
    table_format: Option<TableFormat>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TableFormat {
    Markdown,
    Latex,
}

#[derive(Clone, Debug)]
struct SegmentFile {
    path: PathBuf,
    format: SegmentFormat,
}

impl SegmentFile {
    /// Refuses a name that cannot work before any scoring is done.
    fn new(path: PathBuf) -> Result<Self, &'static str> {
        let format = match Format::of_path(&path) {
            Some(Format::Csv) => SegmentFormat::Csv,
            Some(Format::Jsonl) => SegmentFormat::Jsonl,
            // A pipe or a device has no ending.
            Some(Format::Tsv) | None => SegmentFormat::Tsv,
            Some(_) => return Err("the name must end in .csv, .tsv or .jsonl"),
        };
        Ok(Self { path, format })
    }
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

impl ExportArgs {
    /// Whether a file is to hold each segment's scores.
    pub(crate) fn needs_segments(&self) -> bool {
        self.save_segments.is_some()
    }

    /// An empty store for that file's rows.
    pub(crate) fn segment_rows(&self) -> Option<SegmentRows> {
        self.save_segments.as_ref().map(|file| SegmentRows::new(file.format))
    }

    pub(crate) fn table_style(&self) -> Style {
        match self.table_format {
            None => Style::Text,
            Some(TableFormat::Markdown) => Style::Markdown,
            Some(TableFormat::Latex) => Style::Latex,
        }
    }

    /// Writes the files that were asked for, none of them over one of `inputs`. Without `rows`,
    /// the report holds the segments' scores.
    pub(crate) fn write_files(
        &self,
        report: &Report,
        rows: Option<SegmentRows>,
        inputs: &[PathBuf],
    ) -> Result<()> {
        let Some(SegmentFile { path, format }) = &self.save_segments else { return Ok(()) };
        write_whole(path, inputs, |out| match rows {
            Some(rows) => rows.write(out),
            None => segments::write(report, *format, out),
        })
    }

    /// Writes the result table in the style that was asked for.
    pub(crate) fn write_table(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self.table_format {
            None => report.write_text(out),
            Some(TableFormat::Markdown) => markup::write_markdown(report, out),
            Some(TableFormat::Latex) => markup::write_latex(report, out),
        }
    }
}
