//! `score`, and the command that every text metric has.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args};
use textgauge::explain::Explainer;
use textgauge::io::{Corpus, ReadOptions};
use textgauge::registry::Entry;
use textgauge::report::{Explanations, add_segment_rows};
use textgauge::{Control, Evaluator, Fingerprint, Result, Settings, Shard};

use super::{Command, parsed};
use crate::input::{InputArgs, SourceArgs, check_order_of_files};
use crate::output::{OutputArgs, print};
use crate::progress::Progress;
use crate::settings::SettingsArgs;
use crate::wording::Wording;
use crate::{Outcome, option_flags};

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "score", define, run },
    Command { name: "compare", define: define_compare, run },
];

const EXAMPLES: &str = "Examples:
  textgauge score hyp.txt -r ref-a.txt -r ref-b.txt -m bleu,rouge --set rouge.stem=true
  textgauge score results.jsonl --hyp-field output --ref-field answer --preset sacrebleu";

#[derive(Args)]
struct ScoreArgs {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn define() -> clap::Command {
    let metrics = Arg::new("metrics")
        .short('m')
        .long("metrics")
        .alias("metric")
        .value_name("NAME,...")
        .value_delimiter(',')
        .action(ArgAction::Append)
        .help("The metrics to score [default: the preset's, or else bleu,chrf,rouge]");
    ScoreArgs::augment_args(clap::Command::new("score").arg(metrics))
        .about("Score hypotheses against references with one or more metrics")
        .after_help(EXAMPLES)
}

fn define_compare() -> clap::Command {
    let systems = "The baseline's output, then each candidate's";
    define()
        .name("compare")
        .about("Test whether candidates score differently from a baseline, and show where")
        .after_help("For labels and perplexity, give --compare to their own commands.")
        .mut_arg("compare", |flag| flag.default_value("true").hide(true))
        .mut_arg("hypotheses", |files| files.help(systems))
}

fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    check_order_of_files(matches)?;
    let mut args: ScoreArgs = parsed(matches)?;
    args.output.wording = Some(Wording::of(&define()));
    let metrics = matches.get_many("metrics").into_iter().flatten().cloned().collect();
    score(&args, args.settings.resolve(metrics)?, None, control)
}

pub(super) fn define_for_metric(entry: &Entry) -> clap::Command {
    let flag =
        |it: Explainer| Arg::new(it.name).long(it.name).help(it.help).action(ArgAction::SetTrue);
    let command = clap::Command::new(entry.name).args(entry.explainer().map(flag));
    option_flags::described(ScoreArgs::augment_args(command), &entry.describe())
}

pub(super) fn run_metric(entry: &Entry, matches: &ArgMatches, control: Control) -> Result<Outcome> {
    check_order_of_files(matches)?;
    let args: ScoreArgs = parsed(matches)?;
    let settings = args.settings.of_metric(entry, matches)?;
    score(
        &args,
        settings,
        entry.explainer().filter(|explainer| matches.get_flag(explainer.name)),
        control,
    )
}

fn score(
    args: &ScoreArgs,
    mut settings: Settings,
    explainer: Option<Explainer>,
    control: Control,
) -> Result<Outcome> {
    let ScoreArgs { input, source, output, .. } = args;
    if input.read_options().has_alternatives(&input.references) {
        settings.expect_alternatives();
    }
    let metrics = settings.build()?;
    output.check_before_reading(&metrics)?;
    let mut gathered = output.gather(&metrics);
    let evaluator = Evaluator { metrics, keep: output.keep_in_results(&gathered) };
    let mut analysis = output.analysis()?;
    let given = ReadOptions {
        source_file: source.file.clone(),
        source_field: source.field.clone(),
        group_field: output.group_field(),
        ..input.read_options()
    };
    let options = evaluator.read_options(given, analysis.options());
    let corpus = Corpus::open(&input.hypotheses, &input.references, &options)?;

    let mut explanations = explainer.map(|explainer| Explanations::new(explainer, output.style()));
    let mut progress = Progress::new(corpus.size_hint_bytes());
    let mut fingerprint = Fingerprint::default();
    let mut evaluation =
        evaluator.analyse_files(corpus, &mut analysis, control, |chunk, systems| {
            progress.advance_to(chunk.bytes_read());
            if output.saves_stats() {
                fingerprint.add(&chunk.batch(), |at| chunk.id(at).into_owned());
            }
            if let Some(rows) = &mut gathered.segment_rows {
                add_segment_rows(rows, chunk, systems)?;
            }
            let Some(explanations) = &mut explanations else { return Ok(()) };
            explanations.observe(chunk, systems)?;
            print(|out| explanations.write_pending(out))
        })?;
    drop(progress);
    evaluation.warnings.extend(settings.warnings());
    if input.read_options().strip_think {
        let metrics = evaluation.systems.iter_mut().flat_map(|system| &mut system.measured);
        metrics.for_each(|metric| metric.record_input("strip_think", true.into()));
    }
    gathered.explanations = explanations;
    let shard = |systems| Shard::new(systems, fingerprint);
    // An option may name a file too, such as a table or a list of synonyms.
    let values = settings.options.values().flat_map(|options| options.values());
    let named =
        values.filter_map(|value| value.as_str()).map(PathBuf::from).filter(|path| path.is_file());
    let inputs: Vec<_> =
        input.paths().into_iter().chain(source.file.clone()).chain(named).collect();
    output.present_analysed(evaluation, analysis, shard, gathered, &inputs, control)
}
