//! `perplexity`, under a model or from given log probabilities.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};
use textgauge::lm::{
    Detail, Filter, Filtering, LogprobConfig, PerplexityConfig, PerplexityFiles, Rows,
    perplexity_options,
};
use textgauge::message::option;
use textgauge::options::{self, Options};
use textgauge::report::SegmentFile;
use textgauge::{Config, Control, Error, Message, Result, Settings, message};
use textgauge_io::{ColumnFiles, Fields, ReadOptions};
use textgauge_report::printable;

use crate::commands::{parsed, records};
use crate::input::FileArgs;
use crate::output::{OutputArgs, print, print_text, tell, warn};
use crate::{Outcome, option_flags, progress};

const EXAMPLES: &str = "Examples:
  textgauge perplexity test.txt --model model.arpa
  textgauge perplexity crawl.txt --model model.arpa --max-perplexity 500 > kept.txt
  textgauge perplexity crawl.jsonl.zst --model model.bin --max-percentile 33 --add-score
  textgauge perplexity book.txt --document --model openai-community/gpt2
  textgauge perplexity --logprobs responses.jsonl";

#[derive(Args)]
struct PerplexityArgs {
    /// The text, one sentence a line; - is standard input. With --logprobs, the texts that those
    /// belong to, if their records do not hold them
    #[arg(value_name = "TEXT", required_unless_present = "logprobs")]
    text: Option<PathBuf>,
    /// An ARPA file, which may be gzipped, one of KenLM's binary files, or a transformer's folder or
    /// name on the Hugging Face Hub; give it once for each model
    #[arg(short, long = "model", value_name = "MODEL", required_unless_present = "logprobs")]
    models: Vec<PathBuf>,
    /// A file with the log probabilities of each text's tokens; give it once for each model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["models", "per_token", "FilterArgs"])]
    logprobs: Vec<PathBuf>,
    /// The field that holds the text, in a file of records [default: text]
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    text_field: Option<String>,
    /// Score the whole file as one text, under a transformer
    #[arg(long, help_heading = "Input")]
    #[arg(conflicts_with_all = ["logprobs", "text_field", "id_field", "format", "FilterArgs"])]
    document: bool,
    /// The field that holds the log probabilities: a name, or a path such as choices.1.logprobs
    #[arg(long, value_name = "FIELD", help_heading = "Input", conflicts_with = "models")]
    logprobs_field: Option<String>,
    /// The field that names each text in the output
    #[arg(long, value_name = "FIELD", help_heading = "Input")]
    id_field: Option<String>,
    #[command(flatten)]
    files: FileArgs,
    /// Also give each token's log probability
    #[arg(long, help_heading = "Output")]
    per_token: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Args)]
struct FilterArgs {
    /// Print, in place of scores, the lines or records with at most this perplexity
    #[arg(long, value_name = "N", help_heading = "Filtering")]
    max_perplexity: Option<f64>,
    /// Print, in place of scores, the lines or records with at least this perplexity
    #[arg(long, value_name = "N", help_heading = "Filtering")]
    min_perplexity: Option<f64>,
    /// Print, in place of scores, the P percent of the lines or records with the lowest perplexities
    #[arg(long, value_name = "P", help_heading = "Filtering")]
    max_percentile: Option<f64>,
    /// Print, in place of scores, all but the P percent with the lowest perplexities
    #[arg(long, value_name = "P", help_heading = "Filtering")]
    min_percentile: Option<f64>,
    /// Print the lines or records, each with its perplexity added
    #[arg(long, help_heading = "Filtering")]
    add_score: bool,
    /// The field that --add-score adds
    #[arg(long, value_name = "FIELD", help_heading = "Filtering")]
    #[arg(default_value = "perplexity", requires = "add_score")]
    score_field: String,
}

impl FilterArgs {
    fn bounds(&self) -> Filter {
        Filter {
            min_perplexity: self.min_perplexity,
            max_perplexity: self.max_perplexity,
            min_percentile: self.min_percentile,
            max_percentile: self.max_percentile,
            ..Filter::default()
        }
    }
}

/// Refuses any of the `given` options that `C` lacks, as it belongs to another kind of `input`.
fn check_options<C: Config>(given: &Options, input: impl Into<Message>) -> Result<()> {
    let own = options::describe::<C>().options;
    match given.keys().find(|&name| own.iter().all(|option| option.name != *name)) {
        Some(name) => Err(Error::usage(message!("{} has no effect with {}", option(name), input))),
        None => Ok(()),
    }
}

