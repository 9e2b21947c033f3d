//! `search`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use serde_json::json;
use textgauge::edit::{Dictionary, SearchConfig, Suggestion};
use textgauge::io::{Lines, WordOptions, Words};
use textgauge::{CHUNK_BYTES, Control, Error, Result};
use textgauge_report::printable;

use super::{given_options, with_options};
use crate::Outcome;
use crate::commands::parsed;
use crate::input::FileArgs;
use crate::output::{RunArgs, print, tell, warn};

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
    let (config, stdin) = (given_options(matches)?, Path::new("-"));
    if args.queries.is_empty() && args.dictionary == stdin {
        return Err(Error::usage(
            "the dictionary is standard input, so give the queries as arguments",
        ));
    }
    let options = args.word_options();
    let words = Words::read(&args.dictionary, &options)?;
    let dictionary = Dictionary::new(words.iter())?;
    let Words { entries, notes, warnings } = words;
    drop(entries);
    notes.iter().for_each(|note| tell("note", note));
    warn(&warnings);
    let mut session = Session { args: &args, config, control, dictionary, answered: 0 };
    if args.queries.is_empty() {
        let mut lines = Lines::open(stdin, options.file.encoding.as_deref())?;
        // Someone typing wants each answer at once.
        let bytes = if io::stdin().is_terminal() { 0 } else { CHUNK_BYTES };
        while let Some(block) = lines.next_block(bytes)? {
            session.answer(
                block
                    .lines()
                    .map(|line| line.text.trim())
                    .filter(|text| !text.is_empty())
                    .collect(),
            )?;
        }
    } else {
        session.answer(args.queries.iter().map(String::as_str).collect())?;
    }
    if args.run.json {
        print(|out| {
            writeln!(
                out,
                r#"{}],"warnings":{},"notes":{}}}"#,
                if session.answered == 0 { JSON_START } else { "" },
                json!(warnings),
                json!(notes)
            )
        })?;
    }
    Ok(Outcome::Done)
}

impl SearchArgs {
    fn word_options(&self) -> WordOptions {
        WordOptions {
            entry_field: self.entry_field.clone(),
            count_field: self.count_field.clone(),
            no_counts: self.no_counts,
            file: self.file.read_options(),
            ..Default::default()
        }
    }
}

const JSON_START: &str = r#"{"results":["#;

struct Session<'a> {
    args: &'a SearchArgs,
    config: SearchConfig,
    control: Control<'a>,
    dictionary: Dictionary,
    answered: u64,
}

impl Session<'_> {
    fn answer(&mut self, queries: Vec<&str>) -> Result<()> {
        let (mut pending, mut written) = (queries.iter(), Vec::new());
        let flush = |written: &mut Vec<u8>| print(|out| out.write_all(&std::mem::take(written)));
        let mut write = |found: Vec<Suggestion>| {
            let query = pending.next().expect("there is one result per query");
            let outcome = if self.args.run.json {
                let before = if self.answered == 0 { JSON_START } else { "," };
                write!(written, "{before}{}", json!({ "query": query, "suggestions": found }))
            } else {
                write_lines(&mut written, query, &found)
            };
            outcome.expect("a vector takes any bytes");
            self.answered += 1;
            if written.len() > CHUNK_BYTES { flush(&mut written) } else { Ok(()) }
        };
        self.dictionary.search_each(&queries, &self.config, self.control, &mut write)?;
        flush(&mut written)
    }
}

/// A query that nothing is near still gets a line.
fn write_lines(out: &mut Vec<u8>, query: &str, found: &[Suggestion]) -> io::Result<()> {
    let query = printable(query);
    if found.is_empty() {
        return writeln!(out, "{query}\t\t\t");
    }
    found.iter().try_for_each(|near| {
        writeln!(out, "{query}\t{}\t{}\t{}", printable(near.text), near.distance, near.count)
    })
}
