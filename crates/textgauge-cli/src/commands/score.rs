//! `score`, and the command that every text metric has.

use clap::{Arg, ArgAction, ArgMatches, Args};
use textgauge::io::Chunk;
use textgauge::registry::Entry;
use textgauge::{Evaluator, Result, Settings, System};
use textgauge_report::Section;

use super::{Command, EXPLAINERS, parsed};
use crate::input::InputArgs;
use crate::output::OutputArgs;
use crate::progress::Progress;
use crate::settings::SettingsArgs;
use crate::{Outcome, option_flags};

pub(super) const COMMANDS: &[Command] = &[Command { define, run }];

/// A flag of some metrics' commands that shows what lies behind the score, such as `--align`.
pub(super) struct Explainer {
    pub(super) metrics: &'static [&'static str],
    pub(super) flag: &'static str,
    pub(super) help: &'static str,
    pub(super) start: fn() -> Box<dyn Explain>,
}

/// Builds a section of the report from the segments as they pass.
pub(super) trait Explain {
    /// Sees the next segments. Each system's `measured[0]` downcasts to the metric, fitted.
    fn observe(&mut self, chunk: &Chunk, systems: &[System]) -> Result<()>;

    fn finish(self: Box<Self>) -> Section;
}

#[derive(Args)]
struct ScoreArgs {
    #[command(flatten)]
    input: InputArgs,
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
}

fn run(matches: &ArgMatches) -> Result<Outcome> {
    let args: ScoreArgs = parsed(matches)?;
    let metrics = matches.get_many("metrics").into_iter().flatten().cloned().collect();
    score(&args, &args.settings.resolve(metrics)?, Vec::new())
}

fn explainers(entry: &Entry) -> impl Iterator<Item = &'static Explainer> {
    EXPLAINERS.iter().copied().flatten().filter(|explainer| explainer.metrics.contains(&entry.name))
}

pub(super) fn define_for_metric(entry: &Entry) -> clap::Command {
    let description = entry.describe();
    let flag = |explainer: &Explainer| {
        Arg::new(explainer.flag)
            .long(explainer.flag)
            .help(explainer.help)
            .action(ArgAction::SetTrue)
    };
    ScoreArgs::augment_args(clap::Command::new(entry.name).args(explainers(entry).map(flag)))
        .about(description.summary.trim_end_matches('.').to_owned())
        .long_about(format!("{}\n\n{}", description.summary, description.about))
        .args(option_flags::define(&description))
}

pub(super) fn run_metric(entry: &Entry, matches: &ArgMatches) -> Result<Outcome> {
    let args: ScoreArgs = parsed(matches)?;
    let mut settings = args.settings.resolve(vec![entry.name.into()])?;
    for (option, value) in option_flags::given(&entry.describe(), matches) {
        settings.set(entry.name, &option, value)?;
    }
    let asked_for = explainers(entry).filter(|explainer| matches.get_flag(explainer.flag));
    score(&args, &settings, asked_for.map(|explainer| (explainer.start)()).collect())
}

fn score(
    args: &ScoreArgs,
    settings: &Settings,
    mut explanations: Vec<Box<dyn Explain>>,
) -> Result<Outcome> {
    let ScoreArgs { input, output, .. } = args;
    let evaluator =
        Evaluator { metrics: settings.build()?, keep: output.keep(), threads: output.threads() };
    let without_references = !evaluator.takes_references();
    let corpus = input.open(output.group_field(), without_references)?;
    let mut progress = Progress::new(corpus.size_hint_bytes());
    let mut evaluation = evaluator.measure_files(corpus, |chunk, systems| {
        progress.advance_to(chunk.bytes_read());
        explanations.iter_mut().try_for_each(|explanation| explanation.observe(chunk, systems))
    })?;
    drop(progress);
    if without_references && !input.references.is_empty() {
        evaluation.warnings.push("the references went unused: these metrics take none".into());
    }
    let sections = explanations.into_iter().map(|explanation| explanation.finish()).collect();
    output.present(evaluation, sections, &input.paths())
}