pub(super) fn define() -> clap::Command {
    PerplexityArgs::augment_args(clap::Command::new("perplexity"))
        .about("Perplexity and cross-entropy, under a model or from its log probabilities")
        .after_help(EXAMPLES)
        .mut_arg("by_length", |flag| flag.hide(true))
        .args(option_flags::define(&perplexity_options()))
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: PerplexityArgs = parsed(matches)?;
    let inputs = [args.text.as_slice(), &args.models, &args.logprobs].concat();
    if inputs.iter().filter(|path| path.as_os_str() == "-").count() > 1 {
        return Err(Error::input("only one file can be standard input (-)"));
    }
    let options = option_flags::given(&perplexity_options(), matches);
    let read_options = ReadOptions {
        id_field: args.id_field.clone(),
        ..args.output.read_options(args.files.read_options())
    };
    if !args.logprobs.is_empty() {
        return from_logprobs(args, options, read_options, control);
    }
    let mut files = PerplexityFiles {
        text: args.text.expect("a model comes with a text"),
        text_field: args.text_field,
        read_options,
        is_document: args.document,
        models: args.models,
        options,
        skips_hashing: !args.output.needs_signatures(),
    };
    if !files.has_transformer() {
        check_options::<PerplexityConfig>(&files.options, "an n-gram model")?;
    }
    if args.filter.add_score || args.filter.bounds() != Filter::default() {
        return filter(&files, args.filter, matches, control);
    }

    let lists_sentences = files.models.len() == 1 && !files.has_transformer();
    let mut request = args.output.request(&inputs)?;
    files.read_options = request.read_options(files.read_options, &[])?;
    let json = matches.get_flag("json");
    let detail = Detail {
        per_segment: lists_sentences && request.per_segment,
        per_token: args.per_token,
        json,
    };
    // Plain rows are printed as they come, so nothing is kept for them.
    request.per_segment &= json || !lists_sentences;
    let mut segment_rows = request.segments.as_ref().map(SegmentFile::rows);
    let rows = Rows { detail, print: &print_text, saved: segment_rows.as_mut() };
    let (evaluation, sections) =
        files.score(request.keep(true), rows, control, &progress::shown())?;
    let mut pending = request.analyse(evaluation, None)?;
    pending.sections = sections;
    pending.segment_rows = segment_rows;
    args.output.present(&request, pending, control)
}

fn from_logprobs(
    args: PerplexityArgs,
    given: Options,
    options: ReadOptions,
    control: Control,
) -> Result<Outcome> {
    check_options::<LogprobConfig>(&given, option("logprobs"))?;
    let mut settings =
        Settings { metrics: vec![LogprobConfig::NAME.into()], ..Settings::default() };
    settings.options.insert(LogprobConfig::NAME, given);
    let fields = Fields {
        logprobs: args.logprobs_field,
        text: args.text_field,
        id: args.id_field,
        ..Fields::default()
    };
    let files = ColumnFiles {
        systems: args.logprobs,
        gold: args.text,
        fields,
        options,
        ..Default::default()
    };
    records::score(&settings, files, &args.output, None, control)
}

fn filter(
    files: &PerplexityFiles,
    args: FilterArgs,
    matches: &ArgMatches,
    control: Control,
) -> Result<Outcome> {
    // Filtering would leave these flags, such as a gate, without effect.
    let shared = OutputArgs::augment_args(clap::Command::new("output"));
    let ids = shared.get_arguments().map(|flag| flag.get_id().as_str());
    let mut idle = ids.filter(|id| !["threads", "config"].contains(id)).chain(["per_token"]);
    if idle.any(|id| matches.value_source(id) == Some(ValueSource::CommandLine)) {
        return Err(Error::usage("filtering prints only the text that it keeps, and no scores"));
    }
    // A file or a pipe gets the text as it is, and a terminal nothing that it would act on.
    let print_lines = |lines: &str| match stdout().is_terminal() {
        true => {
            print(|out| lines.lines().try_for_each(|line| writeln!(out, "{}", printable(line))))
        }
        false => print_text(lines),
    };
    let filtering = Filtering {
        filter: args.bounds(),
        score_field: args.add_score.then_some(&args.score_field),
        print: &print_lines,
        warn: &|warning| warn(&[warning]),
    };
    let (kept, measured) = files.filter(&filtering, control)?;
    warn(&measured.warnings());
    tell("note", &format!("kept {kept} of {} texts", measured.segments()));
    Ok(Outcome::Done)
}
