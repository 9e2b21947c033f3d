//! `search`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use serde_json::json;
use textgauge::edit::{Dictionary, SearchConfig};
use textgauge::io::{Lines, WordOptions, Words};
use textgauge::{CHUNK_BYTES, Control, Error, Result};
use textgauge_report::Streamed;

use super::{given_options, with_options};
use crate::Outcome;
use crate::commands::parsed;
use crate::input::FileArgs;
use crate::output::{RunArgs, print_text, tell, warn};

#[derive(Args)]
struct SearchArgs {
    /// What to look up [default: each line of standard input]
    #[arg(value_name = "QUERY")]
    queries: Vec<String>,
    /// One word or phrase a line, each perhaps followed by its count; or a table of those
    #[arg(short, long, value_name = "FILE")]
    dictionary: PathBuf,
    /// The entries have no counts, so a number at the end of a line belongs to the entry
    #[arg(long, help_heading = "Input")]
    no_counts: bool,
    /// The column of a table that holds the entries
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    entry_field: Option<String>,
    /// The column of a table that holds the counts
    #[arg(long, value_name = "FIELD", conflicts_with = "no_counts", help_heading = "Input")]
    count_field: Option<String>,
    #[command(flatten)]
    file: FileArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn define() -> clap::Command {
    with_options::<SearchConfig>(SearchArgs::augment_args(clap::Command::new("search"))).after_help(
        "Each line of output has the query, an entry, its distance and its count, with tabs between.\n\n\
         Example:\n  textgauge search speling --dictionary words.txt --top 3",
    )
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: SearchArgs = parsed(matches)?;
    let config = given_options(matches)?;
    let stdin = Path::new("-");
    if args.queries.is_empty() && args.dictionary == stdin {
        return Err(Error::usage(
            "the dictionary is standard input, so give the queries as arguments",
        ));
    }
    let options = WordOptions {
        entry_field: args.entry_field,
        count_field: args.count_field,
        no_counts: args.no_counts,
        file: args.file.read_options(),
        ..Default::default()
    };
    let words = Words::read(&args.dictionary, &options)?;
    let dictionary = Dictionary::new(words.iter())?;
    let Words { entries, notes, warnings } = words;
    drop(entries);
    notes.iter().for_each(|note| tell("note", note));
    warn(&warnings);
    let mut out = Streamed::answers(args.run.json, &print_text);
    let mut answer = |queries: Vec<&str>| {
        let mut pending = queries.iter();
        dictionary.search_each(&queries, &config, control, &mut |found| {
            out.add_answer(pending.next().expect("there is one result per query"), &found)
        })?;
        out.flush()
    };
    if args.queries.is_empty() {
        let mut lines = Lines::open(stdin, options.file.encoding.as_deref())?;
        // Someone typing wants each answer at once.
        let bytes = if io::stdin().is_terminal() { 0 } else { CHUNK_BYTES };
        while let Some(block) = lines.next_block(bytes)? {
            let queries = block.lines().map(|line| line.text.trim());
            answer(queries.filter(|query| !query.is_empty()).collect())?;
        }
    } else {
        answer(args.queries.iter().map(String::as_str).collect())?;
    }
    let warnings =
        Vec::from_iter(warnings.iter().map(|it| it.worded(|option| Some(option.flag()))));
    out.finish(&[("warnings", json!(warnings)), ("notes", json!(notes))])?;
    Ok(Outcome::Done)
}
