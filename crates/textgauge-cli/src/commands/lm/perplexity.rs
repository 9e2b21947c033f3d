//! `perplexity`, under a model or from given log probabilities.

#[cfg(feature = "neural")]
mod transformer;

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use textgauge::lm::{
    Likelihood, LogprobConfig, NgramModel, PerplexityConfig, ScoredText, Scorer, TextFile,
    score_file,
};
use textgauge::options::{self, Description, Options};
use textgauge::{Config, Control, Error, Result, Settings};
use textgauge_io::{ColumnFiles, Fields, ReadOptions};

#[cfg(feature = "neural")]
use self::transformer::under_transformers;
use super::filter::FilterArgs;
use super::rows::{Rows, save};
use crate::commands::{parsed, records};
use crate::input::FileArgs;
use crate::output::OutputArgs;
use crate::progress::Progress;
use crate::{Outcome, option_flags};

const EXAMPLES: &str = "Examples:
  textgauge perplexity test.txt --model model.arpa
  textgauge perplexity crawl.txt --model model.arpa --max-perplexity 500 > kept.txt
  textgauge perplexity book.txt --document --model openai-community/gpt2
  textgauge perplexity --logprobs responses.jsonl";

#[derive(Args)]
struct PerplexityArgs {
    /// The text, one sentence a line; - is standard input. With --logprobs, the texts that those
    /// belong to, if their records do not hold them
    #[arg(value_name = "TEXT", required_unless_present = "logprobs")]
    text: Option<PathBuf>,
    /// An ARPA file, which may be gzipped, or a transformer's folder or name on the Hugging Face
    /// Hub; give it once for each model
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

/// The options of both kinds of input.
fn all_options() -> Description {
    let mut all = options::describe::<PerplexityConfig>();
    for option in options::describe::<LogprobConfig>().options {
        if all.options.iter().all(|known| known.name != option.name) {
            all.options.push(option);
        }
    }
    #[cfg(feature = "neural")]
    all.options.extend(transformer::options());
    all
}

/// The options of `C` from the flags, none of which may belong to the other kind of input.
fn given<C: Config>(matches: &ArgMatches, input_flag: &str) -> Result<Options> {
    let (given, own) = (option_flags::given(&all_options(), matches), options::describe::<C>());
    match given.keys().find(|&name| own.options.iter().all(|option| option.name != *name)) {
        Some(name) => Err(Error::usage(format!(
            "--{} has no effect with {input_flag}",
            name.replace('_', "-")
        ))),
        None => Ok(given),
    }
}

pub(super) fn define() -> clap::Command {
    PerplexityArgs::augment_args(clap::Command::new("perplexity"))
        .about("Perplexity and cross-entropy, under a model or from its log probabilities")
        .after_help(EXAMPLES)
        .mut_arg("by_length", |flag| flag.hide(true))
        .args(option_flags::define(&all_options()))
}

pub(super) fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let args: PerplexityArgs = parsed(matches)?;
    args.filter.refuse_other_output(matches)?;
    if args.inputs().iter().filter(|path| path.as_os_str() == "-").count() > 1 {
        return Err(Error::input("only one file can be standard input (-)"));
    }
    match args.text.clone().filter(|_| args.logprobs.is_empty()) {
        None => from_logprobs(&args, matches, control),
        Some(_) if args.models.iter().any(|model| is_transformer(model)) => {
            under_transformers(args, matches, control)
        }
        Some(_) if args.document => Err(Error::usage("--document takes a transformer model")),
        Some(text) => under_ngram_models(args, &text, matches, control),
    }
}

impl PerplexityArgs {
    fn read_options(&self) -> ReadOptions {
        ReadOptions {
            id_field: self.id_field.clone(),
            group_field: self.output.group_field(),
            ..self.files.read_options()
        }
    }

    fn inputs(&self) -> Vec<PathBuf> {
        [self.text.as_slice(), &self.models, &self.logprobs].concat()
    }
}

