//! `lm train`.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use serde_json::json;
use textgauge::lm::{Control, TextFile, TrainConfig, summary_table, train_on_files};
use textgauge::{Error, Result, options};
use textgauge_io::Output;
use textgauge_report::printable;

use crate::commands::parsed;
use crate::input::FileArgs;
use crate::output::{RunArgs, print, warn};
use crate::{Outcome, option_flags};

#[derive(Args)]
struct TrainArgs {
    /// The training text, one sentence a line; - is standard input
    #[arg(value_name = "TEXT", required = true)]
    texts: Vec<PathBuf>,
    /// The ARPA file to write, gzipped if its name ends in .gz; - is standard output
    #[arg(short, long, value_name = "MODEL.arpa")]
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
    let train = TrainArgs::augment_args(clap::Command::new("train"))
        .about("Train an n-gram model and write it as an ARPA file")
        .after_help(
            "Example:\n  textgauge lm train corpus.txt --order 5 --prune 0,0,1 -o model.arpa.gz",
        )
        .args(option_flags::define(&options::describe::<TrainConfig>()));
    clap::Command::new("lm")
        .about("Train n-gram language models")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(train)
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let (_, matches) = matches.subcommand().expect("a subcommand is required");
    let args: TrainArgs = parsed(matches)?;
    let given = option_flags::given(&options::describe::<TrainConfig>(), matches);
    let config: TrainConfig = options::resolve(args.preset.as_slice(), &given)?;
    let to_stdout = ["-", "/dev/stdout"].map(Path::new).contains(&&*args.output);
    if to_stdout && args.run.json {
        return Err(Error::usage("--json and the model cannot both go to standard output"));
    }

    let mut output = Output::create_verbatim(&args.output, &args.texts)?;
    let options = args.files.read_options();
    let open = |path: &PathBuf| TextFile::open(path, args.text_field.as_deref(), &options);
    let (model, summary) = train_on_files(args.texts.iter().map(open), &config, control)?;
    let name = if to_stdout { "standard output".into() } else { args.output.display().to_string() };
    model.write_arpa(&mut output, &name, control)?;
    output.finish()?;

    warn(&summary.warnings);
    if args.run.json {
        let mut report = json!(summary);
        report["model"] = name.into();
        report["hash"] = model.hash().into();
        print(|out| writeln!(out, "{report}"))?;
    } else if !to_stdout {
        print(|out| writeln!(out, "{}\nWrote {}.", summary_table(&summary), printable(&name)))?;
    }
    Ok(Outcome::Done)
}
