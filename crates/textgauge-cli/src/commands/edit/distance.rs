//! `distance`.

use std::path::Path;

use clap::{ArgMatches, Args};
use textgauge::edit::DistanceConfig;
use textgauge::io::Lines;
use textgauge::report::{Distances, PairView, Report};
use textgauge::{Control, Error, Result, Scores};

use super::{given_options, with_options};
use crate::Outcome;
use crate::commands::parsed;
use crate::output::{RunArgs, print, print_text, warn};

#[derive(Args)]
struct DistanceArgs {
    /// The text to start from; put -- before one that starts with a hyphen
    #[arg(value_name = "A")]
    source: String,
    /// The text to arrive at
    #[arg(value_name = "B")]
    target: String,
    /// Show one cheapest alignment
    #[arg(long)]
    align: bool,
    /// Count all cheapest alignments, and list them
    #[arg(long)]
    all: bool,
    /// List at most this many of them
    #[arg(long, value_name = "N", default_value_t = 100, requires = "all")]
    limit: usize,
    /// Draw the cost table, with the cheapest paths in brackets
    #[arg(long)]
    table: bool,
    /// Compare words instead of characters; a Chinese character is a word
    #[arg(long, conflicts_with = "option:graphemes")]
    words: bool,
    /// Give the similarity, from 0 to 1, as the result
    #[arg(long)]
    similarity: bool,
    /// A and B are files: compare their whole text
    #[arg(long, group = "read", help_heading = "Input")]
    files: bool,
    /// A and B are files: compare them line by line
    #[arg(long, group = "read", conflicts_with_all = ONE_PAIR, help_heading = "Input")]
    lines: bool,
    /// A and B are files: compare each line of A with each line of B
    #[arg(long, group = "read", conflicts_with_all = ONE_PAIR, help_heading = "Input")]
    matrix: bool,
    /// A and B are the texts themselves, although there are files of those names
    #[arg(long, conflicts_with = "read", help_heading = "Input")]
    literal: bool,
    /// The files' encoding, such as gbk [default: UTF-8, or what a byte order mark says]
    #[arg(long, value_name = "NAME", requires = "read", help_heading = "Input")]
    encoding: Option<String>,
    #[command(flatten)]
    run: RunArgs,
}

const ONE_PAIR: [&str; 4] = ["align", "all", "table", "words"];

impl DistanceArgs {
    /// The files A and B.
    fn open(&self) -> Result<[Lines; 2]> {
        if self.source == "-" && self.target == "-" {
            return Err(Error::usage("only one of A and B can be standard input"));
        }
        let open = |path: &String| Lines::open(Path::new(path), self.encoding.as_deref());
        Ok([open(&self.source)?, open(&self.target)?])
    }

    fn of_pair(&self, distances: Distances) -> Result<Report> {
        let listed = self.all.then_some(self.limit);
        let view = PairView { words: self.words, align: self.align, listed, table: self.table };
        if !self.files {
            return distances.of_pair("", [&self.source, &self.target], view);
        }
        let [source, target] = self.open()?;
        distances.of_pair(&self.source, [&source.into_text()?, &target.into_text()?], view)
    }
}

pub(super) fn define() -> clap::Command {
    with_options::<DistanceConfig>(DistanceArgs::augment_args(clap::Command::new("distance")))
        .after_help("Example:\n  textgauge distance kitten sitting --table --all")
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: DistanceArgs = parsed(matches)?;
    let comparer = given_options::<DistanceConfig>(matches)?.build()?;
    let are_files = [&args.source, &args.target].iter().all(|name| Path::new(name).is_file());
    if are_files && !(args.files || args.lines || args.matrix || args.literal) {
        let problem = "A and B name files; add --files, --lines or --matrix to compare their text, \
                       or --literal to compare the names";
        return Err(Error::usage(problem));
    }
    let distances = Distances { comparer, similarity: args.similarity };
    let json = args.run.json;
    if args.matrix {
        distances.print_matrix(args.open()?, json, control, &print_text)?;
    } else if args.lines {
        let mean = distances.of_lines(args.open()?, control)?;
        print(|out| {
            if !json {
                return mean
                    .per_segment
                    .iter()
                    .flatten()
                    .try_for_each(|value| writeln!(out, "{value}"));
            }
            let mut report = Report::default();
            report.add(&args.source, Scores(vec![mean]));
            report.write_json(out)
        })?;
    } else {
        let report = args.of_pair(distances)?;
        warn(&report.warnings);
        let sections: Vec<_> = report.sections.iter().map(|it| it.text.trim_end()).collect();
        print(|out| {
            if json { report.write_json(out) } else { writeln!(out, "{}", sections.join("\n\n")) }
        })?;
    }
    Ok(Outcome::Done)
}
