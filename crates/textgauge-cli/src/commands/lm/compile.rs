//! `lm compile`.

use std::path::PathBuf;

use clap::{ArgMatches, Args};
use serde_json::json;
use textgauge::lm::{Control, ModelFormat, load_model};
use textgauge::{Error, Result};

use super::model_file::ModelFile;
use crate::Outcome;
use crate::commands::parsed;
use crate::output::RunArgs;

#[derive(Args)]
struct CompileArgs {
    /// The ARPA file, which may be gzipped; - is standard input
    #[arg(value_name = "MODEL.arpa")]
    model: PathBuf,
    /// The binary file to write; - is standard output
    #[arg(short, long, value_name = "MODEL.bin")]
    output: PathBuf,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn define() -> clap::Command {
    CompileArgs::augment_args(clap::Command::new("compile"))
        .about("Turn an ARPA file into KenLM's binary format, which opens at once")
        .after_help("Example:\n  textgauge lm compile model.arpa.gz -o model.bin")
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: CompileArgs = parsed(matches)?;
    if args.output.extension().is_some_and(|end| end == "gz" || end == "arpa") {
        let problem = "a binary model is neither gzip nor ARPA; end its name in .bin";
        return Err(Error::file(args.output.display(), None, problem));
    }
    let file = ModelFile::create(&args.output, &[&args.model], args.run.json)?;
    let model = load_model(&args.model, control)?;
    let report = json!({ "ngram_counts": model.ngram_counts(), "tokenize": model.tokenize() });
    file.write(&model, ModelFormat::Binary, control)?.announce(&model, report, "")?;
    Ok(Outcome::Done)
}
