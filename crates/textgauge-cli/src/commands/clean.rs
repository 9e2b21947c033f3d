//! `clean`: prints texts as the metrics would see them.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use clap::{ArgMatches, Args};
use textgauge::io::TextFile;
use textgauge::{Control, Error, Result, Settings};

use super::{Command, parsed};
use crate::Outcome;
use crate::input::FileArgs;
use crate::output::warn;
use crate::settings::CleaningArgs;

pub(super) const COMMANDS: &[Command] = &[Command {
    name: "clean",
    define: || CleanArgs::augment_args(clap::Command::new("clean")),
    run,
}];

/// Print the texts of a file after cleaning, one a line
#[derive(Args)]
struct CleanArgs {
    /// The texts, one a line or record; - is standard input
    file: PathBuf,
    /// The field that holds the text
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    text_field: Option<String>,
    #[command(flatten)]
    cleaning: CleaningArgs,
    #[command(flatten)]
    files: FileArgs,
    /// Print JSON Lines of id and text
    #[arg(long)]
    json: bool,
}

fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: CleanArgs = parsed(matches)?;
    let mut settings = Settings::default();
    args.cleaning.set_in(&mut settings)?;
    let file = TextFile::open(&args.file, args.text_field.as_deref(), &args.files.read_options())?;
    let mut out = BufWriter::new(stdout().lock());
    let warning = settings.cleaning().write_file(file, args.json, control, &mut out)?;
    out.flush().map_err(|cause| Error::io("the output", cause))?;
    warn(warning.as_slice());
    Ok(Outcome::Done)
}
