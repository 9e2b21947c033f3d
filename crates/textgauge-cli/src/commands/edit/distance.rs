//! `distance`, and all that it shows of one pair.

use std::path::Path;

use clap::{ArgMatches, Args};
use serde_json::json;
use textgauge::edit::{Alignment, Comparer, CostTable, DistanceConfig, symbols};
use textgauge::io::Lines;
use textgauge::text::{Tokenizer, Tokens};
use textgauge::{
    Control, Details, Direction, Error, Result, Scale, Score, ScoreKind, Scores, Warning, details,
    warning,
};
use textgauge_report::edits::{self, MOST_STEPS, Step, steps_json};
use textgauge_report::{Report, Section, shown};

use super::{given_options, many, with_options};
use crate::Outcome;
use crate::commands::parsed;
use crate::output::{RunArgs, print, warn};

const LABELS: [&str; 2] = ["A", "B"];

#[derive(Args)]
pub(super) struct DistanceArgs {
    /// The text to start from; put -- before one that starts with a hyphen
    #[arg(value_name = "A")]
    pub(super) source: String,
    /// The text to arrive at
    #[arg(value_name = "B")]
    pub(super) target: String,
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
    pub(super) run: RunArgs,
}

const ONE_PAIR: [&str; 4] = ["align", "all", "table", "words"];

impl DistanceArgs {
    /// The files A and B.
    pub(super) fn open(&self) -> Result<[Lines; 2]> {
        if self.source == "-" && self.target == "-" {
            return Err(Error::usage("only one of A and B can be standard input"));
        }
        let open = |path: &String| Lines::open(Path::new(path), self.encoding.as_deref());
        Ok([open(&self.source)?, open(&self.target)?])
    }

    pub(super) fn wants_similarity(&self, comparer: &Comparer) -> bool {
        let config = comparer.config();
        self.similarity || config.min_similarity.is_some() || !config.measure.counts_edits()
    }

    /// A report of the one result.
    pub(super) fn report(
        &self,
        comparer: &Comparer,
        score: f64,
        details: Details,
        per_segment: Option<Vec<f64>>,
    ) -> Report {
        let measure = comparer.config().measure;
        let mut kind =
            ScoreKind { scale: Scale::Plain, ..ScoreKind::fraction(measure.name().into()) };
        if !self.wants_similarity(comparer) {
            (kind.direction, kind.range) = (Direction::LowerIsBetter, (0.0, f64::INFINITY));
        } else if measure.counts_edits() {
            kind.name += "_similarity";
        }
        let signature = comparer.signature();
        let signature = if self.words { signature.with("words", true) } else { signature };
        let segments = per_segment.as_ref().map_or(1, Vec::len) as u64;
        let (summary, warnings) = Default::default();
        let mut report = Report::default();
        let system = if self.files || self.lines { &self.source } else { "" };
        report.add(
            system,
            Scores(vec![Score {
                notes: Vec::new(),
                findings: Default::default(),
                kind,
                score,
                signature,
                segments,
                details,
                summary,
                per_segment,
                warnings,
            }]),
        );
        report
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
    if args.lines {
        many::line_by_line(&args, &comparer, control)?;
    } else if args.matrix {
        many::matrix(&args, &comparer, control)?;
    } else if args.files {
        let [source, target] = args.open()?;
        one_pair(&args, &comparer, &whole_text(source)?, &whole_text(target)?)?;
    } else {
        one_pair(&args, &comparer, &args.source, &args.target)?;
    }
    Ok(Outcome::Done)
}

/// The lines of `file`, with a line feed between each two.
fn whole_text(mut file: Lines) -> Result<String> {
    let mut text = String::new();
    while let Some(line) = file.next_line()? {
        text.push_str(line.text);
        Error::check_sizes(&[&text]).map_err(|error| file.error(None, error))?;
        text.push('\n');
    }
    text.pop();
    Ok(text)
}

fn one_pair(args: &DistanceArgs, comparer: &Comparer, source: &str, target: &str) -> Result<()> {
    Error::check_sizes(&[source, target])?;
    let mut words = [Tokens::default(), Tokens::default()];
    let [source_words, target_words] = &mut words;
    let pair = Pair {
        source: split(args, comparer, source, source_words),
        target: split(args, comparer, target, target_words),
    };
    let (mut sections, mut warnings) = (Vec::new(), Vec::new());
    if args.table {
        edits::check_table_size(pair.source.len(), pair.target.len())?;
    }
    if args.table || args.all {
        let table = comparer.token_table(&pair.source, &pair.target)?;
        sections.extend(args.table.then(|| pair.table_section(&table)));
        sections.extend(args.all.then(|| pair.listing(table, args.limit, &mut warnings)));
    }
    if args.align {
        let alignment = comparer.align_tokens(&pair.source, &pair.target)?;
        if alignment.ops.len() > MOST_STEPS {
            warnings.push(warning!(
                Truncation,
                "only the first {MOST_STEPS} of the alignment's {} steps are shown",
                alignment.ops.len()
            ));
        }
        let steps = || pair.steps(&alignment).take(MOST_STEPS);
        let (json, text) = (steps_json(steps()), edits::alignment(LABELS, steps()));
        sections.push(Section { key: "alignment", json, text });
    }

    let config = comparer.config();
    let (source_len, target_len) = (pair.source.len(), pair.target.len());
    let distance = config
        .measure
        .counts_edits()
        .then(|| comparer.token_distance(&pair.source, &pair.target))
        .transpose()?;
    let similarity = match distance {
        Some(distance) => comparer.similarity_at(distance, source_len, target_len),
        None => comparer.token_similarity(&pair.source, &pair.target)?,
    };
    let details = details! { "distance": distance, "similarity": similarity, "source_length": source_len, "target_length": target_len };
    let counted = distance.filter(|_| !args.wants_similarity(comparer));
    let score = counted.map_or(similarity, |distance| distance as f64);
    let report = Report { sections, warnings, ..args.report(comparer, score, details, None) };

    warn(&report.warnings);
    print(|out| {
        if args.run.json {
            return report.write_json(out);
        }
        for section in &report.sections {
            writeln!(out, "{}\n", section.text.trim_end())?;
        }
        let kind = &report.results[0].score.kind;
        match (counted, config.max_distance) {
            (Some(distance), Some(most)) if distance > most => {
                writeln!(out, "{} more than {most}", kind.name)
            }
            (Some(distance), _) => {
                writeln!(out, "{} {distance}  similarity {similarity:.4}", kind.name)
            }
            (None, _) => writeln!(out, "{} {}", kind.name, shown(kind, similarity)),
        }
    })
}

fn split<'a>(
    args: &DistanceArgs,
    comparer: &Comparer,
    text: &'a str,
    words: &'a mut Tokens,
) -> Vec<&'a str> {
    if !args.words {
        return symbols(text, comparer.config().graphemes);
    }
    Tokenizer::Mixed.split(text, words);
    words.iter().collect()
}

