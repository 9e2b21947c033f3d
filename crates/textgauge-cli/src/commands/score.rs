//! `score`, and the command that every text metric has.

use clap::{Arg, ArgAction, ArgMatches, Args, value_parser};
use textgauge::explain::{Explainer, Ranking};
use textgauge::io::{ExternalField, ReadOptions};
use textgauge::registry::Entry;
use textgauge::report::{Explanations, Extent, TextFiles};
use textgauge::{Control, Result, Settings};

use super::{Command, parsed};
use crate::input::{InputArgs, RecordingArgs, SourceArgs, check_order_of_files};
use crate::output::{OutputArgs, print};
use crate::progress::Progress;
use crate::settings::SettingsArgs;
use crate::wording::Wording;
use crate::{Outcome, option_flags};

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "score", define, run },
    Command { name: "compare", define: define_compare, run },
    Command { name: "leaderboard", define: define_leaderboard, run },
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
    /// Also score a field that holds a number for each segment, from a judge, a person or another
    /// tool; FIELD:lower if less is better
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    external: Vec<ExternalField>,
    #[command(flatten)]
    recordings: RecordingArgs,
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
        .help("The metrics to score [default: the preset's, or else bleu,chrf,rouge; with --external, none]");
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

fn define_leaderboard() -> clap::Command {
    define()
        .name("leaderboard")
        .about("Rank systems, with every pair tested on the same resamples")
        .after_help(
            "For labels, rankings and perplexity, give --leaderboard to their own commands.",
        )
        .mut_arg("leaderboard", |flag| flag.default_value("true").hide(true))
        .mut_arg("compare", |flag| flag.hide(true))
}

fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    check_order_of_files(matches)?;
    let mut args: ScoreArgs = parsed(matches)?;
    args.output.wording = Some(Wording::of(&define()));
    let metrics = matches.get_many("metrics").into_iter().flatten().cloned().collect();
    score(&args, args.settings.resolve(metrics)?, None, control)
}

pub(super) fn define_for_metric(entry: &Entry) -> clap::Command {
    let mut command = clap::Command::new(entry.name);
    if let Some(Explainer { name, help, ranking, .. }) = entry.explainer() {
        let length = |Ranking { name, help }| {
            Arg::new(name).long(name).help(help).value_name("N").value_parser(value_parser!(usize))
        };
        command = command.arg(Arg::new(name).long(name).help(help).action(ArgAction::SetTrue));
        command = command.args(ranking.map(length));
    }
    option_flags::described(ScoreArgs::augment_args(command), &entry.describe())
}

pub(super) fn run_metric(entry: &Entry, matches: &ArgMatches, control: Control) -> Result<Outcome> {
    check_order_of_files(matches)?;
    let args: ScoreArgs = parsed(matches)?;
    let settings = args.settings.of_metric(entry, matches)?;
    let explained = entry.explainer().and_then(|explainer| {
        let extent = Extent {
            segments: matches.get_flag(explainer.name),
            ranked: explainer.ranking.and_then(|ranking| matches.get_one(ranking.name).copied()),
        };
        (extent != Extent::default()).then_some((explainer, extent))
    });
    score(&args, settings, explained, control)
}

fn score(
    args: &ScoreArgs,
    settings: Settings,
    explained: Option<(Explainer, Extent)>,
    control: Control,
) -> Result<Outcome> {
    let ScoreArgs { input, source, recordings, output, .. } = args;
    let options = ReadOptions {
        source_file: source.file.clone(),
        source_field: source.field.clone(),
        external: args.external.clone(),
        join_field: recordings.join_by.clone(),
        resegment: recordings.resegment,
        ..output.read_options(input.read_options())
    };
    let files = TextFiles {
        hypotheses: &input.hypotheses,
        references: &input.references,
        options: &options,
    };
    let mut request = output.request(&[])?;
    let mut explanations =
        explained.map(|(explainer, extent)| Explanations::new(explainer, extent, output.style()));
    let mut progress = None;
    let mut pending = request.score_texts(settings, files, control, |chunk, systems, size| {
        progress.get_or_insert_with(|| Progress::new(size)).advance_to(chunk.bytes_read());
        let Some(explanations) = &mut explanations else { return Ok(()) };
        explanations.observe(chunk, systems)?;
        print(|out| explanations.write_pending(out))
    })?;
    drop(progress);
    pending.explanations = explanations;
    output.present(&request, pending, control)
}