fn from_logprobs(args: &PerplexityArgs, matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let options = given::<LogprobConfig>(matches, "--logprobs")?;
    let mut settings =
        Settings { metrics: vec![LogprobConfig::NAME.into()], ..Settings::default() };
    settings.options.insert(LogprobConfig::NAME, options);
    let fields = Fields {
        logprobs: args.logprobs_field.clone(),
        text: args.text_field.clone(),
        id: args.id_field.clone(),
        ..Fields::default()
    };
    let files = ColumnFiles {
        systems: args.logprobs.clone(),
        gold: args.text.clone(),
        fields,
        options: args.read_options(),
        ..Default::default()
    };
    records::score(&settings, &files, &args.output, None, control)
}

/// A folder, or a name on the Hugging Face Hub.
fn is_transformer(model: &Path) -> bool {
    let is_arpa = model.extension().is_some_and(|end| end == "arpa" || end == "gz" || end == "lm");
    model.is_dir() || !(model.exists() || is_arpa || model.as_os_str() == "-")
}

#[cfg(not(feature = "neural"))]
fn under_transformers(args: PerplexityArgs, _: &ArgMatches, _: Control) -> Result<Outcome> {
    let model = args.models.iter().find(|model| is_transformer(model)).map(|model| model.display());
    Err(Error::usage(format!(
        "{} is no ARPA file, and a transformer model needs a build with the cargo feature neural",
        model.map(|model| model.to_string()).unwrap_or_default()
    )))
}

fn under_ngram_models(
    mut args: PerplexityArgs,
    text: &Path,
    matches: &ArgMatches,
    control: Control,
) -> Result<Outcome> {
    let config: PerplexityConfig =
        options::resolve(&[], &given::<PerplexityConfig>(matches, "an n-gram model")?)?;
    let (json, per_segment) = (matches.get_flag("json"), matches.get_flag("per_segment"));
    let one_model = args.models.len() == 1;
    if !one_model && (args.per_token || args.filter.is_on()) {
        return Err(Error::usage("--per-token and filtering take a single --model"));
    }
    let file = TextFile::open(text, args.text_field.as_deref(), &args.read_options())?;
    let filter = args.filter.start(text, &file, &args.read_options())?;

    let load = |path: &PathBuf| match path.to_str() {
        Some("-") => NgramModel::read_arpa(&mut std::io::stdin(), "standard input", control),
        _ => NgramModel::load_with(path, control),
    };
    let models: Vec<_> = args.models.iter().map(load).collect::<Result<_>>()?;
    let named = |(path, model): (&PathBuf, _)| {
        Ok((path.display().to_string(), Scorer::new(model, &config)?))
    };
    let scorers: Vec<_> = args.models.iter().zip(&models).map(named).collect::<Result<_>>()?;
    if let Some(filter) = filter {
        return filter.run(file, &scorers, control);
    }

    let per_segment = one_model && if json { per_segment } else { args.output.take_segment_rows() };
    let rows = Rows { metric: scorers[0].1.metric(), per_segment, per_token: args.per_token, json };
    let (mut progress, mut printer) =
        (Progress::new(file.records().size_hint_bytes()), rows.printer());
    let mut gathered = args.output.gather(&[]);
    let saves_rows = gathered.segment_rows.is_some();
    let describe = |text: ScoredText, (notes, likelihoods): &mut (_, Vec<Likelihood>)| {
        rows.describe(&text, notes);
        likelihoods.extend(saves_rows.then(|| text.likelihood.clone()));
    };
    let keep = args.output.keep_beside(&gathered);
    let evaluation =
        score_file(file, &scorers, keep, control, describe, |chunk, (notes, likelihoods)| {
            if !rows.stream() {
                progress.advance_to(chunk.bytes_read);
            }
            if let Some(saved) = &mut gathered.segment_rows {
                save(saved, chunk, &scorers, &likelihoods)?;
            }
            printer.take(notes)
        })?;
    drop(progress);
    gathered.sections = printer.finish()?;
    args.output.present(evaluation, gathered, &args.inputs(), control)
}
