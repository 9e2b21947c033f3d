//! `lm train`.

use std::path::PathBuf;

use clap::{ArgMatches, Args};
use serde_json::json;
use textgauge::lm::{Control, ModelFormat, TextFile, TrainConfig, summary_table, train_on_files};
use textgauge::{Result, options};

use super::model_file::ModelFile;
use crate::commands::parsed;
use crate::input::FileArgs;
use crate::output::{RunArgs, warn};
use crate::{Outcome, option_flags};

#[derive(Args)]
struct TrainArgs {
    /// The training text, one sentence a line; - is standard input
    #[arg(value_name = "TEXT", required = true)]
    texts: Vec<PathBuf>,
    /// The file to write: KenLM's binary format if its name ends in .bin, and else ARPA, gzipped if
    /// it ends in .gz; - is standard output
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Reproduce an outside tool: nltk
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The field that holds the text, in a file of records [default: text]
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    text_field: Option<String>,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn define() -> clap::Command {
    TrainArgs::augment_args(clap::Command::new("train"))
        .about("Train an n-gram model and write it as an ARPA or binary file")
        .after_help(
            "Example:\n  textgauge lm train corpus.txt --order 5 --prune 0,0,1 -o model.arpa.gz",
        )
        .args(option_flags::define(&options::describe::<TrainConfig>()))
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: TrainArgs = parsed(matches)?;
    let given = option_flags::given(&options::describe::<TrainConfig>(), matches);
    let config: TrainConfig = options::resolve(args.preset.as_slice(), &given)?;
    let format = ModelFormat::of_path(&args.output);
    format.check_order(config.order)?;

    let file = ModelFile::create(&args.output, &args.texts, args.run.json)?;
    let options = args.files.read_options();
    let open = |path: &PathBuf| TextFile::open(path, args.text_field.as_deref(), &options);
    let (model, summary) = train_on_files(args.texts.iter().map(open), &config, control)?;
    let written = file.write(&model, format, control)?;
    warn(&summary.warnings);
    written.announce(&model, json!(summary), &format!("{}\n", summary_table(&summary)))?;
    Ok(Outcome::Done)
}
