//! `fit`: saves the table that a metric would otherwise take from the references of each run.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, value_parser};
use serde_json::json;
use textgauge::io::{Chunk, Output};
use textgauge::{Control, Result, fit, registry};
use textgauge_report::printable;

use super::DocumentArgs;
use crate::Outcome;
use crate::commands::parsed;
use crate::output::print;

pub(super) fn define() -> clap::Command {
    let for_metric = |metric: &'static str| {
        let output = Arg::new("output")
            .short('o')
            .long("output")
            .value_name("TABLE")
            .value_parser(value_parser!(PathBuf))
            .required(true)
            .help("The file to write; a name that ends in .gz is compressed");
        let files = "The references, one file for each that a segment has; - is standard input";
        DocumentArgs::add_to(clap::Command::new(metric).arg(output), metric, files)
            .about(format!("Fit the table for `textgauge {metric} --table`"))
    };
    clap::Command::new("fit")
        .about("Count n-grams in references once, for shards, rewards and single segments")
        .after_help("Example:\n  textgauge fit cider annotations.json --preset coco -o table.json")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(fit::metrics().map(for_metric))
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let (metric, matches) = matches.subcommand().expect("a metric is required");
    let path: &PathBuf = matches.get_one("output").expect("it is required");
    let args: DocumentArgs = parsed(matches)?;
    let settings = args.settings.of_metric(registry::find(metric)?, matches)?;

    let mut output = Output::create(path, &args.input.paths())?;
    let fitted = Chunk::as_one_batch(&args.read()?, |batch| {
        fit::write_table(metric, &settings, batch, control, &mut output)
    })?;
    output.finish()?;
    let table = path.display().to_string();
    if table != "-" {
        let fit::Fitted { documents, terms, hash } = &fitted;
        let summary = match args.run.json {
            true => json!({ "table": table, "documents": documents, "terms": terms, "hash": hash })
                .to_string(),
            false => format!("{}: {fitted}", printable(&table)),
        };
        print(|out| writeln!(out, "{summary}"))?;
    }
    Ok(Outcome::Done)
}
