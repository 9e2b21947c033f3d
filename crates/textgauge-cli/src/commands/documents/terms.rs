//! `terms`: the words that set each document apart.

use clap::{Arg, ArgMatches, value_parser};
use textgauge::report::semantic::write_terms;
use textgauge::semantic::TfidfConfig;
use textgauge::terms::top_terms;
use textgauge::{Config, Control, Result, registry};

use super::DocumentArgs;
use crate::Outcome;
use crate::commands::parsed;
use crate::output::print;

pub(super) fn define() -> clap::Command {
    let top = Arg::new("top")
        .long("top")
        .value_name("N")
        .value_parser(value_parser!(usize))
        .default_value("10")
        .help("How many terms to give for a document");
    let files = "The documents, one a line or record; - is standard input";
    DocumentArgs::add_to(clap::Command::new("terms").arg(top), TfidfConfig::NAME, files)
        .about("List the terms of each document that have the highest TF-IDF weights")
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: DocumentArgs = parsed(matches)?;
    let top = *matches.get_one("top").expect("it has a default");
    let settings = args.settings.of_metric(registry::find(TfidfConfig::NAME)?, matches)?;
    let documents = top_terms(&settings, args.read()?, top, control)?;
    print(|out| write_terms(&documents, args.run.json, out))?;
    Ok(Outcome::Done)
}
