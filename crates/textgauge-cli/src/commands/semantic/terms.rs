//! `terms`: the words that set each document apart.

use std::io::Write;

use clap::{Arg, ArgMatches, value_parser};
use serde_json::json;
use textgauge::io::Chunk;
use textgauge::semantic::TfidfConfig;
use textgauge::{Config, Control, Result, TextConfig, TextMetric, registry};
use textgauge_report::printable;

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
    let settings = args.given(registry::find(TfidfConfig::NAME)?, matches)?;
    let config: TfidfConfig = settings.config()?;
    let model = config.build()?;
    let mut documents = args.read()?;
    documents.iter_mut().for_each(|chunk| settings.cleaning().rewrite(chunk));
    let model =
        Chunk::as_one_batch(&documents, |batch| model.fit(batch, control))?.unwrap_or(model);

    let mut found = Vec::new();
    for chunk in &documents {
        let batch = chunk.batch();
        let ids =
            (0..batch.len()).flat_map(|at| batch.references(at).iter().map(move |_| chunk.id(at)));
        let texts: Vec<_> = (0..batch.len()).flat_map(|at| batch.references(at)).copied().collect();
        found.extend(ids.zip(model.top_terms_of_each(&texts, top)?));
    }
    let write_json = |out: &mut dyn Write| {
        for (position, (id, terms)) in found.iter().enumerate() {
            out.write_all(if position == 0 { b"{\"documents\":[" } else { b"," })?;
            serde_json::to_writer(&mut *out, &json!({ "id": id, "terms": terms }))?;
        }
        writeln!(out, "]}}")
    };
    let write_text = |out: &mut dyn Write| {
        found.iter().try_for_each(|(id, terms)| {
            let terms =
                terms.iter().map(|term| format!("{} {:.4}", printable(&term.term), term.weight));
            writeln!(out, "{}\t{}", printable(id), terms.collect::<Vec<_>>().join(", "))
        })
    };
    print(|out| if args.run.json { write_json(out) } else { write_text(out) })?;
    Ok(Outcome::Done)
}
