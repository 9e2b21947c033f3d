//! The flags that say what to read, and how.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args};
use textgauge::message::option;
use textgauge::{Error, Result, message};
use textgauge_io::{Format, Missing, ReadOptions};

/// The flags of any command that reads records.
#[derive(Args, Clone, Debug, Default)]
pub(crate) struct FileArgs {
    /// The format of the files [default: told from the name and the content]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// The encoding of files without a byte order mark, such as gbk [default: utf-8]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    encoding: Option<String>,
    /// The sheet of a workbook [default: the one with the wanted columns]
    #[arg(long, value_name = "NAME", help_heading = "Input", hide_short_help = true)]
    sheet: Option<String>,
    /// Tables have no header; their columns are called 1, 2 and so on
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    no_header: bool,
}

impl FileArgs {
    pub(crate) fn read_options(&self) -> ReadOptions {
        let Self { format, encoding, sheet, no_header } = self.clone();
        ReadOptions { format, encoding, sheet, no_header, ..ReadOptions::default() }
    }
}

/// The flags of a command that pairs hypotheses with references.
#[derive(Args, Clone, Debug, Default)]
pub(crate) struct InputArgs {
    /// The output of each system to score; - is standard input
    #[arg(value_name = "HYP", required = true)]
    pub(crate) hypotheses: Vec<PathBuf>,
    /// A file of references; give it once for each [default: a field of each HYP]
    #[arg(short, long = "ref", alias = "reference", value_name = "FILE")]
    pub(crate) references: Vec<PathBuf>,
    /// The field that holds the hypothesis: a name, or a path such as choices.0.text
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    hyp_field: Option<String>,
    /// A field that holds a reference or a list of them; give it once for each
    #[arg(long = "ref-field", value_name = "FIELD", help_heading = "Input")]
    ref_fields: Vec<String>,
    /// Of a file with several systems, such as WMT's XML, score only these, in this order
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', help_heading = "Input")]
    #[arg(hide_short_help = true)]
    systems: Vec<String>,
    /// The field by which files are paired
    #[arg(long, value_name = "FIELD", help_heading = "Input", hide_short_help = true)]
    id_field: Option<String>,
    /// Pair files by position, and do not check their ids
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    by_position: bool,
    /// What to do where a hypothesis is null or absent: stop, score it as empty, or leave the
    /// segment out, as skip also does where a reference is
    #[arg(long, value_name = "RULE", default_value = "error", help_heading = "Input")]
    #[arg(value_parser = PossibleValuesParser::new(Missing::NAMES).try_map(|name| name.parse::<Missing>()))]
    missing: Missing,
    #[arg(long, help_heading = "Input")]
    #[arg(
        help = "Remove all up to </think> from each hypothesis, also inside a line or under a preset",
        hide_short_help = true
    )]
    strip_think: bool,
    #[command(flatten)]
    files: FileArgs,
}

impl InputArgs {
    pub(crate) fn read_options(&self) -> ReadOptions {
        let Self { hyp_field, ref_fields, id_field, by_position, missing, strip_think, .. } =
            self.clone();
        ReadOptions {
            hyp_field,
            ref_fields,
            id_field,
            by_position,
            missing,
            strip_think,
            systems: self.systems.clone(),
            ..self.files.read_options()
        }
    }

    /// Every file that is read, which no output may replace.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        [&self.hypotheses[..], &self.references].concat()
    }
}

/// The flags for the text that each hypothesis was made from.
#[derive(Args, Clone, Debug)]
pub(crate) struct SourceArgs {
    /// The texts that the hypotheses were made from, for metrics that take them and for examples
    #[arg(id = "sources", long = "source", value_name = "FILE", help_heading = "Input")]
    pub(crate) file: Option<PathBuf>,
    /// The field that holds the source [default: source or src, if a metric takes one]
    #[arg(
        id = "source_field",
        long = "source-field",
        value_name = "FIELD",
        help_heading = "Input",
        hide_short_help = true
    )]
    pub(crate) field: Option<String>,
}

/// The flags for long recordings, which the files divide in different ways.
#[derive(Args, Clone, Debug)]
pub(crate) struct RecordingArgs {
    /// Join the segments that share a field, or the first group of id:PATTERN in their id, and
    /// score each recording whole [default: none, but subtitles, CTM and STM by recording]
    #[arg(long, value_name = "FIELD", help_heading = "Input", hide_short_help = true)]
    pub(crate) join_by: Option<String>,
    /// Cut each recording's hypothesis into the reference's segments, along a cheapest alignment
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    pub(crate) resegment: bool,
}

/// Refuses `HYP -r A B`, as a shell makes of `-r ref*`: B would be scored as another system.
pub(crate) fn check_order_of_files(matches: &ArgMatches) -> Result<()> {
    let places = |id| Vec::from_iter(matches.indices_of(id).into_iter().flatten());
    let references = places("references");
    let later =
        matches.get_many::<PathBuf>("hypotheses").into_iter().flatten().zip(places("hypotheses"));
    match later.skip(1).find(|(_, place)| references.contains(&(place - 1))) {
        None => Ok(()),
        Some((path, _)) => Err(Error::usage(message!(
            "is {} another reference or another system? Give each reference its own {}, and name \
             all systems together",
            path.display().to_string(),
            option("references")
        ))),
    }
}