struct Pair<'a> {
    source: Vec<&'a str>,
    target: Vec<&'a str>,
}

impl Pair<'_> {
    fn steps(&self, alignment: &Alignment) -> impl Iterator<Item = Step<'_>> {
        alignment
            .steps(&self.source, &self.target)
            .map(|(op, from, to)| (op.name(), from.copied(), to.copied()))
    }

    fn table_section(&self, table: &CostTable) -> Section {
        let marks =
            |row| (0..=self.target.len()).map(|column| table.is_on_path(row, column)).collect();
        let on_path: Vec<Vec<_>> = (0..=self.source.len()).map(marks).collect();
        let costs: Vec<_> = table.rows().collect();
        Section {
            key: "table",
            json: json!({ "source": self.source, "target": self.target, "costs": costs, "on_path": on_path }),
            text: edits::table(
                &costs,
                |row, column| on_path[row][column],
                &self.source,
                &self.target,
            ),
        }
    }

    fn listing(&self, table: CostTable, limit: usize, warnings: &mut Vec<Warning>) -> Section {
        let count = table.count_alignments();
        let limit = limit.min((MOST_STEPS / (self.source.len() + self.target.len() + 1)).max(1));
        let listed: Vec<_> = table.into_alignments().take(limit).collect();
        if count > listed.len().into() {
            warnings.push(warning!(
                Truncation,
                "only the first {} of {count} alignments are listed",
                listed.len()
            ));
        }
        let mut text = textgauge::message::counted(&count, "cheapest alignment") + "\n";
        text.extend(
            listed
                .iter()
                .map(|alignment| format!("\n{}", edits::alignment(LABELS, self.steps(alignment)))),
        );
        let listed: Vec<_> =
            listed.iter().map(|alignment| steps_json(self.steps(alignment))).collect();
        // Past 64 bits JSON readers would round a number.
        let count =
            u64::try_from(&count).map_or_else(|_| json!(count.to_string()), |count| json!(count));
        Section { key: "alignments", json: json!({ "count": count, "listed": listed }), text }
    }
}
